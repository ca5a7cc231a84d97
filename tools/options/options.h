// What the command line says.
#pragma once

#include "conformance/request/request.h"
#include "support/text_list.h"
#include "tools/history/known_failures.h"

typedef enum {
    COMMAND_RUN,
    COMMAND_EVAL,
    COMMAND_SEARCH,
    COMMAND_MERGE,
    COMMAND_GENERATE,
    COMMAND_DIFF,
    COMMAND_REPORT,
    COMMAND_REPRODUCE,
    COMMAND_NIGHTLY,
    COMMAND_ARRAYS,
    COMMAND_LIST,
    COMMAND_DOCTOR,
    COMMAND_BUILD_KERNELS,
    COMMAND_COUNT
} CommandId;

typedef enum {
    STATUS_PASSED = 0,
    STATUS_VIOLATION = 1,
    STATUS_WRONG_CALL = 2,
    STATUS_NOT_RUN = 3
} Status;

enum { MAX_TARGETS_NAMED = 16, MAX_WORDS = 8192, MOST_WORKERS = 64 };

// Any may be NULL.
typedef struct {
    const char *html, *markdown, *csv, *junit, *title;
} ReportPaths;

// Those of `arrays`, as they were typed. Any text may be NULL.
typedef struct {
    const char *check, *rtol, *atol, *tol, *steps, *type, *shape;
    bool equal_nan, equal_inf, bitwise, quick, raw;
} ArrayOptions;

// Of an option that may be given once for each provider.
typedef struct {
    const char *values[MAX_PROVIDERS + 1];
    int count;
} Values;

typedef struct {
    CommandId command;
    char **argv; // whole, for the workers
    bool help;
    const char *words[MAX_WORDS]; // those that are no options
    int word_count;
    Request request;
    const char *literal_functions[MAX_WORDS];
    int literal_count;
    TextList excluded;          // names and patterns
    const char *idle_exclusion; // one of them that took no function away, or NULL
    u32 formats;                // a bit for each; 0 if none was named
    const char *json_path, *got, *output, *suite;
    const char *targets[MAX_TARGETS_NAMED + 1];
    const char *project, *reproduced_provider; // of `reproduce`
    ReportPaths reports;
    ArrayOptions arrays;
    const char *replay, *baseline, *known_path, *write_known_path;
    Results replayed;    // those of the file `replay`
    KnownFailures known; // the entries of that file
    bool has_fresh_seed, accept, strict, summary, speed, self_test, table;
    double timeout;
    const char *checkpoint;
    bool has_device, all_devices;
    u64 workers;               // of --workers, or 0
    const struct Ranks *ranks; // under MPI
    Values symbols, cflags, vectors;
} Options;

static inline u32 wanted_formats(const Options *options) {
    return options->formats != 0 ? options->formats : ~0U;
}

static inline bool names_a_report(const ReportPaths *paths) {
    return paths->html != NULL || paths->markdown != NULL || paths->csv != NULL ||
           paths->junit != NULL;
}
