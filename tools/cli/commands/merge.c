#include "conformance/results/join.h"
#include "conformance/results/results_json.h"
#include "support/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/conclusion.h"
#include "tools/history/results_file.h"
#include "tools/options/command_line.h"
#include "tools/supervisor/identity.h"
#include "tools/supervisor/index_set.h"

typedef struct {
    Gathered gathered;
    json_t *lowest; // the shard of lowest index so far, which the others are held against
    const char *lowest_path;
    json_t *paths;    // by index
    IndexSet missing; // indices
} Merger;

static const json_t *shard_of(const json_t *document) { return json_object_get(document, "shard"); }

static bool check_is_shard(const json_t *document, Error *error) {
    const json_t *shard = shard_of(document);
    u64 index = json_count_at(shard, "index");
    if (shard == NULL)
        return fail(error, ERROR_USAGE, "is no shard: it was not made with --shard I/N");
    if (index < 1 || index > json_count_at(shard, "count") ||
        !json_is_object(json_object_get(shard, "identity")) ||
        !json_is_object(json_object_get(document, "environment")))
        return fail(error, ERROR_USAGE,
                    "is damaged: its \"shard\" or \"environment\" is not valid");
    return json_object_get(document, "cut_short") == NULL ||
           fail(error, ERROR_USAGE, "(shard %s) did not finish: %s", count_digits(index).text,
                json_text(document, "cut_short"));
}

static bool join_shard(Merger *merger, const json_t *document, Error *error) {
    Gathered *gathered = &merger->gathered;
    u64 count = json_count_at(shard_of(document), "count");
    u64 wanted = json_count_at(shard_of(merger->lowest), "count");
    if (count != wanted)
        return fail(error, ERROR_USAGE, "is one of %s shards, not of %s", count_digits(count).text,
                    count_digits(wanted).text);
    if (!check_same_identity(json_object_get(shard_of(merger->lowest), "identity"),
                             json_object_get(shard_of(document), "identity"), error))
        return false;
    json_t *rows = join_rows(gathered->rows, json_object_get(document, "results"), error);
    json_t *comparisons = rows != NULL
                              ? join_comparisons(gathered->comparisons,
                                                 json_object_get(document, "comparisons"), error)
                              : NULL;
    json_decref(gathered->rows);
    json_decref(gathered->comparisons);
    gathered->rows = rows;
    gathered->comparisons = comparisons;
    return comparisons != NULL || fail(error, ERROR_USAGE, "does not fit: %s", error->message);
}

static bool add_shard(Merger *merger, json_t *document, const char *path, Error *error) {
    if (!check_is_shard(document, error))
        return fail(error, ERROR_USAGE, "%s %s", path, error->message);
    u64 index = json_count_at(shard_of(document), "index");
    if (merger->lowest == NULL) {
        merger->gathered.rows = json_incref(json_object_get(document, "results"));
        merger->gathered.comparisons = json_incref(json_object_get(document, "comparisons"));
        index_set_add(&merger->missing,
                      (IndexInterval){1, (Count)json_count_at(shard_of(document), "count") + 1});
    } else if (!join_shard(merger, document, error)) {
        return fail(error, ERROR_USAGE, "%s is foreign to %s: it %s", path, merger->lowest_path,
                    error->message);
    }
    CountText key = count_digits(index);
    if (json_object_get(merger->paths, key.text) != NULL)
        return fail(error, ERROR_USAGE, "shard %s is repeated: %s and %s", key.text,
                    json_text(merger->paths, key.text), path);
    json_set_text(merger->paths, key.text, path);
    index_set_remove(&merger->missing, (IndexInterval){index, (Count)index + 1});
    if (merger->lowest == NULL || index < json_count_at(shard_of(merger->lowest), "index")) {
        json_decref(merger->lowest);
        merger->lowest = json_incref(document);
        merger->lowest_path = path;
    }
    return true;
}

static bool check_none_missing(Merger *merger, Error *error) {
    enum { MOST_NAMED = 32 };
    Count count = index_set_size(&merger->missing);
    Text names = {0};
    for (int i = 0; i <= MOST_NAMED && index_set_size(&merger->missing) > 0; i++) {
        IndexInterval gap = index_set_lowest(&merger->missing);
        index_set_remove(&merger->missing, gap);
        text_print(&names, "%s%s", i > 0 ? ", " : "",
                   i < MOST_NAMED ? count_digits(gap.first).text : "and more");
        if (gap.end > gap.first + 1 && i < MOST_NAMED)
            text_print(&names, "-%s", count_digits(gap.end - 1).text);
    }
    bool whole =
        count == 0 || fail(error, ERROR_USAGE, "shard%s %s of %s %s missing", count > 1 ? "s" : "",
                           text_string(&names),
                           count_digits(json_count_at(shard_of(merger->lowest), "count")).text,
                           count > 1 ? "are" : "is");
    text_free(&names);
    return whole;
}

static bool merge(const Options *options, Merger *merger, Error *error) {
    if (options->word_count == 0)
        return fail(error, ERROR_USAGE,
                    "merge needs the files that 'run --shard I/N --json FILE' wrote");
    for (int i = 0; i < options->word_count; i++) {
        Results shard;
        json_t *document = read_results(options->words[i], READ_WHOLE, &shard, error)
                               ? results_to_json(&shard)
                               : NULL;
        results_free(&shard);
        bool added = document != NULL ? add_shard(merger, document, options->words[i], error)
                                      : fail(error, ERROR_USAGE, "%s", error->message);
        json_decref(document);
        if (!added)
            return false;
    }
    if (!check_none_missing(merger, error))
        return false;
    json_t *rows = merger->gathered.rows;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_array_set_new(rows, i, finish_row(json_array_get(rows, i), true, error)) != 0)
            return false;
    return true;
}

static Status present(Options *options, Merger *merger) {
    Gathered *gathered = &merger->gathered;
    const json_t *shard = shard_of(merger->lowest);
    const json_t *named = json_object_get(shard, "named");
    gathered->environment = json_incref(json_object_get(merger->lowest, "environment"));
    gathered->slots = json_incref(json_object_get(shard, "entrants"));
    json_object_set(gathered->environment, "shards", json_object_get(shard, "count"));
    for (size_t i = 0; i < json_array_size(named) && i < MAX_WORDS; i++)
        if (json_is_string(json_array_get(named, i)))
            options->literal_functions[options->literal_count++] =
                json_string_value(json_array_get(named, i));
    Table table = table_for_rows(options, gathered->rows);
    for (size_t i = 0; i < json_array_size(gathered->rows) && prints_text(options); i++)
        table_print_row(&table, gathered, json_array_get(gathered->rows, i));
    return conclude(options, &table, gathered, NULL);
}

Status command_merge(Options *options) {
    Merger merger = {.paths = json_object()};
    Error error;
    Status status = merge(options, &merger, &error) ? present(options, &merger) : complain(&error);
    gathered_free(&merger.gathered);
    json_decref(merger.lowest);
    json_decref(merger.paths);
    index_set_clear(&merger.missing);
    return status;
}
