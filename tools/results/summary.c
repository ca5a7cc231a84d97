#include "tools/results/summary.h"

#include "conformance/results/results_json.h"
#include "conformance/results/row_key.h"
#include "support/json.h"

void summary_store_free(SummaryStore *store) {
    arena_free(&store->arena);
    text_list_free(&store->keys);
}

Summary summary_new(SummaryStore *store, Summary heading, size_t most_rows) {
    Summary summary = {arena_text(&store->arena, heading.order),
                       arena_text(&store->arena, heading.baseline),
                       arena_text(&store->arena, heading.date),
                       {.items = arena_copy(&store->arena, NULL, most_rows * sizeof(RowSummary))}};
    summary.rows.capacity = summary.rows.items != NULL ? most_rows : 0;
    return summary;
}

void summary_add(SummaryStore *store, Summary *summary, RowSummary row) {
    size_t place = text_list_include(&store->keys, row.key);
    store->arena.failed |= place == NOT_LISTED;
    row.key = place != NOT_LISTED ? store->keys.texts[place] : "";
    LIST_ADD(&store->arena, summary->rows, row);
}

static TrendVerdict trend_verdict(const Row *row) {
    switch (row_verdict(row)) {
    case VERDICT_SKIPPED: return TREND_ABSENT;
    case VERDICT_PASS: return TREND_PASS;
    case VERDICT_UNRATED: return TREND_UNRATED;
    case VERDICT_FAIL: return TREND_FAIL;
    default: return TREND_ERROR;
    }
}

// Of the value as a file has it, in the 52 bits that any reader of JSON keeps. Frees the value.
static u64 hash_of(json_t *value) {
    if (value == NULL)
        return 0;
    Text text = {0};
    json_write_text(&text, value, false);
    u64 hash = text_checksum(text.bytes, text.size) >> 12;
    text_free(&text);
    json_decref(value);
    return hash;
}

static RowSummary row_summary(const Row *row, const char *key) {
    Tally fixed = fixed_tally(row);
    const Measures *measures = &fixed.measures;
    return (RowSummary){
        .key = key,
        .verdict = trend_verdict(row),
        .replays = row_tally(row, "fixed") != NULL,
        .max_ulp = row->measures.max_ulp,
        .fixed_max_ulp = measures->max_ulp,
        .misrounded_share =
            measures->inputs > 0 ? (double)measures->misrounded / (double)measures->inputs : 0,
        .generators =
            hash_of(fixed.generators.count > 0 ? generators_to_json(&fixed.generators) : NULL),
        .checksum = hash_of(json_string(measures->checksum))};
}

Summary summary_of(SummaryStore *store, const Results *results) {
    Summary summary = summary_new(store,
                                  (Summary){.order = order_of(results),
                                            .baseline = or_empty(results->baseline),
                                            .date = results->environment.date},
                                  results->rows.count);
    FOR_EACH (row, results->rows) {
        Text key = {0};
        row_key(row, &key);
        if (trend_verdict(row) != TREND_ABSENT)
            summary_add(store, &summary, row_summary(row, text_string(&key)));
        text_free(&key);
    }
    return summary;
}

const char *order_of(const Results *results) {
    return results->order != NULL ? results->order : results->environment.date;
}

Tally fixed_tally(const Row *row) {
    const Tally *fixed = row_tally(row, "fixed");
    return fixed != NULL ? *fixed
                         : (Tally){.measures = row->measures, .generators = row->generators};
}
