// The rows of OPERATION_TABLE for what CUDA, HIP and the array libraries have beyond C.
#pragma once

// A formula with no screen of its own gets one composed from its parts. logit's is atanh where the
// quotient would round near 1, but not at 1/2, where 2x - 1 is -0 when rounding down.
#define SPECIAL_OPERATIONS(ROW)                                                                 \
    ROW(cyl_bessel_i0, "cyl_bessel_i0", "", UNARY, screen_cyl_bessel_i0, ARB(cyl_bessel_i0), 0) \
    ROW(cyl_bessel_i1, "cyl_bessel_i1", "", UNARY, screen_cyl_bessel_i1, ARB(cyl_bessel_i1), 0) \
    ROW(digamma, "digamma", "", UNARY, screen_digamma, MPFR1(digamma), 0)                       \
    ROW(elu, "elu", "", UNARY, no_screen, FORMULA("x > 0 ? x : expm1(x)"), COMMON_WORD)         \
    ROW(erfcinv, "erfcinv", "", UNARY, screen_erfcinv, ARB(erfcinv), 0)                         \
    ROW(erfcx, "erfcx", "", UNARY, screen_erfcx, ARB(erfcx), 0)                                 \
    ROW(erfinv, "erfinv", "", UNARY, screen_erfinv, ARB(erfinv), 0)                             \
    ROW(logaddexp, "logaddexp", "", BINARY, no_screen,                                          \
        FORMULA("y == -inf ? x : x == -inf || x == y && isinf(y) ? y : "                        \
                "x > y ? x + softplus(y - x) : y + softplus(x - y)"),                           \
        0)                                                                                      \
    ROW(logit, "logit", "", UNARY, screen_logit,                                                \
        FORMULA("x < 0.25 || x == 0.5 ? log(x / (1 - x)) : 2 * atanh(2 * x - 1)"), COMMON_WORD) \
    ROW(logsigmoid, "logsigmoid", "", UNARY, no_screen, FORMULA("-softplus(-x)"), 0)            \
    ROW(mish, "mish", "", UNARY, screen_mish,                                                   \
        FORMULA("x == inf ? x : x == -inf ? -0 : x * tanh(softplus(x))"), 0)                    \
    ROW(norm3d, "norm3d", "", TERNARY, screen_norm3d, NORM(3, false), DROPS_NAN)                \
    ROW(norm4d, "norm4d", "", QUATERNARY, screen_norm4d, NORM(4, false), DROPS_NAN)             \
    ROW(normcdf, "normcdf", "", UNARY, screen_normcdf, OWN(normcdf), 0)                         \
    ROW(normcdfinv, "normcdfinv", "", UNARY, screen_normcdfinv, ARB(normcdfinv), 0)             \
    ROW(rcbrt, "rcbrt", "", UNARY, screen_rcbrt, OWN(rcbrt), 0)                                 \
    ROW(rhypot, "rhypot", "", BINARY, screen_rhypot, NORM(2, true), DROPS_NAN)                  \
    ROW(rnorm3d, "rnorm3d", "", TERNARY, screen_rnorm3d, NORM(3, true), DROPS_NAN)              \
    ROW(rnorm4d, "rnorm4d", "", QUATERNARY, screen_rnorm4d, NORM(4, true), DROPS_NAN)
