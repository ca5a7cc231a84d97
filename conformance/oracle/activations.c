// Each function's size is bounded from below and above, by rounding every step of a monotone
// formula the safe way. The precision rises until both bounds truncate alike. For a finite x other
// than 0 the value is not a binary fraction, so it lies strictly between them: a bound that is
// exactly 1, or exactly x, then still decides.
#include "conformance/oracle/activations.h"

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

// x/2 erfc(-x / sqrt 2)
static void gelu_bound(mpfr_t bound, const mpfr_t x, mpfr_rnd_t way) {
    mpfr_set_d(bound, 0.5, MPFR_RNDN);
    mpfr_sqrt(bound, bound, way_for_size(x, way));
    times_size(bound, x, way_for_size(x, way));
    mpfr_setsign(bound, bound, !mpfr_signbit(x), MPFR_RNDN);
    mpfr_erfc(bound, bound, way);
    mpfr_div_2ui(bound, bound, 1, way);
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

int reference_silu(mpfr_t value, const ReferenceArgs *given) {
    return gated(value, given->arguments[0], silu_bound);
}
int reference_gelu(mpfr_t value, const ReferenceArgs *given) {
    return gated(value, given->arguments[0], gelu_bound);
}
int reference_gelu_tanh(mpfr_t value, const ReferenceArgs *given) {
    return gated(value, given->arguments[0], gelu_tanh_bound);
}

int reference_sigmoid(mpfr_t value, const ReferenceArgs *given) {
    if (mpfr_regular_p(given->arguments[0]))
        return truncate_between_bounds(value, given->arguments[0], sigmoid_bound, false);
    sigmoid_bound(value, given->arguments[0], MPFR_RNDD); // every step is exact
    return 0;
}

int reference_softplus(mpfr_t value, const ReferenceArgs *given) {
    if (mpfr_number_p(given->arguments[0]))
        return truncate_between_bounds(value, given->arguments[0], softplus_bound, false);
    softplus_bound(value, given->arguments[0], MPFR_RNDU);
    return 0;
}
