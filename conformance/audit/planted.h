// Results that the audit makes up for one input, and what MPFR says of each.
#pragma once

#include "conformance/oracle/oracle.h"

// They come in order of distance: the correct result, then those one step away, then two.
enum { PLANTED_CORRECT = 1, PLANTED_NEAR = 5, PLANTED_COUNT = 16 };

typedef struct {
    Input input;
    u8 packed[sizeof(Input)]; // as a generator's list has it
    u32 cell;
    bool rated;
    bool ordinary; // the correct result is finite
    u64 got[PLANTED_COUNT];
    u64 canonical[PLANTED_COUNT]; // with all NaNs as one
    u32 exceptions[PLANTED_COUNT];
    Judgement judgements[PLANTED_COUNT];
    u8 nearer[PLANTED_COUNT][PLANTED_COUNT]; // NEARER_UNKNOWN where two do not differ
    bool is_in_doubt; // the reference leaves something open, so it is no test of the fast paths
} Planted;

// For the oracle's input, from a random state.
void choose_planted_results(const Oracle *oracle, u64 state, u64 got[PLANTED_COUNT]);

// `nearer` is filled only if `compares`.
void plant_results(Oracle *oracle, const Input *input, u64 seed, bool compares, Planted *planted);

// Zeros, infinities, NaN and the ends of the format, which have paths of their own.
enum { SPECIAL_INPUT_COUNT = 12 };
Input special_input(Signature signature, int which);
