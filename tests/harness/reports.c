#include "tests/harness/reports.h"

#include <string.h>

#include "tests/harness/harness.h"

json_t *sample_night(void) {
    json_error_t error;
    json_t *night = json_load_file(source_file("tests/data/report_sample.json"), 0, &error);
    CHECK(night != NULL, "line %d: %s", error.line, error.text);
    return night;
}

json_t *night_rows(const json_t *night) {
    return json_object_get(json_object_get(night, "results"), "results");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the value
void make_hostile(json_t *night) {
    if (json_is_string(night)) {
        Text text = {0};
        text_print(&text, "%s%s", json_string_value(night), HOSTILE);
        ck_assert_int_eq(json_string_set(night, text.bytes), 0);
        text_free(&text);
    }
    for (size_t i = 0; i < json_array_size(night); i++)
        make_hostile(json_array_get(night, i));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(night, key, value) {
        if (!list_has("verdict change rounding axis", key))
            make_hostile(value);
    }
}

Trends steady_trends(const json_t *night, size_t runs, size_t spike) {
    Trends trends = {.capacity = runs};
    json_t *results = json_deep_copy(json_object_get(night, "results"));
    json_t *usual = summary_of(results);
    for (size_t i = 0; i < json_array_size(json_object_get(results, "results")); i++) {
        json_t *row = json_array_get(json_object_get(results, "results"), i);
        json_object_del(row, "tallies");
        json_object_set_new(row, "max_ulp", json_real(77));
        json_set_text(row, "verdict", "fail");
    }
    json_t *spiked = summary_of(results);
    Error error;
    for (size_t run = 0; run < runs; run++)
        CHECK_OK(trends_add(&trends, "run.json", run == spike ? spiked : usual, &error));
    json_decref(results);
    json_decref(usual);
    json_decref(spiked);
    return trends;
}

static const char *load(Text *text, const char *name, const char *suffix) {
    Path path;
    Error error;
    PRINT_TO(path, "%s%s", scratch_file(name), suffix);
    text_free(text);
    CHECK_OK(read_file(path, 1 << 28, text, &error));
    return text->bytes;
}

const char *scratch_text(const char *name) {
    static Text texts[8];
    static size_t next;
    return load(&texts[next++ % COUNT_OF(texts)], name, "");
}

Written write_all_forms(const json_t *night, const Trends *trends, const char *name) {
    static bool (*const WRITERS[])(const Report *, const char *,
                                   Error *) = {write_html, write_markdown, write_csv, write_junit};
    static const char *const SUFFIXES[] = {"", ".md", ".csv", ".xml"};
    static Text texts[COUNT_OF(WRITERS)];
    Report report = {.title = json_string_value(json_object_get(night, "about")),
                     .results = json_object_get(night, "results"),
                     .changes = json_object_get(night, "changes"),
                     .baseline_changes = json_object_get(night, "baseline_changes"),
                     .trends = trends,
                     .problems = json_object_get(night, "problems")};
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        Path path;
        Error error;
        PRINT_TO(path, "%s%s", scratch_file(name), SUFFIXES[i]);
        CHECK_OK(WRITERS[i](&report, path, &error));
        load(&texts[i], name, i == 0 ? "/index.html" : SUFFIXES[i]);
    }
    return (Written){texts[0].bytes, texts[1].bytes, texts[2].bytes, texts[3].bytes};
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)) != NULL; at += strlen(part))
        count++;
    return count;
}

const char *between(const char *text, const char *start, const char *end) {
    static Text chunk;
    const char *from = strstr(text, start);
    const char *to = from != NULL ? strstr(from + strlen(start), end) : NULL;
    CHECK(to != NULL, "no '%s' ... '%s' in: %.2000s", start, end, text);
    Text next = {0};
    text_append(&next, from, (size_t)(to - from));
    text_free(&chunk);
    chunk = next;
    return chunk.bytes;
}
