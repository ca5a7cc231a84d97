// Operators on arrays that the caller's own thread calls. tests/python has much more of this.
#include <math.h>

#include "conformance/include/ulpscope.h"
#include "tests/harness/harness.h"

static const ulpscope_provider PROVIDERS[] = {{"good", (const char *const[]){"version", "7", NULL}},
                                              {"tail", NULL}};

static ulpscope_calls *start(ulpscope_run *run, int provider_count) {
    ulpscope_calls *calls = NULL;
    ulpscope_message why;
    CHECK(ulpscope_run_start(run, NULL, PROVIDERS, provider_count, &calls, &why) == ULPSCOPE_PASS,
          "%s", why.text);
    return calls;
}

// In place. The second provider is wrong in the tail of a loop over four lanes.
static ulpscope_status serve_roots(ulpscope_run *run, int provider_count) {
    ulpscope_calls *calls = start(run, provider_count);
    for (ulpscope_batch batch; ulpscope_calls_next(calls, 1, &batch);) {
        float *x = batch.arguments[0];
        for (uint64_t i = 0; i < batch.count; i++)
            x[i] = sqrtf(x[i]) + (float)(batch.provider == 1 && i >= batch.count / 4 * 4);
        if (batch.count > 0) // the arguments last until the results are copied
            (batch.provider == 0 ? ulpscope_calls_lend : ulpscope_calls_answer)(calls, x);
    }
    return ulpscope_calls_finish(calls);
}

TEST(providers_are_judged_side_by_side_and_in_tails) {
    ulpscope_run *run = NULL;
    ck_assert(ulpscope_run_new("sqrt", "--format f32 --range 1:1.01 --threads 3", &run, NULL) == 0);
    ck_assert_int_eq(serve_roots(run, 2), ULPSCOPE_FAIL);
    CHECK_CONTAINS(ulpscope_run_summary(run), "good: sqrtf passes on 83887 inputs");
    CHECK_CONTAINS(ulpscope_run_summary(run), "tail: sqrtf fails on");
    CHECK_CONTAINS(ulpscope_run_summary(run), "depend on the position");
    CHECK_CONTAINS(ulpscope_run_json(run), "\"version\": \"7\"");
    ck_assert_int_eq(serve_roots(run, 1), ULPSCOPE_PASS);
    ulpscope_run_free(run);
}

// Such inputs are written into the batch, and made again to judge it. The second argument's
// encodings rise or fall, and a small batch takes them from the middle of a span.
LOOP_TEST(a_sweep_gives_the_operator_the_inputs_that_it_judges, 4) {
    ulpscope_run *run = NULL;
    ck_assert(ulpscope_run_new("divf",
                               PRINTED("--profile correctly-rounded --range 3:3 --range %s %s",
                                       _i % 2 == 0 ? "1:1.01" : "-1.01:-1",
                                       _i / 2 == 0 ? "" : "--batch 1000"),
                               &run, NULL) == 0);
    ulpscope_calls *calls = start(run, 1);
    for (ulpscope_batch batch; ulpscope_calls_next(calls, 1, &batch);) {
        float *x = batch.arguments[0], *y = batch.arguments[1];
        for (uint64_t i = 0; i < batch.count; i++)
            y[i] = x[i] / y[i];
        if (batch.count > 0)
            ulpscope_calls_answer(calls, y);
    }
    CHECK(ulpscope_calls_finish(calls) == ULPSCOPE_PASS, "%s", ulpscope_run_summary(run));
    ck_assert_uint_eq(ulpscope_run_inputs(run), 83887);
    ulpscope_run_free(run);
}

TEST(a_search_and_an_evaluation_take_any_code) {
    ulpscope_run *run = NULL;
    ck_assert(ulpscope_search_new("sqrt", "--budget 5000", &run, NULL) == ULPSCOPE_PASS);
    ck_assert(ulpscope_run_function(run, (ulpscope_function)sqrt) == ULPSCOPE_PASS);
    ck_assert_uint_eq(ulpscope_run_inputs(run), 5000);
    ulpscope_run_free(run);
    ck_assert(ulpscope_search_new("sqrt", "--quick", &run, NULL) == ULPSCOPE_WRONG_CALL);
    ck_assert(ulpscope_eval_new("sqrtf", NULL, 0, NULL, &run, NULL) == ULPSCOPE_WRONG_CALL);
    ck_assert(ulpscope_eval_new("sqrtf", (const char *[]){"4"}, 1, "--batch 64", &run, NULL) == 0);
    ck_assert_int_eq(serve_roots(run, 2), ULPSCOPE_FAIL);
    CHECK_CONTAINS(ulpscope_run_summary(run), "sqrtf(0x1p+2) gave 0x1.8p+1, not 0x1p+1");
    ck_assert(ulpscope_run_max_ulp(run) == 0x1p22);
    ck_assert_uint_eq(ulpscope_run_violations(run), 1);
    ulpscope_run_free(run);
}

// The start of a DLManagedTensor, and its deleter.
typedef struct {
    float *data;
    char rest[48];
    void (*deleter)(void *tensor);
} Tensor;

TEST(a_cancelled_run_does_not_pass_and_a_shared_array_outlasts_it) {
    ulpscope_run *run = NULL;
    ulpscope_batch batch = {0};
    ck_assert(ulpscope_run_new("sincosf.cos", "--range 3:3", &run, NULL) == ULPSCOPE_PASS);
    ulpscope_calls *calls = start(run, 1);
    while (batch.count == 0)
        ck_assert(ulpscope_calls_next(calls, 1, &batch));
    ck_assert_str_eq(batch.signature.result, "f32");
    ck_assert_int_eq(batch.signature.result_number, 1);
    ck_assert_ptr_null(ulpscope_calls_share(calls, 1));
    Tensor *tensor = ulpscope_calls_share(calls, 0);
    ck_assert_int_eq(ulpscope_calls_finish(calls), ULPSCOPE_NOT_RUN);
    CHECK_CONTAINS(ulpscope_run_summary(run), "cancelled");
    ck_assert_str_eq(ulpscope_run_json(run), "");
    ulpscope_run_free(run);
    ck_assert(tensor->data[batch.count - 1] == 3);
    tensor->deleter(tensor);
}
