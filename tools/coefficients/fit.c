#include "tools/coefficients/fit.h"

#include <math.h>

enum { CHECK_POINTS = 501 };

typedef struct {
    mpfr_t x[CHECK_POINTS], y[CHECK_POINTS];
} Samples;

void peel_doubles(mpfr_t value, double *parts, int count) {
    for (int i = 0; i < count; i++) {
        parts[i] = mpfr_get_d(value, MPFR_RNDN);
        mpfr_sub_d(value, value, parts[i], MPFR_RNDN);
    }
}

// Nodes are a hair off centre, since many targets are a quotient that is 0/0 at zero.
static void place_nodes(Samples *samples, double low, double high, int count) {
    for (int i = 0; i < count; i++) {
        mpfr_ptr x = samples->x[i];
        mpfr_set_si(x, 2 * i + 1, MPFR_RNDN);
        mpfr_cosu(x, x, 4UL * (unsigned)count, MPFR_RNDN);
        mpfr_mul_d(x, x, (high - low) / 2, MPFR_RNDN);
        mpfr_add_d(x, x, (high + low) / 2 + 0x1p-40, MPFR_RNDN);
    }
}

static void sample(Samples *samples, Target *target, double low, double high, int count) {
    place_nodes(samples, low, high, count);
    for (int i = 0; i < count; i++)
        target(samples->y[i], samples->x[i]);
}

// Newton's divided differences, then expansion into powers of x. Leaves the terms in nodes->y.
static void interpolate(Samples *nodes, int count) {
    MPFR_DECL_INIT(scratch, FIT_PRECISION);
    for (int order = 1; order < count; order++)
        for (int i = count - 1; i >= order; i--) {
            mpfr_sub(nodes->y[i], nodes->y[i], nodes->y[i - 1], MPFR_RNDN);
            mpfr_sub(scratch, nodes->x[i], nodes->x[i - order], MPFR_RNDN);
            mpfr_div(nodes->y[i], nodes->y[i], scratch, MPFR_RNDN);
        }
    for (int node = count - 2; node >= 0; node--)
        for (int i = node; i < count - 1; i++) {
            mpfr_mul(scratch, nodes->x[node], nodes->y[i + 1], MPFR_RNDN);
            mpfr_sub(nodes->y[i], nodes->y[i], scratch, MPFR_RNDN);
        }
}

static void evaluate(mpfr_t sum, const Samples *polynomial, int count, const mpfr_t x) {
    mpfr_set_zero(sum, 1);
    for (int i = count - 1; i >= 0; i--)
        mpfr_fma(sum, sum, x, polynomial->y[i], MPFR_RNDN);
}

static double larger_error(double largest, const mpfr_t error) {
    return mpfr_nan_p(error) ? INFINITY : fmax(largest, fabs(mpfr_get_d(error, MPFR_RNDN)));
}

static double largest_error(const Samples *polynomial, int count, const Samples *checks) {
    MPFR_DECL_INIT(sum, FIT_PRECISION);
    double largest = 0;
    for (int point = 0; point < CHECK_POINTS; point++) {
        evaluate(sum, polynomial, count, checks->x[point]);
        mpfr_div(sum, sum, checks->y[point], MPFR_RNDN);
        mpfr_sub_ui(sum, sum, 1, MPFR_RNDN);
        largest = larger_error(largest, sum);
    }
    return largest;
}

// The tail may be summed in plain doubles once 2^-51 of it is below the target.
static int head_length(const Fit *fit, double reach, const Samples *checks, int bits) {
    double least_value = INFINITY;
    for (int point = 0; point < CHECK_POINTS; point++)
        least_value = fmin(least_value, fabs(mpfr_get_d(checks->y[point], MPFR_RNDN)));
    double tail = 0;
    for (int i = fit->count - 1; i >= 0; i--) {
        tail += fabs(fit->terms[i][0]) * pow(reach, i);
        if (ldexp(tail, bits - 51) > least_value)
            return i + 1 < fit->count ? i + 1 : i;
    }
    return 0;
}

static bool is_falling(const Fit *fit, double reach) {
    double later = 0;
    for (int i = fit->count - 1; i >= 0; i--) {
        if (i < fit->head && fabs(fit->terms[i][0]) < 2.02 * later)
            return false;
        later = (later + fabs(fit->terms[i][0])) * reach;
    }
    return true;
}

static void for_each_number(Samples *samples, void (*action)(mpfr_ptr)) {
    for (int i = 0; i < CHECK_POINTS; i++) {
        action(samples->x[i]);
        action(samples->y[i]);
    }
}

static void init_number(mpfr_ptr number) { mpfr_init2(number, FIT_PRECISION); }

bool fit_polynomial(Target *target, double low, double high, int bits, Fit *fit) {
    Samples nodes;
    Samples checks;
    for_each_number(&nodes, init_number);
    for_each_number(&checks, init_number);
    sample(&checks, target, low, high, CHECK_POINTS);
    bool found = false;
    for (int count = 2; count <= FIT_MAX_TERMS && !found; count++) {
        sample(&nodes, target, low, high, count);
        interpolate(&nodes, count);
        fit->count = count;
        fit->error_log2 = log2(largest_error(&nodes, count, &checks));
        found = fit->error_log2 <= -bits;
    }
    for (int i = 0; i < fit->count; i++)
        peel_doubles(nodes.y[i], fit->terms[i], 2);
    fit->head = head_length(fit, fmax(fabs(low), fabs(high)), &checks, bits);
    fit->falling = is_falling(fit, fmax(fabs(low), fabs(high)));
    for_each_number(&nodes, mpfr_clear);
    for_each_number(&checks, mpfr_clear);
    return found;
}

double fit_terms(TargetWith *target, const void *context, double low, double high, int count,
                 double (*terms)[2]) {
    if (count < 1 || count > FIT_MAX_TERMS)
        return INFINITY;
    Samples nodes;
    Samples checks;
    for_each_number(&nodes, init_number);
    for_each_number(&checks, init_number);
    place_nodes(&nodes, low, high, count);
    for (int i = 0; i < count; i++)
        target(nodes.y[i], nodes.x[i], context);
    interpolate(&nodes, count);
    MPFR_DECL_INIT(sum, FIT_PRECISION);
    double largest = 0;
    int check_count = 3 * count + 1;
    place_nodes(&checks, low, high, check_count);
    for (int point = 0; point < check_count; point++) {
        target(checks.y[point], checks.x[point], context);
        evaluate(sum, &nodes, count, checks.x[point]);
        mpfr_sub(sum, sum, checks.y[point], MPFR_RNDN);
        largest = larger_error(largest, sum);
    }
    for (int i = 0; i < count; i++)
        peel_doubles(nodes.y[i], terms[i], 2);
    for_each_number(&nodes, mpfr_clear);
    for_each_number(&checks, mpfr_clear);
    return largest;
}
