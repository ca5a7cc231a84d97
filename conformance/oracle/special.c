// A ball has no infinities, NaNs or signed zeros, so each reference settles those first.
#include "conformance/oracle/special.h"

#include "conformance/oracle/arb.h"

#define X given->arguments[0]

#define BALL_FUNCTION(name)                                       \
    static void name(Ball *result, const Ball *x, long precision, \
                     __attribute__((unused)) const void *context)

static int set_exactly(mpfr_t value, double number) { return mpfr_set_d(value, number, MPFR_RNDZ); }

// As MPFR reports an overflow. No build of it holds a number past 2^(2^62).
static int overflow(mpfr_t value, bool negative) {
    mpfr_set_inf(value, 1);
    mpfr_nextbelow(value);
    mpfr_setsign(value, value, negative, MPFR_RNDZ);
    return 1;
}

// For a function that goes from -end to end, an infinity, as x goes from `low` to `high`. It is +0
// in the middle.
static int inverse_between(mpfr_t value, const ReferenceArgs *given, double low, double high,
                           double end, BallFunction *function) {
    if (mpfr_nan_p(X) || mpfr_cmp_d(X, low) < 0 || mpfr_cmp_d(X, high) > 0)
        return set_exactly(value, NOT_A_NUMBER);
    if (mpfr_cmp_d(X, low) == 0 || mpfr_cmp_d(X, high) == 0)
        return set_exactly(value, mpfr_cmp_d(X, low) == 0 ? -end : end);
    if (mpfr_cmp_d(X, (low + high) / 2) == 0)
        return set_exactly(value, 0);
    return truncate_ball(value, given, 1, function, NULL);
}

BALL_FUNCTION(erfinv_ball) { arb.arb_hypgeom_erfinv(result, x, precision); }
BALL_FUNCTION(erfcinv_ball) { arb.arb_hypgeom_erfcinv(result, x, precision); }

// -sqrt(2) erfcinv(2x)
BALL_FUNCTION(normcdfinv_ball) {
    Ball other;
    arb.arb_init(&other);
    arb.arb_mul_2exp_si(&other, x, 1);
    arb.arb_hypgeom_erfcinv(result, &other, precision);
    arb.arb_set_si(&other, 2);
    arb.arb_sqrt(&other, &other, precision);
    arb.arb_mul(result, result, &other, precision);
    arb.arb_neg(result, result);
    arb.arb_clear(&other);
}

int reference_erfinv(mpfr_t value, const ReferenceArgs *given) {
    return mpfr_zero_p(X) ? mpfr_set(value, X, MPFR_RNDZ)
                          : inverse_between(value, given, -1, 1, INFINITE, erfinv_ball);
}

int reference_erfcinv(mpfr_t value, const ReferenceArgs *given) {
    return inverse_between(value, given, 0, 2, -INFINITE, erfcinv_ball);
}

int reference_normcdfinv(mpfr_t value, const ReferenceArgs *given) {
    return inverse_between(value, given, 0, 1, INFINITE, normcdfinv_ball);
}

// exp(x^2) erfc x
BALL_FUNCTION(erfcx_ball) {
    Ball growth;
    arb.arb_init(&growth);
    arb.arb_mul(&growth, x, x, precision);
    arb.arb_exp(&growth, &growth, precision);
    arb.arb_hypgeom_erfc(result, x, precision);
    arb.arb_mul(result, result, &growth, precision);
    arb.arb_clear(&growth);
}

// U(1/2, 1/2, x^2) / sqrt(pi), for Tricomi's function U and x > 0. It has no factor that overflows.
BALL_FUNCTION(far_erfcx_ball) {
    Ball half;
    Ball other;
    arb.arb_init(&half);
    arb.arb_init(&other);
    arb.arb_set_si(&half, 1);
    arb.arb_mul_2exp_si(&half, &half, -1);
    arb.arb_mul(&other, x, x, precision);
    arb.arb_hypgeom_u(result, &half, &half, &other, precision);
    arb.arb_const_pi(&other, precision);
    arb.arb_sqrt(&other, &other, precision);
    arb.arb_div(result, result, &other, precision);
    arb.arb_clear(&half);
    arb.arb_clear(&other);
}

int reference_erfcx(mpfr_t value, const ReferenceArgs *given) {
    if (mpfr_nan_p(X))
        return set_exactly(value, NOT_A_NUMBER);
    if (!mpfr_regular_p(X))
        return set_exactly(value, mpfr_zero_p(X) ? 1 : mpfr_signbit(X) ? INFINITE : 0);
    if (mpfr_cmp_d(X, -0x1p31) < 0)
        return overflow(value, false);
    return truncate_ball(value, given, 1, mpfr_cmp_d(X, 256) > 0 ? far_erfcx_ball : erfcx_ball,
                         NULL);
}

// Its context is the order.
BALL_FUNCTION(bessel_i_ball) {
    Ball order;
    arb.arb_init(&order);
    arb.arb_set_si(&order, *(const int *)context);
    arb.arb_hypgeom_bessel_i(result, &order, x, precision);
    arb.arb_clear(&order);
}

// For a finite x other than zero.
static int bessel_i(mpfr_t value, const ReferenceArgs *given, int order) {
    return mpfr_get_exp(X) > 62 ? overflow(value, order == 1 && mpfr_signbit(X))
                                : truncate_ball(value, given, 1, bessel_i_ball, &order);
}

int reference_cyl_bessel_i0(mpfr_t value, const ReferenceArgs *given) {
    if (mpfr_regular_p(X))
        return bessel_i(value, given, 0);
    return mpfr_zero_p(X) ? set_exactly(value, 1) : mpfr_abs(value, X, MPFR_RNDZ);
}

int reference_cyl_bessel_i1(mpfr_t value, const ReferenceArgs *given) {
    return mpfr_regular_p(X) ? bessel_i(value, given, 1) : mpfr_set(value, X, MPFR_RNDZ);
}

// The sum of the squares is rounded only once, toward zero. Of the inverse, the sum is exact and
// its reciprocal is so rounded. Either keeps twice the bits of `value`, which is all that the
// square of a number of that precision has. So its root truncates as the exact root does.
int reference_norm(mpfr_t value, const ReferenceArgs *given, int arity, bool inverse) {
    mpfr_t squares[MAX_ARITY];
    mpfr_ptr terms[MAX_ARITY];
    mpfr_exp_t top = MPFR_EMIN_DEFAULT;
    mpfr_exp_t bottom = MPFR_EMAX_DEFAULT;
    for (int i = 0; i < arity; i++)
        if (mpfr_inf_p(given->arguments[i])) // even beside a NaN
            return set_exactly(value, inverse ? 0 : INFINITE);
    bool in_range = true;
    for (int i = 0; i < arity; i++) {
        terms[i] = squares[i];
        mpfr_init2(terms[i], 2 * mpfr_get_prec(given->arguments[i]));
        in_range &= mpfr_sqr(terms[i], given->arguments[i], MPFR_RNDZ) == 0;
        if (!mpfr_regular_p(terms[i]))
            continue;
        mpfr_exp_t first = mpfr_get_exp(terms[i]);
        mpfr_exp_t last = first - mpfr_get_prec(terms[i]);
        top = first > top ? first : top;
        bottom = last < bottom ? last : bottom;
    }
    // The numbers of every format are in range. Only a formula's own results may not be.
    in_range = in_range && (!inverse || top < bottom + 8L * FAR_EXPONENT);
    mpfr_t sum;
    mpfr_init2(sum,
               2 * mpfr_get_prec(value) + (in_range && inverse && top > bottom ? top - bottom : 0));
    bool inexact = mpfr_sum(sum, terms, (unsigned long)arity, MPFR_RNDZ) != 0;
    if (inverse) {
        mpfr_t reciprocal; // far shorter than the sum may be
        mpfr_init2(reciprocal, 2 * mpfr_get_prec(value));
        inexact |= mpfr_ui_div(reciprocal, 1, sum, MPFR_RNDZ) != 0;
        mpfr_swap(sum, reciprocal);
        mpfr_clear(reciprocal);
    }
    inexact |= mpfr_sqrt(value, sum, MPFR_RNDZ) != 0;
    mpfr_clear(sum);
    for (int i = 0; i < arity; i++)
        mpfr_clear(terms[i]);
    if (!in_range)
        mpfr_set_nan(value);
    return in_range ? inexact : REFERENCE_UNKNOWN;
}
