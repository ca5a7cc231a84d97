// The tables of a function's page.
#include <string.h>

#include "support/files.h"
#include "tools/report/site/html.h"

// Only a provider's first line names it.
static void start_line(const TestPage *page, const Row *row, bool first, const char *part,
                       RowStatus status) {
    text_print(page->out, first ? "<tr><th scope=\"row\">" : "<tr class=\"further\"><th>");
    if (first)
        html_provider(page->out, page->model, row);
    markup(page->out, "</th>");
    markup_if_any(page->out, "<td>%s</td>", part);
    markup(page->out, "<td>");
    html_row_status(page->out, status);
    markup(page->out, "</td>");
}

static void add_count(Text *out, Count count) {
    markup(out, "<td class=\"n\">%s</td>", grouped_text(count).text);
}

static void add_errors(Text *out, const Row *row, bool best) {
    bool faulty = has_unmeasured_fault(row);
    markup(out, "<td class=\"n\">%s<b%s>%s</b></td><td class=\"n\">%s</td>", best ? "★ " : "",
           faulty ? " data-fault" : "", largest_or_fault(row).text,
           faulty ? "" : steps_text(row->measures.max_steps).text);
}

static void add_bound_used(Text *out, const Row *row) {
    Label used = bound_used_text(row);
    markup(out, "<td class=\"n\">%s%s</td>", used.text,
           row->spread != NULL && strpbrk(used.text, "0123456789") != NULL ? " when pushed" : "");
}

// A change counts only the fixed inputs, so the reader must see how a total is made up.
static const char *violations_by_part(const ReportModel *model, const Row *row) {
    const char *parts = "";
    FOR_EACH (tally, row->tallies)
        if (row_fails(row) && tally->measures.inputs > 0)
            parts =
                joined(model, parts, ", ",
                       arena_print(model->arena, "%s on %s inputs",
                                   grouped_text(tally->measures.violations).text,
                                   same_text(tally->name, "replay") ? "replayed" : tally->name));
    return *parts != '\0' ? joined(model, "its violations are", " ", parts) : "";
}

static void add_remarks(const TestPage *page, const Row *row) {
    const ReportModel *model = page->model;
    const char *remarks =
        joined(model, reason_of(model, row), "; ", violations_by_part(model, row));
    // Where most results are faults, the few others say nothing of its accuracy.
    if (has_unmeasured_fault(row) && row->measures.worst != NULL &&
        2 * fault_count(row) < row->measures.inputs)
        remarks = joined(model, remarks, "; ",
                         arena_print(model->arena, "its finite errors reach %s ulp",
                                     largest_text(&row->measures).text));
    if (*or_empty(row->known_failure) != '\0')
        remarks =
            joined(model, remarks, "; ", joined(model, "known failure", ": ", row->known_failure));
    if (!row->lower_bound) // a search does not sample fairly
        remarks =
            joined(model, remarks, "; ", arena_text(model->arena, bias_text(&row->measures).text));
    remarks = joined(model, remarks, "; ", or_empty(row->note));
    if (row->gpu_build != NULL)
        remarks = joined(
            model, remarks, "; ",
            arena_print(model->arena, COMPILED_FOR_GPU " %s", gpu_build_text(row, true).text));
    remarks =
        joined(model, remarks, "; ", row->measures.flushes ? "it flushes subnormals to zero" : "");
    if (*remarks == '\0')
        return;
    markup(page->out, "<li>");
    html_provider(page->out, model, row);
    markup(page->out, " <span class=\"why\">%s</span></li>\n", remarks);
}

static bool has_other_unit(const Row *row) { return worst_in_other_unit(row) != NULL; }

void html_summary(const TestPage *page) {
    Text *out = page->out;
    bool other_units = rows_where(page, has_other_unit).count > 0;
    html_table(out, PRINTED("Provider|Verdict|%s>Of the bound|>Max ulp|>Steps|>Correctly rounded|"
                            ">Violations|>Inputs",
                            other_units ? ">Error|" : ""));
    FOR_EACH (row, page->test->rows) {
        start_line(page, row, true, "", row_status(row));
        if (was_measured(row)) {
            Count inputs = row->measures.inputs;
            bool best = is_marked_best(page->test, row);
            if (other_units)
                markup(out, "<td class=\"n\">%s<b>%s</b></td>", best ? "★ " : "",
                       has_other_unit(row) ? shown_error(row).text : "");
            add_bound_used(out, row);
            add_errors(out, row, best && !other_units);
            markup(out, "<td class=\"n\">%s</td>", inputs > 0 ? correct_share_text(row).text : "");
            add_count(out, row->measures.violations);
            add_count(out, inputs);
        } else {
            markup(out, "<td colspan=\"%d\"></td>", 6 + other_units);
        }
        markup(out, "</tr>\n");
    }
    html_table_end(out);
    markup(out, "<ul class=\"remarks\">\n");
    FOR_EACH (row, page->test->rows)
        add_remarks(page, row);
    markup(out, "</ul>\n");
}

static void add_part(const TestPage *page, const Row *row, bool first, const char *name,
                     RowStatus status, const Measures *part) {
    start_line(page, row, first, name, status);
    Row alone = {
        .function = row->function, .complete = true, .measures = *part, .bound = row->bound};
    add_errors(page->out, &alone, false);
    add_count(page->out, part->misrounded);
    add_count(page->out, part->violations);
}

static bool has_tallies(const Row *row) { return row->tallies.count > 0; }
static bool has_spread(const Row *row) { return row->spread != NULL; }

void html_tallies(const TestPage *page) {
    static const char *const PARTS[] = {"fixed", "narrow", "search", "hard", "fresh", "replay"};
    if (rows_where(page, has_tallies).count == 0)
        return;
    html_section(
        page->out, "tallies", "The sets of inputs",
        "Fixed inputs are the same in every run, and so are those of narrow regions and the "
        "hard cases. A search follows the largest errors. Fresh inputs are new each time, so "
        "their figures move by luck. Replayed ones are the worst and the failing inputs of "
        "earlier runs.");
    html_table(page->out, "Provider|Part|Verdict|>Max ulp|>Steps|>Misrounded|>Violations|>Inputs");
    FOR_EACH (row, page->test->rows) {
        bool first = true;
        for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
            const Tally *tally = row_tally(row, PARTS[i]);
            if (tally == NULL || tally->measures.inputs == 0)
                continue;
            add_part(page, row, first, PARTS[i], measures_status(&tally->measures),
                     &tally->measures);
            add_count(page->out, tally->measures.inputs);
            markup(page->out, "</tr>\n");
            first = false;
        }
    }
    html_table_end(page->out);
}

void html_spread(const TestPage *page) {
    static const char *const NAMES[] = {"pushed low", "as modelled", "pushed high"};
    Rows rows = rows_where(page, has_spread);
    if (rows.count == 0)
        return;
    html_section(page->out, "spread", "Spread of the model",
                 "AMD's hardware only approximates some instructions, so they were also pushed to "
                 "each end of their documented error. None of this was measured on AMD hardware.");
    html_table(page->out,
               "Provider|Form|Verdict|>Max ulp|>Steps|>Misrounded|>Violations|Instructions");
    FOR_EACH (row, rows)
        for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
            const Measures *form = i == 1 ? &row->measures : &spread_end(row, i > 0)->measures;
            add_part(page, row, i == 0, NAMES[i], i == 1 ? row_status(row) : measures_status(form),
                     form);
            markup(page->out, "<td>%s</td></tr>\n",
                   i == 0 ? joined_text(&row->modelled, ", ").text : "");
        }
    html_table_end(page->out);
}

static void add_difference(const TestPage *page, const Comparison *comparison) {
    Text *out = page->out;
    markup(out, "<tr>");
    for (size_t side = 0; side < 2; side++) {
        markup(out, "<td>");
        html_provider(out, page->model,
                      &(Row){.provider = comparison->providers[side],
                             .platform = comparison->platform,
                             .fidelity = comparison->fidelity[side]});
        markup(out, "</td>");
    }
    add_count(out, comparison->differ);
    if (comparison->differ == 0) {
        markup(out, "<td></td><td></td><td></td><td>the same bits throughout</td></tr>\n");
        return;
    }
    add_count(out, comparison->nearer.first);
    add_count(out, comparison->nearer.second);
    add_count(out, comparison->nearer.neither);
    const RowDifference *example = comparison->examples.items;
    markup(out, "<td class=\"input\">");
    if (comparison->examples.count > 0)
        markup(out, "%s<br>→ %s or %s", joined_text(&example->args, ", ").text, example->got[0],
               example->got[1]);
    markup(out, "</td></tr>\n");
}

void html_differences(const TestPage *page) {
    if (page->test->comparisons.count == 0)
        return;
    html_section(page->out, "differences", "Providers against each other",
                 "On how many inputs the bits differ, and whose result is then nearer.");
    html_table(page->out, "First|Second|>Differ|>First nearer|>Second nearer|>Neither|Example");
    FOR_EACH (comparison, page->test->comparisons)
        add_difference(page, comparison);
    html_table_end(page->out);
}
