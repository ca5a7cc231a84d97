// What math.h, float.h, limits.h and the like define, for a user's file under NVRTC or hipRTC.
// These have the math functions built in, and no standard headers.
#pragma once

#ifndef INFINITY
#ifdef __HIPCC_RTC__
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#elif __has_builtin(__builtin_bit_cast) // constant expressions, which may start a table
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#else // In a function, the GPU would do these divisions. NVRTC's own 0 / 0 is a negative NaN.
constexpr float ulpscope_infinity = 1.0f / 0.0f, ulpscope_nan = -(0.0f / 0.0f);
#define INFINITY (+ulpscope_infinity)
#define NAN (+ulpscope_nan)
#endif
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#define FLT_RADIX 2
#define FLT_EVAL_METHOD 0
#define FLT_MANT_DIG 24
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_EPSILON 0x1p-23f
#define FLT_TRUE_MIN 0x1p-149f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define DBL_MANT_DIG 53
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_EPSILON 0x1p-52
#define DBL_TRUE_MIN 0x1p-1074
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023

#ifndef INT_MAX
#define CHAR_BIT 8
#define SHRT_MAX 0x7fff
#define SHRT_MIN (-SHRT_MAX - 1)
#define USHRT_MAX 0xffff
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL
#define LLONG_MAX 0x7fffffffffffffffLL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 0xffffffffffffffffULL
#endif

#define M_E 2.718281828459045235360
#define M_LOG2E 1.442695040888963407360
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.302585092994045684018
#define M_PI 3.141592653589793238463
#define M_PI_2 1.570796326794896619231
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.128379167095512573896
#define M_SQRT2 1.414213562373095048802
#define M_SQRT1_2 0.707106781186547524401

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN

#ifndef NULL
#define NULL nullptr
#endif
#ifndef assert
#define assert(condition) ((condition) ? (void)0 : __builtin_trap())
#endif

#ifdef __CUDACC_RTC__ // gcc's, which NVRTC lacks
#define __builtin_inff() INFINITY
#define __builtin_inf() HUGE_VAL
#define __builtin_huge_valf() INFINITY
#define __builtin_huge_val() HUGE_VAL
#define __builtin_nanf(text) NAN
#define __builtin_nan(text) ((double)NAN)
#define __builtin_isnan isnan
#define __builtin_isinf isinf
#define __builtin_isfinite isfinite
#define __builtin_signbit signbit
#define __builtin_memcpy memcpy
#define __builtin_trap __trap
#define __builtin_clz __clz
#define __builtin_clzl __clzll
#define __builtin_clzll __clzll
#define __builtin_ctz(n) (__ffs(n) - 1)
#define __builtin_ctzl(n) (__ffsll(n) - 1)
#define __builtin_ctzll(n) (__ffsll(n) - 1)
#define __builtin_popcount __popc
#define __builtin_popcountll __popcll
#endif

typedef float float_t;
typedef double double_t;

// Templates, which give way to any function of the compiler's own.
template <class T> __device__ int fpclassify(T x) {
    T least_normal = sizeof(T) == sizeof(float) ? FLT_MIN : DBL_MIN;
    return isnan(x)                                ? FP_NAN
           : isinf(x)                              ? FP_INFINITE
           : x == 0                                ? FP_ZERO
           : x < least_normal && x > -least_normal ? FP_SUBNORMAL
                                                   : FP_NORMAL;
}
template <class T> __device__ bool isnormal(T x) { return fpclassify(x) == FP_NORMAL; }
template <class A, class B> __device__ bool isgreater(A a, B b) { return a > b; }
template <class A, class B> __device__ bool isgreaterequal(A a, B b) { return a >= b; }
template <class A, class B> __device__ bool isless(A a, B b) { return a < b; }
template <class A, class B> __device__ bool islessequal(A a, B b) { return a <= b; }
template <class A, class B> __device__ bool islessgreater(A a, B b) { return a < b || a > b; }
template <class A, class B> __device__ bool isunordered(A a, B b) { return isnan(a) || isnan(b); }
