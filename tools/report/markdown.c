// For a pull request or a job summary: changes first, and short enough for a GitHub comment.
#include <string.h>

#include "support/files.h"
#include "tools/report/escape.h"
#include "tools/report/markdown_speed.h"
#include "tools/report/notices.h"
#include "tools/results/facts.h"

// GitHub takes 65,536 characters. The rest of them is for headings and the closing notes.
enum { ROOM = 60000, LONGEST_COMMAND = 2000, UNFOLDED_NOTICES = 10, NAMED_LEADS = 8 };

// Takes back what was written since `start` if the text now has more than `limit` bytes.
static bool fits(Text *out, size_t start, size_t limit) {
    bool fitted = out->size <= limit;
    if (!fitted)
        out->bytes[out->size = start] = '\0';
    return fitted;
}

static void note_left_out(Text *left_out, size_t shown, size_t count, const char *title) {
    if (shown < count)
        text_print(left_out, "%s%zu of %zu under \"%s\"", left_out->size > 0 ? "; " : "",
                   count - shown, count, title);
}

static void write_notice(Text *out, const Notice *notice) {
    markdown(out, *notice->kind != '\0' ? "- **%s** " : "- %s", notice->kind);
    if (notice->subject != NULL) {
        markdown_code(
            out, notice->defect != NULL ? notice->defect->tests : test_label(notice->subject).text,
            false);
        if (notice->others > 0)
            markdown(out, " and %zu more", notice->others);
        markdown(out, " of ");
        markdown_code(out, provider_label(notice->subject).text, false);
        markdown(out,
                 *notice_fidelity(notice) != '\0' ? " (%s): " : "%s: ", notice_fidelity(notice));
    }
    markdown(out, "%s", notice->why);
    if (*or_empty(notice->where) != '\0')
        markdown(out, "\\\n  Where: %s", notice->where);
    if (*or_empty(notice->onset) != '\0')
        markdown(out, "\\\n  %s", notice->onset);
    if (*or_empty(notice->example) != '\0') {
        markdown(out, "\\\n  Input: ");
        markdown_code(out, notice->example, false);
    }
    markdown(out, "\n");
    if (strlen(or_empty(notice->replay)) > LONGEST_COMMAND)
        markdown(out, "  (Its replay command is too long to show.)\n");
    else if (*or_empty(notice->replay) != '\0')
        markdown_block(out, notice->replay);
}

// A group takes at most half of the room that is left, so that it cannot crowd out the others.
static void add_group(Text *out, Text *left_out, const NoticeGroup *group) {
    if (group->count == 0)
        return;
    size_t limit = (out->size + ROOM) / 2;
    text_print(out,
               group->folded ? "\n<details><summary>%s (%zu)</summary>\n\n" : "\n### %s (%zu)\n\n",
               group->title, group->count + group->others);
    size_t shown = 0;
    for (; shown < group->count; shown++) {
        size_t start = out->size;
        if (shown == UNFOLDED_NOTICES && !group->folded)
            markdown(out, "\n<details><summary>%zu more</summary>\n\n", group->count - shown);
        write_notice(out, &group->items[shown]);
        if (!fits(out, start, limit))
            break;
    }
    if (shown < group->count)
        markdown(out, "- and %zu more\n", group->count - shown);
    if (group->folded || shown > UNFOLDED_NOTICES)
        markdown(out, "\n</details>\n");
    note_left_out(left_out, shown, group->count, group->title);
}

static void add_standing(Text *out, const ReportModel *model, const Standing *standing) {
    markdown(out, "| %s | %zu | %zu | %zu | %zu |", provider_label(standing->row).text,
             standing->wins, standing->ties, standing->losses, failure_count(model, standing->row));
    const Leads *leads = &standing->leads;
    for (size_t i = 0; i < leads->count && i < NAMED_LEADS; i++) {
        markdown(out, i > 0 ? ", " : " ");
        markdown_code(out, test_label(leads->items[i].better).text, true);
        markdown(out, lead_is_modelled(&leads->items[i]) ? " (modelled)" : "%s", "");
    }
    if (leads->count > NAMED_LEADS)
        markdown(out, " and %zu more", leads->count - NAMED_LEADS);
    markdown(out, " |\n");
}

static void add_score(Text *out, Text *left_out, const ReportModel *model) {
    size_t count = model->scores.standings.count;
    if (count == 0)
        return;
    size_t limit = (out->size + ROOM) / 2;
    text_print(out,
               "\n### Score\n\n| Provider | Wins | Ties | Losses | Fails | Clearly better%s in "
               "|\n|:--|--:|--:|--:|--:|:--|\n",
               count > 2 ? " than all others" : "");
    size_t shown = 0;
    for (; shown < count; shown++) {
        size_t start = out->size;
        add_standing(out, model, &model->scores.standings.items[shown]);
        if (!fits(out, start, limit))
            break;
    }
    text_print(
        out, "\nEach test counts once for each pair of providers that ran it. Clearly better: %s\n",
        CLEARLY_BETTER_MEANS);
    note_left_out(left_out, shown, count, "Score");
}

static void write_cell(Text *out, const ReportModel *model, const Test *test, const Row *row) {
    RowStatus status = row_status(row);
    if (has_unmeasured_fault(row))
        text_print(out, " %s (%s)", unmeasured_fault(row).words,
                   grouped_text(unmeasured_fault(row).count).text);
    else if (was_measured(row))
        text_print(out, " %s%s%s", shown_error(row).text,
                   worst_in_other_unit(row) == NULL ? spread_text(row).text : "",
                   is_marked_best(test, row) ? " ★" : "");
    if (*share_remark(row).text != '\0')
        text_print(out, " (%s)", share_remark(row).text);
    if (status != ROW_PASS)
        markdown(out, status > ROW_KNOWN ? " **%s**" : " _%s_", row_status_name(status));
    if (may_fail(row))
        markdown(out, " _may fail_");
    if (regression_of(model, row) != NULL)
        markdown(out, " **regression**");
    if (was_measured(row) && *fidelity_mark(row) != '\0')
        markdown(out, " %s", fidelity_mark(row));
}

static void add_matrix(Text *out, Text *left_out, const ReportModel *model) {
    size_t columns = model->providers.count;
    size_t start = out->size;
    text_print(out, "\n### %s\n\n%s%s| Function | Bound |", matrix_title(model), matrix_lead(model),
               model->other_units ? "\n\n" : "");
    for (size_t i = 0; i < columns; i++)
        markdown(out, " %s |", provider_label(&model->providers.items[i]).text);
    markdown(out, "\n|:--|:--|");
    for (size_t i = 0; i < columns; i++)
        markdown(out, "--:|");
    markdown(out, "\n");
    size_t shown = 0;
    for (bool room = fits(out, start, ROOM); room && shown < model->tests.count; shown += room) {
        start = out->size;
        const Test *test = &model->tests.items[shown];
        if (test->is_skipped)
            continue;
        markdown(out, "| ");
        markdown_code(out, test_label(test->rows.items).text, true);
        markdown(out, " | %s |", bound_of(test));
        for (size_t i = 0; i < columns; i++) {
            const Row *row = row_at(model, test, i);
            if (row != NULL)
                write_cell(out, model, test, row);
            markdown(out, " |");
        }
        markdown(out, "\n");
        room = fits(out, start, ROOM);
    }
    if (columns > 1)
        markdown(out, "\n★ marks the best. A figure with no verdict is a pass.\n");
    note_left_out(left_out, shown, model->tests.count, "Largest error");
}

// What several rows have to say alike is said once.
static void add_gpu_builds(Text *out, Text *left_out, const ReportModel *model) {
    TextList said = {0};
    size_t shown = 0;
    FOR_EACH (row, model->rows) {
        if (row->gpu_build == NULL)
            continue;
        Label text = gpu_build_text(row, false);
        const char *key = PRINTED("%s %s", provider_label(row).text, text.text);
        if (text_list_has(&said, key))
            continue;
        text_list_add(&said, key);
        size_t start = out->size;
        markdown(out, shown == 0 ? "\n### Compiled for the GPU\n\n- " : "- ");
        markdown_code(out, provider_label(row).text, false);
        markdown(out, ", as in ");
        markdown_code(out, test_label(row).text, false);
        markdown(out, ": %s\n", text.text);
        shown += fits(out, start, ROOM);
    }
    note_left_out(left_out, shown, said.count, "Compiled for the GPU");
    text_list_free(&said);
}

static void add_skipped(Text *out, Text *left_out, const ReportModel *model) {
    size_t start = out->size;
    const char *separator = "\n\n";
    markdown(out, "\n<details><summary>Skipped by every provider (%zu)</summary>",
             model->skipped_tests);
    FOR_EACH (test, model->tests)
        if (test->is_skipped) {
            text_print(out, "%s", separator);
            markdown_code(out, test_label(test->rows.items).text, false);
            separator = ", ";
        }
    markdown(out, "\n\n</details>\n");
    if (!fits(out, start, ROOM))
        note_left_out(left_out, 0, model->skipped_tests, "Skipped by every provider");
}

static void add_environment(Text *out, Text *left_out, const ReportModel *model) {
    const Environment *environment = model->environment;
    size_t shown = 0;
    for (; shown < environment->providers.count; shown++) {
        const NamedFacts *provider = &environment->providers.items[shown];
        Row row = row_of_provider(provider);
        const char *version = named_text(provider, "version");
        size_t start = out->size;
        markdown(out, shown == 0 ? "\n### Environment\n\n- " : "- ");
        markdown_code(out, provider_label(&row).text, false);
        markdown(out, *version != '\0' ? " is %s on %s\n" : "%s on %s\n", version,
                 named_text(platform_facts(environment, row.platform), "device"));
        if (*named_text(provider, "outdated") != '\0')
            markdown(out, "  - %s\n", named_text(provider, "outdated"));
        if (!fits(out, start, ROOM))
            break;
    }
    note_left_out(left_out, shown, environment->providers.count, "Environment");
}

static void add_speed(Text *out, Text *left_out, const ReportModel *model) {
    size_t lines = 0;
    size_t shown = add_speed_tables(out, model, (out->size + ROOM) / 2, &lines);
    note_left_out(left_out, shown, lines, "Accuracy and speed");
}

static void add_all(Text *out, const ReportModel *model) {
    static const char *const SIGNS[] = {"✅", "ℹ️", "⚠️", "❌"};
    Tone tone;
    const char *verdict = verdict_line(model, &tone);
    text_print(out, "## %s %s\n\n", SIGNS[tone], verdict);
    markdown(out, "%s, %s", model->title, date_text(model->environment->date).text);
    for (int status = ROW_COUNT; status-- > 0;)
        if (model->counts[status] > 0)
            markdown(out, " · %zu %s", model->counts[status], row_status_name((RowStatus)status));
    markdown(out, "\n");
    if (model->scores.count > 0) {
        markdown(out, "\n");
        write_score_line(out, model, markdown);
        markdown(out, "\n");
    }
    Notices notices = notices_of(model);
    Text left_out = {0};
    for (size_t i = 0; i < NOTICE_GROUP_COUNT; i++) {
        if (i == URGENT_GROUP_COUNT) {
            add_speed(out, &left_out, model);
            add_score(out, &left_out, model);
        }
        add_group(out, &left_out, &notices.groups[i]);
    }
    if (model->tests.count > 0)
        add_matrix(out, &left_out, model);
    add_gpu_builds(out, &left_out, model);
    if (model->skipped_tests > 0)
        add_skipped(out, &left_out, model);
    add_environment(out, &left_out, model);
    if (model->off_hardware)
        text_print(out, "\n**%s** Retargeted: %s Modelled: %s\n", NOT_ON_AMD_HARDWARE,
                   RETARGETED_MEANS, MODELLED_MEANS);
    if (left_out.size > 0)
        text_print(out, "\n**Left out, to fit a GitHub comment:** %s. The HTML report has all.\n",
                   left_out.bytes);
    text_free(&left_out);
}

bool write_markdown(const Report *report, const char *path, Error *error) {
    return write_report_file(report, add_all, path, error);
}
