// The first page: the verdict, what changed, the matrix and the environment.
#include <string.h>

#include "tools/report/html.h"

static void add_comparison(Text *out, const json_t *diff, const char *what) {
    static const char *const KINDS[] = {"worse",  "missing", "found",        "changed",
                                        "better", "new",     "incomparable", "same"};
    if (!json_is_object(diff))
        return;
    markup(out, "<p class=\"since\">Against %s", what);
    const char *date = json_text(json_object_get(diff, "old"), "date");
    if (*date != '\0')
        markup(out, ", of %s", date_text(date).text);
    const char *separator = ":";
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        u64 count = json_count_at(json_object_get(diff, "counts"), KINDS[i]);
        if (count == 0)
            continue;
        markup(out, "%s %s %s", separator, grouped_text(count).text, KINDS[i]);
        separator = ",";
    }
    markup(out, ".</p>\n");
}

static void add_verdict(Text *out, const ReportModel *model, const char *line, Tone tone) {
    static const char *const TONES[] = {"good", "note", "warn", "bad"};
    static const char *const SIGNS[] = {"✓", "○", "!", "✕"};
    // The most urgent part is set apart from the rest.
    Label first;
    PRINT_TO(first.text, "%.*s", (int)strcspn(line, starts_with(line, "No") ? "" : ","), line);
    markup(out,
           "<section class=\"verdict %s\"><i aria-hidden=\"true\">%s</i><div>\n"
           "<h1>%s<span>%s</span></h1>\n<p class=\"totals\">",
           TONES[tone], SIGNS[tone], first.text, line + strlen(first.text));
    for (int status = ROW_COUNT; status-- > 0;) {
        if (model->counts[status] == 0)
            continue;
        markup(out, "<a href=\"#matrix\">");
        html_row_status(out, (RowStatus)status);
        markup(out, " <b>%zu</b></a> ", model->counts[status]);
    }
    markup(out, "</p>\n");
    add_comparison(out, model->report->changes, "the last run");
    add_comparison(out, model->report->baseline_changes, "the baseline");
    if (!json_is_object(model->report->changes))
        markup(out, "<p class=\"since\">There is no earlier run to compare with.</p>\n");
    markup(out, "</div></section>\n");
}

void html_index(Text *out, const ReportModel *model, const Notices *notices) {
    Text line = {0};
    Tone tone = write_verdict(&line, model);
    html_open(out, model, "index.html", text_string(&line));
    add_verdict(out, model, text_string(&line), tone);
    text_free(&line);
    html_notices(out, model, notices, NULL);
    if (model->test_count > 0)
        html_matrix(out, model);
    html_environment(out, model);
    html_close(out, model, model->off_hardware);
}

static void add_fact(Text *out, const char *name, const json_t *value) {
    Text text = {0};
    if (json_is_string(value))
        text_print(&text, "%s", json_string_value(value));
    else if (json_is_string(json_array_get(value, 0)))
        text_print(&text, "%s", joined_text(value, " ").text);
    else if (value != NULL && !(json_is_array(value) && json_array_size(value) == 0))
        json_write_text(&text, value, false);
    if (text.size > 0)
        markup(out, "<dt>%s</dt><dd>%s</dd>\n", name, text_string(&text));
    text_free(&text);
}

static void add_facts(Text *out, const char *title, const json_t *facts, const char *left_out) {
    if (json_object_size(facts) == 0)
        return;
    markup(out, "<section><h3>%s</h3><dl>\n", title);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)facts, name, value) {
        if (!list_has(left_out, name))
            add_fact(out, name, value);
    }
    markup(out, "</dl></section>\n");
}

void html_environment(Text *out, const ReportModel *model) {
    const json_t *environment = model->environment;
    html_section(out, "environment", "Environment", "");
    markup(out, "<div class=\"facts\">\n");
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach(json_object_get(environment, "providers"), i, item) {
        add_facts(out, provider_label(item).text, item, "provider platform kind options");
    }
    const char *name = NULL;
    json_object_foreach(json_object_get(environment, "platforms"), name, item) {
        Label title;
        PRINT_TO(title.text, "Platform %s", name);
        add_facts(out, title.text, item, "");
    }
    add_facts(out, "Host", json_object_get(environment, "host"), "");
    add_facts(out, "Checker", environment, "providers platforms host");
    json_t *profiles = json_object();
    json_array_foreach(model->rows, i, item) {
        json_t *bound = json_object_get(item, "bound");
        if (*json_text(bound, "profile") != '\0')
            json_object_set(profiles, json_text(bound, "profile"), bound);
    }
    json_object_foreach(profiles, name, item) {
        add_facts(out, "Profile", item, "text ulp steps overflow");
    }
    json_decref(profiles);
    markup(out, "</div>\n");
}
