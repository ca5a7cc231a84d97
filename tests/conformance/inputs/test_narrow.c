// The inputs of narrow regions and the closing search, which a default run tallies apart.
#include <math.h>
#include <stdlib.h>

#include "conformance/inputs/edges.h"
#include "conformance/inputs/inputs.h"
#include "device_code/rules/verdict.h"
#include "support/assert.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

static const NarrowWork ALL = {.end = UINT64_MAX, .threads = 1};

// To be freed. Without `ranges`, within those of a default run.
static u8 *packed_inputs(const Function *function, const IndexedRange *ranges, u64 key, u64 count,
                         NarrowWork work) {
    InputPlan plan;
    Error error;
    CHECK_OK(check_inputs(&(InputRequest){0}, function, &plan, &error));
    size_t size = count * sizeof(Input);
    u8 *packed = calloc(size, 1);
    ck_assert(packed != NULL);
    ck_assert(pack_narrow_inputs(function, ranges != NULL ? ranges : plan.ranges, key, count, work,
                                 packed));
    return packed;
}

static Input input_of(const Function *function, const u8 *packed, u64 index) {
    assert(packed != NULL);
    return listed_input(&(Generator){.packed = packed}, function->signature, index);
}

static void check_same_without_screen(const Function *function, u64 key, u64 count) {
    u8 *fast = packed_inputs(function, NULL, key, count, ALL);
    u8 *slow = packed_inputs(function, NULL, key, count,
                             (NarrowWork){.end = count, .threads = 1, .mpfr_only = true});
    CHECK(memcmp(fast, slow, count * packed_input_size(function->signature)) == 0, "%s",
          function->name);
    free(fast);
    free(slow);
}

TEST(screens_change_no_input) {
    for (int i = 0; i < tested_function_count(); i++) {
        const Function *function = tested_function(i);
        if (function->signature.arity >= 2 && function->operation->has_screen)
            check_same_without_screen(function, (u64)i, thorough() ? 1 << 14 : 1 << 6);
    }
}

// Without the screen they are drawn one at a time. The count leaves the last vector part empty.
TEST(vectors_change_no_input) {
    static const char *const NAMES[] = {"mulf", "div", "fmaf", "fma", "rnorm4df"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        check_same_without_screen(function_named(NAMES[i]), i, SANITIZED ? 1000 : 20000);
}

TEST(an_input_depends_only_on_its_index) {
    enum { COUNT = 60000, FIRST = 33000, END = 50000, SIZE = 16 };
    const Function *function = function_named("pow");
    u8 *whole = packed_inputs(function, NULL, 1, COUNT, ALL);
    u8 *part = packed_inputs(function, NULL, 1, END, (NarrowWork){FIRST, END, .threads = 3});
    ck_assert_mem_eq(whole, part, (size_t)FIRST_NARROW_INPUTS * SIZE);
    ck_assert_mem_eq(whole + (size_t)FIRST * SIZE, part + (size_t)FIRST * SIZE,
                     (size_t)(END - FIRST) * SIZE);
    // Stored runs are compared on these inputs only while a seed keeps them.
    ck_assert_uint_eq(text_checksum((char *)whole, (size_t)COUNT * SIZE), 4221542821721096705U);
    free(whole);
    free(part);
}

TEST(they_keep_to_the_ranges) {
    static const char *const NAMES[] = {"pow", "fmodf", "ldexp", "fma", "atan2_e4m3"};
    u64 state = 7;
    for (size_t turn = 0; turn < 4 * COUNT_OF(NAMES); turn++) {
        const Function *function = function_named(NAMES[turn % COUNT_OF(NAMES)]);
        IndexedRange ranges[MAX_ARITY];
        for (int i = 0; i < MAX_ARITY; i++) {
            u64 all = format_all_bits(format_of(function->signature.arguments[i]));
            u64 first = random_next(&state) & all;
            ranges[i] =
                range_of_positions(first, first + ((all - first) >> random_next(&state) % 40));
        }
        u8 *packed = packed_inputs(function, ranges, turn, 512, ALL);
        for (u64 index = 0; index < 512; index++)
            CHECK(input_is_within(function, ranges, (Input[]){input_of(function, packed, index)}),
                  "%s", function->name);
        free(packed);
    }
}

static bool is_within(double value, double low, double high) {
    return low <= fabs(value) && fabs(value) < high;
}

// Regions of the kinds where libraries have had faults. The generator knows none of them.
static bool is_in_region(int region, double x, double y) {
    switch (region) {
    case 0: return fabs(x - 1) < 0x1p-40 && is_within(pow(x, y), 0x1p100, INFINITY);
    case 1: return is_within(x, 2, 0x1p100) && is_within(pow(x, y), 0x1.fffffp1023, INFINITY);
    case 2: return is_within(x / y - 1, 0x1p-40, 0x1p-30) && fabs(x) > 0x1p900;
    case 3: return is_within(x / y, 0.25, 4) && fabs(hypot(x, y) - 1) < 0x1p-30;
    case 4:
        return is_within(x / y, 2, 100) && is_within(1 - fabs(fmod(x, y) / y), 0x1p-45, 0x1p-40);
    default: return is_within(x / y, 0.25, 4) && is_within(hypot(x, y), 0x1.ffffp127, 0x1p128);
    }
}

static const char *const WITH_REGIONS[] = {"pow", "pow", "atan2", "hypot", "fmod", "hypotf"};

// With a thirty-second of a default run's inputs.
LOOP_TEST(they_reach_narrow_regions, COUNT_OF(WITH_REGIONS)) {
    enum { COUNT = 1 << 17 };
    const Function *function = function_named(WITH_REGIONS[_i]);
    for (u64 seed = 0; seed < (thorough() ? 8 : 1); seed++) {
        u8 *packed = packed_inputs(function, NULL, random_key(seed), COUNT, ALL);
        int hits = 0;
        for (u64 index = 0; index < COUNT; index++) {
            Input input = input_of(function, packed, index);
            hits += is_in_region(_i, argument_value(function->signature, input, 0),
                                 argument_value(function->signature, input, 1));
        }
        ck_assert_int_gt(hits, 0);
        free(packed);
    }
}

#define MINE " --source my.c --symbol 'my_{}' "
#define RUN_POW "ulpscope run pow --max-ulp 1 --budget 2^18" MINE

// Like openlibm 0.8.1's, it is some hundred ulps off where x is near 1 and the result is large.
static void write_pow(const char *least_result) {
    write_c_file(
        "my.c", PRINTED("double my_pow(double x, double y) {\n"
                        "    double r = pow(x, y), d = fabs(x - 1);\n"
                        "    int is_wrong = d > 0x1p-45 && d < 0x1p-22 && r > %s && r < 0x1p1000;\n"
                        "    return is_wrong ? r * (1 + 0x1p-45) : r;\n"
                        "}\n",
                        least_result));
}

TEST(a_baseline_without_them_is_neither_incomparable_nor_red) {
    write_pow("0x1p200");
    CHECK_STATUS(run_shell(RUN_POW "--no-narrow --no-search --json old.json"), 0);
    CHECK_STATUS(run_shell(RUN_POW "--json new.json"), 1);
    const Outcome *outcome = run_shell("ulpscope diff old.json new.json");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "an input that the old run never tried");

    // Once both runs have them, a loss on them is a loss, and no written line hides it.
    CHECK_STATUS(run_shell("ulpscope report new.json --write-known-failures known.txt"), 0);
    CHECK_STATUS(run_shell(RUN_POW "--known-failures known.txt"), 0);
    write_pow("0x1p10");
    outcome = run_shell(RUN_POW "--known-failures known.txt --json worse.json 2>&1");
    CHECK_STATUS(outcome, 1);
    outcome = run_shell("ulpscope diff new.json worse.json");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "narrow inputs");
}

#define RUN_SQRT "ulpscope run sqrt --range 1:4" MINE

// The error passes the bound only in 10^-10 of the range.
TEST(the_closing_search_climbs_to_a_peak_that_the_sample_misses) {
    write_c_file("my.c", "double my_sqrt(double x) {\n"
                         "    return sqrt(x) + 0x1p-52 / sqrt(fabs(x - 2.7183) + 1e-20);\n"
                         "}\n");
    const Outcome *outcome = run_shell(RUN_SQRT "--budget 2^22 --max-ulp 1e5 --json r.json");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "the closing search, which seeks them, gave");
    ck_assert(number_at(run_shell("cat r.json")->json, "results/0/tallies/fixed/violations") == 0);
}

// Next to the zeros of lgamma only MPFR can judge, which would make a short search take minutes.
TEST(it_keeps_away_from_where_only_mpfr_can_judge) {
    write_c_file("my.c", "double my_lgamma(double x) { return lgamma(x) + 0x1p-50; }");
    const Outcome *outcome =
        run_shell("ulpscope run lgamma --range -3:-2 --budget 2^20 --json -" MINE);
    ck_assert(number_at(outcome->json, "results/0/tallies/search/inputs") == 1 << 16);
    ck_assert_double_lt(number_at(outcome->json, "results/0/mpfr_calls"), 1 << 13);
}

TEST(a_line_with_a_count_of_the_first_release_goes_on_holding) {
    write_c_file("my.c",
                 "double my_sqrt(double x) { return sqrt(x) * (x < 2 ? 1 + 0x1p-50 : 1); }");
    const Outcome *outcome = run_shell(RUN_SQRT "--max-ulp 1 --budget 2^15 --no-search --json -");
    double count = number_at(outcome->json, "results/0/violations");
    for (int less = 0; less < 2; less++)
        CHECK_STATUS(run_formatted("echo 'sqrt * violations=%.0f' >known.txt;" RUN_SQRT
                                   "--max-ulp 1 --budget 2^15 --known-failures known.txt",
                                   count - less),
                     less);
}

TEST(threads_shards_and_checkpoints_change_nothing) {
    const char *run = "ulpscope run fdim --budget 2^15 %s --json -";
    const Outcome *outcome = run_formatted(run, "--threads 1");
    ck_assert(number_at(outcome->json, "results/0/tallies/narrow/inputs") == 1 << 12);
    ck_assert(number_at(outcome->json, "results/0/tallies/search/inputs") == 1 << 11);
    json_t *undivided = essence_of(outcome);
    check_same_essence(undivided,
                       run_shell("for i in 1 2; do ulpscope run fdim --budget 2^15 --threads 3 "
                                 "--shard $i/2 --json $i.json >/dev/null; done;"
                                 "ulpscope merge 1.json 2.json --json -"));
    json_t *old = essence_of(run_formatted(run, "--checkpoint old --no-narrow --no-search"));
    outcome = run_formatted(run, "--checkpoint old");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "'--no-narrow --no-search', not 'none'");
    // A checkpoint of the first release names no switches, and goes on without those inputs.
    CHECK_STATUS(run_shell("sed -i 's/\"switches\"/\"other\"/' old"), 0);
    for (int again = 0; again < 2; again++)
        check_same_essence(json_incref(old), run_formatted(run, "--checkpoint old"));
    json_decref(old);
}
