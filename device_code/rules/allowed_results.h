// Where C allows more than one result, the screens and references give one. These are the others.
#pragma once

#include "device_code/rules/task.h"

// These rules work on u64 encodings and on doubles. For an extended format the oracle gives them
// the stand_in() of each result, and they must read the arguments through the next four functions.
INLINE u64 argument_bits(Signature signature, Input input, int i) {
#if WITH_EXTENDED
    return stand_in(format_of(signature.arguments[i]), input_value(&input, i));
#else
    (void)signature;
    return input.bits[i];
#endif
}

INLINE double argument_value(Signature signature, Input input, int i) {
#if WITH_EXTENDED
    if (is_extended(signature.arguments[i]))
        return value_as_double(format_of(signature.arguments[i]), input_value(&input, i));
#endif
    return format_value(format_of(signature.arguments[i]), input.bits[i]);
}

// For an argument that is no NaN.
INLINE bool has_fraction(Signature signature, Input input, int i) {
#if WITH_EXTENDED
    if (is_extended(signature.arguments[i])) {
        Quad size = quad_abs(quad_of(format_of(signature.arguments[i]), input_value(&input, i)));
        return size < 0x1p112 && size != (Quad)(Count)size;
    }
#endif
    double x = argument_value(signature, input, i);
    return x != double_floor(x);
}

// Of the first two.
INLINE bool arguments_differ(Signature signature, Input input) {
#if WITH_EXTENDED
    if (has_extended_argument(signature))
        return quad_of(format_of(signature.arguments[0]), input_value(&input, 0)) !=
               quad_of(format_of(signature.arguments[1]), input_value(&input, 1));
#endif
    return argument_value(signature, input, 0) != argument_value(signature, input, 1);
}

// A signalling NaN has the leading bit of its fraction clear, so it lies below the usual quiet one.
INLINE bool is_signalling(Format format, u64 bits) {
    u64 least = format_largest(format) + 2; // one unsigned difference tests both ends
    return format.kind == KIND_IEEE &&
           format_magnitude(format, bits) - least < format_nan(format) - least;
}

INLINE bool has_signalling_argument(Signature signature, Input input) {
    bool found = false;
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++)
        found |= i < signature.arity && is_signalling(format_of(signature.arguments[i]),
                                                      argument_bits(signature, input, i));
    return found;
}

INLINE bool is_fromfp(OperationId operation) {
    return operation == OPERATION_fromfp || operation == OPERATION_fromfp_intmax ||
           operation == OPERATION_ufromfp || operation == OPERATION_ufromfp_uintmax;
}
INLINE bool is_fromfpx(OperationId operation) {
    return operation == OPERATION_fromfpx || operation == OPERATION_fromfpx_intmax ||
           operation == OPERATION_ufromfpx || operation == OPERATION_ufromfpx_uintmax;
}

// Any value will do, and it need not even be stored.
INLINE bool is_unspecified(Setup setup, Input input) {
    double x = argument_value(setup.signature, input, 0);
    double y = argument_value(setup.signature, input, 1);
    bool finite = double_abs(x) < INFINITE;
    switch (setup.operation) {
    case OPERATION_remquo_quotient: return !finite || !(double_abs(y) > 0);
    case OPERATION_frexp_exponent: return !finite;
    case OPERATION_lgamma_r_sign:
        return double_is_nan(x) || (x < 0 && !has_fraction(setup.signature, input, 0));
    case OPERATION_scalb:
        return double_abs(y) < INFINITE && has_fraction(setup.signature, input, 1);
    case OPERATION_max:
    case OPERATION_min: return !finite || !(double_abs(y) < INFINITE);
    case OPERATION_clamp: return y > argument_value(setup.signature, input, 2);
    default:
        return (is_fromfp(setup.operation) || is_fromfpx(setup.operation)) &&
               (y < INT_UPWARD || y > INT_TIES_EVEN);
    }
}

// Whether another right answer may lie a few steps from the correct one. The fast filters know
// nothing of this file, so they must then leave every result that is not the correct one.
INLINE bool has_near_answers(OperationId operation) {
    return operation == OPERATION_remquo_quotient || operation == OPERATION_lgamma_r_sign ||
           operation == OPERATION_max || operation == OPERATION_min ||
           operation == OPERATION_clamp || operation == OPERATION_mad || is_fromfp(operation) ||
           is_fromfpx(operation);
}

// These choose among their arguments, and need not put -0 below +0.
INLINE bool takes_zeros_as_equal(OperationId operation) {
    return operation == OPERATION_fmin || operation == OPERATION_fmax ||
           operation == OPERATION_fminmag || operation == OPERATION_fmaxmag ||
           operation == OPERATION_minmag || operation == OPERATION_maxmag ||
           operation == OPERATION_min || operation == OPERATION_max || operation == OPERATION_clamp;
}

INLINE bool has_both_zeros(Signature signature, Input input) {
    int signs = 0;
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++) {
        double x = argument_value(signature, input, i);
        signs |= i < signature.arity && x == 0 ? 1 << double_is_negative(x) : 0;
    }
    return signs == 3;
}

// OpenCL's mad may round its product first. In binary32 the product is exact in a double, and so
// near enough is the sum: 53 bits are over twice 24, so rounding it again does no harm.
INLINE bool is_unfused_result(Setup setup, Input input, u64 got) {
    if (setup.signature.result != FORMAT_F32 || setup.rounding != ROUND_NEAREST)
        return false;
    double product = (float)(argument_value(setup.signature, input, 0) *
                             argument_value(setup.signature, input, 1));
    double z = argument_value(setup.signature, input, 2);
    double value = bits_float((u32)got);
    double sum = (float)(product + z);
    return double_bits(sum) == double_bits(value) || (double_is_nan(sum) && double_is_nan(value)) ||
           (setup.rule->ftz && double_abs(product) < 0x1p-126 && value == z);
}

INLINE bool is_out_of_integer_range(Format format, Reference reference) {
    return format.kind == KIND_INTEGER &&
           (reference.undefined || reference.infinite || reference.overflows);
}

// PTX converts a NaN to 0, unless either side has 64 bits: then it sets the top bit alone.
INLINE u64 ptx_integer_for_nan(Signature signature) {
    int bits = format_of(signature.result).bits;
    return bits == 64 || signature.arguments[0] == FORMAT_F64 ? 1ULL << (bits - 1) : 0;
}

// No standard defines a conversion to e8m0 of a negative number, or of one below its least value.
// Some libraries drop the sign and clamp, as our exact value does, and others give NaN.
#define LEAST_SCALE 0x1p-127

INLINE bool is_other_right_conversion(Setup setup, double x, u64 got) {
    Format format = result_format(setup);
    if (format.kind == KIND_INTEGER)
        return double_is_nan(x) && setup.rule->ptx_integers &&
               got == ptx_integer_for_nan(setup.signature);
    // The OCP has infinities saturate, but does not define the fnuz formats. AMD's give NaN.
    return format_is_nan(format, got) &&
           (format.kind == KIND_EXPONENT
                ? x < LEAST_SCALE || (x >= 0x1p128 && !format.saturates) // CUDA's, even toward zero
                : format.kind == KIND_FINITE_NO_ZERO && double_abs(x) == INFINITE);
}

// Exact zeros to which no standard gives a sign, and libraries give both.
INLINE bool is_unsigned_zero(OperationId operation, double x, double y) {
    return (operation == OPERATION_erfcinv && x == 1) ||
           (operation == OPERATION_normcdfinv && x == 0.5) ||
           (operation == OPERATION_logsigmoid && x == INFINITE) ||
           (operation == OPERATION_logaddexp && x + y == -INFINITE);
}

INLINE bool is_other_right_answer(Setup setup, Input input, u64 got, Reference reference) {
    Format format = result_format(setup);
    u64 correct = reference.correct;
    double x = argument_value(setup.signature, input, 0);
    double y = argument_value(setup.signature, input, 1);
    // C leaves an integer open that does not fit, and the OCP a NaN in a format that has none.
    if ((is_out_of_integer_range(format, reference) && !format.saturates) ||
        (format.kind == KIND_ALL_FINITE && reference.undefined))
        return true;
    if (classify(format, got, correct) == CLASS_CORRECT)
        return false;
    if (setup.operation == OPERATION_convert)
        return is_other_right_conversion(setup, x, got);
    if (is_unspecified(setup, input))
        return true;
    if (setup.operation == OPERATION_mad)
        return is_unfused_result(setup, input, got);
    if (!ON_GPU && reference.unspecified != SPECIFIED &&
        (reference.unspecified == VALUE_UNSPECIFIED ||
         ((got ^ correct) == format_sign_bit(format) &&
          (reference.unspecified == SIGN_UNSPECIFIED || format_magnitude(format, got) == 0))))
        return true;
    if (format_is_nan(format, got)) // C does not say what a signalling NaN does
        return operation_is(setup.operation, DROPS_NAN) &&
               has_signalling_argument(setup.signature, input);
    if (takes_zeros_as_equal(setup.operation))
        return classify(format, got, correct) == CLASS_ZERO_SIGN &&
               has_both_zeros(setup.signature, input);
    if (operation_is(setup.operation, OSCILLATES)) // its limit at infinity has no sign
        return classify(format, got, correct) == CLASS_ZERO_SIGN &&
               double_abs(setup.signature.arity == 1 ? x : y) == INFINITE;
    if (is_unsigned_zero(setup.operation, x, y))
        return classify(format, got, correct) == CLASS_ZERO_SIGN;
    if (setup.operation == OPERATION_ilogb) // -INT_MAX for zero, INT_MAX for NaN
        return (x == 0 && got == 0x80000001) || (double_is_nan(x) && got == 0x7fffffff);
    if (setup.operation == OPERATION_llogb)
        return (x == 0 && got == SIGN_BIT + 1) || (double_is_nan(x) && got == SIGN_BIT - 1);
    if (setup.operation == OPERATION_lgamma_r_sign) // OpenCL's at a pole
        return x == 0 && got == 0;
    // It has the sign of x / y. The three signs are compared as bits, since gcc 12.2's jump
    // threading can miscompile a == (b != c) here.
    if (setup.operation == OPERATION_remquo_quotient && got != 0)
        return format_magnitude(format, got) % 8 == format_magnitude(format, correct) &&
               ((got << (64 - format.bits) ^ double_bits(x) ^ double_bits(y)) & SIGN_BIT) == 0;
    return false;
}
