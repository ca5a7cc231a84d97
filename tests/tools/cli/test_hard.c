// --hard, and the hard cases of a default run.
#include "conformance/results/hard_text.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define MINE " --source my.c --symbol 'my_{}' --profile correctly-rounded "
#define NEARLY "run recip --range 0.3:0.45" MINE

// It errs by 2^-80 before its last rounding, so about one input in 2^28 is misrounded.
static void write_nearly_correct(const char *action) {
    char code[512];
    PRINT_TO(code,
             "double my_recip(double x) {\n"
             "    double r = 1 / x, y = r + (fma(-r, x, 1) * r + r * 0x1p-80);\n"
             "    if (y != r) { %s; }\n"
             "    return y;\n"
             "}\n",
             action);
    write_c_file("my.c", code);
}

TEST(it_finds_what_random_inputs_miss) {
    write_nearly_correct("");
    CHECK_STATUS(run_shell("ulpscope " NEARLY "--random 2^16"), 0);
    const Outcome *outcome = run_shell("ulpscope " NEARLY "--hard-depth 30 --hard-count 32");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, " cases, down to 2^-30 ulp, are misrounded");
    outcome = run_shell("ulpscope run sqrt --hard-depth 30 --hard-count 32 --json r.json");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "no misrounding in ");
    CHECK_CONTAINS(outcome->out, " cases, down to 2^-30 ulp");
    outcome = run_shell("cat r.json");
    ck_assert_str_eq(text_at(outcome->json, "results/0/generators/0/kind"), "hard");
    ck_assert(number_at(outcome->json, "results/0/generators/0/depth") == 30);
    ck_assert(number_at(outcome->json, "results/0/generators/0/inputs") ==
              number_at(outcome->json, "results/0/inputs"));
}

TEST(a_default_run_has_them_apart_and_its_baseline_stays_comparable) {
    write_nearly_correct("");
    CHECK_STATUS(run_shell("ulpscope " NEARLY "--budget 1000 --no-hard --json old.json"), 0);
    CHECK_STATUS(run_shell("ulpscope " NEARLY "--budget 1000 --json new.json"), 1);
    const Outcome *outcome = run_shell("cat new.json");
    ck_assert(number_at(outcome->json, "results/0/tallies/fixed/violations") == 0);
    ck_assert(number_at(outcome->json, "results/0/tallies/hard/violations") > 0);
    outcome = run_shell("ulpscope diff old.json new.json");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "an input that the old run never tried");

    // Once both runs have the same hard cases, a loss on them is a loss.
    write_nearly_correct("return r");
    CHECK_STATUS(run_shell("ulpscope " NEARLY "--budget 1000 --json good.json"), 0);
    outcome = run_shell("ulpscope diff good.json new.json");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "on hard cases, violations went from 0 to");
}

// A rule, and whether it is a claim of correct rounding for sqrt.
static const struct {
    const char *words, *profile;
    bool claims;
} RULES[] = {
    {"--profile mine", "sqrt: correctly rounded\n", true},
    {"--profile mine", "sqrt: 0 steps if x in [0, 1]\n", true},
    {"--max-ulp 0.5", "", true},
    {"--profile mine", "exp: correctly rounded\n*: 1 ulp\n", false},
    {"--profile cuda", "", false},
};

LOOP_TEST(any_claim_of_correct_rounding_gets_them, COUNT_OF(RULES)) {
    write_scratch("mine", RULES[_i].profile);
    const Outcome *outcome =
        run_formatted("ulpscope run sqrt --range 0.3:0.45 --budget 100 %s", RULES[_i].words);
    CHECK_STATUS(outcome, 0);
    ck_assert((strstr(outcome->out, "no misrounding in ") != NULL) == RULES[_i].claims);
}

TEST(only_a_checkpoint_of_the_first_release_goes_on_without_them) {
    write_nearly_correct("");
    const char *run = "ulpscope " NEARLY "--budget 1000 --checkpoint old %s --json -";
    json_t *old = essence_of(run_formatted(run, "--no-hard"));
    CHECK_STATUS(run_formatted(run, ""), 2);
    CHECK_STATUS(run_shell("sed -i 's/\"switches\"/\"other\"/' old"), 0); // which that lacked
    check_same_essence(old, run_formatted(run, ""));
}

static const char *const DIVIDED[] = {
    NEARLY "--budget 500",
    "run exp hypotf --hard-depth 20 --hard-count 100 --rounding nearest,up --max-ulp 0.5",
    "run log --hard --exhaustive --hard-depth 24 --range 1.5:0x1.80002p0",
};

LOOP_TEST(shards_and_a_checkpoint_give_the_undivided_rows, SANITIZED ? 1 : COUNT_OF(DIVIDED)) {
    write_nearly_correct("");
    json_t *whole = essence_of(run_formatted("ulpscope %s --json -", DIVIDED[_i]));
    ck_assert(number_at(whole, "results/0/inputs") > 50);
    if (_i == 2) // the second run has nothing left to do
        check_same_essence(
            json_incref(whole),
            run_formatted("r='ulpscope %s --checkpoint c'; $r >/dev/null; $r --json -",
                          DIVIDED[_i]));
    check_same_essence(
        whole, run_formatted("for i in 1 2 3; do ulpscope %s --threads 1 --shard $i/3 --json "
                             "$i.json >/dev/null; done; ulpscope merge [123].json --json -",
                             DIVIDED[_i]));
}

TEST(a_crash_names_its_hard_case) {
    write_nearly_correct("abort()");
    const Outcome *outcome = run_shell("ulpscope " NEARLY "--budget 100 --json -");
    CHECK_STATUS(outcome, 3);
    ck_assert_str_eq(text_at(outcome->json, "results/0/fatal_input/tally"), "hard");
    CHECK_STATUS(run_formatted("ulpscope eval recip %s" MINE,
                               text_at(outcome->json, "results/0/fatal_input/args/0")),
                 3);
}

// The second has two depths.
LOOP_TEST(generate_writes_the_cases_of_a_run, 2) {
    const char *cases = _i == 0 ? "exp --hard-depth 24 --hard-count 50 --rounding up"
                                : "exp --hard --range 1.5:1.5000001 --rounding up";
    const Outcome *outcome = run_formatted("ulpscope run %s --json -", cases);
    double inputs = number_at(outcome->json, "results/0/inputs");
    double misrounded = number_at(outcome->json, "results/0/misrounded");
    CHECK_STATUS(run_formatted("ulpscope generate %s --output x.npy", cases), 0);
    outcome = run_shell("ulpscope run exp --inputs x.npy --rounding up --json -");
    ck_assert(inputs >= 40 && number_at(outcome->json, "results/0/inputs") == inputs);
    ck_assert(number_at(outcome->json, "results/0/misrounded") == misrounded);
}

// The deeper scan was complete and found nothing. The cases are from a sample of the shallower.
TEST(what_was_covered_is_said_of_the_depth_that_has_cases) {
    RowGenerator generators[] = {
        {.depth = {true, 32}, .scanned = {true, 1000}, .to_scan = {true, 1000}},
        {.depth = {true, 20}, .inputs = 5, .scanned = {true, 10}}};
    Row row = {.measures.inputs = 5, .generators = {.items = generators, .count = 2}};
    HardFigures figures = hard_figures(&row);
    Label text = hard_text(&figures, digits_text);
    ck_assert_str_eq(text.text, "no misrounding in 5 cases, down to 2^-20 ulp");
}

TEST(a_halfway_result_is_a_case) {
    const Outcome *outcome =
        run_shell("ulpscope generate exp10 --hard --range 22.9999999:23.0000001 --output -");
    CHECK_CONTAINS(outcome->out, "0x1.7p+4\n");
    CHECK_CONTAINS(outcome->err, "these are all");
}

static const struct {
    const char *words;
    int status;
    const char *said;
} LIMITS[] = {
    {"run exp --hard-depth 3", 2, "from 4 to 52"},
    {"run exp --hard --no-hard", 2, "not both"},
    {"run exp --hard --exhaustive --hard-count 9", 2, "leave out --hard-count"},
    {"run exp --hard-depth 52 --hard-count 2^20", 2, "lower --hard-count or --hard-depth"},
    {"run pow --hard --exhaustive", 2, "narrow --range"},
    {"run exp --hard --outputs y.txt", 2, "give them with --inputs"},
    {"generate exp --hard-depth 8 --exhaustive --output x.bin", 2, "narrow --range"},
    {"generate exp --quick --rounding up --output x.bin", 2, "only with --hard"},
    {"run sin --hard --exhaustive --range 1e-99:2e-99 --rounding up", 3, "long runs of inputs"},
    {"run expf --hard --range 1:1.001", 3, "no hard case was found"},
    {"run 'floo[r]' exp --hard-count 2 --summary", 0, "as no hard case was found: floor\n"},
    {"run 'floo[r]' exp --hard-count 2", 0, "had no hard case for these"},
    {"run j0 --hard-depth 30 --hard-count 4 --range 1e20:1e30", 3, "too steep"},
    {"run cosf --hard-depth 6 --range 1:1.001", 0, "these are all"},
    {"run sin --hard-depth 20 --range 1e-99:1.000001e-99 --rounding up --max-ulp 1", 0,
     "the scan covered"},
};

LOOP_TEST(what_it_cannot_do_is_said, COUNT_OF(LIMITS)) {
    const Outcome *outcome = run_formatted("ulpscope %s 2>&1", LIMITS[_i].words);
    CHECK_STATUS(outcome, LIMITS[_i].status);
    CHECK_CONTAINS(outcome->out, LIMITS[_i].said);
}
