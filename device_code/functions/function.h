// The registry of functions that can be tested. The table in operations.h fills it with each of its
// operations in each format, the narrowing operations and the conversions follow, and
// function_define() adds others at run time.
#pragma once

#include <stddef.h>

#include "device_code/functions/complex_functions.h"
#include "device_code/functions/properties.h"
#include "support/error.h"

typedef struct ExactFunction ExactFunction; // see conformance/oracle/reference.h

// The part of a function that is the same in every format.
typedef struct {
    char id[32];                    // as an identifier: sincos_sin
    char stem[32];                  // sincos
    const char *result;             // sin; or "" if it has only one
    char name[48];                  // sincos.sin
    Shape shape;                    // how C calls it
    const char *shape_name;         // SINCOS_SIN
    bool has_screen;                // without one, MPFR judges every input
    const char *screen_name;        // screen_sin
    const ExactFunction *reference; // NULL if it is the table's, which the oracle finds by id
    bool narrows;                   // as fadd does; `id` is then that of add
    // NULL unless it is a formula: see definitions.h. Only a user's has a `definition`.
    const char *formula_text;
    const struct Definition *definition;
    ComplexId complex_id;
} Operation;

typedef struct {
    char name[48];   // sincosf.sin
    char symbol[32]; // sincosf
    Signature signature;
    // The format that --format and a profile's headings choose it by: that of its first
    // floating-point argument, or else of its result; of a conversion, that of its argument. Its
    // values follow the signature.
    FormatId format;
    const Operation *operation;
    OperationId id; // for the rules and screens; outside the table it carries only the traits
    const Properties *properties; // range, symmetry and monotonicity; or NULL
    int index;                    // in all_functions(), for tables with an entry for each function
} Function;

enum { FLOAT_FORMAT_COUNT = FORMAT_E8M0, MAX_FUNCTIONS = 4096 };

// The table's come first, by operation and then by format. None ever moves or is removed.
const Function *all_functions(void);
int function_count(void);

// C passes each argument by value, and returns the result. With no reference, `operation` names one
// of the table's, whose arguments the function keeps while its result has another format. It then
// shares that operation's reference, traits and screen.
typedef struct {
    const char *name;      // an identifier, which is also its symbol
    const char *operation; // what a profile's rows call it, perhaps with others; NULL for `name`
    Signature signature;
    const ExactFunction *reference; // must last as long as the process
    int traits;                     // BASIC, DROPS_NAN, OSCILLATES
    const Properties *properties;   // or NULL; must last as long as the process
} FunctionDefinition;

// Adds a function, or gives NULL. A provider knows the functions that there were when it was
// opened. No other thread may use the registry meanwhile.
const Function *function_define(const FunctionDefinition *definition, Error *error);

// Completes `operation`, and adds its function in each format that the table's have. Gives the
// first, or NULL. Its name is not checked. Other threads may read the registry meanwhile.
const Function *add_in_every_format(Operation *operation, const char *name, int arity, int traits,
                                    Error *error);

// Whether it is a formula whose screen is made from those of its parts: see composed/steps.h.
bool has_composed_screen(const Function *function);

// For the id of an operation of the table, or of a user's formula: one of its functions; and that
// id with no more than the traits, which is all that the rules need.
const Function *function_with_id(OperationId id);
OperationId without_index(OperationId id);

// For an operation of the table.
const Function *function_in_format(OperationId id, FormatId format);
const Function *function_named(const char *name);

// NULL if there is none: between two integers, or from a format to itself.
const Function *conversion_between(FormatId from, FormatId to);

static inline bool is_conversion(const Function *function) {
    return function->id == OPERATION_convert;
}

// Whether the signature is no more than its shape in its format, as in all of the table.
bool has_one_format(const Function *function);

// Whether it takes complex numbers; whether it is a part of a complex result; and which.
static inline bool is_complex(const Function *function) {
    return function->operation->complex_id != NOT_COMPLEX;
}
static inline bool has_other_part(const Function *function) {
    return is_complex(function) && function->operation->shape != SHAPE_FROM_COMPLEX;
}
static inline bool is_imaginary_part(const Function *function) {
    return function->operation->shape == SHAPE_COMPLEX_IM ||
           function->operation->shape == SHAPE_POWER_IM;
}

// The imaginary part follows the real one in the registry.
static inline const Function *other_part(const Function *function) {
    return is_imaginary_part(function) ? function - 1 : function + 1;
}

// jn and yn, on which MPFR is slow: the more so, the larger the order in their first argument.
bool has_order(const Function *function);

// The fromfp family, which takes a direction and a width. Each symbol has two forms, of which a
// library has one: it returns an intmax_t or a uintmax_t in glibc before 2.43, and x's type in C23.
bool has_width(const Function *function);
bool returns_intmax(const Function *function);

// The C type for a format of the function's signature, where `own`, unless NULL, is that for
// function->format. Formats that C lacks are their bits, in an unsigned integer.
const char *c_type(const Function *function, FormatId format, const char *own);

const char *format_name(FormatId format);
const char *format_suffix(FormatId format); // of the names of its functions
bool format_named(const char *name, FormatId *format);

// LLVM libc writes ceilbf16, but log_bf16, since logbf16 is binary16's logb.
void llvm_symbol(const Function *function, char symbol[32]);
