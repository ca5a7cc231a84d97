// The one body behind every provider's kernel: it applies a function to arrays. This is all of our
// code that is compiled with a provider's flags, so it includes nothing and does no floating-point
// arithmetic.
#pragma once

// A result that comes back through a pointer goes straight to `out`, so that the checker sees it if
// the function never writes it.
#define CALL_UNARY(f, x, y, z, w, out) (out) = f(x)
#define CALL_BINARY(f, x, y, z, w, out) (out) = f(x, y)
#define CALL_TERNARY(f, x, y, z, w, out) (out) = f(x, y, z)
#define CALL_QUATERNARY(f, x, y, z, w, out) (out) = f(x, y, z, w)
#define CALL_INT_FIRST CALL_BINARY
#define CALL_INT_SECOND CALL_BINARY
#define CALL_TO_INT CALL_UNARY
#define CALL_TO_LONG CALL_UNARY
#define CALL_LONG_SECOND CALL_BINARY
#define CALL_FROMFP_INTMAX CALL_TERNARY
#define CALL_FROMFP_UINTMAX CALL_TERNARY
#define CALL_FROMFP CALL_TERNARY
#define CALL_PREDICATE(f, x, y, z, w, out) (out) = f(x) != 0
#define CALL_SINCOS_SIN(f, x, y, z, w, out) \
    VALUE_TYPE(out) other;                  \
    f(x, &(out), &other)
#define CALL_SINCOS_COS(f, x, y, z, w, out) \
    VALUE_TYPE(out) other;                  \
    f(x, &other, &(out))
#define CALL_FREXP_FRACTION(f, x, y, z, w, out) \
    int other;                                  \
    (out) = f(x, &other)
#define CALL_FREXP_EXPONENT(f, x, y, z, w, out) f(x, &(out))
#define CALL_MODF_FRACTION(f, x, y, z, w, out) \
    VALUE_TYPE(out) other;                     \
    (out) = f(x, &other)
#define CALL_MODF_INTEGRAL CALL_FREXP_EXPONENT
#define CALL_REMQUO_REMAINDER(f, x, y, z, w, out) \
    int other;                                    \
    (out) = f(x, y, &other)
#define CALL_REMQUO_QUOTIENT(f, x, y, z, w, out) f(x, y, &(out))

// A complex number is laid out as its two parts, in every type that is used for one.
#define PART_OF(number, part, like) ((VALUE_TYPE(like) *)&(number))[part]
#define MAKE_COMPLEX(number, x, y, out)                                \
    COMPLEX_TYPE(out) number; /* NOLINT(bugprone-macro-parentheses) */ \
    PART_OF(number, 0, out) = (x);                                     \
    PART_OF(number, 1, out) = (y)
#define CALL_FROM_COMPLEX(f, x, y, z, w, out) \
    MAKE_COMPLEX(ulpscope_z, x, y, out);      \
    (out) = f(ulpscope_z)
#define CALL_FOR_PART(part, f, x, y, out) \
    MAKE_COMPLEX(ulpscope_z, x, y, out);  \
    ulpscope_z = f(ulpscope_z);           \
    (out) = PART_OF(ulpscope_z, part, out)
#define CALL_FOR_POWER(part, f, x, y, z, w, out) \
    MAKE_COMPLEX(ulpscope_z, x, y, out);         \
    MAKE_COMPLEX(ulpscope_w, z, w, out);         \
    ulpscope_z = f(ulpscope_z, ulpscope_w);      \
    (out) = PART_OF(ulpscope_z, part, out)
#define CALL_COMPLEX_RE(f, x, y, z, w, out) CALL_FOR_PART(0, f, x, y, out)
#define CALL_COMPLEX_IM(f, x, y, z, w, out) CALL_FOR_PART(1, f, x, y, out)
#define CALL_POWER_RE(f, x, y, z, w, out) CALL_FOR_POWER(0, f, x, y, z, w, out)
#define CALL_POWER_IM(f, x, y, z, w, out) CALL_FOR_POWER(1, f, x, y, z, w, out)

// Where the language has no complex type, the kernel's writer names one.
#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__) || defined(__CUDACC_RTC__) || \
    defined(__HIPCC_RTC__)
#define COMPLEX_TYPE(like) ulpscope_complex
#else
#define COMPLEX_TYPE(like) __typeof__(__builtin_complex(like, like))
#endif

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#define IN_OPENCL_C
#define KERNEL __kernel
#define THREAD_INDEX ((ulong)get_global_id(0))
#define THREAD_COUNT ((ulong)get_global_size(0))
#elif defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define KERNEL extern "C" __global__
#define THREAD_INDEX ((unsigned long long)blockIdx.x * blockDim.x + threadIdx.x)
#define THREAD_COUNT ((unsigned long long)gridDim.x * blockDim.x)
#elif defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>
#define KERNEL extern "C" __gpu_kernel
#define THREAD_INDEX \
    ((unsigned long long)__gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x())
#define THREAD_COUNT ((unsigned long long)__gpu_num_blocks_x() * __gpu_num_threads_x())
#else
#define THREAD_INDEX 0ULL
#define THREAD_COUNT 1ULL
#endif

#if defined(KERNEL) && !defined(IN_OPENCL_C)
#define IN_GPU_KERNEL
template <class T> struct Referent;
template <class T> struct Referent<T &> {
    typedef T Type;
};
template <class T> struct Referent<const T &> {
    typedef T Type;
};
#define VALUE_TYPE(value) Referent<decltype(value)>::Type
#else
#define VALUE_TYPE(value) __typeof__((void)0, (value))
#endif

// OpenCL C has no long long, and a plain pointer there cannot point into an array of the host's.
#ifdef IN_OPENCL_C
#define ARRAY_INDEX ulong
#define CALL_INTO(CALL, f, x, y, z, w, out) \
    VALUE_TYPE(out) result = (out);         \
    CALL(f, x, y, z, w, result);            \
    (out) = result
#else
#define ARRAY_INDEX unsigned long long
#define CALL_INTO(CALL, f, x, y, z, w, out) CALL(f, x, y, z, w, out)
#endif

// out[i] = f(xs[i], ys[i], zs[i], ws[i]) for every i below count, with any number of threads. A
// function of fewer arguments is given xs again for those that it lacks.
#ifndef IN_GPU_KERNEL
#define runKernelBody(CALL, f, xs, ys, zs, ws, out, count)                  \
    for (ARRAY_INDEX at = THREAD_INDEX; at < (count); at += THREAD_COUNT) { \
        VALUE_TYPE(*(xs)) x = (xs)[at];                                     \
        VALUE_TYPE(*(ys)) y = (ys)[at];                                     \
        VALUE_TYPE(*(zs)) z = (zs)[at];                                     \
        VALUE_TYPE(*(ws)) w = (ws)[at];                                     \
        (void)y;                                                            \
        (void)z;                                                            \
        (void)w;                                                            \
        CALL_INTO(CALL, f, x, y, z, w, (out)[at]);                          \
    }
#else
// On a GPU the count is the low half of `count`. The high half may be a signed step, for a function
// of one argument. Then there is no array: `xs` is the first input's bits, and each later input's
// are a step further. The host asks that only of a module that has this symbol.
extern "C" {
#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
__device__
#endif
    __attribute__((used)) char ulpscope_takes_steps = 1;
}

#ifdef __CUDACC_RTC__
#define COPY_BYTES memcpy
#else
#define COPY_BYTES __builtin_memcpy
#endif

// A thread gets several inputs before it uses one, to hide the memory's latency. There is no branch
// on the step, around which a compiler would make a second copy of the function.
#define LOADS_AHEAD 4
#define EACH_LOAD _Pragma("unroll") for (unsigned k = 0, i = at; k < LOADS_AHEAD; k++, i += threads)
#define runKernelBody(CALL, f, xs, ys, zs, ws, out, count)                       \
    const unsigned length = (unsigned)(count), threads = (unsigned)THREAD_COUNT; \
    const long long step = (long long)(count) >> 32;                             \
    const unsigned in_arrays = step == 0 ? length : 0;                           \
    _Pragma("unroll 1") for (unsigned at = THREAD_INDEX; at < length;            \
                             at += LOADS_AHEAD * threads) {                      \
        VALUE_TYPE(*(xs)) x[LOADS_AHEAD];                                        \
        VALUE_TYPE(*(ys)) y[LOADS_AHEAD];                                        \
        VALUE_TYPE(*(zs)) z[LOADS_AHEAD];                                        \
        VALUE_TYPE(*(ws)) w[LOADS_AHEAD];                                        \
        EACH_LOAD {                                                              \
            unsigned long long bits = (unsigned long long)(xs) + step * i;       \
            COPY_BYTES((void *)&x[k], &bits, sizeof x[k]);                       \
            if (i < in_arrays) {                                                 \
                x[k] = (xs)[i];                                                  \
                y[k] = (ys)[i];                                                  \
                z[k] = (zs)[i];                                                  \
                w[k] = (ws)[i];                                                  \
            }                                                                    \
        }                                                                        \
        (void)y;                                                                 \
        (void)z;                                                                 \
        (void)w;                                                                 \
        EACH_LOAD {                                                              \
            if (i < length) {                                                    \
                CALL(f, x[k], y[k], z[k], w[k], (out)[i]);                       \
            }                                                                    \
        }                                                                        \
    }
#endif
