// The functions that can be tested: each operation in each format, under its C name.
#pragma once

#include <stddef.h>

#include "device_code/functions/operations.h"

typedef struct {
    const char *id, *stem, *result, *shape_name, *screen_name;
    Shape shape;
    bool has_screen;
} Operation;

typedef struct {
    OperationId id;
    const Operation *operation;
    FormatId format;
    Signature signature;
    char symbol[32]; // sincosf
    char name[48];   // sincosf.sin
} Function;

enum { FLOAT_FORMAT_COUNT = FORMAT_I32, FUNCTION_COUNT = OPERATION_COUNT * FLOAT_FORMAT_COUNT };

// All FUNCTION_COUNT of them, by operation and then by format.
const Function *all_functions(void);
const Function *function_in_format(OperationId id, FormatId format);
const Function *function_named(const char *name);

const char *format_name(FormatId format);
const char *format_id_name(FormatId format); // FORMAT_F32
bool format_named(const char *name, FormatId *format);

// LLVM libc writes ceilbf16, but log_bf16, since logbf16 is binary16's logb.
void llvm_symbol(const Function *function, char symbol[32]);
