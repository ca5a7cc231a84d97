// generate, and --outputs.
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

static const char *const ROUND_TRIPS[][2] = {
    {"logf", "x.npy"},   {"log", "x.bin"},      {"powf", "x.npy"},   {"fma", "x.txt"},
    {"logf", "x.txt"},   {"ldexpf", "x.bin"},   {"ldexp", "x.npy"},  {"jnf", "x.txt"},
    {"logf16", "x.npy"}, {"log_bf16", "x.npy"}, {"sincosf", "x.bin"}};

// A fingerprint is of the inputs' very bits, in order.
LOOP_TEST(the_file_has_the_inputs_of_the_run, COUNT_OF(ROUND_TRIPS)) {
    const char *function = ROUND_TRIPS[_i][0];
    char line[512];
    PRINT_TO(line,
             "set -- %s --provider %s --json -; ulpscope generate $1 --random 999 --output %s && "
             "cmp <(ulpscope run $@ --random 999 | grep -E 'fingerprint|\"checksum') <(ulpscope "
             "run $@ --inputs %s | grep -E 'fingerprint|\"checksum' | tee seen) && test -s seen",
             function, ends_with(function, "16") ? "llvm-libm:cpu" : "system", ROUND_TRIPS[_i][1],
             ROUND_TRIPS[_i][1]);
    CHECK_STATUS(run_shell(line), 0);
}

static const char *const IDENTITIES[][2] = {{"fabsf", "x.npy"},
                                            {"fabs", "x.raw"},
                                            {"fabs_bf16", "x.npy"},
                                            {"fabs_e4m3", "x.bin"},
                                            {"fabsf16", "x.txt"}};

// The inputs are the right outputs of fabs wherever they are positive.
LOOP_TEST(outputs_are_judged_by_their_place, COUNT_OF(IDENTITIES)) {
    char line[512];
    for (int oracle = 0; oracle < 2; oracle++) {
        PRINT_TO(line,
                 "set -- %s %s; ulpscope generate $1 --range -1:64 --random 70000 --distribution "
                 "value --output $2 &&"
                 "ulpscope run $1 --inputs $2 --outputs $2 --oracle %s --json -",
                 IDENTITIES[_i][0], IDENTITIES[_i][1], oracle ? "mpfr" : "screened");
        const Outcome *outcome = run_shell(line);
        CHECK_STATUS(outcome, 1);
        ck_assert_double_eq(number_at(outcome->json, "results/0/inputs"), 70000);
        ck_assert_double_eq_tol(number_at(outcome->json, "results/0/misrounded"), 70000.0 / 65,
                                150);
        ck_assert_int_eq(*text_at(outcome->json, "results/0/first_violation/args/0"), '-');
    }
}

TEST(one_input_may_have_two_outputs_and_a_failure_replays) {
    const Outcome *outcome = run_shell("ulpscope run sqrtf --inputs <(echo 4; echo 4) --outputs "
                                       "mine=<(echo 2; echo 2.5) --provider system");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "sqrtf of mine:cpu fails on 1 of 2 inputs");
    CHECK_CONTAINS(outcome->out, "eval sqrtf 0x1p+2 --got 0x1.4p+1\n");
}

TEST(bits_may_be_signed_big_endian_and_in_fortran_order) {
    CHECK_STATUS(run_shell("{ printf '\\223NUMPY\\1\\0\\166\\0%-117s\\n' \"{'descr': '>i2', "
                           "'fortran_order': True, 'shape': (2, 2), }\";"
                           "printf '\\077\\200\\100\\100\\100\\000\\100\\200'; } >y.npy; ulpscope "
                           "run fabs_bf16 --inputs <(seq 4) --outputs y.npy --max-ulp 0"),
                 0);
}

TEST(a_file_past_the_limit_of_a_list_is_used_where_it_lies) {
    const Outcome *outcome = run_shell(
        "ulpscope generate fabsf --range 1:2 --exhaustive --output big.npy && cp big.npy y.npy &&"
        "printf '\\001' | dd of=y.npy bs=1 seek=$((128 + 4 * 8388608)) conv=notrunc status=none &&"
        "ulpscope run fabsf --inputs big.npy --outputs y.npy --json -");
    CHECK_STATUS(outcome, 1);
    ck_assert_double_eq(number_at(outcome->json, "results/0/violations"), 1);
    ck_assert_double_eq(number_at(outcome->json, "results/0/first_violation/index"), 8388608);
}

static const char *const WRONG_CALLS[][2] = {
    {"run fabsf --inputs x.npy --outputs short.npy",
     "has 9 outputs of fabsf, but there are 10 inputs"},
    {"run fabsf --inputs x.npy --outputs double.npy", "are not values of f32"},
    {"run fabsf --inputs double.npy --outputs x.npy", "the outputs are for other inputs"},
    {"run fabsf --inputs x.npy --outputs short.npy --csv short.npy", "would be overwritten"},
    {"run fabsf --inputs x.npy --outputs odd.bin", "not a whole number of 4-byte cases"},
    {"run fabsf --inputs odd.bin", "not a whole number of 4-byte cases"},
    {"run fabsf --inputs x.npy --outputs cut.npy", "truncated"},
    {"run fabsf --inputs x.npy --outputs none.npy", "none.npy"},
    {"run fabsf --outputs x.npy", "needs the inputs"},
    {"run fabsf --inputs x.npy --outputs x.npy --range 0:1", "leave out --range"},
    {"run sincosf --inputs x.npy --outputs x.npy", "name one, such as sincosf.sin"},
    {"generate logf", "needs --output"},
    {"generate logf expf --output z.npy", "one function"},
    {"generate logf --exhaustive --output z.txt", "write a .npy or .bin file"},
};

LOOP_TEST(a_wrong_file_is_named, COUNT_OF(WRONG_CALLS)) {
    char line[512];
    PRINT_TO(
        line,
        "test -f odd.bin || { g() { ulpscope generate $1 --range 1:2 --random $2 --output $3; }; g "
        "fabsf 10 x.npy; g fabsf 9 short.npy;"
        "g fabs 10 double.npy; head -c 150 x.npy >cut.npy; printf 12345 >odd.bin; }; ulpscope %s",
        WRONG_CALLS[_i][0]);
    const Outcome *outcome = run_shell(line);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, WRONG_CALLS[_i][1]);
}

#define NPY_OF_ONE(type, bytes)                                              \
    "printf '\\223NUMPY\\1\\0\\166\\0%-117s\\n" bytes "' \"{'descr': '" type \
    "', 'fortran_order': "                                                   \
    "False, 'shape': (1,), }\" >i.npy; "

// Each has status 0.
static const char *const NOTES[][2] = {
    {"echo 0.1 | ulpscope generate logf --inputs /dev/stdin --output -", "0.1 became 0x1.99999a"},
    {"ulpscope run fabsf --inputs <(seq 3) --range 2:9", "--range leaves out 1 of the cases"},
    {"ulpscope run fabsf --inputs <(echo 2) --outputs <(echo y; echo 2)", "line 1: 'y'"},
    {NPY_OF_ONE("<u2", "\\0\\074") "ulpscope generate logf16 --inputs i.npy --output -",
     "uint16 is ambiguous for f16, and was read as numbers"},
    {NPY_OF_ONE("<u2", "\\0\\074") "ulpscope generate log_bf16 --inputs i.npy --output -",
     "uint16 is ambiguous for bf16, and was read as bit patterns"},
    {NPY_OF_ONE("<i2", "\\0\\074") "ulpscope run fabsf16 --inputs <(echo 1) --outputs i.npy",
     "int16 is ambiguous for f16, and was read as bit patterns"},
    {"echo 1.5 >t.txt; ulpscope run fabsf --inputs t.txt --raw", "it looks like text"},
    {"ulpscope eval logf 0x3f800000", "not as a bit pattern"},
    {"ulpscope list opencl >p; printf '[f32]\\nlog: 0.5 ulp' >>p; iconv -t UTF-16 p >q;"
     "ulpscope eval logf 2 --profile q",
     "never applies to logf: it is hidden by line"},
};

LOOP_TEST(what_is_left_out_changed_or_ambiguous_is_noted, COUNT_OF(NOTES)) {
    const Outcome *outcome = run_shell(NOTES[_i][0]);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, NOTES[_i][1]);
}

static const char *const NOT_UTF8[] = {
    "printf '# \\351\\nl\\366g: 1 ulp' >f; ulpscope eval logf 2 --profile f",
    "printf '# \\351\\nl\\366gf system' >f; ulpscope run logf --edges --known-failures f",
    "printf '# \\351\\nf\\374nctions = logf' >f; ulpscope nightly f",
    "printf '{\\n\"\\351\": 1}' >f; ulpscope diff f f"};

LOOP_TEST(bytes_that_are_not_text_are_named_in_every_kind_of_file, COUNT_OF(NOT_UTF8)) {
    const Outcome *outcome = run_shell(NOT_UTF8[_i]);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "line 2");
    CHECK_CONTAINS(outcome->err, "save the file as UTF-8");
}

TEST(eval_takes_what_files_do) {
    CHECK_STATUS(run_shell("ulpscope eval fabsf -snan --got qnan"), 0);
    CHECK_STATUS(run_shell("ulpscope eval fminf \u22121,5 \u221e --got -1.5"), 0);
    CHECK_CONTAINS(run_shell("ulpscope eval logf 1,234")->err, "thousands");
}

TEST(what_cannot_fit_is_refused_at_once) {
    const Outcome *outcome =
        ULPSCOPE("generate", "log", "--random", "2^55", "--output", scratch_file("huge.npy"));
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "GB free");
    ck_assert(!is_file(scratch_file("huge.npy")));
}
