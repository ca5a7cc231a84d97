// --shard and merge.
#include <stdlib.h>

#include "conformance/oracle/numbers.h"
#include "generators/range.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define MY "--source my.c --symbol 'my_{}' "

static const char *const RUNS[] = {
    "run logf16 sinf16 --provider llvm-libm,system",
    "run tgamma sincosf atan2f --edges --random 3000 --provider system,musl --max-ulp 0.5",
    "run logf expf " MY "--provider system --range 0.99:1.01 --rounding nearest,up --ftz",
    "run expf " MY
    "--random 500 --fresh 500 --search 4000 --expeditions 3 --fresh-seed 7 --replay old.json",
    "run logf --provider hip-math:cpu,system --random 3000 --oracle mpfr",
    "run powf --random 2000 --check flags,errno",
    "search cbrt atan2f --budget 30000 --expeditions 7 --provider system,musl",
    "run expf --inputs two.txt",
};

// Without a shard's own status, which is 1 wherever a violation lies.
static const Outcome *run_in_shards(const char *run, int count) {
    return run_formatted("rm -f s*.json; for i in $(seq %d); do ulpscope %s --shard $i/%d --json "
                         "s$i.json >/dev/null; done;"
                         "ulpscope merge $(ls -r s*.json) --json -",
                         count, run, count);
}

LOOP_TEST(merged_shards_equal_the_whole, COUNT_OF(RUNS)) {
    write_scripted_library("if (x < -80) return NAN");
    write_scratch("two.txt", "1\n2\n");
    run_shell("ulpscope run expf " MY "--random 99 --seed 1 --json old.json");
    json_t *whole = essence_of(run_formatted("ulpscope %s --json -", RUNS[_i]));
    ck_assert(json_is_true(json_at(whole, "results/0/complete")));
    check_same_essence(whole, run_in_shards(RUNS[_i], 2 + (_i + 1) % 3));
}

TEST(a_crash_in_one_shard_is_the_merged_result) {
    const char *run = "run expf logf " MY "--provider a=system,b=system --range 1:1.01";
    write_scripted_library("if (x == 0x1.02p0f) abort()");
    json_t *whole = essence_of(run_formatted("ulpscope %s --json -", run));
    ck_assert_str_eq(text_at(whole, "results/2/fatal_input/args/0"), "0x1.02p+0");
    check_same_essence(whole, run_in_shards(run, 3));
}

TEST(a_shard_never_passes) {
    const Outcome *outcome = run_shell("ulpscope run logf --random 1000 --shard 2/3 --json -");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, "shard 2 of 3 is finished");
    ck_assert_str_eq(text_at(outcome->json, "results/0/verdict"), "partial");
    ck_assert(json_is_false(json_at(outcome->json, "results/0/complete")));
    ck_assert_uint_eq(json_count_at(result_row(outcome, 0), "inputs"), 333);
    CHECK_STATUS(run_shell("ulpscope run logf --random 1000 --shard 2/3 --max-ulp 0.1"), 1);
}

static const char *const REFUSALS[][2] = {
    {"ulpscope merge 1.json", "shards 2-3 of 3 are missing"},
    {"ulpscope merge 1.json 3.json", "shard 2 of 3 is missing"},
    {"cp 2.json again.json; ulpscope merge [123].json again.json",
     "shard 2 is repeated: 2.json and again.json"},
    {"third --seed 7", "x.json is foreign to 1.json: it is of another command. Its inputs"},
    {"third --max-ulp 9", "Its rules"},
    {"third --provider musl", "Its providers"},
    {"third logf", "logf of my.c is in one, and not in the other"},
    {"third --cflags -DSHIFT=1", "another build of my.c"},
    {"third --cflags -ffast-math", "another build of my.c"},
    {"for i in 1 2 3; do sed 's/\"violations\": 3/\"violations\": 0/' $i.json >v$i.json; done; "
     "ulpscope merge v?.json",
     "violations disagree"},
    {"echo '//' >>my.c; third", "another build of my.c"},
    {"echo 9 >>in.txt; third", "expf of my.c has other inputs"},
    {"shard 3/4 x.json; ulpscope merge [12x].json", "one of 4 shards, not of 3"},
    {"ulpscope run logf --random 9 --json x.json; ulpscope merge [123x].json",
     "x.json is no shard"},
    {"head -c 900 3.json >x.json; ulpscope merge [12x].json", ": it is damaged, or not JSON"},
    {"sed 's/\"rank\"/\"k\"/' 3.json >x.json; ulpscope merge [12x].json",
     "\"worst\" that does not fit"},
    {"sed 's/\"inputs\": 3,/\"inputs\": 2,/' 3.json >x.json; ulpscope merge [12x].json",
     "add up to 8 inputs, not 9"},
    {"sed '2i\"cut_short\": \"why\",' 3.json >x.json; ulpscope merge [12x].json",
     "(shard 3) did not finish: why"},
    {"ulpscope merge [123].json --json 1.json", "would be overwritten"},
    {"ulpscope merge", "merge needs"},
    {"shard 0/3 x.json", "expected I/N"},
    {"shard 4/3 x.json", "expected I/N"},
    {"ulpscope run powf --exhaustive --shard 1/255", "more than 2^56 inputs in each shard"},
    {"ulpscope run pow --exhaustive --shard 1/2^62", "more than 2^64 inputs"},
    {"ulpscope run powf --exhaustive --edges --shard 1/2^62", "with other inputs"},
};

TEST(missing_repeated_and_foreign_shards_are_named_and_refused) {
    static const char START[] = "seq 9 >in.txt; printf '#ifndef SHIFT\\n#define SHIFT 0\\n#endif\\n"
                                "float my_expf(float x) { return x + SHIFT; }\\nfloat "
                                "my_logf(float x) { return x; }\\n' >new.c;"
                                "cmp -s new.c my.c || cp new.c my.c;"
                                "shard() { ulpscope run expf " MY
                                "--inputs in.txt --shard $1 --json $2 \"${@:3}\" >/dev/null; };"
                                "third() { shard 3/3 x.json \"$@\"; ulpscope merge [12x].json; };";
    CHECK_STATUS(
        run_formatted("%s for i in 1 2 3; do shard $i/3 $i.json; done; ulpscope merge [123].json",
                      START),
        1);
    for (size_t i = 0; i < COUNT_OF(REFUSALS); i++) {
        const Outcome *outcome = run_formatted("%s %s", START, REFUSALS[i][0]);
        CHECK_CONTAINS(outcome->err, REFUSALS[i][1]);
        CHECK_STATUS(outcome, 2);
    }
}

// The last pair is the last NaN twice. Only there is this function wrong.
TEST(the_last_shard_of_all_pairs_ends_at_the_last_pair) {
    write_c_file("my.c", "#include <string.h>\nfloat my_powf(float x, float y) { unsigned a, b; "
                         "memcpy(&a, &x, 4); memcpy(&b, &y, 4);"
                         "return (a & b) == 0xffffffff ? 1 : x + y; }");
    const char *run = "ulpscope run powf " MY "--exhaustive --shard 2^48/2^48 --json -";
    json_t *slow = essence_of(run_formatted("%s --oracle mpfr", run));
    const Outcome *outcome = run_shell(run);
    CHECK_STATUS(outcome, 1);
    const json_t *row = result_row(outcome, 0);
    ck_assert_uint_eq(json_count_at(row, "inputs"), 1 << 16);
    ck_assert_uint_eq(json_count_at(row, "violations"), 1);
    ck_assert_str_eq(text_at(row, "generators/0/inputs"), "18446744073709551616");
    ck_assert_str_eq(text_at(row, "first_violation/index"), "18446744073709551615");
    ck_assert_str_eq(text_at(row, "first_violation/exact_args/1"), "nan:0xffffffff");
    check_same_essence(slow, outcome);
}

// x is the (2^31 + 2^29)th value, and the shard's y straddle 1. So its indices lie above 2^63.
TEST(a_shard_past_the_middle_has_the_inputs_of_its_indices) {
    const u64 x = (1ULL << 31) + (1ULL << 29);
    const u64 y = position_of(format_of(FORMAT_F32), 0x3f800000);
    const Outcome *outcome = run_formatted(
        "ulpscope run powf --exhaustive --shard %lu/2^50 --json -", (x << 18) + (y >> 14) + 1);
    const json_t *worst = json_at(result_row(outcome, 0), "worst");
    u64 index = json_count_at(worst, "index");
    ck_assert_uint_eq(index >> 14, (x << 18) + (y >> 14));
    for (int i = 0; i < 2; i++) {
        NumberText expected =
            value_text(FORMAT_F32, encoding_at(format_of(FORMAT_F32), i == 0 ? x : (u32)index));
        ck_assert_str_eq(text_at(worst, i == 0 ? "args/0" : "args/1"), expected.text);
    }
}

TEST(shards_of_a_search_with_a_time_try_other_inputs_and_add_up) {
    const Outcome *outcome = run_in_shards("search cbrt --time 50ms", 2);
    json_t *shards[] = {json_load_file(scratch_file("s1.json"), 0, NULL),
                        json_load_file(scratch_file("s2.json"), 0, NULL)};
    const json_t *row = result_row(outcome, 0);
    ck_assert(json_is_true(json_at(row, "complete")));
    ck_assert(number_at(row, "inputs") ==
              number_at(shards[0], "results/0/inputs") + number_at(shards[1], "results/0/inputs"));
    ck_assert(number_at(shards[1], "results/0/worst/index") >= 0x1p61);
    json_decref(shards[0]);
    json_decref(shards[1]);
}
