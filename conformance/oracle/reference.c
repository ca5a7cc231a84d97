// Most rows of the function table name an MPFR function. OWN ones are here: MPFR lacks them, or
// differs from C23 at a special value.
#include "conformance/oracle/reference.h"

#include <stdlib.h>

#include "conformance/oracle/activations.h"

#define X given->arguments[0]
#define Y given->arguments[1]
#define Z given->arguments[2]

#define MPFR1(name) mpfr_##name(value, X, MPFR_RNDZ)
#define MPFR2(name) mpfr_##name(value, X, Y, MPFR_RNDZ)
#define WITH_INT(name) mpfr_##name(value, X, mpfr_get_si(Y, MPFR_RNDN), MPFR_RNDZ)
#define OWN(name) reference_##name(value, given)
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
    static const mpfr_rnd_t MODES[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    mpfr_rint(value, X, MODES[given->rounding]);
    return 0;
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
    u64 magnitude =
        format_magnitude(format, encoding_toward_zero(format, mpfr_get_d(value, MPFR_RNDZ)));
    double size = format_value(format, outward ? magnitude + 1 : magnitude - 1);
    return mpfr_set_d(value, negative ? -size : size, MPFR_RNDZ);
}

bool reference_value(const Function *function, mpfr_t value, const ReferenceArgs *given) {
    const ExactFunction *own = function->operation->reference;
    if (own != NULL)
        return own->compute(value, given, own->context) != 0;
    switch (function->id) {
#define REFERENCE_CASE(id, stem, result, shape, screen, reference, traits) \
    case OPERATION_##id: return (reference) != 0;
        OPERATION_TABLE(REFERENCE_CASE) // NOLINT(bugprone-branch-clone)
    default: mpfr_set_nan(value); return false;
    }
}
