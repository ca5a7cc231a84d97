#include "tools/history/summary_cache.h"

#include <sys/stat.h>

#include "support/files.h"
#include "support/json.h"
#include "support/new_file.h"
#include "tools/history/results_file.h"

enum { SUMMARY_VERSION = 1, SIZE_LIMIT = 64 << 20 };

// In a file, each row is a list of these.
enum { VERDICT, MAX_ULP, FIXED_MAX_ULP, SHARE, GENERATORS, CHECKSUM, REPLAYS };

static json_t *summary_to_json(const Summary *summary) {
    json_t *rows = json_object();
    FOR_EACH (row, summary->rows) {
        json_object_set_new(rows, row->key,
                            json_pack("[i, f, f, f, I, I, b]", row->verdict, row->max_ulp,
                                      row->fixed_max_ulp, row->misrounded_share,
                                      (json_int_t)row->generators, (json_int_t)row->checksum,
                                      row->replays));
    }
    return json_pack("{s:s, s:s, s:s, s:o}", "order", summary->order, "baseline", summary->baseline,
                     "date", summary->date, "rows", rows);
}

// Its checksum has shown that it is as it was written.
static Summary summary_from_json(SummaryStore *store, const json_t *json) {
    json_t *rows = json_object_get(json, "rows");
    Summary summary = summary_new(store,
                                  (Summary){.order = json_text(json, "order"),
                                            .baseline = json_text(json, "baseline"),
                                            .date = json_text(json, "date")},
                                  json_object_size(rows));
    const char *key = NULL;
    const json_t *row = NULL;
    json_object_foreach(rows, key, row) {
        summary_add(
            store, &summary,
            (RowSummary){.key = key,
                         .verdict = (TrendVerdict)json_integer_value(json_array_get(row, VERDICT)),
                         .replays = json_is_true(json_array_get(row, REPLAYS)),
                         .max_ulp = json_number_value(json_array_get(row, MAX_ULP)),
                         .fixed_max_ulp = json_number_value(json_array_get(row, FIXED_MAX_ULP)),
                         .misrounded_share = json_number_value(json_array_get(row, SHARE)),
                         .generators = (u64)json_integer_value(json_array_get(row, GENERATORS)),
                         .checksum = (u64)json_integer_value(json_array_get(row, CHECKSUM))});
    }
    return summary;
}

// A summary is one line of JSON, and then that line's checksum.
static json_t *read_summary(const char *path) {
    Text text = {0};
    Error ignored;
    json_t *summary = NULL;
    enum { TAIL = 18 };
    if (is_file(path) && read_file(path, SIZE_LIMIT, &text, &ignored) && text.size > TAIL) {
        char tail[TAIL + 1];
        PRINT_TO(tail, "\n%016llx\n",
                 (unsigned long long)text_checksum(text.bytes, text.size - TAIL));
        if (same_text(tail, text.bytes + text.size - TAIL))
            summary = json_loadb(text.bytes, text.size - TAIL, 0, NULL);
    }
    text_free(&text);
    if (json_count_at(summary, "version") == SUMMARY_VERSION)
        return summary;
    json_decref(summary);
    return NULL;
}

static void write_summary(const json_t *summary, const char *folder, const char *path) {
    Text text = {0};
    Error ignored;
    json_write_text(&text, summary, false);
    text_print(&text, "\n%016llx\n", (unsigned long long)text_checksum(text.bytes, text.size));
    if (!text.failed && make_folders(folder, &ignored))
        write_file(path, text.bytes, text.size, &ignored);
    text_free(&text);
}

// A checkout or a CI cache changes the times of files, so then the contents decide.
bool summary_of_file(const char *path, bool keeps, SummaryStore *store, Summary *summary,
                     Error *error) {
    Path folder;
    Path cached;
    PRINT_TO(folder, "%.*s" SUMMARY_FOLDER, (int)(base_name(path) - path), path);
    PRINT_TO(cached, "%s/%s.summary", folder, base_name(path));
    struct stat status = {0};
    char stamp[64];
    stat(path, &status);
    PRINT_TO(stamp, "%lld %lld.%09ld", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
             status.st_mtim.tv_nsec);
    json_t *json = read_summary(cached);
    bool is_current = same_text(json_text(json, "stamp"), stamp);
    FileChecksum checksum = is_current ? (FileChecksum){""} : file_checksum(path);
    bool is_cached =
        is_current || (json != NULL && same_text(json_text(json, "checksum"), checksum.text));
    if (is_cached)
        *summary = summary_from_json(store, json);
    json_decref(json);
    if (!is_cached) {
        Results results;
        if (!read_results(path, READ_OUTLINE, &results, error))
            return false;
        *summary = summary_of(store, &results);
        results_free(&results);
    }
    if (store->arena.failed)
        return fail_for_memory(error);
    if (keeps && !is_current) {
        json = summary_to_json(summary);
        json_object_update_new(json, json_pack("{s:i, s:s, s:s}", "version", SUMMARY_VERSION,
                                               "stamp", stamp, "checksum", checksum.text));
        write_summary(json, folder, cached);
        json_decref(json);
    }
    return true;
}
