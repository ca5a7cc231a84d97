// The function table. An operation is one result of one mathematical function; with a format it
// makes a function that can be tested.
#pragma once

#include "generators/generator.h"

// How C calls it, and which result is meant: name, arity, the integer argument (or -1), and whether
// the result is an integer. kernel_body.h has the calls.
#define SHAPE_TABLE(ROW)          \
    ROW(UNARY, 1, -1, false)      \
    ROW(SINCOS_SIN, 1, -1, false) \
    ROW(SINCOS_COS, 1, -1, false)

// id, C name for binary64, name of the result if there are two, shape, screen, MPFR reference.
#define OPERATION_TABLE(ROW)                                           \
    ROW(acos, "acos", "", UNARY, screen_acos, mpfr_acos)               \
    ROW(acosh, "acosh", "", UNARY, screen_acosh, mpfr_acosh)           \
    ROW(asin, "asin", "", UNARY, screen_asin, mpfr_asin)               \
    ROW(asinh, "asinh", "", UNARY, screen_asinh, mpfr_asinh)           \
    ROW(atan, "atan", "", UNARY, screen_atan, mpfr_atan)               \
    ROW(atanh, "atanh", "", UNARY, screen_atanh, mpfr_atanh)           \
    ROW(cbrt, "cbrt", "", UNARY, screen_cbrt, mpfr_cbrt)               \
    ROW(cos, "cos", "", UNARY, screen_cos, mpfr_cos)                   \
    ROW(cosh, "cosh", "", UNARY, screen_cosh, mpfr_cosh)               \
    ROW(cospi, "cospi", "", UNARY, screen_cospi, mpfr_cospi)           \
    ROW(erf, "erf", "", UNARY, screen_erf, mpfr_erf)                   \
    ROW(exp, "exp", "", UNARY, screen_exp, mpfr_exp)                   \
    ROW(exp10, "exp10", "", UNARY, screen_exp10, mpfr_exp10)           \
    ROW(exp2, "exp2", "", UNARY, screen_exp2, mpfr_exp2)               \
    ROW(expm1, "expm1", "", UNARY, screen_expm1, mpfr_expm1)           \
    ROW(log, "log", "", UNARY, screen_log, mpfr_log)                   \
    ROW(log10, "log10", "", UNARY, screen_log10, mpfr_log10)           \
    ROW(log1p, "log1p", "", UNARY, screen_log1p, mpfr_log1p)           \
    ROW(log2, "log2", "", UNARY, screen_log2, mpfr_log2)               \
    ROW(sin, "sin", "", UNARY, screen_sin, mpfr_sin)                   \
    ROW(sincos_sin, "sincos", "sin", SINCOS_SIN, screen_sin, mpfr_sin) \
    ROW(sincos_cos, "sincos", "cos", SINCOS_COS, screen_cos, mpfr_cos) \
    ROW(sinh, "sinh", "", UNARY, screen_sinh, mpfr_sinh)               \
    ROW(sinpi, "sinpi", "", UNARY, screen_sinpi, mpfr_sinpi)           \
    ROW(tan, "tan", "", UNARY, screen_tan, mpfr_tan)                   \
    ROW(tanh, "tanh", "", UNARY, screen_tanh, mpfr_tanh)

#define SHAPE_ID(name, ...) SHAPE_##name,
typedef enum { SHAPE_TABLE(SHAPE_ID) SHAPE_COUNT } Shape;
#undef SHAPE_ID

#define OPERATION_ID(id, ...) OPERATION_##id,
typedef enum { OPERATION_TABLE(OPERATION_ID) OPERATION_COUNT } OperationId;
#undef OPERATION_ID

INLINE Signature make_signature(FormatId format, int arity, int integer_argument, bool to_integer) {
    Signature signature = {arity,
                           {integer_argument == 0 ? FORMAT_I32 : format,
                            integer_argument == 1 ? FORMAT_I32 : format, format},
                           to_integer ? FORMAT_I32 : format};
    return signature;
}

INLINE Signature signature_of(Shape shape, FormatId format) {
#define SHAPE_CASE(name, ...)  \
    if (shape == SHAPE_##name) \
        return make_signature(format, __VA_ARGS__);
    SHAPE_TABLE(SHAPE_CASE)
#undef SHAPE_CASE
    __builtin_unreachable();
}

// Calls a screen with as many of three arguments as its shape has.
#define SCREEN_UNARY(screen, x, y, z) screen(x)
#define SCREEN_SINCOS_SIN SCREEN_UNARY
#define SCREEN_SINCOS_COS SCREEN_UNARY
