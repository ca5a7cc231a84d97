// What is known of an array in a file.
#pragma once

#include <stdio.h>

#include "conformance/arrays/element_type.h"
#include "conformance/files/read_notes.h"
#include "support/error.h"

// Zeros are what is not known.
typedef struct {
    ulpscope_type type;
    int dimensions; // negative: not known
    int64_t shape[ULPSCOPE_MAX_DIMENSIONS];
} ArrayForm;

typedef enum { SOURCE_NPY, SOURCE_RAW, SOURCE_TEXT } SourceKind;

typedef struct {
    const char *path;
    SourceKind kind;
    FILE *file; // of packed elements; for text, a temporary one
    u64 data_offset;
    ArrayForm form;
    bool fortran_order, big_endian;
    ulpscope_type printed_from; // a number in a text that is a value of this type in print is that
    ReadNotes notes;
} ArraySource;

// Saturates.
u64 form_count(const ArrayForm *form);
