// Several providers in one run: labels, the best, and where they differ.
#include "tests/checks/ocml_checks.h"
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

static void write_versions(void) {
    write_c_file("old.c", "float my_sqrtf(float x) { return x == 3 || x == 5 ? "
                          "nextafterf(sqrtf(x), 0) : sqrtf(x); }");
    write_c_file("new.c",
                 "float my_sqrtf(float x) { return x == 9 ? nextafterf(3, 4) : sqrtf(x); }");
}

#define TWO_VERSIONS                                                                           \
    "ulpscope run sqrtf --source before=old.c --source after=new.c --symbol 'my_{}' --inputs " \
    "<(seq 10)"

TEST(two_versions_are_compared_bit_for_bit) {
    write_versions();
    const Outcome *outcome = run_shell(TWO_VERSIONS " --provider system --json -");
    CHECK_STATUS(outcome, 0);
    ck_assert_uint_eq(json_array_size(json_at(outcome->json, "comparisons")), 3);
    const json_t *pair = json_at(outcome->json, "comparisons/2");
    ck_assert_str_eq(text_at(pair, "providers/0"), "before");
    ck_assert_str_eq(text_at(pair, "providers/1"), "after");
    ck_assert_double_eq(number_at(pair, "inputs"), 10);
    ck_assert_double_eq(number_at(pair, "differ"), 3);
    ck_assert_double_eq(number_at(pair, "nearer/first"), 1);
    ck_assert_double_eq(number_at(pair, "nearer/second"), 2);
    ck_assert_str_eq(text_at(pair, "examples/0/args/0"), "0x1.2p+3");
    ck_assert_str_eq(text_at(pair, "examples/0/got/1"), "0x1.800002p+1");
    ck_assert_str_eq(text_at(pair, "examples/1/args/0"), "0x1.8p+1");
}

TEST(the_table_marks_the_best_and_only_it) {
    write_versions();
    const Outcome *outcome =
        run_shell(TWO_VERSIONS " --max-ulp 1 | grep -A1 '^max ulp' | tr -s ' '");
    ck_assert_str_eq(outcome->out, "max ulp before:cpu after:cpu\nsqrtf 1.261 fail 1.000 *\n");
    CHECK_CONTAINS(run_shell(TWO_VERSIONS)->out, "before:cpu against after:cpu");
    ck_assert_ptr_null(strstr(run_shell("ulpscope run sqrtf --range 1:1")->out, "best"));
}

TEST(flags_go_to_the_label_that_they_name) {
    write_c_file("a,b=c.c", "#ifndef SCALE\n#define SCALE 1\n#endif\nfloat my_sqrtf(float x) { "
                            "return sqrtf(x) * SCALE * ONE; }");
    const Outcome *outcome =
        run_shell("ulpscope run sqrtf --range 4:4 --symbol 'my_{}' --json - --source a,b=c.c "
                  "--source 'x y=a,b=c.c' --cflags -DONE=1 --cflags 'x y=-DSCALE=2'");
    CHECK_STATUS(outcome, 1);
    ck_assert_str_eq(text_at(outcome->json, "results/0/provider"), "a,b=c.c");
    ck_assert_str_eq(text_at(outcome->json, "results/0/verdict"), "pass");
    ck_assert_str_eq(text_at(outcome->json, "results/1/provider"), "x y");
    ck_assert_str_eq(text_at(outcome->json, "results/1/worst/got"), "0x1p+2");
}

// Each sets errno as it should, and the new one doubles its root.
static const char *const SHARERS[] = {
    "echo 'float scale(void) { return SCALE; }' | cc -xc -shared -fPIC -DSCALE=$2 - -o "
    "$1/libcore.so &&"
    "cc -shared -fPIC my.c -o $1/libmy.so -L$1 -lcore -lm -Wl,-rpath,'$ORIGIN'",
    "echo \".data; .globl k; .type k, @gnu_unique_object; k: .float $2; .size k, 4\" | cc -c "
    "-xassembler -Wa,--noexecstack - -o k.o &&"
    "cc -shared -fPIC -DUNIQUE my.c k.o -o $1/libmy.so -lm"};

LOOP_TEST(two_versions_share_no_code, COUNT_OF(SHARERS)) {
    char line[1024];
    write_c_file("my.c",
                 "#ifdef UNIQUE\nextern float k;\n#define scale() k\n#else\nfloat "
                 "scale(void);\n#endif\nfloat my_sqrtf(float x) { return sqrtf(x) * scale(); }");
    PRINT_TO(line,
             "build() { mkdir -p $1 && %s; }; build old 1 && build new 2 && build again 1 && "
             "ulpscope run sqrtf --inputs <(seq -3 3) --symbol 'my_{}' "
             "--library a=old/libmy.so --library b=new/libmy.so --library c=again/libmy.so --check "
             "errno --json -",
             SHARERS[_i]);
    const Outcome *outcome = run_shell(line);
    CHECK_STATUS(outcome, 1);
    for (size_t row = 0; row < 3; row++)
        ck_assert_double_eq(number_at(result_row(outcome, row), "violations"), row == 1 ? 3 : 0);
}

TEST(a_checkout_that_is_named_is_not_ignored) {
    CHECK_STATUS(ULPSCOPE("run", "logf", "--range", "1:1", "--llvm-source", "/none"), 2);
    CHECK_CONTAINS(
        ULPSCOPE("run", "logf", "--range", "1:1", "--rocm", "/none", "--provider", "system")->err,
        "--rocm is not used");
}

TEST(a_comma_stays_in_a_path_unless_a_provider_follows) {
    const Outcome *outcome =
        run_shell("mkdir -p a,b && libm=$(ulpscope run logf --range 1:1 --json - | grep -o "
                  "'/[^\"]*libm.so.6') && ln -sf $libm a,b/ &&"
                  "ulpscope run logf --range 1:2 --random 1000 --provider "
                  "one=system@a,b,two=system --json -");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(text_at(outcome->json, "environment/providers/0/options/1"),
                     "one=system:cpu@a,b");
    ck_assert_double_eq(number_at(outcome->json, "comparisons/0/differ"), 0);
}

static const char *const WRONG_CALLS[][2] = {
    {"--source old.c --source ./old.c --symbol 'my_{}'", "two providers are called old.c"},
    {"--provider a=system,a=llvm-libm:cpu", "two providers are called a"},
    {"--provider =system", "a label"},
    {"--provider a=all", "takes no label"},
    {"--provider system:cuda", "The platforms of system are: cpu"},
    {"--provider library", "give --library FILE"},
    {"--provider system@", "is empty"},
    {"--source old.c --json ./old.c", "would be overwritten"},
    {"--cflags -O2", "--cflags needs --source"},
    {"--source old.c --cflags -O1 --cflags -O2", "given twice"},
    {"--source notes.txt", "not notes.txt"},
};

LOOP_TEST(a_wrong_choice_of_providers_is_named, COUNT_OF(WRONG_CALLS)) {
    char line[256];
    write_versions();
    PRINT_TO(line, "ulpscope run sqrtf --range 1:1 %s", WRONG_CALLS[_i][0]);
    const Outcome *outcome = run_shell(line);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, WRONG_CALLS[_i][1]);
}

static double sum_of_column(const json_t *entries, size_t from_end) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        sum += json_number_value(json_array_get(entry, json_array_size(entry) - from_end));
    }
    return sum;
}

static const char *const FUNCTIONS[] = {"tanhf", "cbrt", "powf", "ldexp"};

LOOP_TEST(the_parts_add_up_to_the_row, COUNT_OF(FUNCTIONS)) {
    const json_t *row = result_row(ULPSCOPE("run", FUNCTIONS[_i], "--edges", "--random", "20000",
                                            "--max-ulp", "0.4", "--json", "-"),
                                   0);
    double counted = number_at(row, "histogram/unmeasured");
    for (size_t i = 0; i < json_array_size(json_at(row, "histogram/counts")); i++)
        counted += json_number_value(json_array_get(json_at(row, "histogram/counts"), i));
    ck_assert_double_eq(counted, number_at(row, "inputs"));
    ck_assert_int_eq(json_at(row, "grid") != NULL, _i >= 2);
    for (size_t from_end = 1; from_end <= 2; from_end++)
        ck_assert_double_eq(sum_of_column(json_at(row, "binades/negative"), from_end) +
                                sum_of_column(json_at(row, "binades/positive"), from_end) +
                                sum_of_column(json_at(row, "grid/cells"), from_end),
                            number_at(row, from_end == 1 ? "violations" : "misrounded"));
}

TEST(every_line_about_hip_math_has_its_mark) {
    debian_ocml();
    const Outcome *outcome = ULPSCOPE("run", "logf", "sinf", "--random", "5000", "--max-ulp", "0.6",
                                      "--provider", "system,hip-math:cpu");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "logf      hip-math:cpu  modelled");
    CHECK_CONTAINS(outcome->out, "sinf      hip-math:cpu  retargeted");
    CHECK_CONTAINS(outcome->out, "logf (modelled)");
    CHECK_CONTAINS(outcome->out, "sinf of hip-math:cpu (retargeted) fails");
    CHECK_CONTAINS(outcome->out, "was measured on AMD hardware");
    CHECK_CONTAINS(outcome->out, "pushed high");
    outcome = ULPSCOPE("eval", "logf", "1.3", "--provider", "hip-math:cpu", "--json", "-");
    ck_assert_str_ne(text_at(outcome->json, "results/0/spread/low/got"),
                     text_at(outcome->json, "results/0/spread/high/got"));
}
