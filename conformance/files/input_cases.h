// The cases that were read from a file of any kind, and their limits.
#pragma once

#include "conformance/files/read_notes.h"
#include "generators/generator.h"
#include "support/error.h"

enum { MAX_INPUT_CASES = 1 << 23, MAX_INPUT_BYTES = 512 << 20 };

typedef struct {
    Input *inputs; // malloc'd; bits past the arity are zero
    u64 count;
    ReadNotes notes;
} InputFile;

static inline bool check_case_count(u64 count, Error *error) {
    return count <= MAX_INPUT_CASES ||
           fail(error, ERROR_USAGE, "more than the limit of %d (2^23) cases: split the file",
                MAX_INPUT_CASES);
}
