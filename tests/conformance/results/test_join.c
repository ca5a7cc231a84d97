// Pieces that are cut anywhere, halted at any moment and joined in any order give the whole.
#include <stdlib.h>

#include "conformance/request/provider_choice.h"
#include "conformance/request/request_options.h"
#include "conformance/results/join.h"
#include "conformance/run/runner.h"
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

typedef struct {
    CrashState crash_state;
    int calls_until_halt; // of progress; 0: never
    json_t *chunks;       // each [rows, comparisons]
    Reach reach;
} Trial;

static void on_begin(void *context, json_t *rows) { (void)context, (void)rows; }
static void on_slow(void *context, const char *why, double seconds) {
    (void)context, (void)why, (void)seconds;
}

static void on_progress(void *context, double share) {
    (void)share;
    Trial *trial = context;
    if (--trial->calls_until_halt == 0)
        trial->crash_state.halts = true;
}

static void on_finish(void *context, json_t *rows, json_t *comparisons, Reach reach) {
    Trial *trial = context;
    trial->reach = reach;
    if (!reach.provisional)
        json_array_append_new(trial->chunks, json_pack("[O, O]", rows, comparisons));
}

static json_t *join_at_random(json_t *chunks, u64 *state) {
    Error error;
    while (json_array_size(chunks) > 1) {
        json_t *two[2];
        for (int i = 0; i < 2; i++) {
            size_t at = random_next(state) % json_array_size(chunks);
            two[i] = json_incref(json_array_get(chunks, at));
            json_array_remove(chunks, at);
        }
        CHECK_OK(
            json_array_append_new(
                chunks,
                json_pack("[o, o]", join_rows(json_at(two[0], "0"), json_at(two[1], "0"), &error),
                          join_comparisons(json_at(two[0], "1"), json_at(two[1], "1"), &error))) ==
            0);
        json_decref(two[0]);
        json_decref(two[1]);
    }
    json_t *whole = json_incref(json_array_get(chunks, 0));
    json_t *rows = json_at(whole, "0");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        CHECK_OK(json_array_set_new(rows, i, finish_row(json_array_get(rows, i), true, &error)) ==
                 0);
        json_object_del(json_array_get(rows, i), "seconds");
        json_object_del(json_array_get(rows, i), "mpfr_calls");
    }
    json_array_clear(chunks);
    return whole;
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
    trial.chunks = json_array();
    Listener listener = {on_begin, on_progress, on_slow, on_finish, &trial};
    Runner suite;
    runner_open(&suite, &request, &provider_set, &trial.crash_state, &listener);
    crash_state_start(&trial.crash_state, 0);
    u64 state = 7;
    CHECK_OK(runner_run_chunk(&suite, WHOLE_STEP(0), &error));
    json_t *whole = join_at_random(trial.chunks, &state);
    u64 count = json_count_at(json_at(whole, "0/0"), "inputs");
    int cuts = 0;
    for (Count first = 0; first < count; first = trial.reach.end) {
        Chunk chunk = {.first = first,
                       .end = first +
                              (random_next(&state) % (count / 2) >> random_next(&state) % 2 * 8)};
        trial.calls_until_halt = (int)(random_next(&state) % 3);
        crash_state_start(&trial.crash_state, 0);
        CHECK_OK(runner_run_chunk(&suite, chunk, &error));
        cuts += trial.reach.end < chunk.end;
    }
    json_t *joined = join_at_random(trial.chunks, &state);
    ck_assert_int_gt(cuts, 0);
    ck_assert(json_equal(whole, joined));
    json_decref(whole);
    json_decref(joined);
    json_decref(trial.chunks);
    provider_set_close(&provider_set);
    request_free(&request);
}
