// The tables of a function's page.
#include <math.h>

#include "tools/report/html.h"

static void start_line(const TestPage *page, const json_t *row) {
    markup(page->out, "<tr><th scope=\"row\">");
    html_provider(page->out, page->model, row);
    markup(page->out, "</th>");
}

static void add_verdict(Text *out, const json_t *figures) {
    markup(out, "<td>");
    html_row_status(out, row_status(figures));
    markup(out, "</td>");
}

static void add_count(Text *out, const json_t *object, const char *key) {
    markup(out, "<td class=\"n\">%s</td>",
           json_object_get(object, key) != NULL ? grouped_text(json_count_at(object, key)).text
                                                : "");
}

// Of a row, a tally or an end of a spread.
static void add_errors(Text *out, const json_t *figures, bool best) {
    markup(out, "<td class=\"n\">%s<b>%s</b></td><td class=\"n\">%s</td>", best ? "★ " : "",
           largest_text(figures).text, steps_text(figures, "max_steps").text);
}

static void add_bound_used(Text *out, const json_t *row) {
    double used = bound_used(row);
    markup(out, "<td class=\"n\">");
    if (used >= 0 && used < 10)
        markup(out, "%.0f%%", ceil(100 * used));
    else if (used >= 0)
        markup(out, used < 1000 ? "%.0f×" : "over %.0f×", ceil(fmin(used, 1000)));
    if (used >= 0 && json_object_get(row, "spread") != NULL)
        markup(out, " when pushed");
    markup(out, "</td>");
}

static void add_remarks(const TestPage *page, const json_t *row) {
    Text remarks = {0};
    write_reason(&remarks, row);
    const char *notes[][2] = {
        {"known failure: ", json_text(row, "known_failure")},
        {"", json_text(row, "note")},
        {"", json_is_true(json_object_get(row, "flushes")) ? "it flushes subnormals to zero" : ""}};
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (*notes[i][1] != '\0')
            text_print(&remarks, "%s%s%s", remarks.size > 0 ? "; " : "", notes[i][0], notes[i][1]);
    if (remarks.size > 0) {
        markup(page->out, "<li>");
        html_provider(page->out, page->model, row);
        markup(page->out, " <span class=\"why\">%s</span></li>\n", text_string(&remarks));
    }
    text_free(&remarks);
}

void html_summary(const TestPage *page) {
    Text *out = page->out;
    html_table(out, "Provider|Verdict|>Max ulp|>Steps|>Of the bound|>Correctly rounded|"
                    ">Violations|>Inputs");
    FOR_EACH_ROW(page, row) {
        start_line(page, row);
        add_verdict(out, row);
        if (has_figures(row)) {
            u64 inputs = json_count_at(row, "inputs");
            u64 misrounded = json_count_at(row, "misrounded");
            add_errors(out, row, is_marked_best(page->test, row));
            add_bound_used(out, row);
            markup(out, "<td class=\"n\">%s</td>",
                   inputs > 0 && misrounded <= inputs ? share_text(misrounded, inputs).text : "");
            add_count(out, row, "violations");
            add_count(out, row, "inputs");
        } else {
            markup(out, "<td colspan=\"6\"></td>");
        }
        markup(out, "</tr>\n");
    }
    html_table_end(out);
    markup(out, "<ul class=\"remarks\">\n");
    FOR_EACH_ROW(page, row) { add_remarks(page, row); }
    markup(out, "</ul>\n");
}

static bool any_has(const TestPage *page, const char *key) {
    FOR_EACH_ROW(page, row) {
        if (json_object_size(json_object_get(row, key)) > 0)
            return true;
    }
    return false;
}

// Only a provider's first line names it.
static void add_part(const TestPage *page, const json_t *row, bool first, const char *name,
                     const json_t *part) {
    if (first)
        start_line(page, row);
    else
        markup(page->out, "<tr class=\"further\"><th></th>");
    markup(page->out, "<td>%s</td>", name);
    add_verdict(page->out, part);
    add_errors(page->out, part, false);
    add_count(page->out, part, "misrounded");
    add_count(page->out, part, "violations");
}

void html_tallies(const TestPage *page) {
    static const char *const PARTS[] = {"fixed", "fresh", "replay"};
    if (!any_has(page, "tallies"))
        return;
    html_section(page->out, "tallies", "Fixed, fresh and replayed inputs",
                 "Fixed inputs are the same in every run. Fresh ones are new each time, so their "
                 "figures move by luck. Replayed ones are the worst and the failing inputs of "
                 "earlier runs.");
    html_table(page->out, "Provider|Part|Verdict|>Max ulp|>Steps|>Misrounded|>Violations|>Inputs");
    FOR_EACH_ROW(page, row) {
        bool first = true;
        for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
            const json_t *part = json_object_get(json_object_get(row, "tallies"), PARTS[i]);
            if (json_count_at(part, "inputs") == 0)
                continue;
            add_part(page, row, first, PARTS[i], part);
            add_count(page->out, part, "inputs");
            markup(page->out, "</tr>\n");
            first = false;
        }
    }
    html_table_end(page->out);
}

void html_spread(const TestPage *page) {
    static const char *const NAMES[] = {"pushed low", "as modelled", "pushed high"};
    if (!any_has(page, "spread"))
        return;
    html_section(page->out, "spread", "Spread of the model",
                 "AMD's hardware only approximates some instructions, so they were also pushed to "
                 "each end of their documented error. None of this was measured on AMD hardware.");
    html_table(page->out,
               "Provider|Form|Verdict|>Max ulp|>Steps|>Misrounded|>Violations|Instructions");
    FOR_EACH_ROW(page, row) {
        const json_t *spread = json_object_get(row, "spread");
        const json_t *forms[] = {json_object_get(spread, "low"), row,
                                 json_object_get(spread, "high")};
        for (size_t i = 0; i < COUNT_OF(forms) && spread != NULL; i++) {
            add_part(page, row, i == 0, NAMES[i], forms[i]);
            markup(page->out, "<td>%s</td></tr>\n",
                   i == 0 ? joined_text(json_object_get(row, "modelled"), ", ").text : "");
        }
    }
    html_table_end(page->out);
}

static const char *text_of_side(const json_t *object, const char *key, size_t side) {
    const char *text = json_string_value(json_array_get(json_object_get(object, key), side));
    return text != NULL ? text : "";
}

static void add_difference(const TestPage *page, const json_t *comparison) {
    Text *out = page->out;
    markup(out, "<tr>");
    for (size_t side = 0; side < 2; side++) {
        json_t *subject = json_copy((json_t *)comparison);
        json_set_text(subject, "provider", text_of_side(comparison, "providers", side));
        json_set_text(subject, "fidelity", text_of_side(comparison, "fidelity", side));
        markup(out, "<td>");
        html_provider(out, page->model, subject);
        markup(out, "</td>");
        json_decref(subject);
    }
    const json_t *nearer = json_object_get(comparison, "nearer");
    const json_t *example = json_array_get(json_object_get(comparison, "examples"), 0);
    add_count(out, comparison, "differ");
    if (json_count_at(comparison, "differ") == 0) {
        markup(out, "<td colspan=\"3\"></td><td>the same bits throughout</td></tr>\n");
        return;
    }
    add_count(out, nearer, "first");
    add_count(out, nearer, "second");
    add_count(out, nearer, "neither");
    markup(out, "<td class=\"input\">%s<br>→ %s or %s</td></tr>\n", arguments_text(example).text,
           text_of_side(example, "got", 0), text_of_side(example, "got", 1));
}

void html_differences(const TestPage *page) {
    const json_t *comparisons = page->test->comparisons;
    if (json_array_size(comparisons) == 0)
        return;
    html_section(page->out, "differences", "Providers against each other",
                 "On how many inputs the bits differ, and whose result is then nearer.");
    html_table(page->out, "First|Second|>Differ|>First nearer|>Second nearer|>Neither|Example");
    for (size_t i = 0; i < json_array_size(comparisons); i++)
        add_difference(page, json_array_get(comparisons, i));
    html_table_end(page->out);
}
