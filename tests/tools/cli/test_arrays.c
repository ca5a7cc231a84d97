// The arrays command.
#include "support/new_file.h"
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

// Debian's, which has Debian's NumPy.
#define PYTHON "/usr/bin/python3"

TEST(files_of_every_layout_agree_with_numpy) {
    if (run_shell(PYTHON " -c 'import numpy'")->status != 0)
        skip_test(NEED_PACKAGE, "NumPy is not installed (Debian: python3-numpy)");
    const char *cases = thorough() ? "2000" : SANITIZED ? "20" : "120";
    CHECK_STATUS(run_words(PYTHON, (const char *[]){source_file("tests/tools/cli/arrays_numpy.py"),
                                                    built_file("../ulpscope"), scratch_file("."),
                                                    cases, NULL}),
                 0);
}

static const Outcome *compare_texts(const char *expected, const char *actual, const char *options) {
    char line[256];
    write_scratch("a.txt", expected);
    write_scratch("b.txt", actual);
    PRINT_TO(line, "ulpscope arrays a.txt b.txt %s", options);
    return run_shell(line);
}

TEST(each_check_gives_its_status) {
    static const struct {
        const char *expected, *actual, *options;
        int status;
    } CASES[] = {
        {"1 nan 0", "1 nan -0", "", 0},
        {"1 nan 0", "1 nan -0", "--bitwise", 1},
        {"1 nan", "1 nan", "--check allclose", 1},
        {"1 inf", "1 inf", "--check allclose", 1},
        {"nan inf", "nan inf", "--check allclose --equal-nan", 0},
        {"nan inf", "nan inf", "--check allclose --equal-inf", 1},
        {"1 inf", "1 -inf", "--check allclose --equal-nan", 1},
        {"8", "9", "--rtol 0.125 --atol 0", 0},
        {"8", "9", "--rtol 0.12 --atol 0", 1},
        {"1", "2", "--check relative --tol 0.25", 0},
        {"1", "2", "--check relative --tol 0.24", 1},
        {"1 1", "nan 1", "--check relative --tol 1", 1},
        {"100", "103", "--check near --tol 0.01", 0},
        {"100", "105", "--check near --tol 0.01", 1},
        {"1", "0x1.000004p0", "--steps 2 --type f32", 0},
        {"1", "0x1.000004p0", "--check steps --tol 1 --type f32", 1},
        {"9007199254740993", "9007199254740992", "--type i64", 1},
        {"18446744073709551615", "18446744073709551615", "--type uint64", 0},
        {"(1+2j) 3", "1+2j 3+0j", "", 0},
        {"1 2 3 4", "1 2\n3 4", "", 0},
        {"1 2\n3 4", "1 2 3 4", "", 0},
        {",info,my nanos\n1,\t2, 3,\n", "\t\t1\t2 \t3\t\n", "", 0},
        {"1,5;2,5", "1.5 2.5", "", 0},
        {"1,5\t2,5", "1,05\t2,005", "", 1},
        {"1,5\n2", "1,05\n2", "", 1},
        {"1,05", "1,5", "", 1},
        {"1,05\n2,05", "1,5\n2,5", "", 1},
        {"1.5\n2.5", "1,5\n2,5", "", 0},
        {"1,5\n2,5", "1 5\n2 5", "", 0},
        {"1,05\n2,10", "1 5\n2 10", "--type i32", 0},
        {"1 2;\n3 4;", "1,2,\n3,4,", "", 0},
        {"0xffffffffffffffff", "18446744073709551615", "--type u64", 0},
        {"1e-3-2e-3j", "1e-3+2e-3j", "", 1},
        {"\xef\xbb\xbfx,y\r\n1,2\r\n3,4\r\n", "# a note\n1\t2\n\n3\t4", "", 0},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Outcome *outcome =
            compare_texts(CASES[i].expected, CASES[i].actual, CASES[i].options);
        CHECK(outcome->status == CASES[i].status, "case %zu: status %d: %s%s", i, outcome->status,
              outcome->out, outcome->err);
    }
    CHECK_CONTAINS(compare_texts("1,5", "1,05", "--type i32")->err, "'1,05' is ambiguous");
    CHECK_STATUS(run_shell("echo 1 2 | ulpscope arrays /dev/stdin --check whole"), 0);
    CHECK_STATUS(run_shell("echo 1 2.5 | ulpscope arrays /dev/stdin --check whole"), 1);
}

TEST(the_json_names_the_first_and_the_worst) {
    const json_t *json =
        compare_texts("8 8\n8 8\n", "8 9\n16 8\n", "--check near --tol 0.01 --json -")->json;
    ck_assert_str_eq(text_at(json, "verdict"), "fail");
    ck_assert(number_at(json, "mismatches") == 2 && number_at(json, "elements") == 4);
    ck_assert(number_at(json, "first/coordinates/1") == 1);
    ck_assert(number_at(json, "worst/coordinates/0") == 1);
    ck_assert(number_at(json, "least_tolerance") == 1);
    json = compare_texts("1", "", "--json -")->json;
    ck_assert_str_eq(text_at(json, "verdict"), "error");
    ck_assert(json_is_null(json_at(json, "mismatches")));
}

TEST(bad_text_and_wrong_calls_name_the_cause) {
    static const char *const CASES[][4] = {
        {"", "", "", "empty"},
        {"x,y\n", "x,y\n", "", "empty"},
        {"1 2", "1 2 3", "", "shapes differ"},
        {"1 2 3\n4 5 6", "1 2\n3 4\n5 6", "", "shapes differ"},
        {"1 2\n3", "1 2\n3", "", "line 2"},
        {"1,,2", "1,,2", "", "missing"},
        {"#N/A,5,6\n1,2,3", "#DIV/0!,500,600\n1,2,3", "", "line 1: '#N/A' is not a number"},
        {"1,5", "1,05", "", "'1,5' is ambiguous"},
        {"1,5\n2,5", "1,05\n2,05", "", "'1,5' is ambiguous"},
        {"x=1.5\n2", "x=9.5\n2", "", "line 1: 'x=1.5'"},
        {"1,000\n2,000", "1,0\n2,0", "", "thousands"},
        {"(1+2j)7", "(1+2j)8", "", "not a number"},
        {"0x20000000000001", "0x20000000000000", "", "cannot hold"},
        {"\t1\t2\n3\t4\t", "1 2\n3 4", "", "missing"},
        {"1\t\t2", "1\t2", "", "missing"},
        {",1,2", "1,2", "", "missing"},
        {"1\n\"\"\n2", "1\n2", "", "missing"},
        {"loss -0.5\n1", "loss -9.5\n1", "", "titles and numbers"},
        {"loss nan\n1", "loss 1\n1", "", "titles and numbers"},
        {"NA\n1", "1", "", "'NA'"},
        {"1e400", "1e999", "", "beyond the range"},
        {"70000", "inf", "--type f16", "beyond the range"},
        {"1\nabc", "1\nabc", "", "abc"},
        {"9007199254740993", "9007199254740992", "", "cannot hold"},
        {"128", "128", "--type i8", "128"},
        {"1.5", "1.5", "--type i8", "1.5"},
        {"1 2", "1 2", "--shape 3", "--shape"},
        {"1", "1", "--type f31", "f31"},
        {"1", "1", "--check near", "--tol"},
        {"1", "1", "--check exact --rtol 1", "--rtol"},
        {"1", "1", "--rtol -1", "--rtol"},
        {"1", "1", "--rtol nan", "--rtol"},

    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Outcome *outcome = compare_texts(CASES[i][0], CASES[i][1], CASES[i][2]);
        CHECK(outcome->status == 2, "case %zu: status %d: %s", i, outcome->status, outcome->out);
        CHECK_CONTAINS(outcome->err, CASES[i][3]);
    }
}

static const char *write_npy(const char *dtype, const char *shape, const char *data, size_t size) {
    char file[256] = "\x93NUMPY\x01\x00\x76";
    char header[128];
    Error error;
    PRINT_TO(header, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, shape);
    print_to(file + 10, sizeof file - 10, "%-117s\n", header);
    memcpy(file + 128, data, size);
    CHECK_OK(write_file(scratch_file("a.npy"), file, 128 + size, &error));
    return scratch_file("a.npy");
}

TEST(a_raw_file_needs_a_type_and_whole_elements) {
    run_shell("printf 12345 > a.bin; : > b.bin");
    CHECK_CONTAINS(run_shell("ulpscope arrays a.bin a.bin")->err, "--type");
    CHECK_CONTAINS(run_shell("ulpscope arrays a.bin a.bin --type f32")->err, "whole number");
    CHECK_CONTAINS(run_shell("ulpscope arrays b.bin b.bin --type f32")->err, "empty");
    CHECK_STATUS(run_shell("echo 49 50 51 52 53 > a.txt; cat a.bin | ulpscope arrays a.txt - --raw "
                           "--type u8 --json"),
                 0);
}

// The f16 values 0.1, 2048, 65504 and infinity.
TEST(text_is_not_rounded_into_a_match) {
    static const struct {
        const char *text, *words;
        int status;
    } CASES[] = {{"0.1 2048 65500.0 inf", "a.txt a.npy", 0},
                 {"0.099976 2.048e3 65504 inf", "a.npy a.txt --bitwise", 0},
                 {"0.10001 2048 65504 inf", "a.txt a.npy", 1},
                 {"0.1 2049 65504 inf", "a.txt a.npy", 1},
                 {"0.1 2049 65504 inf", "a.txt a.npy --type f16", 0},
                 {"0.1 2048 65504 70000", "a.txt a.npy --check near --tol 1", 1},
                 {"0.1 2050 65504 inf", "a.npy a.txt --steps 1 --equal-inf", 0},
                 {"0.1 2049 65504 inf", "a.npy a.txt --steps 1 --equal-inf", 2}};
    write_npy("<f2", "4,", "\x66\x2e\x00\x68\xff\x7b\x00\x7c", 8);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char line[128];
        write_scratch("a.txt", CASES[i].text);
        PRINT_TO(line, "ulpscope arrays %s", CASES[i].words);
        CHECK(run_shell(line)->status == CASES[i].status, "case %zu: %s", i, run_shell(line)->out);
    }
}

static const Outcome *compare_npy(const char *dtype, const char *shape, size_t data_size,
                                  const char *type) {
    static const char ZEROS[32];
    const char *path = write_npy(dtype, shape, ZEROS, data_size);
    return type != NULL ? ULPSCOPE("arrays", path, path, "--type", type)
                        : ULPSCOPE("arrays", path, path);
}

TEST(a_truncated_or_lying_header_is_refused) {
    static const struct {
        const char *dtype, *shape;
        size_t size;
        const char *cause;
    } CASES[] = {
        {"<f4", "4,", 15, "truncated"},
        {"<f4", "4,", 20, "too long"},
        {"<f4", "1000000000000,", 16, "truncated"},
        {"<f4", "4611686018427387908,", 16, "a.npy"},
        {"<f4", "4294967296, 4294967296", 0, "a.npy"},
        {"<f4", "-4,", 16, "a.npy"},
        {"<f4", "0, 3", 0, "empty"},
        {"<f4", "1, 1, 1, 1, 1, 1, 1, 1, 1", 4, "limit is 8"},
        {"<f16", "1,", 16, "f16"},
        {"|O", "2,", 16, "Python objects"},
        {"|V2", "2,", 4, "--type"},
    };
    CHECK_STATUS(compare_npy("<f4", "4,", 16, NULL), 0);
    CHECK_STATUS(compare_npy("|V2", "2,", 4, "bfloat16"), 0);
    CHECK_STATUS(compare_npy("<i2", "2,", 4, "bf16"), 0);
    CHECK_STATUS(compare_npy("<f4", "4,", 16, "f16"), 2);
    CHECK_STATUS(compare_npy("<i4", "4,", 16, "f32"), 2);
    CHECK_STATUS(compare_npy("<f4", "4,", 16, "f16,f32"), 2);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Outcome *outcome = compare_npy(CASES[i].dtype, CASES[i].shape, CASES[i].size, NULL);
        CHECK(outcome->status == 2, "case %zu: status %d: %s", i, outcome->status, outcome->out);
        CHECK_CONTAINS(outcome->err, CASES[i].cause);
    }
    CHECK_STATUS(run_shell("head -c 60 a.npy > b.npy && ulpscope arrays b.npy b.npy"), 2);
}
