#include <math.h>

#include "conformance/oracle/numbers.h"
#include "conformance/oracle/oracle.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"
#include "tests/harness/sweeps.h"

// MPFR's own way to round into a format.
static double rounded_by_mpfr(Format format, mpfr_rnd_t mode, const mpfr_t value) {
    mpfr_exp_t emin = mpfr_get_emin();
    mpfr_exp_t emax = mpfr_get_emax();
    mpfr_t result;
    mpfr_init2(result, format.precision);
    int ternary = mpfr_set(result, value, mode);
    mpfr_set_emin(format.min_exponent - format.precision + 2);
    mpfr_set_emax(format.max_exponent + 1);
    mpfr_subnormalize(result, mpfr_check_range(result, ternary, mode), mode);
    double rounded = mpfr_get_d(result, MPFR_RNDN);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    mpfr_clear(result);
    return rounded;
}

LOOP_TEST(rounding_agrees_with_mpfr, FORMAT_F64 + 1) {
    static const mpfr_rnd_t MODES[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
    Format format = format_of((FormatId)_i);
    MPFR_DECL_INIT(size, 64);
    MPFR_DECL_INIT(value, 200);
    u64 state = 5;
    for (int turn = 0; turn < 40000; turn++) {
        u64 draw = random_next(&state);
        int near = (int)(draw >> 8 & 63) % (format.precision + 4);
        int exponent = turn % 3 == 0   ? format.max_exponent + 1 - near % 3
                       : turn % 3 == 1 ? format.min_exponent + 1 - near
                                       : near;
        // Few bits, or a run of ones, to land on and next to ties.
        u64 significand = (draw & 1 ? ~0ULL : random_next(&state) | SIGN_BIT) &
                          ~0ULL << (63 - (draw >> 16 & 63) % (format.precision + 3));
        bool negative = (draw & 2) != 0;
        bool inexact = (draw & 4) != 0;
        mpfr_set_ui_2exp(size, significand, exponent - 63, MPFR_RNDN);
        mpfr_set(value, size, MPFR_RNDN);
        if (inexact)
            mpfr_nextabove(value);
        mpfr_setsign(value, value, negative, MPFR_RNDN);
        for (int mode = 0; mode < ROUNDING_COUNT; mode++) {
            double ours = format_value(
                format,
                round_to_format(format, (Rounding)mode, size, negative, inexact).reference.correct);
            double theirs = rounded_by_mpfr(format, MODES[mode], value);
            CHECK(double_bits(ours) == double_bits(theirs), "%#lx 2^%d, mode %d: %a, not %a",
                  significand, exponent, mode, ours, theirs);
        }
    }
}

static Judgement judge(const char *name, const char *profile, double x, double got) {
    const Function *function = function_named(name);
    Job job = test_job(function, ROUND_NEAREST, profile);
    Oracle oracle;
    oracle_init(&oracle, function, &job.task);
    oracle_set_input(&oracle, &(Input){{encoding_near(function->format, x)}});
    Judgement judgement = oracle_judge(&oracle, encoding_near(function->format, got), 0);
    oracle_clear(&oracle);
    return judgement;
}

TEST(a_remainder_of_any_size_decides_a_bound) {
    // sin x is just below x, and tanh just below 1.
    ck_assert(judge("sin", "*: 1 ulp", 0x1.8p-1000, nextafter(0x1.8p-1000, 1)).violation);
    ck_assert(!judge("sin", "*: 1 ulp", 0x1.8p-1000, nextafter(0x1.8p-1000, 0)).violation);
    ck_assert(!judge("tanhf", "*: 1 ulp", 1e30, 1 - 0x1p-24).violation);
    ck_assert(judge("tanhf", "*: 2 ulp", 1e30, 1 + 0x1p-23).violation);
    ck_assert(judge("expf", "*: 1 ulp", -1e30, 0x1p-148).violation);
    ck_assert(!judge("expf", "*: 1 ulp", -1e30, 0x1p-149).violation);
}

TEST(each_metric_has_its_own_meaning) {
    ck_assert(!judge("exp2f", "*: 1 ulp", 3, 8 + 0x1p-20).violation);
    ck_assert(judge("exp2f", "gap-at-power-of-two = below\n*: 1 ulp", 3, 8 + 0x1p-20).violation);
    ck_assert(judge("exp2f", "*: 1 steps", 3, 8 - 0x1p-20).violation);
    ck_assert(!judge("exp2f", "*: 0.125 relative", 3, 9).violation);
    ck_assert(judge("exp2f", "*: 0.125 relative", 3, 7 - 0x1p-21).violation);
    ck_assert(!judge("exp2f", "*: 2 relative", 3, 24).violation);
    ck_assert(!judge("exp2f", "*: 1 + floor(|0.7 x|) ulp", 3, 8 + 0x3p-20).violation);
    ck_assert(judge("exp2f", "*: 1 + floor(|0.6 x|) ulp", 3, 8 + 0x3p-20).violation);
    ck_assert(!judge("sinf", "*: 2^-11 absolute", 0x1p-13, -0x1p-13).violation);
    ck_assert(judge("sinf", "*: 2^-11 absolute", 0x1p-11, -0x1p-11).violation);
    ck_assert(!judge("sinf", "*: unrated", 1, 100).violation);
    ck_assert(judge("sinf", "*: unrated", 1, NAN).violation);
    ck_assert(judge("logf", "forgive = overflow\n*: 1e30 ulp", 0, -0x1.fffffep127).violation);
}

TEST(the_callers_exponent_range_is_restored) {
    mpfr_exp_t before = mpfr_get_emax();
    ck_assert_int_eq(judge("exp", "*: 1 ulp", 1e300, INFINITY).result, CLASS_CORRECT);
    ck_assert_int_eq(mpfr_get_emax(), before);
}
