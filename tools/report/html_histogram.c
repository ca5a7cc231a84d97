// How many results have errors of each size, with the providers side by side.
#include <math.h>

#include "tools/report/html.h"
#include "tools/report/plot.h"

static const json_t *part_of(const json_t *row, const char *key) {
    return json_object_get(json_object_get(row, "histogram"), key);
}

static u64 count_of(const json_t *count) {
    json_t *holder = json_pack("{s:O*}", "count", count);
    u64 value = json_count_at(holder, "count");
    json_decref(holder);
    return value;
}

// The bucket after the last is that of the results with no finite error.
static u64 count_in(const json_t *row, size_t bucket) {
    return count_of(bucket <= json_array_size(part_of(row, "edges"))
                        ? json_array_get(part_of(row, "counts"), bucket)
                        : part_of(row, "unmeasured"));
}

static bool is_shown(const json_t *row, const json_t *edges) {
    return has_figures(row) && json_equal(part_of(row, "edges"), edges);
}

static bool is_empty(const TestPage *page, const json_t *edges, size_t bucket) {
    FOR_EACH_ROW(page, row) {
        if (is_shown(row, edges) && count_in(row, bucket) > 0)
            return false;
    }
    return true;
}

// Empty buckets share a line, from `first` on.
static void add_bucket(const TestPage *page, const json_t *edges, size_t first, size_t bucket) {
    size_t last = json_array_size(edges);
    double low = first > 0 ? figure_of(json_array_get(edges, first - 1)) : 0;
    double high = figure_of(json_array_get(edges, bucket));
    markup(page->out, "<tr><th scope=\"row\">");
    if (bucket < last)
        markup(page->out, "%g to %g</th>", low, high);
    else
        markup(page->out, bucket == last ? "above %g</th>" : "no finite error</th>", low);
    FOR_EACH_ROW(page, row) {
        if (!is_shown(row, edges))
            continue;
        double count = (double)count_in(row, bucket);
        double bound = bound_in(row, "ulp");
        bool beyond = count > 0 && json_count_at(row, "violations") > 0 && bucket > 0 &&
                      bucket <= last && bound >= 0 && low >= bound;
        double length = log1p(count) / log1p(fmax((double)json_count_at(row, "inputs"), count + 1));
        markup(page->out, "<td class=\"s%zu%s\"><i style=\"width:%.0f%%\"></i>%s%s</td>",
               provider_place(page->model, row) % SERIES_COLOURS,
               count == 0 ? " zero"
               : beyond   ? " beyond"
                          : "",
               100 * length, beyond ? "✕ " : "", grouped_text(count_in(row, bucket)).text);
    }
    markup(page->out, "</tr>\n");
}

void html_histogram(const TestPage *page) {
    const json_t *edges = NULL;
    size_t highest = 0;
    size_t columns = 0;
    bool unmeasured = false;
    double bound = -1;
    FOR_EACH_ROW(page, row) {
        if (edges == NULL && has_figures(row) && json_array_size(part_of(row, "edges")) > 0) {
            edges = part_of(row, "edges");
            bound = bound_in(row, "ulp");
        }
        if (!is_shown(row, edges))
            continue;
        columns++;
        bound = bound_in(row, "ulp") == bound ? bound : -1;
        for (size_t bucket = 0; bucket <= json_array_size(edges); bucket++)
            highest = count_in(row, bucket) > 0 && bucket > highest ? bucket : highest;
        unmeasured |= count_in(row, json_array_size(edges) + 1) > 0;
    }
    if (edges == NULL)
        return;
    html_section(page->out, "histogram", "Sizes of the errors",
                 "Results by their error in ulps, upper ends included. The bars are logarithmic.");
    markup(page->out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"data histogram\">\n"
                      "<thead><tr><th>Error</th>");
    FOR_EACH_ROW(page, row) {
        if (!is_shown(row, edges))
            continue;
        markup(page->out, "<th>");
        html_provider(page->out, page->model, row);
        markup(page->out, "</th>");
    }
    markup(page->out, "</tr></thead>\n<tbody>\n");
    for (size_t first = 0, bucket = 0; bucket <= highest; bucket++) {
        bool at_bound =
            bucket < json_array_size(edges) && figure_of(json_array_get(edges, bucket)) == bound;
        if (!at_bound && bucket < highest && is_empty(page, edges, bucket) &&
            is_empty(page, edges, bucket + 1))
            continue;
        add_bucket(page, edges, first, bucket);
        first = bucket + 1;
        if (at_bound)
            markup(page->out, "<tr class=\"limit\"><th>bound</th><td colspan=\"%zu\"></td></tr>\n",
                   columns);
    }
    if (unmeasured)
        add_bucket(page, edges, 0, json_array_size(edges) + 1);
    html_table_end(page->out);
}
