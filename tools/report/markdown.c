// For a pull request or a job summary: changes first, and short enough for a GitHub comment.
#include "tools/report/escape.h"
#include "tools/report/notices.h"
#include "tools/results/facts.h"

// GitHub takes 65,536 characters. The rest of them is for headings and the closing notes.
enum { ROOM = 60000, LONGEST_COMMAND = 2000 };

typedef struct {
    Text out, left_out;
} Page;

// Takes the chunk if the page then has at most `limit` bytes.
static bool add_chunk(Page *page, Text *chunk, size_t limit) {
    bool fits = page->out.size + chunk->size <= limit;
    if (fits)
        text_append(&page->out, chunk->bytes, chunk->size);
    page->out.failed |= chunk->failed;
    text_free(chunk);
    return fits;
}

static void note_left_out(Page *page, size_t shown, size_t count, const char *title) {
    if (shown < count)
        text_print(&page->left_out, "%s%zu of %zu under \"%s\"",
                   page->left_out.size > 0 ? "; " : "", count - shown, count, title);
}

static void write_notice(Text *out, const Notice *notice) {
    markdown(out, *notice->kind != '\0' ? "- **%s** " : "- %s", notice->kind);
    if (notice->subject != NULL) {
        markdown_code(out, test_label(notice->subject).text, false);
        if (notice->others > 0)
            markdown(out, " and %zu more", notice->others);
        markdown(out, " of ");
        markdown_code(out, provider_label(notice->subject).text, false);
        markdown(out, *notice->fidelity != '\0' ? " (%s): " : "%s: ", notice->fidelity);
    }
    markdown(out, "%s", text_string(&notice->why));
    if (notice->example.size > 0) {
        markdown(out, "\\\n  Input: ");
        markdown_code(out, text_string(&notice->example), false);
    }
    markdown(out, "\n");
    if (notice->replay.size > LONGEST_COMMAND)
        markdown(out, "  (Its replay command is too long to show.)\n");
    else if (notice->replay.size > 0)
        markdown_block(out, text_string(&notice->replay));
}

// A group takes at most half of the room that is left, so that it cannot crowd out the others.
static void add_group(Page *page, const NoticeGroup *group) {
    Text *out = &page->out;
    size_t limit = (out->size + ROOM) / 2;
    text_print(out,
               group->folded ? "\n<details><summary>%s (%zu)</summary>\n\n" : "\n### %s (%zu)\n\n",
               group->title, group->count + group->others);
    size_t shown = 0;
    for (; shown < group->count; shown++) {
        Text chunk = {0};
        write_notice(&chunk, &group->notices[shown]);
        if (!add_chunk(page, &chunk, limit))
            break;
    }
    if (shown < group->count)
        markdown(out, "- and %zu more\n", group->count - shown);
    if (group->folded)
        markdown(out, "\n</details>\n");
    note_left_out(page, shown, group->count, group->title);
}

static void write_cell(Text *out, const ReportModel *model, const Test *test, const Row *row) {
    RowStatus status = row_status(row);
    if (was_measured(row))
        text_print(out, " %s%s%s", largest_text(&row->measures).text, spread_text(row).text,
                   is_marked_best(test, row) ? " ★" : "");
    if (status != ROW_PASS)
        markdown(out, status > ROW_KNOWN ? " **%s**" : " _%s_", row_status_name(status));
    if (may_fail(row))
        markdown(out, " _may fail_");
    if (regression_of(model, row) != NULL)
        markdown(out, " **regression**");
    if (was_measured(row) && *fidelity_mark(row) != '\0')
        markdown(out, " %s", fidelity_mark(row));
}

static void add_matrix(Page *page, const ReportModel *model) {
    size_t columns = model->providers.count;
    Text chunk = {0};
    markdown(&chunk, "\n### Largest error, in ulps\n\n| Function | Bound |");
    for (size_t i = 0; i < columns; i++)
        markdown(&chunk, " %s |", provider_label(&model->providers.items[i]).text);
    markdown(&chunk, "\n|:--|:--|");
    for (size_t i = 0; i < columns; i++)
        markdown(&chunk, "--:|");
    markdown(&chunk, "\n");
    size_t shown = 0;
    for (bool fits = add_chunk(page, &chunk, ROOM); fits && shown < model->tests.count;) {
        const Test *test = &model->tests.items[shown];
        markdown(&chunk, "| ");
        markdown_code(&chunk, test_label(test->rows.items).text, true);
        markdown(&chunk, " | %s |", bound_of(test));
        for (size_t i = 0; i < columns; i++) {
            const Row *row = row_at(model, test, i);
            if (row != NULL)
                write_cell(&chunk, model, test, row);
            markdown(&chunk, " |");
        }
        markdown(&chunk, "\n");
        fits = add_chunk(page, &chunk, ROOM);
        shown += fits;
    }
    if (columns > 1)
        markdown(&page->out, "\n★ marks the best. A figure with no verdict is a pass.\n");
    note_left_out(page, shown, model->tests.count, "Largest error");
}

static void add_environment(Page *page, const ReportModel *model) {
    const Environment *environment = model->environment;
    size_t shown = 0;
    for (; shown < environment->providers.count; shown++) {
        const NamedFacts *provider = &environment->providers.items[shown];
        Row row = row_of_provider(provider);
        const char *version = named_text(provider, "version");
        Text chunk = {0};
        markdown(&chunk, shown == 0 ? "\n### Environment\n\n- " : "- ");
        markdown_code(&chunk, provider_label(&row).text, false);
        markdown(&chunk, *version != '\0' ? " is %s on %s\n" : "%s on %s\n", version,
                 named_text(platform_facts(environment, row.platform), "device"));
        if (*named_text(provider, "outdated") != '\0')
            markdown(&chunk, "  - %s\n", named_text(provider, "outdated"));
        if (!add_chunk(page, &chunk, ROOM))
            break;
    }
    note_left_out(page, shown, environment->providers.count, "Environment");
}

static void add_heading(Text *out, const ReportModel *model) {
    static const char *const SIGNS[] = {"✅", "ℹ️", "⚠️", "❌"};
    Text verdict = {0};
    Tone tone = write_verdict(&verdict, model);
    text_print(out, "## %s %s\n\n", SIGNS[tone], text_string(&verdict));
    text_free(&verdict);
    markdown(out, "%s, %s", title_of(model), date_text(model->environment->date).text);
    for (int status = ROW_COUNT; status-- > 0;)
        if (model->counts[status] > 0)
            markdown(out, " · %zu %s", model->counts[status], row_status_name((RowStatus)status));
    markdown(out, "\n");
}

bool write_markdown(const Report *report, const char *path, Error *error) {
    ReportModel model;
    if (!report_model_init(&model, report, error))
        return false;
    Notices notices;
    notices_init(&notices, &model);
    Page page = {.out.failed = notices.failed};
    add_heading(&page.out, &model);
    for (size_t i = 0; i < NOTICE_GROUP_COUNT; i++)
        if (notices.groups[i].count > 0)
            add_group(&page, &notices.groups[i]);
    if (model.tests.count > 0)
        add_matrix(&page, &model);
    add_environment(&page, &model);
    if (model.off_hardware)
        text_print(&page.out, "\n**%s** Retargeted: %s Modelled: %s\n", NOT_ON_AMD_HARDWARE,
                   RETARGETED_MEANS, MODELLED_MEANS);
    if (page.left_out.size > 0)
        text_print(&page.out,
                   "\n**Left out, to fit a GitHub comment:** %s. The HTML report has all.\n",
                   text_string(&page.left_out));
    text_free(&page.left_out);
    notices_free(&notices);
    report_model_free(&model);
    return deliver(&page.out, path, error);
}
