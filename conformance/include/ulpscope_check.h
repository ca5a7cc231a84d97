// Assertions for the Check test framework, in C99 or C++11. See docs/library.md.
//
// Each evaluates its arguments once. Anything but a pass fails the test: so does a wrong call, and
// a check that could not run. Names that end in _ are private.
#ifndef ULPSCOPE_CHECK_H
#define ULPSCOPE_CHECK_H

#include <check.h>
#include <stdio.h>
#include <string.h>

#include "ulpscope.h"

// `function` is the code under test, and `name` what it computes, as "logf".
#define ulpscope_assert_conforms(name, options, function)                                         \
    ULPSCOPE_ASSERT_(#function, ulpscope_conforms_(name, options, ULPSCOPE_CAST_(function), NULL, \
                                                   NULL, NULL, &ulpscope_said_))

#define ulpscope_assert_callback_conforms(name, options, device, callback, context)                \
    ULPSCOPE_ASSERT_(#callback, ulpscope_conforms_(name, options, NULL, device, callback, context, \
                                                   &ulpscope_said_))

// `got` is a result for the arguments that follow it.
#define ulpscope_assert_result(name, options, got, ...)                                      \
    do {                                                                                     \
        const double ulpscope_arguments_[] = {__VA_ARGS__};                                  \
        ULPSCOPE_ASSERT_(#got, ulpscope_result_(name, options, got, ulpscope_arguments_,     \
                                                sizeof ulpscope_arguments_ / sizeof(double), \
                                                &ulpscope_said_));                           \
    } while (0)

// Two ulpscope_array and a ulpscope_check, by value. The check may hold commas.
#define ulpscope_assert_arrays(expected, actual, ...) \
    ULPSCOPE_ASSERT_(#actual, ulpscope_arrays_(expected, actual, __VA_ARGS__, &ulpscope_said_))

#define ulpscope_assert_arrays_on(device, stream, expected, actual, ...)                         \
    ULPSCOPE_ASSERT_(#actual, ulpscope_arrays_on_(device, stream, expected, actual, __VA_ARGS__, \
                                                  &ulpscope_said_))

#ifdef __cplusplus
#define ULPSCOPE_CAST_(function) reinterpret_cast<ulpscope_function>(+(function))
#else
#define ULPSCOPE_CAST_(function) ((ulpscope_function)(function))
#endif

// Check refuses a message of more than 4 KiB.
typedef struct {
    char text[3072];
} ulpscope_text_;

#define ULPSCOPE_ASSERT_(subject, call)                                                           \
    do {                                                                                          \
        ulpscope_text_ ulpscope_said_ = {""};                                                     \
        const ulpscope_status ulpscope_status_ = call;                                            \
        ck_assert_msg(ulpscope_status_ == ULPSCOPE_PASS, "%.200s %s: %s", subject,                \
                      ulpscope_verdict_(ulpscope_status_), ulpscope_said_.text);                  \
        if (ulpscope_said_.text[0] != '\0')                                                       \
            fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, subject, ulpscope_said_.text); \
    } while (0)

static inline const char *ulpscope_verdict_(ulpscope_status status) {
    return status == ULPSCOPE_FAIL ? "fails" : "was not checked";
}

static inline ulpscope_status ulpscope_say_(ulpscope_status status, const char *text,
                                            ulpscope_text_ *said) {
    snprintf(said->text, sizeof said->text, "%.3071s", text);
    return status;
}

// After a pass, a text is printed only if it has a note, or says that an error had no bound.
static inline ulpscope_status ulpscope_report_(ulpscope_status status, const char *text,
                                               ulpscope_text_ *said) {
    if (status == ULPSCOPE_PASS && !strstr(text, "not judged") && !strstr(text, "note: "))
        text = "";
    return ulpscope_say_(status, text, said);
}

// The run is freed before the test ends, which without fork is a longjmp.
static inline ulpscope_status ulpscope_conforms_(const char *name, const char *options,
                                                 ulpscope_function function,
                                                 ulpscope_device *device,
                                                 ulpscope_callback callback, void *context,
                                                 ulpscope_text_ *said) {
    ulpscope_run *run = NULL;
    ulpscope_message message;
    ulpscope_status status = ulpscope_run_new(name, options, &run, &message);
    if (status != ULPSCOPE_PASS)
        return ulpscope_say_(status, message.text, said);
    status = callback != NULL ? ulpscope_run_callback(run, device, callback, context)
                              : ulpscope_run_function(run, function);
    ulpscope_report_(status, ulpscope_run_summary(run), said);
    ulpscope_run_free(run);
    return status;
}

static inline ulpscope_status ulpscope_result_(const char *name, const char *options, double got,
                                               const double *arguments, int count,
                                               ulpscope_text_ *said) {
    ulpscope_message message;
    ulpscope_status status = ulpscope_judge(name, options, arguments, count, got, NULL, &message);
    return ulpscope_report_(status, message.text, said);
}

// After a pass, the message is the warning of a near check, or empty.
static inline ulpscope_status ulpscope_arrays_(ulpscope_array expected, ulpscope_array actual,
                                               ulpscope_check check, ulpscope_text_ *said) {
    ulpscope_answer answer;
    ulpscope_status status = ulpscope_compare(&expected, &actual, &check, &answer);
    return ulpscope_say_(status, answer.message.text, said);
}

static inline ulpscope_status ulpscope_arrays_on_(ulpscope_device *device, void *stream,
                                                  ulpscope_array expected, ulpscope_array actual,
                                                  ulpscope_check check, ulpscope_text_ *said) {
    ulpscope_answer answer;
    ulpscope_status status =
        ulpscope_compare_on(device, stream, &expected, &actual, &check, &answer);
    return ulpscope_say_(status, answer.message.text, said);
}

#endif
