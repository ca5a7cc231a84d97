#include "tools/results/trend.h"

#include <float.h>
#include <stdlib.h>

#include "support/json.h"

struct Series {
    TrendPoint *points;
    u64 inputs_name, checksum; // of the last point that was measured
};

static TrendVerdict verdict_of(const json_t *row) {
    const char *verdict = json_text(row, "verdict");
    if (list_has("pass unrated fail", verdict))
        return same_text(verdict, "pass")   ? TREND_PASS
               : same_text(verdict, "fail") ? TREND_FAIL
                                            : TREND_UNRATED;
    return same_text(verdict, "skipped") ? TREND_ABSENT : TREND_ERROR;
}

static json_t *hashed(const json_t *value) {
    Text text = {0};
    if (value != NULL)
        json_write_text(&text, value, false);
    json_t *hash =
        json_integer(value != NULL ? (json_int_t)(text_checksum(text.bytes, text.size) >> 12) : 0);
    text_free(&text);
    return hash;
}

const char *order_of(const json_t *results) {
    return *json_text(results, "order") != '\0'
               ? json_text(results, "order")
               : json_text(json_object_get(results, "environment"), "date");
}

json_t *summary_of(const json_t *results) {
    json_t *rows = json_object();
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(results, "results"), i, row) {
        const json_t *fixed = json_object_get(json_object_get(row, "tallies"), "fixed");
        fixed = fixed != NULL ? fixed : row;
        u64 inputs = json_count_at(fixed, "inputs");
        Text key = {0};
        row_key(row, &key);
        if (verdict_of(row) != TREND_ABSENT)
            json_object_set_new(
                rows, text_string(&key),
                json_pack("[i, f, f, f, o, o, b]", verdict_of(row),
                          json_number_value(json_object_get(row, "max_ulp")),
                          json_number_value(json_object_get(fixed, "max_ulp")),
                          inputs > 0 ? (double)json_count_at(fixed, "misrounded") / (double)inputs
                                     : 0.0,
                          hashed(json_object_get(fixed, "generators")),
                          hashed(json_object_get(fixed, "checksum")), fixed != row));
        text_free(&key);
    }
    return json_pack("{s:s, s:s, s:s, s:o}", "order", order_of(results), "baseline",
                     json_text(results, "baseline"), "date",
                     json_text(json_object_get(results, "environment"), "date"), "rows", rows);
}

static struct Series *series_for(Trends *trends, const char *key) {
    const json_t *place = json_object_get(trends->series, key);
    if (place != NULL)
        return &trends->points[json_integer_value(place)];
    size_t count = json_object_size(trends->series);
    struct Series *all = realloc(trends->points, (count + 1) * sizeof *all);
    if (all == NULL)
        return NULL;
    trends->points = all;
    all[count] = (struct Series){.points = calloc(trends->capacity, sizeof(TrendPoint))};
    if (all[count].points != NULL &&
        json_object_set_new(trends->series, key, json_integer((json_int_t)count)) == 0)
        return &all[count];
    free(all[count].points);
    return NULL;
}

static float figure_at(const json_t *entry, size_t index) {
    double value = json_number_value(json_array_get(entry, index));
    return !(value > 0) ? 0 : value < FLT_MAX ? (float)value : FLT_MAX;
}

static u64 integer_at(const json_t *entry, size_t index) {
    return (u64)json_integer_value(json_array_get(entry, index));
}

bool trends_add(Trends *trends, const char *file, const json_t *summary, Error *error) {
    if (trends->runs == NULL) {
        trends->runs = json_array();
        trends->series = json_object();
    }
    size_t run = json_array_size(trends->runs);
    if (run == trends->capacity)
        return fail(error, ERROR_INTERNAL, "internal error: more runs than there is room for");
    const char *key = NULL;
    const json_t *entry = NULL;
    json_object_foreach(json_object_get(summary, "rows"), key, entry) {
        struct Series *series = series_for(trends, key);
        if (series == NULL)
            return fail_for_memory(error);
        u64 checksum = integer_at(entry, SUMMARY_CHECKSUM);
        series->points[run] =
            (TrendPoint){figure_at(entry, SUMMARY_ULP), figure_at(entry, SUMMARY_FIXED_ULP),
                         figure_at(entry, SUMMARY_SHARE),
                         (u8)(integer_at(entry, SUMMARY_VERDICT) <= TREND_ERROR
                                  ? integer_at(entry, SUMMARY_VERDICT)
                                  : TREND_ERROR),
                         checksum != 0 && series->checksum != 0 && checksum != series->checksum &&
                             series->inputs_name == integer_at(entry, SUMMARY_INPUTS)};
        if (checksum != 0)
            *series = (struct Series){series->points, integer_at(entry, SUMMARY_INPUTS), checksum};
    }
    return json_array_append_new(trends->runs, json_pack("{s:o, s:s}", "file", json_any_text(file),
                                                         "date", json_text(summary, "date"))) ==
               0 ||
           fail_for_memory(error);
}

void trends_free(Trends *trends) {
    for (size_t i = 0; i < json_object_size(trends->series); i++)
        free(trends->points[i].points);
    free(trends->points);
    json_decref(trends->runs);
    json_decref(trends->series);
    *trends = (Trends){0};
}

const TrendPoint *trend_of(const Trends *trends, const json_t *row) {
    Text key = {0};
    row_key(row, &key);
    const json_t *place =
        trends != NULL ? json_object_get(trends->series, text_string(&key)) : NULL;
    text_free(&key);
    return place != NULL ? trends->points[json_integer_value(place)].points : NULL;
}
