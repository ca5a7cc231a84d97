// The instruction sets that a library's entry points may need. All but the first are x86-64's.
#pragma once

#include "support/error.h"

typedef enum {
    SET_ANY,
    SET_SSE2,
    SET_SSE4,
    SET_AVX,
    SET_FMA4,
    SET_AVX2, // with FMA, which libraries take for granted there
    SET_AVX512,
} InstructionSet;

const char *instruction_set_name(InstructionSet set);

// Of its widest register.
int instruction_set_bytes(InstructionSet set);

bool cpu_has(InstructionSet set);

// Fails with ERROR_UNAVAILABLE if this CPU lacks it. `who` needs it.
bool require_instruction_set(InstructionSet set, const char *who, Error *error);
