// Near-minimax polynomials, by interpolation at Chebyshev nodes.
#pragma once

#include <mpfr.h>
#include <stdbool.h>

enum { FIT_PRECISION = 400, FIT_MAX_TERMS = 60 };

typedef void Target(mpfr_t value, const mpfr_t x);

typedef struct {
    int count;
    int head;                       // how many leading terms need double-double arithmetic
    bool falling;                   // each of those is over twice the sum of all later ones
    double terms[FIT_MAX_TERMS][2]; // (hi, lo), constant first
    double error_log2;              // the largest relative error seen, before rounding the terms
} Fit;

// The shortest polynomial within 2^-bits of `target`, relatively, on [low, high].
bool fit_polynomial(Target *target, double low, double high, int bits, Fit *fit);

typedef void TargetWith(mpfr_t value, const mpfr_t x, const void *context);

// `count` terms for `target` on [low, high]. Returns the largest absolute error seen, before
// rounding the terms.
double fit_terms(TargetWith *target, const void *context, double low, double high, int count,
                 double (*terms)[2]);

// Takes `count` doubles off `value`, each the nearest to what is left.
void peel_doubles(mpfr_t value, double *parts, int count);
