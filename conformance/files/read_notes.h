// What a user must be told about a file that was read: what was left out, changed or uncertain.
#pragma once

#include "generators/portable.h"
#include "support/text.h"

typedef struct {
    u64 count;
    char first[200]; // such as "line 3: 0.1 became 0x1.99999ap-4"
} Occurrences;

// Start from {0}.
typedef struct {
    Occurrences skipped;      // lines, other than blank ones and plain comments
    Occurrences rounded;      // values
    Occurrences maybe_bits;   // values that were read as numbers, and may be bit patterns
    char interpretation[400]; // how a file was read that could as a whole be read in two ways
} ReadNotes;

// The description is printed only for the first.
#define COUNT_OCCURRENCE(occurrences, ...) \
    ((void)((occurrences).count++ == 0 && PRINT_TO((occurrences).first, __VA_ARGS__)))

// Appends a line for each kind that occurred. `type` is what values were rounded to.
void write_read_notes(const ReadNotes *notes, const char *path, const char *type, Text *text);
