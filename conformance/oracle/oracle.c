#include "conformance/oracle/oracle.h"

#include <string.h>

#include "conformance/oracle/complex_reference.h"

void oracle_init(Oracle *oracle, const Function *function, const Task *task) {
    *oracle = (Oracle){.task = task, .format = result_format(setup_of(task))};
    exact_init(&oracle->exact, function, task->rounding);
    mpfr_init2(oracle->distance, 64);
    mpfr_inits2(oracle->format.tail_bits != 0 ? 128 : 64, oracle->got, oracle->other, NULL);
    mpfr_inits2(SUM_PRECISION, oracle->edge, oracle->factor, NULL);
}

void oracle_clear(Oracle *oracle) {
    mpfr_clears(oracle->got, oracle->distance, oracle->other, oracle->edge, oracle->factor, NULL);
    exact_clear(&oracle->exact);
}

mpfr_srcptr oracle_other_part(Oracle *oracle) {
    const Function *function = oracle->exact.function;
    if (!has_other_part(function))
        mpfr_set_zero(oracle->other, 1);
    else if (!oracle->has_other)
        reference_value(other_part(function), oracle->other, &oracle->exact.given);
    oracle->has_other = true;
    return oracle->other;
}

static void add_rules_of_complex(Oracle *oracle) {
    const Exact *exact = &oracle->exact;
    Reference *reference = &oracle->correct.reference;
    SharedFlags flags = {0};
    if (oracle->task->rule.checked_exceptions != 0)
        flags =
            complex_flags(exact->function, &exact->given, exact->size, oracle_other_part(oracle));
    reference->unspecified = complex_specification(exact->function, &exact->given);
    reference->required = flags.required;
    reference->optional = flags.optional | SET_EDOM | SET_ERANGE;
}

void oracle_suppose(Oracle *oracle, int side) {
    Exact *exact = &oracle->exact;
    exact_suppose(exact, side);
    oracle->correct = round_to_format(oracle->format, oracle->task->rounding, exact->size,
                                      exact->negative, exact->inexact);
    if (is_complex(exact->function))
        add_rules_of_complex(oracle);
}

void oracle_insist(Oracle *oracle) {
    Exact *exact = &oracle->exact;
    bool has_stopped = exact->given.stops_at_near && exact->knowledge == EXACT_NEAR;
    exact->given.stops_at_near = false;
    if (has_stopped) {
        exact_evaluate(exact, &oracle->input);
        oracle_suppose(oracle, exact->side);
    }
}

static bool rounding_depends_on_side(Oracle *oracle) {
    int side = oracle->exact.side;
    oracle_suppose(oracle, -1);
    Value below = oracle->correct.value;
    oracle_suppose(oracle, 1);
    bool depends = oracle->correct.value != below;
    oracle_suppose(oracle, side);
    return depends;
}

void oracle_set_input(Oracle *oracle, const Input *input) {
    if (oracle->has_input && memcmp(&oracle->input, input, sizeof *input) == 0)
        return;
    Exact *exact = &oracle->exact;
    oracle->input = *input;
    oracle->has_input = true;
    oracle->calls++;
    exact->given.stops_at_near =
        exact->function->operation->formula_text != NULL && !oracle->insists;
    exact_evaluate(exact, input);
    oracle->has_other = false;
    oracle_suppose(oracle, exact->side);
    if (exact->knowledge == EXACT_NEAR && rounding_depends_on_side(oracle))
        oracle_insist(oracle);
}

// The sign of |exact| - (|base| + remainder + offset) 2^scale.
static int compare_with_end(Oracle *oracle, Interval interval, double offset) {
    mpfr_set_prec(oracle->edge, SUM_PRECISION);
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

static bool is_inside_as_supposed(Oracle *oracle, Interval interval) {
    const Exact *exact = &oracle->exact;
    if (double_is_nan(interval.base))
        return mpfr_nan_p(exact->size);
    bool same_sign = exact->negative == double_is_negative(interval.base);
    if (double_abs(interval.base) == INFINITE) {
        int huge_exponent = checks_in_binary64(oracle->exact.function->signature)
                                ? WIDE_HUGE_EXPONENT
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

// Of the three sides, or of the one value.
static int count_sides_inside(Oracle *oracle, Interval interval) {
    if (oracle->exact.knowledge != EXACT_NEAR)
        return oracle->exact.knowledge == EXACT_UNKNOWN || is_inside_as_supposed(oracle, interval)
                   ? 3
                   : 0;
    int count = 0;
    for (int side = -1; side <= 1; side++) {
        oracle_suppose(oracle, side);
        count += is_inside_as_supposed(oracle, interval);
    }
    oracle_suppose(oracle, 0);
    return count;
}

bool oracle_is_inside(Oracle *oracle, Interval interval) {
    oracle->exact.has_tied = false;
    if (count_sides_inside(oracle, interval) == 3)
        return true;
    oracle_insist(oracle);
    return count_sides_inside(oracle, interval) > 0 || oracle->exact.has_tied;
}
