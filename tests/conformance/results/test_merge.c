// Chunks that are cut anywhere, halted at any moment and merged in any order give the whole.
#include <stdlib.h>

#include "conformance/request/provider_choice.h"
#include "conformance/request/request_options.h"
#include "conformance/results/copy.h"
#include "conformance/results/merge.h"
#include "conformance/results/results_json.h"
#include "conformance/run/runner.h"
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

typedef struct {
    CrashState crash_state;
    int calls_until_halt; // of progress; 0: never
    Results chunks[256];
    size_t chunk_count;
    Reach reach;
} Trial;

static void on_begin(void *context, const Rows *rows) { (void)context, (void)rows; }
static void on_slow(void *context, const char *why, double seconds) {
    (void)context, (void)why, (void)seconds;
}

static void on_progress(void *context, double share) {
    (void)share;
    Trial *trial = context;
    if (--trial->calls_until_halt == 0)
        trial->crash_state.halts = true;
}

static void on_finish(void *context, const Results *results, Reach reach) {
    Trial *trial = context;
    trial->reach = reach;
    ck_assert_uint_lt(trial->chunk_count, COUNT_OF(trial->chunks));
    if (!reach.provisional)
        results_append(&trial->chunks[trial->chunk_count++], results);
}

static Results take_at_random(Trial *trial, u64 *state) {
    CHECK(trial->chunk_count > 0, "no chunk was kept");
    Results *place = &trial->chunks[random_next(state) % trial->chunk_count];
    Results taken = *place;
    *place = trial->chunks[--trial->chunk_count];
    trial->chunks[trial->chunk_count] = (Results){0};
    return taken;
}

// As JSON, without what differs between equal runs.
static json_t *merge_at_random(Trial *trial, u64 *state) {
    Error error;
    while (trial->chunk_count > 1) {
        Results first = take_at_random(trial, state);
        Results second = take_at_random(trial, state);
        CHECK_OK(results_merge(&first, &second, &error));
        results_free(&second);
        trial->chunks[trial->chunk_count++] = first;
    }
    Results whole = take_at_random(trial, state);
    FOR_EACH (row, whole.rows) {
        CHECK_OK(finish_row(&whole.arena, row, true, &error));
        row->seconds = 0;
        row->mpfr_calls = 0;
    }
    json_t *json = results_to_json(&whole);
    results_free(&whole);
    return json;
}

static const char *const REQUESTS[][2] = {
    {"expf", "--range 0x1p-25:0x1.1p-25 --max-ulp 0.01"}, // the error rises all the way
    {"j0", "--edges --random 60000 --max-ulp 1"},
    {"atan2f", "--random 99000 --max-ulp 0.6 --rounding down"},
};

LOOP_TEST(any_chunks_give_the_whole, COUNT_OF(REQUESTS)) {
    static Request request;
    static ProviderSet provider_set;
    static Trial trial;
    Error error;
    bool literal = false;
    memset(&request, 0, sizeof request);
    request_start(&request);
    CHECK_OK(request_set_all(&request, REQUESTS[_i][1], &error) &&
             choose_providers(&request, "system,musl", &error) &&
             choose_functions(&request, REQUESTS[_i][0], ~0U, &literal, &error) &&
             request_finalize(&request, false, &error) &&
             provider_set_open(&provider_set, &request, NULL, &error));
    request.threads = 1;
    Listener listener = {on_begin, on_progress, on_slow, on_finish, .context = &trial};
    Runner runner;
    runner_open(&runner, &request, &provider_set, &trial.crash_state, &listener);
    crash_state_start(&trial.crash_state, 0);
    u64 state = 7;
    CHECK_OK(runner_run_chunk(&runner, WHOLE_JOB(0), &error));
    json_t *whole = merge_at_random(&trial, &state);
    u64 count = json_count_at(json_at(whole, "results/0"), "inputs");
    int cuts = 0;
    for (Count first = 0; first < count; first = trial.reach.end) {
        Chunk chunk = {.first = first,
                       .end = first +
                              (random_next(&state) % (count / 2) >> random_next(&state) % 2 * 8)};
        trial.calls_until_halt = (int)(random_next(&state) % 3);
        crash_state_start(&trial.crash_state, 0);
        CHECK_OK(runner_run_chunk(&runner, chunk, &error));
        cuts += trial.reach.end < chunk.end;
    }
    json_t *merged = merge_at_random(&trial, &state);
    ck_assert_int_gt(cuts, 0);
    ck_assert(json_equal(whole, merged));
    json_decref(whole);
    json_decref(merged);
    provider_set_close(&provider_set);
    request_free(&request);
}
