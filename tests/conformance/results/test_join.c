// Pieces that are cut anywhere, halted at any moment and joined in any order give the whole.
#include <stdlib.h>

#include "conformance/request/provider_choice.h"
#include "conformance/request/request_options.h"
#include "conformance/results/join.h"
#include "conformance/run/runner.h"
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

typedef struct {
    Watch watch;
    int calls_until_halt; // of progress; 0: never
    json_t *pieces;       // each [rows, comparisons]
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
        trial->watch.halts = true;
}

static void on_finish(void *context, json_t *rows, json_t *comparisons, Reach reach) {
    Trial *trial = context;
    trial->reach = reach;
    if (!reach.provisional)
        json_array_append_new(trial->pieces, json_pack("[O, O]", rows, comparisons));
}

static json_t *join_at_random(json_t *pieces, u64 *state) {
    Error error;
    while (json_array_size(pieces) > 1) {
        json_t *two[2];
        for (int i = 0; i < 2; i++) {
            size_t at = random_next(state) % json_array_size(pieces);
            two[i] = json_incref(json_array_get(pieces, at));
            json_array_remove(pieces, at);
        }
        CHECK_OK(
            json_array_append_new(
                pieces,
                json_pack("[o, o]", join_rows(json_at(two[0], "0"), json_at(two[1], "0"), &error),
                          join_comparisons(json_at(two[0], "1"), json_at(two[1], "1"), &error))) ==
            0);
        json_decref(two[0]);
        json_decref(two[1]);
    }
    json_t *whole = json_incref(json_array_get(pieces, 0));
    json_t *rows = json_at(whole, "0");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        CHECK_OK(json_array_set_new(rows, i, finish_row(json_array_get(rows, i), true, &error)) ==
                 0);
        json_object_del(json_array_get(rows, i), "seconds");
        json_object_del(json_array_get(rows, i), "mpfr_calls");
    }
    json_array_clear(pieces);
    return whole;
}

static const char *const REQUESTS[][2] = {
    {"expf", "--range 0x1p-25:0x1.1p-25 --max-ulp 0.01"}, // the error rises all the way
    {"j0", "--edges --random 60000 --max-ulp 1"},
    {"atan2f", "--random 99000 --max-ulp 0.6 --rounding down"},
};

LOOP_TEST(any_pieces_give_the_whole, COUNT_OF(REQUESTS)) {
    static Request request;
    static Roster roster;
    static Trial trial;
    Error error;
    bool literal = false;
    memset(&request, 0, sizeof request);
    request_start(&request);
    CHECK_OK(request_set_all(&request, REQUESTS[_i][1], &error) &&
             choose_providers(&request, "system,musl", &error) &&
             choose_functions(&request, REQUESTS[_i][0], ~0U, &literal, &error) &&
             request_settle(&request, false, &error) &&
             roster_open(&roster, &request, NULL, &error));
    request.threads = 1;
    trial.pieces = json_array();
    Listener listener = {on_begin, on_progress, on_slow, on_finish, &trial};
    SuiteRun suite;
    suite_open(&suite, &request, &roster, &trial.watch, &listener);
    watch_start(&trial.watch, 0);
    u64 state = 7;
    CHECK_OK(suite_run_piece(&suite, WHOLE_STEP(0), &error));
    json_t *whole = join_at_random(trial.pieces, &state);
    u64 count = json_count_at(json_at(whole, "0/0"), "inputs");
    int cuts = 0;
    for (Count first = 0; first < count; first = trial.reach.end) {
        Piece piece = {.first = first,
                       .end = first +
                              (random_next(&state) % (count / 2) >> random_next(&state) % 2 * 8)};
        trial.calls_until_halt = (int)(random_next(&state) % 3);
        watch_start(&trial.watch, 0);
        CHECK_OK(suite_run_piece(&suite, piece, &error));
        cuts += trial.reach.end < piece.end;
    }
    json_t *joined = join_at_random(trial.pieces, &state);
    ck_assert_int_gt(cuts, 0);
    ck_assert(json_equal(whole, joined));
    json_decref(whole);
    json_decref(joined);
    json_decref(trial.pieces);
    roster_close(&roster);
    request_free(&request);
}
