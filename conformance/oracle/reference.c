// Most rows of the function table name an MPFR function. OWN ones are here: MPFR lacks them, or
// differs from C23 at a special value.
#include "conformance/oracle/reference.h"

#include <stdlib.h>

#include "conformance/oracle/complex_reference.h"
#include "conformance/oracle/formula_reference.h"
#include "conformance/oracle/shortcuts.h"
#include "conformance/oracle/special.h"
#include "device_code/rules/allowed_results.h"
#include "support/text.h"

#define X given->arguments[0]
#define Y given->arguments[1]
#define Z given->arguments[2]

#define MPFR1(name) mpfr_##name(value, X, MPFR_RNDZ)
#define MPFR2(name) mpfr_##name(value, X, Y, MPFR_RNDZ)
#define WITH_INT(name) mpfr_##name(value, X, mpfr_get_si(Y, MPFR_RNDN), MPFR_RNDZ)
#define NORM(arity, inverse) reference_norm(value, given, arity, inverse)
#define OWN(name) reference_##name(value, given)
#define ARB(name) OWN(name) // one that needs Arb
#define FORMULA(text) formula_reference(function, value, given, reference_value)
#define REFERENCE(name) static int reference_##name(mpfr_t value, const ReferenceArgs *given)

// Rounding down changes only the sign of an exact zero, which MPFR then gives.
#define WITH_ZERO_SIGN(name, ...)                                 \
    REFERENCE(name) {                                             \
        int ternary = mpfr_##name(value, __VA_ARGS__, MPFR_RNDZ); \
        if (mpfr_zero_p(value) && given->rounding == ROUND_DOWN)  \
            mpfr_##name(value, __VA_ARGS__, MPFR_RNDD);           \
        return ternary;                                           \
    }
WITH_ZERO_SIGN(add, X, Y)
WITH_ZERO_SIGN(sub, X, Y)
WITH_ZERO_SIGN(fma, X, Y, Z)

REFERENCE(recip) { return mpfr_ui_div(value, 1, X, MPFR_RNDZ); }
REFERENCE(rsqrt) { return mpfr_zero_p(X) ? OWN(recip) : MPFR1(rec_sqrt); }
REFERENCE(rcbrt) { return mpfr_rootn_si(value, X, -3, MPFR_RNDZ); }
REFERENCE(powr) { return mpfr_nan_p(Y) ? mpfr_set(value, Y, MPFR_RNDZ) : MPFR2(powr); }
// MPFR takes very long over a negative order at a large x, but f(-n, x) = (-1)^n f(n, x).
#define OF_ANY_ORDER(name)                                           \
    REFERENCE(name) {                                                \
        long order = mpfr_get_si(X, MPFR_RNDN);                      \
        int ternary = mpfr_##name(value, labs(order), Y, MPFR_RNDZ); \
        if (order < 0 && order % 2 != 0)                             \
            mpfr_neg(value, value, MPFR_RNDZ);                       \
        return ternary;                                              \
    }
OF_ANY_ORDER(jn)
OF_ANY_ORDER(yn)

REFERENCE(lgamma) {
    int sign = 0;
    return mpfr_lgamma(value, &sign, X, MPFR_RNDZ);
}

REFERENCE(rint) {
    static int (*const BY_MODE[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        mpfr_rint_roundeven, mpfr_rint_ceil, mpfr_rint_floor, mpfr_rint_trunc};
    return BY_MODE[given->rounding](value, X, MPFR_RNDZ);
}

REFERENCE(logb) {
    if (mpfr_regular_p(X))
        return mpfr_set_si(value, mpfr_get_exp(X) - 1, MPFR_RNDZ);
    return mpfr_zero_p(X) ? mpfr_set_d(value, -INFINITE, MPFR_RNDZ) : MPFR1(abs);
}

REFERENCE(ilogb) {
    return mpfr_regular_p(X) ? OWN(logb)
                             : mpfr_set_si(value, mpfr_inf_p(X) ? INT32_MAX : INT32_MIN, MPFR_RNDZ);
}
REFERENCE(exponent) {
    return mpfr_set_si(value, mpfr_regular_p(X) ? mpfr_get_exp(X) : 0, MPFR_RNDZ);
}

REFERENCE(fraction) {
    mpfr_exp_t exponent = 0;
    return mpfr_frexp(&exponent, value, X, MPFR_RNDZ);
}

// The low three bits, which are all that C promises.
REFERENCE(quotient) {
    long quotient = 0;
    mpfr_remquo(value, &quotient, X, Y, MPFR_RNDZ);
    return mpfr_set_si(value, mpfr_nan_p(value) ? 0 : quotient % 8, MPFR_RNDZ);
}

REFERENCE(nextafter) {
    if (mpfr_nan_p(X) || mpfr_nan_p(Y) || mpfr_equal_p(X, Y))
        return mpfr_set(value, mpfr_nan_p(X) ? X : Y, MPFR_RNDZ);
    Format format = given->format;
    bool negative = mpfr_signbit(mpfr_zero_p(X) ? Y : X);
    bool outward = mpfr_zero_p(X) || mpfr_less_p(Y, X) == negative;
    mpfr_abs(value, X, MPFR_RNDZ);
    Count magnitude =
        value_magnitude(format, round_to_format(format, ROUND_ZERO, value, false, false).value);
    magnitude = outward ? magnitude + 1 : magnitude - 1;
    set_to_value(
        value, format,
        value_of((u64)(magnitude >> format.tail_bits), (u64)magnitude & tail_mask(format)));
    return mpfr_setsign(value, value, negative, MPFR_RNDZ);
}

// The rest of C23 and OpenCL.

#define WHETHER(condition) mpfr_set_ui(value, (condition) != 0, MPFR_RNDZ)
#define UNLESS_NAN(reference) (mpfr_unordered_p(X, Y) ? not_a_number(value) : (reference))

static int not_a_number(mpfr_t value) {
    mpfr_set_nan(value);
    return 0;
}

REFERENCE(isnormal) {
    return WHETHER(mpfr_regular_p(X) && mpfr_get_exp(X) > given->format.min_exponent);
}

REFERENCE(maxmag) {
    int order = mpfr_unordered_p(X, Y) ? 0 : mpfr_cmpabs(X, Y);
    return order == 0 ? MPFR2(max) : mpfr_set(value, order > 0 ? X : Y, MPFR_RNDZ);
}
REFERENCE(minmag) {
    int order = mpfr_unordered_p(X, Y) ? 0 : mpfr_cmpabs(X, Y);
    return order == 0 ? MPFR2(min) : mpfr_set(value, order < 0 ? X : Y, MPFR_RNDZ);
}

REFERENCE(clamp) {
    MPFR2(max);
    return mpfr_min(value, value, Z, MPFR_RNDZ);
}
REFERENCE(saturate) {
    if (mpfr_nan_p(X) || mpfr_signbit(X))
        return WHETHER(false);
    return mpfr_cmp_ui(X, 1) > 0 ? WHETHER(true) : MPFR1(set);
}
REFERENCE(sign) {
    return mpfr_zero_p(X) ? MPFR1(set)
                          : mpfr_set_si(value, mpfr_nan_p(X) ? 0 : mpfr_sgn(X), MPFR_RNDZ);
}

REFERENCE(llogb) {
    return mpfr_regular_p(X) ? OWN(logb)
                             : mpfr_set_sj(value, mpfr_inf_p(X) ? INT64_MAX : INT64_MIN, MPFR_RNDZ);
}

REFERENCE(significand) {
    OWN(fraction);
    return mpfr_mul_2ui(value, value, 1, MPFR_RNDZ);
}

REFERENCE(scalb) {
    if (mpfr_inf_p(Y))
        return mpfr_mul_d(value, X, mpfr_signbit(Y) ? 0 : INFINITE, MPFR_RNDZ);
    return mpfr_integer_p(Y) ? WITH_INT(mul_2si) : not_a_number(value);
}

// gamma(x) is negative at -0, and where x/2 has a fractional part in (-1/2, 0).
REFERENCE(gamma_sign) {
    bool negative = mpfr_zero_p(X) && mpfr_signbit(X);
    if (mpfr_regular_p(X) && mpfr_signbit(X)) {
        mpfr_div_2ui(value, X, 1, MPFR_RNDZ);
        mpfr_frac(value, value, MPFR_RNDZ);
        negative = !mpfr_zero_p(value) && mpfr_cmp_d(value, -0.5) > 0;
    }
    return mpfr_set_si(value, negative ? -1 : 1, MPFR_RNDZ);
}

// A format that has no infinity overflows past its largest value.
static int next_toward_infinity(mpfr_t value, const ReferenceArgs *given, int sign) {
    MPFR_DECL_INIT(infinity, MPFR_PREC_MIN);
    mpfr_set_inf(infinity, sign);
    Format format = given->format;
    if (format.kind != KIND_IEEE && !mpfr_nan_p(X) &&
        mpfr_cmp_d(X, sign * format_value(format, format_largest(format))) == 0)
        return mpfr_set(value, infinity, MPFR_RNDZ);
    ReferenceArgs toward = *given;
    *toward.arguments[1] = *infinity;
    return reference_nextafter(value, &toward);
}
REFERENCE(nextup) { return next_toward_infinity(value, given, 1); }
REFERENCE(nextdown) { return next_toward_infinity(value, given, -1); }

// min(x - floor(x), 1 - 2^-precision)
REFERENCE(fract) {
    if (!mpfr_regular_p(X))
        return MPFR1(frac);
    MPFR_DECL_INIT(limit, 128);
    mpfr_set_si_2exp(limit, -1, -precision_of(given->format), MPFR_RNDZ);
    if (mpfr_signbit(X) && mpfr_greater_p(X, limit))
        return mpfr_add_ui(value, limit, 1, MPFR_RNDZ);
    mpfr_floor(value, X);
    return mpfr_sub(value, X, value, MPFR_RNDZ);
}

// The width is an unsigned int.
static int within_width(mpfr_t value, const ReferenceArgs *given, bool is_signed) {
    long direction = mpfr_get_si(Y, MPFR_RNDZ);
    long width = (u32)mpfr_get_si(Z, MPFR_RNDZ);
    mpfr_rint(value, X,
              direction == INT_UPWARD      ? MPFR_RNDU
              : direction == INT_DOWNWARD  ? MPFR_RNDD
              : direction == INT_TIES_AWAY ? MPFR_RNDNA
              : direction == INT_TIES_EVEN ? MPFR_RNDN
                                           : MPFR_RNDZ);
    bool fits = width != 0 && mpfr_number_p(value) &&
                mpfr_cmp_si_2exp(value, 1, width - is_signed) < 0 &&
                mpfr_cmp_si_2exp(value, is_signed ? -1 : 0, width - 1) >= 0;
    return fits ? 0 : not_a_number(value);
}
REFERENCE(fromfp) { return within_width(value, given, true); }
REFERENCE(ufromfp) { return within_width(value, given, false); }

// The power of an exact 1 + x, which for a tiny x has thousands of bits. But |n| is at most 2^63,
// so below 2^least every x leaves the power within the last place beside 1, and one stands for all.
REFERENCE(compoundn) {
    if (!mpfr_nan_p(X) && mpfr_cmp_si(X, -1) < 0)
        return not_a_number(value);
    mpfr_exp_t least = -(mpfr_get_prec(value) + 66);
    mpfr_exp_t exponent = mpfr_regular_p(X) ? mpfr_get_exp(X) : 0;
    mpfr_t base;
    mpfr_init2(base, mpfr_get_prec(X) + 2 + labs(exponent > least ? exponent : least));
    mpfr_set(base, X, MPFR_RNDZ);
    if (exponent < least)
        mpfr_set_exp(base, least);
    mpfr_add_ui(base, base, 1, MPFR_RNDZ);
    int ternary = mpfr_pow_si(value, base, mpfr_get_si(Y, MPFR_RNDZ), MPFR_RNDZ);
    mpfr_clear(base);
    return ternary;
}

// The activations. Each function's size is bounded from below and above, by rounding every step of
// a monotone formula the safe way. The precision rises until both bounds truncate alike. For a
// finite x other than 0 the value is not a binary fraction, so it lies strictly between them: a
// bound that is exactly 1, or exactly x, then still decides.

// Sets `bound`, at its own precision, on the side that `way` (MPFR_RNDD or MPFR_RNDU) says.
typedef void SizeBound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way);

static mpfr_rnd_t other(mpfr_rnd_t way) { return way == MPFR_RNDD ? MPFR_RNDU : MPFR_RNDD; }

// The way to round |w| so that a rising function of w, which has x's sign, errs the given way.
static mpfr_rnd_t way_for_size(const mpfr_t x, mpfr_rnd_t way) {
    return mpfr_signbit(x) ? other(way) : way;
}

static void times_size(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_mul(bound, bound, x, way_for_size(x, way));
    mpfr_abs(bound, bound, MPFR_RNDN);
}

static void sigmoid_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_neg(bound, x, MPFR_RNDN);
    mpfr_exp(bound, bound, other(way));
    mpfr_add_ui(bound, bound, 1, other(way));
    mpfr_ui_div(bound, 1, bound, way);
}

static void silu_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    sigmoid_bound(bound, x, way);
    times_size(bound, x, way);
}

// max(x, 0) + log(1 + e^-|x|)
static void softplus_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_setsign(bound, x, true, MPFR_RNDN);
    mpfr_exp(bound, bound, way);
    mpfr_log1p(bound, bound, way);
    if (!mpfr_signbit(x))
        mpfr_add(bound, bound, x, way);
}

// erfc(-x / sqrt 2) / 2
static void normcdf_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_set_d(bound, 0.5, MPFR_RNDN);
    mpfr_sqrt(bound, bound, way_for_size(x, way));
    times_size(bound, x, way_for_size(x, way));
    mpfr_setsign(bound, bound, !mpfr_signbit(x), MPFR_RNDN);
    mpfr_erfc(bound, bound, way);
    mpfr_div_2ui(bound, bound, 1, way);
}

static void gelu_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    normcdf_bound(bound, x, way);
    times_size(bound, x, way);
}

// x sigmoid(w), for w = sqrt(8/pi) x (1 + 0.044715 x^2)
static void gelu_tanh_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_rnd_t inner = way_for_size(x, way);
    mpfr_t w;
    mpfr_init2(w, mpfr_get_prec(bound));
    mpfr_const_pi(bound, other(inner));
    mpfr_ui_div(bound, 8, bound, inner);
    mpfr_sqrt(bound, bound, inner);
    mpfr_sqr(w, x, inner);
    mpfr_mul_ui(w, w, 44715, inner);
    mpfr_div_ui(w, w, 1000000, inner);
    mpfr_add_ui(w, w, 1, inner);
    mpfr_mul(w, w, bound, inner);
    mpfr_mul(w, w, x, way);
    sigmoid_bound(bound, w, way);
    times_size(bound, x, way);
    mpfr_clear(w);
}

static int truncate_between_bounds(mpfr_t value, const mpfr_t x, SizeBound *bound_size,
                                   bool negative) {
    enum { UNDERFLOW_EXPONENT = -1000000 }; // MPFR's own is too far for the two bounds to meet
    mpfr_t bound;
    mpfr_t from_above;
    mpfr_inits2(mpfr_get_prec(value), bound, from_above, NULL);
    mpfr_prec_t precision = mpfr_get_prec(value);
    do {
        precision += precision / 2;
        mpfr_set_prec(bound, precision);
        bound_size(bound, x, MPFR_RNDU);
        if (mpfr_get_exp(bound) < UNDERFLOW_EXPONENT) {
            mpfr_set_zero(value, 1);
            break;
        }
        mpfr_nextbelow(bound);
        mpfr_set(from_above, bound, MPFR_RNDZ);
        bound_size(bound, x, MPFR_RNDD);
        mpfr_set(value, bound, MPFR_RNDZ);
    } while (!mpfr_equal_p(value, from_above));
    mpfr_clears(bound, from_above, NULL);
    mpfr_setsign(value, value, negative, MPFR_RNDN);
    return 1;
}

// x times a gate: its limits are -0 and +inf, and it keeps a zero.
static int gated(mpfr_t value, const mpfr_t x, SizeBound *bound_size) {
    if (mpfr_regular_p(x))
        return truncate_between_bounds(value, x, bound_size, mpfr_signbit(x));
    if (mpfr_inf_p(x) && mpfr_signbit(x))
        return mpfr_set_d(value, -0.0, MPFR_RNDZ);
    return mpfr_set(value, x, MPFR_RNDZ);
}

static void degrees_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_const_pi(bound, other(way));
    mpfr_ui_div(bound, 180, bound, way);
    times_size(bound, x, way);
}
static void radians_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_const_pi(bound, way);
    mpfr_div_ui(bound, bound, 180, way);
    times_size(bound, x, way);
}
REFERENCE(degrees) { return mpfr_inf_p(X) ? MPFR1(set) : gated(value, X, degrees_bound); }
REFERENCE(radians) { return mpfr_inf_p(X) ? MPFR1(set) : gated(value, X, radians_bound); }

REFERENCE(silu) { return gated(value, X, silu_bound); }
REFERENCE(gelu) { return gated(value, X, gelu_bound); }
REFERENCE(gelu_tanh) { return gated(value, X, gelu_tanh_bound); }

static int gate(mpfr_t value, const mpfr_t x, SizeBound *bound_size) {
    if (mpfr_regular_p(x))
        return truncate_between_bounds(value, x, bound_size, false);
    bound_size(value, x, MPFR_RNDD); // exact at a zero or an infinity
    return 0;
}

REFERENCE(sigmoid) { return gate(value, X, sigmoid_bound); }
REFERENCE(normcdf) { return gate(value, X, normcdf_bound); }

REFERENCE(softplus) {
    if (mpfr_number_p(X))
        return truncate_between_bounds(value, X, softplus_bound, false);
    softplus_bound(value, X, MPFR_RNDU);
    return 0;
}

// See LEAST_SCALE.
static int convert(FormatId to, mpfr_t value, const ReferenceArgs *given) {
    if (to != FORMAT_E8M0)
        return MPFR1(set);
    int ternary = MPFR1(abs);
    return !mpfr_nan_p(value) && mpfr_cmp_d(value, LEAST_SCALE) < 0
               ? mpfr_set_d(value, LEAST_SCALE, MPFR_RNDZ)
               : ternary;
}

static int compute(const Function *function, mpfr_t value, const ReferenceArgs *given) {
    const ExactFunction *own = function->operation->reference;
    if (is_complex(function))
        return complex_reference(function, value, given);
    if (own != NULL)
        return own->compute(value, given, own->context);
    if (is_conversion(function))
        return convert(function->signature.result, value, given);
    if (function->operation->definition != NULL)
        return FORMULA();
    if (is_extended(function->format) && shortcut_value(function->id, value, given))
        return 1;
    switch (function->id) {
#define REFERENCE_CASE(id, stem, result, shape, screen, reference, traits) \
    case OPERATION_##id: return reference;
        OPERATION_TABLE(REFERENCE_CASE) // NOLINT(bugprone-branch-clone)
    default: mpfr_set_nan(value); return 0;
    }
}

int reference_value(const Function *function, mpfr_t value, const ReferenceArgs *given) {
    int answer = compute(function, value, given);
    return answer >= REFERENCE_NEAR ? answer : answer != 0;
}

bool reference_needs_arb(const Function *function) {
#define REFERENCE_TEXT(id, stem, result, shape, screen, reference, traits) #reference,
    static const char *const TEXTS[] = {OPERATION_TABLE(REFERENCE_TEXT)};
    const ExactFunction *own = function->operation->reference;
    if (is_complex(function))
        return complex_needs_arb(function);
    return own != NULL ? own->needs_arb
                       : function->id < OPERATION_COUNT && starts_with(TEXTS[function->id], "ARB");
}
