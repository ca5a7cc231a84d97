// The subset of C that gcc, NVRTC and hipRTC all accept. The run-time compilers have no standard
// headers, and compile this code as C++.
#pragma once

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ON_GPU 1
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;
#define INLINE static __device__ inline __attribute__((always_inline))
#define OUT_OF_LINE static __device__ __attribute__((noinline))
#define EXPORTED __device__ __attribute__((noinline)) // other parts of a module may call it
#define TABLE static __device__ const
#ifdef __CUDACC_RTC__ // for constant indices: one instruction loads it, and two would spell it out
#define UNIFORM_TABLE static __constant__
#define END_KERNEL_WITH_ERROR __trap
#else
#define END_KERNEL_WITH_ERROR __builtin_trap
#define UNIFORM_TABLE TABLE
#endif
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#else
#define ON_GPU 0
#include <stdbool.h>
#include <stdint.h>
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t i64;
#ifdef UNFORCED_INLINING // where the time to compile matters more than the time to run
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define EXPORTED OUT_OF_LINE
#define TABLE static const __attribute__((unused))
#define UNIFORM_TABLE TABLE
#define UNROLLED _Pragma("GCC unroll 64")
#define ROLLED
#endif

#define SIGN_BIT 0x8000000000000000ULL
#define EXPONENT_BITS 0x7ff0000000000000ULL
#define FRACTION_BITS 0x000fffffffffffffULL

#ifdef __CUDACC_RTC__
INLINE u64 double_bits(double x) { return (u64)__double_as_longlong(x); }
INLINE double bits_double(u64 bits) { return __longlong_as_double((i64)bits); }
INLINE float bits_float(u32 bits) { return __uint_as_float(bits); }
INLINE u32 float_bits(float x) { return __float_as_uint(x); }
INLINE float float_abs(float x) { return fabsf(x); }
INLINE double double_abs(double x) { return fabs(x); }
INLINE double double_floor(double x) { return floor(x); }
INLINE double double_rint(double x) { return rint(x); }
INLINE double double_sqrt(double x) { return __dsqrt_rn(x); }
INLINE double double_fma(double a, double b, double c) { return __fma_rn(a, b, c); }
INLINE u64 multiply_high(u64 a, u64 b) { return __umul64hi(a, b); }
#else
INLINE u64 double_bits(double x) {
    u64 bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}
INLINE double bits_double(u64 bits) {
    double x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}
INLINE float bits_float(u32 bits) {
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}
INLINE u32 float_bits(float x) {
    u32 bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}
INLINE float float_abs(float x) { return __builtin_fabsf(x); }
INLINE double double_abs(double x) { return __builtin_fabs(x); }
INLINE double double_floor(double x) { return __builtin_floor(x); }
INLINE double double_rint(double x) { return __builtin_rint(x); }
INLINE double double_fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
INLINE u64 multiply_high(u64 a, u64 b) { return (u64)(((unsigned __int128)a * b) >> 64); }
#if ON_GPU
// AMD's square root instruction is approximate. One exact-residual step brings it within an ulp,
// which is all that the screens assume.
INLINE double double_sqrt(double x) {
    double root = __builtin_sqrt(x);
    if (!(root > 0 && root < __builtin_inf()))
        return root;
    root += double_fma(-root, root, x) / (2 * root);
    return root + double_fma(-root, root, x) / (2 * root);
}
#else
INLINE double double_sqrt(double x) { return __builtin_sqrt(x); }
#endif
#endif

#define INFINITE bits_double(EXPONENT_BITS)
#define NOT_A_NUMBER bits_double(0x7ff8000000000000ULL)

INLINE bool float_is_nan(float x) { return !(float_abs(x) >= 0); }
INLINE bool double_is_nan(double x) { return (double_bits(x) & ~SIGN_BIT) > EXPONENT_BITS; }
INLINE bool double_is_negative(double x) { return (double_bits(x) & SIGN_BIT) != 0; }

// For -1022 <= k <= 1023.
INLINE double double_power_of_two(int k) { return bits_double((u64)(k + 1023) << 52); }

// floor(log2 |x|) for a normal x; -1023 for zero and subnormals.
INLINE int double_exponent(double x) { return (int)((double_bits(x) >> 52) & 0x7ff) - 1023; }

// x 2^k for |k| <= 2044: exact unless the result overflows or is subnormal.
INLINE double double_scale(double x, int k) {
    return x * double_power_of_two(k / 2) * double_power_of_two(k - k / 2);
}
