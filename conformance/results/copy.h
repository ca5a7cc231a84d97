// Copying results, and comparing their examples, field by field.
#pragma once

#include "conformance/results/results.h"

// Copies that point only into `arena`.
Row row_copy(Arena *arena, const Row *row);
Comparison comparison_copy(Arena *arena, const Comparison *comparison);
Environment environment_copy(Arena *arena, const Environment *environment);
NamedFacts named_facts_copy(Arena *arena, const NamedFacts *facts);

// Appends copies of the rows and the comparisons of `more`.
void results_append(Results *results, const Results *more);

// Whether two examples agree in every field. False if either is NULL.
bool is_same_example(const RowExample *example, const RowExample *other);

// A copy of a path or a name as a file will have it, which is as UTF-8.
const char *text_as_written(Arena *arena, const char *text);
