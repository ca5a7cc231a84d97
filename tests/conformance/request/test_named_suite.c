#include <stdlib.h>

#include "conformance/request/named_suite.h"
#include "support/json.h"
#include "tests/harness/harness.h"
#include "tests/harness/tsv.h"

TEST(the_llvm_suite_is_the_published_one) {
    static Request request;
    Error error;
    CHECK_OK(load_named_suite(&request, "llvm", ~0U, &request.profile, &error));
    json_t *table = read_tsv("llvm_suite");
    ck_assert_int_eq(request.case_count, 72);
    for (int i = 0; i < request.case_count; i++) {
        const json_t *test = json_array_get(table, (size_t)i);
        const Case *ours = &request.cases[i];
        InputPlan plan;
        CHECK_OK(plan_inputs(&ours->inputs, ours->function, &plan, &error));
        const Generator *generator = &plan.parts[0].generator;
        ck_assert_str_eq(ours->function->symbol, json_text(test, "function"));
        ck_assert_uint_eq(plan.count, json_count_at(test, "cases"));
        ck_assert_int_eq(generator->kind, same_text(json_text(test, "generator"), "random")
                                              ? GENERATE_RANDOM
                                              : GENERATE_EXHAUSTIVE);
        ck_assert_uint_eq(generator->key, json_count_at(test, "seed"));
        ck_assert_int_eq(generator->whole_second, same_text(json_text(test, "variant"), "integer"));
        Clause clause = task_for(&request, ours->function, ROUND_NEAREST).rule.clauses[0];
        ck_assert(clause.metric == METRIC_STEPS &&
                  clause.limit == (double)json_count_at(test, "ulp_tolerance"));
        input_plan_free(&plan);
    }
    json_decref(table);
    request_free(&request);
}
