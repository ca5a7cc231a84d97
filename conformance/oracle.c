#include "conformance/oracle.h"

#include <float.h>
#include <string.h>

// Holds the exact sum of any result and any multiple of an ulp that a double can give.
enum { SUM_PRECISION = 4400 };

void oracle_init(Oracle *oracle, const Function *function, const Task *task) {
    *oracle = (Oracle){.task = task, .format = format_of(function->signature.result)};
    exact_init(&oracle->exact, function);
    mpfr_inits2(64, oracle->got, oracle->distance, NULL);
    mpfr_inits2(SUM_PRECISION, oracle->edge, oracle->factor, NULL);
}

void oracle_clear(Oracle *oracle) {
    mpfr_clears(oracle->got, oracle->distance, oracle->edge, oracle->factor, NULL);
    exact_clear(&oracle->exact);
}

void oracle_set_input(Oracle *oracle, const Input *input) {
    if (oracle->has_input && memcmp(&oracle->input, input, sizeof *input) == 0)
        return;
    Exact *exact = &oracle->exact;
    oracle->input = *input;
    oracle->has_input = true;
    oracle->calls++;
    exact_evaluate(exact, input);
    oracle->correct = round_to_format(oracle->format, oracle->task->rounding, exact->size,
                                      exact->negative, exact->inexact);
}

Bound oracle_bound(const Oracle *oracle) {
    const Signature *signature = &oracle->task->signature;
    double arguments[MAX_ARITY] = {0};
    for (int i = 0; i < signature->arity; i++)
        arguments[i] = format_value(format_of(signature->arguments[i]), oracle->input.bits[i]);
    return bound_at(&oracle->task->rule, signature->arity, arguments);
}

// Turned so that the exact value is positive. An infinity counts as 2^(emax + 1).
static void set_got(Oracle *oracle, u64 got) {
    double value = format_value(oracle->format, got);
    if (format_is_infinite(oracle->format, got))
        mpfr_set_si_2exp(oracle->got, value > 0 ? 1 : -1, oracle->format.max_exponent + 1,
                         MPFR_RNDN);
    else
        mpfr_set_d(oracle->got, value, MPFR_RNDN);
    if (oracle->exact.negative)
        mpfr_neg(oracle->got, oracle->got, MPFR_RNDN);
}

// In ulps, at the present precision. The true error is within *doubt of it.
static double estimate_error(Oracle *oracle, double *doubt) {
    const Exact *exact = &oracle->exact;
    int ulp_exponent = oracle->correct.ulp_exponent;
    mpfr_sub(oracle->distance, oracle->got, exact->size, MPFR_RNDN);
    mpfr_mul_2si(oracle->distance, oracle->distance, -ulp_exponent, MPFR_RNDN);
    double error = double_abs(mpfr_get_d(oracle->distance, MPFR_RNDN));
    *doubt = 0;
    if (exact->inexact) {
        mpfr_exp_t last_place =
            mpfr_get_exp(exact->size) - mpfr_get_prec(exact->size) - ulp_exponent;
        *doubt = last_place > 1100 ? INFINITE
                                   : double_scale(1, last_place < -1100 ? -1100 : (int)last_place);
    }
    return error;
}

// The sign of |got - exact| - limit 2^exponent.
static int compare_error(Oracle *oracle, double limit, int exponent) {
    mpfr_set_d(oracle->distance, limit, MPFR_RNDN);
    mpfr_mul_2si(oracle->distance, oracle->distance, exponent, MPFR_RNDN);
    mpfr_add(oracle->edge, oracle->got, oracle->distance, MPFR_RNDN);
    int past_upper = exact_compare(&oracle->exact, NULL, oracle->edge);
    mpfr_sub(oracle->edge, oracle->got, oracle->distance, MPFR_RNDN);
    int past_lower = -exact_compare(&oracle->exact, NULL, oracle->edge);
    return past_upper > past_lower ? past_upper : past_lower;
}

// |got - exact| <= r |exact| means (1 - r) exact <= got <= (1 + r) exact.
static bool exceeds_relative(Oracle *oracle, double limit) {
    mpfr_set_d(oracle->factor, limit, MPFR_RNDN);
    mpfr_add_ui(oracle->factor, oracle->factor, 1, MPFR_RNDN);
    if (exact_compare(&oracle->exact, oracle->factor, oracle->got) < 0)
        return true;
    mpfr_ui_sub(oracle->factor, 2, oracle->factor, MPFR_RNDN);
    if (limit <= 1)
        return exact_compare(&oracle->exact, oracle->factor, oracle->got) > 0;
    mpfr_neg(oracle->factor, oracle->factor, MPFR_RNDN);
    mpfr_neg(oracle->edge, oracle->got, MPFR_RNDN);
    return exact_compare(&oracle->exact, oracle->factor, oracle->edge) < 0;
}

// A normal one, with a smaller gap below it.
static bool is_power_of_two(const Oracle *oracle) {
    const Exact *exact = &oracle->exact;
    return !exact->inexact && mpfr_regular_p(exact->size) && mpfr_min_prec(exact->size) == 1 &&
           mpfr_get_exp(exact->size) - 1 > oracle->format.min_exponent;
}

static bool exceeds_bound(Oracle *oracle, Bound bound, double error, double doubt) {
    if (bound.metric == METRIC_RELATIVE)
        return exceeds_relative(oracle, bound.limit);
    if (bound.metric == METRIC_ABSOLUTE)
        return compare_error(oracle, bound.limit, 0) > 0;
    double limit =
        oracle->task->rule.smaller_gap && is_power_of_two(oracle) ? bound.limit / 2 : bound.limit;
    if (double_abs(error - limit) > doubt)
        return error > limit;
    return compare_error(oracle, limit, oracle->correct.ulp_exponent) > 0;
}

static u32 rank_error(Oracle *oracle, double error, double doubt) {
    if (error == INFINITE)
        return TOP_RANK;
    u32 rank = rank_of(error > doubt ? error - doubt : 0);
    u32 highest = rank_of(error + doubt);
    while (rank < highest &&
           compare_error(oracle, rank_threshold(rank + 1), oracle->correct.ulp_exponent) >= 0)
        rank++;
    return rank;
}

Judgement oracle_judge(Oracle *oracle, u64 got) {
    Format format = oracle->format;
    u64 correct = oracle->correct.bits;
    Judgement judgement = {classify(format, got, correct), false, NO_RANK,
                           steps_between(format, got, correct), correct};
    Bound bound = oracle_bound(oracle);
    Ruling ruling = rule_on(&oracle->task->rule, bound, judgement.result, judgement.steps,
                            mpfr_inf_p(oracle->exact.size));
    judgement.violation = ruling == RULING_FAIL;
    bool ranked = format_is_finite(format, got) && format_is_finite(format, correct);
    if (ranked && judgement.result == CLASS_CORRECT && oracle->correct.overflows) {
        judgement.rank = rank_of(0);
    } else if (ranked || ruling == RULING_BY_ERROR) {
        set_got(oracle, got);
        double doubt = 0;
        double error = estimate_error(oracle, &doubt);
        doubt = 2 * doubt + 0x1p-51 * error + 0x1p-1070;
        if (ruling == RULING_BY_ERROR)
            judgement.violation = exceeds_bound(oracle, bound, error, doubt);
        if (ranked)
            judgement.rank = rank_error(oracle, error, doubt);
    }
    return judgement;
}

double oracle_ulp(Oracle *oracle, u64 got) {
    Format format = oracle->format;
    u64 correct = oracle->correct.bits;
    bool right = classify(format, got, correct) == CLASS_CORRECT;
    if (right && (!format_is_finite(format, got) || oracle->correct.overflows))
        return 0;
    if (format_is_nan(format, got) || format_is_nan(format, correct) ||
        mpfr_inf_p(oracle->exact.size))
        return INFINITE;
    set_got(oracle, got);
    double doubt = 0;
    double error = estimate_error(oracle, &doubt);
    while (doubt > 0x1p-70 * error && exact_refine(&oracle->exact))
        error = estimate_error(oracle, &doubt);
    return error < DBL_MAX ? error : DBL_MAX;
}

// The sign of |exact| - (|base| + remainder + offset) 2^scale.
static int compare_with_end(Oracle *oracle, Interval interval, double offset) {
    mpfr_set_d(oracle->edge, double_abs(interval.base), MPFR_RNDN);
    mpfr_add_d(oracle->edge, oracle->edge,
               double_is_negative(interval.base) ? -interval.remainder : interval.remainder,
               MPFR_RNDN);
    mpfr_add_d(oracle->edge, oracle->edge, offset, MPFR_RNDN);
    mpfr_mul_2si(oracle->edge, oracle->edge, (long)interval.scale, MPFR_RNDN);
    if (oracle->exact.negative == double_is_negative(interval.base))
        return exact_compare(&oracle->exact, NULL, oracle->edge);
    mpfr_neg(oracle->edge, oracle->edge, MPFR_RNDN);
    return -exact_compare(&oracle->exact, NULL, oracle->edge);
}

bool oracle_is_inside(Oracle *oracle, Interval interval) {
    const Exact *exact = &oracle->exact;
    if (double_is_nan(interval.base))
        return mpfr_nan_p(exact->size);
    bool same_sign = exact->negative == double_is_negative(interval.base);
    if (double_abs(interval.base) == INFINITE) {
        int huge_exponent = oracle->exact.function->format == FORMAT_F64 ? WIDE_HUGE_EXPONENT
                                                                         : NARROW_HUGE_EXPONENT;
        return same_sign && (interval.radius == 0 ? mpfr_inf_p(exact->size)
                                                  : mpfr_regular_p(exact->size) &&
                                                        mpfr_get_exp(exact->size) > huge_exponent);
    }
    if (!(interval.radius < INFINITE))
        return true;
    if (!mpfr_number_p(exact->size) || double_is_nan(interval.remainder))
        return false;
    if (interval.radius == 0)
        return same_sign && compare_with_end(oracle, interval, 0) == 0;
    return compare_with_end(oracle, interval, -interval.radius) > 0 &&
           compare_with_end(oracle, interval, interval.radius) < 0;
}
