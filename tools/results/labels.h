// The fields of results, as short texts for a person.
#pragma once

#include "conformance/results/results.h"
#include "conformance/results/row_text.h"

// llvm-libm:cuda, with control characters made harmless.
Label provider_label(const Row *row);
Label wanted_label(const WantedProvider *wanted);

// " (0.912 to 1.887)": the least and the largest max_ulp of a modelled row and its two ends; or "".
Label spread_text(const Row *row);

// The function, with its variant and a directed rounding: powf/real, logf up.
Label test_label(const Row *row);

// The share that is not wrong. Rounded down, so that only all is 100%.
Label share_text(Count wrong, Count all);

// That share, of a row's typical_measures().
Label correct_share_text(const Row *row);

// 2^32, 2.68e+08 or 1000.
Label count_text(Count count);

// 12, or 3e+09.
Label steps_text(Count steps);

// "-" for a NaN mismatch.
Label example_steps_text(const RowExample *example);

// "without contraction; its build for the CPU gives the same results on 263,000 sampled inputs", to
// follow COMPILED_FOR_GPU. Without counts, many rows can share the text. "" for any other row.
#define COMPILED_FOR_GPU "compiled for the GPU"
Label gpu_build_text(const Row *row, bool with_counts);

static inline const char *plural(Count count) { return count == 1 ? "" : "s"; }

// "38 ms", "4.2 s", "17 min", "3.5 h", "12 days"
Label duration_text(double seconds);

#define NOT_ON_AMD_HARDWARE "No result marked retargeted or modelled was measured on AMD hardware."
#define RETARGETED_MEANS                                                                      \
    "AMD's code ran elsewhere, by exactly specified operations alone, so the bits should be " \
    "AMD's."
#define MODELLED_MEANS                                                                       \
    "an estimate, since AMD's hardware only approximates some instructions. They were also " \
    "pushed to each end of their documented error."
