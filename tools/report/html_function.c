// The page of one function, and its examples.
#include "tools/report/html.h"

static void add_siblings(const TestPage *page) {
    const char *function = json_text(json_array_get(page->test->rows, 0), "function");
    const char *start = "<p class=\"since\">Also: ";
    for (size_t i = 0; i < page->model->test_count; i++) {
        const Test *test = &page->model->tests[i];
        const json_t *row = json_array_get(test->rows, 0);
        if (test == page->test || !same_text(json_text(row, "function"), function))
            continue;
        text_print(page->out, "%s", start);
        markup(page->out, "<a class=\"name\" href=\"%s\">%s</a>", test->page, test_label(row).text);
        start = ", ";
    }
    if (*start == ',')
        markup(page->out, "</p>\n");
}

static void add_inputs(Text *out, const json_t *generators) {
    size_t i = 0;
    const json_t *part = NULL;
    json_array_foreach(generators, i, part) {
        markup(out, "%s %s %s", i == 0 ? " Inputs:" : ",",
               grouped_text(json_count_at(part, "inputs")).text, json_text(part, "kind"));
        const json_t *ranges = json_object_get(part, "ranges");
        for (size_t k = 0; k < json_array_size(ranges); k++)
            markup(out, " %s [%s]", k == 0 ? "in" : "×",
                   joined_text(json_array_get(ranges, k), ", ").text);
        if (json_object_get(part, "seed") != NULL)
            markup(out, " (seed %llu)", (unsigned long long)json_count_at(part, "seed"));
    }
    if (i > 0)
        markup(out, ".");
}

static void add_heading(const TestPage *page) {
    const json_t *sample = json_array_get(page->test->rows, 0);
    FOR_EACH_ROW(page, row) { sample = has_figures(sample) ? sample : row; }
    markup(page->out,
           "<nav><a href=\"index.html#matrix\">← All functions</a></nav>\n"
           "<h1 class=\"name\">%s</h1>\n<p class=\"since\">",
           test_label(sample).text);
    if (*bound_of(page->test) != '\0')
        markup(page->out, "Bound: <b>%s</b>, by the profile %s. ", bound_of(page->test),
               json_text(json_object_get(sample, "bound"), "profile"));
    markup(page->out, "Rounding: %s.", json_text(sample, "rounding"));
    add_inputs(page->out, json_object_get(sample, "generators"));
    markup(page->out, "</p>\n");
    add_siblings(page);
}

// `seen` keeps an input that has several titles from getting several commands.
static void add_example(const TestPage *page, const json_t *row, const char *title,
                        const json_t *example, json_t *seen) {
    if (!json_is_object(example))
        return;
    Text command = {0};
    write_example_replay(&command, page->model, row, example);
    markup(page->out, "<li><p><span class=\"kind\">%s</span> <span class=\"input\">", title);
    html_words(page->out, example_text(row, example).text);
    markup(page->out, "</span></p>\n");
    if (json_object_get(seen, text_string(&command)) == NULL)
        html_command(page->out, text_string(&command));
    json_object_set_new(seen, text_string(&command), json_true());
    markup(page->out, "</li>\n");
    text_free(&command);
}

static void add_main_examples(const TestPage *page, const json_t *row, json_t *seen) {
    add_example(page, row, "fatal input", json_object_get(row, "fatal_input"), seen);
    add_example(page, row, "first wrong value", json_object_get(row, "first_wrong_value"), seen);
    add_example(page, row, "first violation", json_object_get(row, "first_violation"), seen);
    add_example(page, row, "largest error", json_object_get(row, "worst"), seen);
    const char *name = NULL;
    const json_t *item = NULL;
    Label title;
    json_object_foreach(json_object_get(row, "fault_examples"), name, item) {
        for (size_t i = 0; i < json_array_size(item); i++) {
            PRINT_TO(title.text, "fault %zu of %s", i + 1,
                     grouped_text(json_count_at(json_object_get(row, "faults"), name)).text);
            add_example(page, row, title.text, json_array_get(item, i), seen);
        }
    }
}

static void add_further_examples(const TestPage *page, const json_t *row, json_t *seen) {
    const char *name = NULL;
    const json_t *item = NULL;
    Label title;
    json_object_foreach(json_object_get(row, "spread"), name, item) {
        PRINT_TO(title.text, "pushed %s", name);
        add_example(page, row, title.text, json_object_get(item, "worst"), seen);
    }
    json_object_foreach(json_object_get(row, "tallies"), name, item) {
        PRINT_TO(title.text, "largest, %s", name);
        if (!json_equal(json_object_get(json_object_get(item, "worst"), "args"),
                        json_object_get(json_object_get(row, "worst"), "args")))
            add_example(page, row, title.text, json_object_get(item, "worst"), seen);
    }
}

static void add_examples(const TestPage *page, const json_t *row) {
    json_t *seen = json_object();
    Text further = {0};
    markup(page->out, "<ul>\n");
    add_main_examples(page, row, seen);
    markup(page->out, "</ul>\n");
    add_further_examples(&(TestPage){&further, page->model, page->test}, row, seen);
    if (further.size > 0)
        text_print(
            page->out,
            "<details class=\"more\"><summary>Further inputs</summary><ul>\n%s</ul></details>\n",
            further.bytes);
    text_free(&further);
    json_decref(seen);
}

static void add_all_examples(const TestPage *page) {
    bool any = false;
    FOR_EACH_ROW(page, row) {
        if (telling_example(row) == NULL)
            continue;
        if (!any)
            html_section(page->out, "inputs", "Worst inputs and faults", "");
        any = true;
        markup(page->out, "<section class=\"examples\"><h3>");
        html_provider(page->out, page->model, row);
        markup(page->out, " ");
        html_row_status(page->out, row_status(row));
        markup(page->out, "</h3>");
        add_examples(page, row);
        markup(page->out, "</section>\n");
    }
}

void html_function(const TestPage *page, const Notices *notices) {
    html_open(page->out, page->model, page->test->page,
              test_label(json_array_get(page->test->rows, 0)).text);
    add_heading(page);
    html_notices(page->out, page->model, notices, page->test);
    html_summary(page);
    html_binades(page);
    html_grids(page);
    html_histogram(page);
    html_trends(page);
    add_all_examples(page);
    html_tallies(page);
    html_spread(page);
    html_differences(page);
    bool off_hardware = false;
    FOR_EACH_ROW(page, row) { off_hardware |= *fidelity_mark(row) != '\0'; }
    html_close(page->out, page->model, off_hardware);
}
