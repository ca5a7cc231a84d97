// A row's failures in words. The terminal, the reports and the C library all print them through
// this.
#pragma once

#include "conformance/results/row.h"
#include "support/text.h"

typedef struct {
    char text[512];
} Label;

// 1060713, and 1,060,713.
typedef Label CountStyle(Count count);
Label digits_text(Count count);
Label grouped_text(Count count);

// Rounded up, so that it never flatters.
Label ulp_text(double ulp);

// Of an example. One that only just breaks its bound is "0.5 + 4.9e-15".
Label example_ulp_text(const RowExample *example);

// Of a row; "-" if it has no worst input. It is above the bound if a result that broke the bound
// is.
Label max_ulp_text(const Row *row);

Label joined_text(const Texts *texts, const char *separator);
Label arguments_text(const RowExample *example);

// With a NaN's bits, where they are not the usual ones.
Label exact_arguments_text(const RowExample *example);

// With the flags and errno that were missing or spurious.
Label class_text(const RowExample *example);

// What is wrong with an example: "1.250 ulp", "zero-sign", or "missing-flag; inexact missing".
Label finding_text(const RowExample *example);

// "logf(0x1p+0) gave 0x1p-149, not 0x0p+0 (1.000 ulp)"
Label example_text(const Row *row, const RowExample *example);

// The first wrong value, or else the first violation of any kind. NULL if there is none.
const RowExample *first_failure(const Measures *measures);

// The worst input if it is certain to fail, and else first_failure().
const RowExample *failing_example(const Row *row);

// "fails on 3 of 1000 inputs (opencl: 3 ulp)"
void write_failure(Text *text, const Row *row, CountStyle *style);

// "; 9270 wrong values; 336 missing-flag", or nothing.
void write_failure_kinds(Text *text, const Row *row, CountStyle *style);

// Whether some of its inputs had a bound, and some had none.
bool is_partly_rated(const Row *row);

// Whether it is unrated, or only partly rated.
bool lacks_a_bound(const Row *row);

// What was not judged in a row that is unrated, or only partly rated; or nothing.
void write_unjudged(Text *text, const Row *row, CountStyle *style);

// The same for rows that are still JSON, in untyped_rows.c.
#include <jansson.h>

#include "generators/portable.h"
Label untyped_ulp_text(const json_t *ulp);
Label untyped_example_ulp_text(const json_t *example);
Label untyped_max_ulp_text(const json_t *row);
Label untyped_joined_text(const json_t *texts, const char *separator);
Label untyped_arguments_text(const json_t *example);
Label untyped_exact_arguments_text(const json_t *example);
Label untyped_class_text(const json_t *example);
Label untyped_finding_text(const json_t *example);
Label untyped_example_text(const json_t *row, const json_t *example);
const json_t *untyped_first_failure(const json_t *row);
const json_t *untyped_failing_example(const json_t *row);
void untyped_write_failure(Text *text, const json_t *row, CountStyle *style);
void untyped_write_failure_kinds(Text *text, const json_t *row, CountStyle *style);
bool untyped_is_partly_rated(const json_t *row);
bool untyped_lacks_a_bound(const json_t *row);
void untyped_write_unjudged(Text *text, const json_t *row, CountStyle *style);
#ifndef ONLY_TYPED_ROWS
#define FOR_JSON(name, argument) \
    _Generic((argument), json_t *: untyped_##name, const json_t *: untyped_##name, default: name)
#define ulp_text(a) FOR_JSON(ulp_text, a)(a)
#define example_ulp_text(a) FOR_JSON(example_ulp_text, a)(a)
#define max_ulp_text(a) FOR_JSON(max_ulp_text, a)(a)
#define joined_text(a, b) FOR_JSON(joined_text, a)(a, b)
#define arguments_text(a) FOR_JSON(arguments_text, a)(a)
#define exact_arguments_text(a) FOR_JSON(exact_arguments_text, a)(a)
#define class_text(a) FOR_JSON(class_text, a)(a)
#define finding_text(a) FOR_JSON(finding_text, a)(a)
#define example_text(a, b) FOR_JSON(example_text, a)(a, b)
#define first_failure(a) FOR_JSON(first_failure, a)(a)
#define failing_example(a) FOR_JSON(failing_example, a)(a)
#define write_failure(a, b, c) FOR_JSON(write_failure, b)(a, b, c)
#define write_failure_kinds(a, b, c) FOR_JSON(write_failure_kinds, b)(a, b, c)
#define is_partly_rated(a) FOR_JSON(is_partly_rated, a)(a)
#define lacks_a_bound(a) FOR_JSON(lacks_a_bound, a)(a)
#define write_unjudged(a, b, c) FOR_JSON(write_unjudged, b)(a, b, c)
#endif
