// ulpscope_check.h: each assertion runs as a Check test of its own, whose outcome is then examined.
#include "tests/harness/harness.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/include/ulpscope.h"

// With no GPU, the "device" is a mark that must arrive, and its memory is the host's.
static int device_mark, stream_mark;
#define DEVICE ((ulpscope_device *)&device_mark)

static ulpscope_status compare_on_mark(ulpscope_device *device, void *stream,
                                       const ulpscope_array *expected, const ulpscope_array *actual,
                                       const ulpscope_check *check, ulpscope_answer *answer) {
    return device == DEVICE && stream == &stream_mark
               ? ulpscope_compare(expected, actual, check, answer)
               : ulpscope_compare_on(device, stream, expected, actual, check, answer);
}
#define ulpscope_compare_on compare_on_mark
#include "conformance/include/ulpscope_check.h"

static float sqrt_wrong_at_4(float x) { return x == 4 ? 2.5F : sqrtf(x); }

static int each(void *function, const void *const *arguments, void *results, uint64_t count,
                void *stream) {
    (void)stream;
    for (uint64_t i = 0; function != NULL && i < count; i++)
        ((float *)results)[i] = (*(float (**)(float))function)(((const float *)arguments[0])[i]);
    return function == NULL;
}

static float (*right)(float) = sqrtf;
static float (*wrong)(float) = sqrt_wrong_at_4;
static const char AROUND_4[] = "--range 3.999:4.001 --exhaustive";
static const float GOOD[] = {1, 2, 3, 4};
static const float BAD[] = {1, 2, 3.75F, 4};
static const ulpscope_check EXACT = {.kind = ULPSCOPE_EXACT};
#define VECTOR(values) ulpscope_vector(values, ULPSCOPE_F32, 4)

#define CASE(name, ...)               \
    START_TEST(name) { __VA_ARGS__; } \
    END_TEST

CASE(function, ulpscope_assert_conforms("sqrtf", AROUND_4, sqrt_wrong_at_4))
CASE(no_function, ulpscope_assert_conforms("sqrtf", AROUND_4, NULL))
CASE(unknown, ulpscope_assert_conforms("sqirtf", AROUND_4, sqrtf))
CASE(callback, ulpscope_assert_callback_conforms("sqrtf", AROUND_4, NULL, each, (void *)&wrong))
CASE(stopped, ulpscope_assert_callback_conforms("sqrtf", AROUND_4, NULL, each, NULL))
CASE(result, ulpscope_assert_result("powf", NULL, 31 % 32, 4, 2.5))
CASE(too_few, ulpscope_assert_result("powf", NULL, 32, 4))
CASE(host, ulpscope_assert_arrays(VECTOR(GOOD), VECTOR(BAD), EXACT))
CASE(empty, ulpscope_assert_arrays(ulpscope_vector(GOOD, ULPSCOPE_F32, 0),
                                   ulpscope_vector(GOOD, ULPSCOPE_F32, 0), EXACT))
CASE(device, ulpscope_assert_arrays_on(DEVICE, &stream_mark, VECTOR(GOOD), VECTOR(BAD), EXACT))
CASE(no_device, ulpscope_assert_arrays_on(NULL, NULL, VECTOR(GOOD), VECTOR(GOOD), EXACT))

static const struct {
    const TTest **test;
    const char *start, *detail;
} FAILURES[] = {
    {&function, "sqrt_wrong_at_4 fails: ", "0x1p+2"},
    {&no_function, "NULL was not checked: ", "is NULL"},
    {&unknown, "sqrtf was not checked: ", "sqirtf"},
    {&callback, "each fails: ", "0x1p+2"},
    {&stopped, "each was not checked: ", "callback"},
    {&result, "31 % 32 fails: ", "0x1.4p+1"},
    {&too_few, "32 was not checked: ", "argument"},
    {&host, "VECTOR(BAD) fails: ", "3.75"},
    {&empty, "ulpscope_vector(GOOD, ULPSCOPE_F32, 0) ", "empty"},
    {&device, "VECTOR(BAD) fails: ", "3.75"},
    {&no_device, "VECTOR(GOOD) was not checked: ", "device"},
};

static _Noreturn void run_and_exit(const TTest *test) {
    TCase *tests = tcase_create("inner");
    tcase_add_test(tests, test);
    Suite *suite = suite_create("inner");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run(runner, "inner", "inner", CK_SILENT);
    TestResult *ended = srunner_results(runner)[0];
    if (tr_rtype(ended) != CK_PASS)
        fprintf(stderr, "%s: %s", base_name(tr_lfile(ended)), tr_msg(ended));
    _exit(tr_rtype(ended));
}

// In a process of its own, as Check's state is global. `printed` gets its standard error and
// failure.
static int outcome_of(const TTest *test, Text *printed) {
    const char *path = scratch_file("printed");
    int file = creat(path, 0600);
    CHECK(file >= 0, "cannot write %s", path);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(file, STDERR_FILENO);
        run_and_exit(test);
    }
    close(file);
    int status = 0;
    Error error;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status), "it ended with %#x", status);
    CHECK_OK(read_file(path, 1 << 20, printed, &error));
    return WEXITSTATUS(status);
}

LOOP_TEST(a_failure_names_its_file_and_its_input, COUNT_OF(FAILURES)) {
    Text printed = {0};
    char start[200];
    PRINT_TO(start, "test_check_macros.c: %s", FAILURES[_i].start);
    ck_assert_int_eq(outcome_of(*FAILURES[_i].test, &printed), CK_FAILURE);
    CHECK(starts_with(printed.bytes, start), "it says: %s", printed.bytes);
    CHECK_CONTAINS(printed.bytes + strlen(start), FAILURES[_i].detail);
    text_free(&printed);
}

CASE(passes, ulpscope_assert_arrays(VECTOR(GOOD), VECTOR(GOOD), EXACT);
     ulpscope_assert_result("sqrtf", NULL, 2, 4);
     ulpscope_assert_conforms("sqrtf", AROUND_4, sqrtf))
CASE(warns, ulpscope_assert_arrays(VECTOR(GOOD), VECTOR(BAD),
                                   (ulpscope_check){.kind = ULPSCOPE_NEAR, .tol = 0.125}))

TEST(a_pass_prints_nothing_or_the_warning_of_a_near_check) {
    Text printed = {0};
    ck_assert_int_eq(outcome_of(passes, &printed), CK_PASS);
    ck_assert_str_eq(printed.bytes, "");
    ck_assert_int_eq(outcome_of(warns, &printed), CK_PASS);
    CHECK_CONTAINS(printed.bytes, "test_check_macros.c:");
    CHECK_CONTAINS(printed.bytes, "VECTOR(BAD): ");
    text_free(&printed);
}

static float half(float x) { return x * 0 + 0.5F; }

CASE(unrated_run, ulpscope_assert_conforms("sigmoidf", AROUND_4, half))
CASE(unrated_result, ulpscope_assert_result("sigmoidf", NULL, 0.5, 4))
CASE(noted, ulpscope_assert_conforms("sqrtf", "--range 1e-50:1e-49", sqrtf))

static const struct {
    const TTest **test;
    const char *warning;
} WARNINGS[] = {
    {&unrated_run, "was not judged"},
    {&unrated_result, "was not judged"},
    {&noted, "no value of f32"},
};

LOOP_TEST(a_pass_says_what_was_not_judged, COUNT_OF(WARNINGS)) {
    Text printed = {0};
    ck_assert_int_eq(outcome_of(*WARNINGS[_i].test, &printed), CK_PASS);
    CHECK_CONTAINS(printed.bytes, WARNINGS[_i].warning);
    text_free(&printed);
}

static int evaluations;
static void count_one(void) { evaluations++; }
#define COUNTED(value) (count_one(), value)

TEST(each_argument_of_a_run_is_evaluated_once) {
    evaluations = 0;
    ulpscope_assert_conforms(COUNTED("sqrtf"), COUNTED(AROUND_4), COUNTED(right));
    ck_assert_int_eq(evaluations, 3);
    ulpscope_assert_callback_conforms(COUNTED("sqrtf"), COUNTED(AROUND_4), COUNTED(NULL),
                                      COUNTED(each), COUNTED((void *)&right));
    ck_assert_int_eq(evaluations, 3 + 5);
    ulpscope_assert_result(COUNTED("powf"), COUNTED(NULL), COUNTED(32), COUNTED(4), COUNTED(2.5));
    ck_assert_int_eq(evaluations, 3 + 5 + 5);
}

TEST(each_argument_of_an_array_check_is_evaluated_once) {
    evaluations = 0;
    ulpscope_assert_arrays(COUNTED(VECTOR(GOOD)), COUNTED(VECTOR(GOOD)), COUNTED(EXACT));
    ck_assert_int_eq(evaluations, 3);
    ulpscope_assert_arrays_on(COUNTED(DEVICE), COUNTED(&stream_mark), COUNTED(VECTOR(GOOD)),
                              COUNTED(VECTOR(GOOD)), COUNTED(EXACT));
    ck_assert_int_eq(evaluations, 3 + 5);
}
