// References for the activation functions, which MPFR lacks. Like MPFR's own with MPFR_RNDZ, they
// return a nonzero value if the result is inexact.
#pragma once

#include "conformance/oracle/reference_args.h"

int reference_sigmoid(mpfr_t value, const ReferenceArgs *given);  // 1 / (1 + e^-x)
int reference_silu(mpfr_t value, const ReferenceArgs *given);     // x sigmoid(x)
int reference_softplus(mpfr_t value, const ReferenceArgs *given); // log(1 + e^x)
int reference_gelu(mpfr_t value, const ReferenceArgs *given);     // x/2 (1 + erf(x / sqrt 2))
int reference_gelu_tanh(
    mpfr_t value,
    const ReferenceArgs *given); // x/2 (1 + tanh(sqrt(2/pi) (x + 0.044715 x^3)))
