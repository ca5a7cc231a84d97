// What a C file needs on a GPU once it is rewritten as C++ (providers/source/c_to_cpp.h): C's
// constructs, gcc's built-in functions, and the C library but for its math functions.
//
// What a GPU cannot do is declared and never defined. So the compiler refuses just the code that
// depends on it, and not a branch that is never taken.
#pragma once

#include "device_code/functions/standard_names.h"

// c_library_has() searches this text for the name in this macro.
#define OWN(name) ulpscope_own_##name
#define C_FUNCTION static __device__ inline

extern "C" __device__ const int ulpscope_flags[]; // with a size, NVRTC would define it as zeros
extern "C" __device__ void ulpscope_rounding();

namespace ulpscope_c {

template <class T> struct Same {
    typedef T Type;
};
template <class T> struct TypeOf : Same<T> {};
template <class T> struct TypeOf<T &> : Same<T> {};

// The integer type that gcc and clang give an enum of these values.
template <bool is_signed, bool is_long> struct Integer : Same<unsigned> {};
template <> struct Integer<true, false> : Same<int> {};
template <> struct Integer<false, true> : Same<unsigned long> {};
template <> struct Integer<true, true> : Same<long> {};
template <auto... value> struct Enumerated {
    static constexpr bool is_signed = ((value < 0) || ...);
    static constexpr double end = is_signed ? 0x1p31 : 0x1p32;
    typedef typename Integer<is_signed, ((value < -end || value >= end) || ...)>::Type Type;
    static constexpr bool are_ints = ((value >= -0x1p31 && value < 0x1p31) && ...);
};
// An enumerator is an int if it and those given with it all fit one, and else of its enum's type.
template <class Whole, bool are_ints> struct IntOr : Same<int> {};
template <class Whole> struct IntOr<Whole, false> : Same<typename Whole::Type> {};
template <class Whole, class Group> using Enumerator = typename IntOr<Whole, Group::are_ints>::Type;

// An object that starts with the bytes that it has on the CPU.
template <class T, unsigned long size> union Stored {
    static_assert(sizeof(T) == size, "this type has another size on the GPU");
    unsigned char bytes[size];
    T value;
};
template <class T, unsigned long size> struct StoredAs : Same<Stored<T, size>> {};
template <class T, unsigned long size>
struct StoredAs<T[], size> : Same<Stored<T[size / sizeof(T)], size>> {};

// {.a = 1} becomes whichever type is wanted: it starts as zeros, and `fill` assigns its members.
template <class Fill> struct Designated {
    Fill fill;
    template <class T> __device__ operator T() const {
        T object{};
        fill(object);
        return object;
    }
};
template <class Fill> __device__ Designated<Fill> designated(Fill fill) { return {fill}; }
template <class T> __device__ void assign(T &object, const typename Same<T>::Type &value) {
    __builtin_memcpy((void *)&object, (const void *)&value, sizeof object);
}

// A compound literal lasts as long as its block, so it is moved to room that its function has.
template <int size> struct alignas(16) Room {
    unsigned char bytes[size];
};
template <int size, class T> __device__ T *kept(Room<size> &room, T &value) {
    static_assert(sizeof value <= size, "this compound literal is too large: make it a variable");
    __builtin_memcpy((void *)&room, (const void *)&value, sizeof value);
    return (T *)&room;
}

// _Generic chooses among lambdas, of which each takes a Same of its type.
template <class... Case> struct Cases : Case... {
    using Case::operator()...;
};
template <class... Case> __device__ Cases<Case...> cases(Case... each) { return {each...}; }
template <class T> __device__ Same<T> type_of(T);

// C's void *, which converts to and from every pointer.
struct Pointer {
    char *address;
    Pointer() = default;
    template <class T> __device__ constexpr Pointer(T *other) : address((char *)other) {}
    __device__ constexpr Pointer(decltype(nullptr)) : address() {}
    template <class T> __device__ operator T *() const { return (T *)address; }
    __device__ explicit operator bool() const { return address != nullptr; }
    __device__ explicit operator unsigned long() const { return (unsigned long)address; }
    __device__ friend bool operator==(Pointer a, Pointer b) { return a.address == b.address; }
    __device__ friend bool operator!=(Pointer a, Pointer b) { return a.address != b.address; }
};

// Each thread of a block has its own. Shared memory costs nothing until it is used.
template <int which> __device__ int &thread_variable() {
    __shared__ int values[1024];
    return values[threadIdx.x];
}
C_FUNCTION int *OWN(__errno_location)() { return &thread_variable<0>(); }
#define ulpscope_own_signgam ulpscope_c::thread_variable<1>() // OWN(signgam)

// The GPU rounds to nearest, which is mode 0, and has no flags: to raise, save and restore them
// does nothing. A flag may be read only if no result depends on it.
#define DOES_NOTHING(name) \
    template <class... A> __device__ int name(A...) { return 0; }
DOES_NOTHING(OWN(feraiseexcept))
DOES_NOTHING(OWN(feclearexcept))
DOES_NOTHING(OWN(fegetexceptflag))
DOES_NOTHING(OWN(fesetexceptflag))
DOES_NOTHING(OWN(fegetenv))
DOES_NOTHING(OWN(fesetenv))
DOES_NOTHING(OWN(feholdexcept))
DOES_NOTHING(OWN(feupdateenv))
DOES_NOTHING(OWN(fegetround))
C_FUNCTION int OWN(fetestexcept)(int flags) { return *ulpscope_flags & flags; }
C_FUNCTION int OWN(fesetround)(int mode) {
    if (mode != 0)
        ulpscope_rounding();
    return 0;
}

// x86's control and status register, whose low six bits are the flags.
enum { DEFAULT_MXCSR = 0x1f80 };
C_FUNCTION unsigned OWN(_mm_getcsr)() { return DEFAULT_MXCSR; }
C_FUNCTION void OWN(_mm_setcsr)(unsigned bits) {
    if (bits >> 6 != DEFAULT_MXCSR >> 6)
        __builtin_trap();
}

DOES_NOTHING(OWN(printf))
DOES_NOTHING(OWN(fprintf))
DOES_NOTHING(OWN(puts))
DOES_NOTHING(OWN(fputs))
DOES_NOTHING(OWN(fflush))
enum { OWN(stdout), OWN(stderr) };
#define STOPS(name) \
    template <class... A> __device__ void name(A...) { __builtin_trap(); }
STOPS(OWN(abort))
STOPS(OWN(exit))
STOPS(OWN(__assert_fail))

C_FUNCTION Pointer OWN(memcpy)(Pointer to, Pointer from, unsigned long size) {
    __builtin_memcpy(to.address, from.address, size);
    return to;
}
C_FUNCTION Pointer OWN(memset)(Pointer to, int byte, unsigned long size) {
    for (unsigned long i = 0; i < size; i++)
        to.address[i] = (char)byte;
    return to;
}
C_FUNCTION int OWN(abs)(int n) { return n < 0 ? -n : n; }
C_FUNCTION long OWN(labs)(long n) { return n < 0 ? -n : n; }
C_FUNCTION long long OWN(llabs)(long long n) { return n < 0 ? -n : n; }
C_FUNCTION double OWN(roundeven)(double x) { return ::rint(x); }
C_FUNCTION float OWN(roundevenf)(float x) { return ::rintf(x); }
C_FUNCTION double OWN(nan)(const char *) { return NAN; }
C_FUNCTION float OWN(nanf)(const char *) { return NAN; }

// What math.h's macros call where they do not use the built-in functions.
#define CLASSIFIES(of_double, of_float, test)              \
    C_FUNCTION int of_double(double x) { return test(x); } \
    C_FUNCTION int of_float(float x) { return test(x); }
CLASSIFIES(OWN(__fpclassify), OWN(__fpclassifyf), ::fpclassify)
CLASSIFIES(OWN(__isnan), OWN(__isnanf), __builtin_isnan)
CLASSIFIES(OWN(__finite), OWN(__finitef), __builtin_isfinite)
CLASSIFIES(OWN(__signbit), OWN(__signbitf), __builtin_signbit)
CLASSIFIES(OWN(__isinf), OWN(__isinff), (x < 0 ? -1 : 1) * __builtin_isinf)

#ifdef __CUDACC_RTC__ // more of gcc's, which NVRTC lacks
#define __builtin_constant_p(x) 0
#define __builtin_prefetch(...) (void)0
#define __builtin_offsetof(type, member) ((unsigned long)&((type *)0)->member)
#define __builtin_isinf_sign(x) ulpscope_c::isinf_sign(x)
#define __builtin_isnanf isnan
#define __builtin_isinff isinf
#define __builtin_signbitf signbit
#define __builtin_isnormal isnormal
#define __builtin_isgreater isgreater
#define __builtin_isgreaterequal isgreaterequal
#define __builtin_isless isless
#define __builtin_islessequal islessequal
#define __builtin_islessgreater islessgreater
#define __builtin_isunordered isunordered
#define __builtin_ffs __ffs
#define __builtin_ffsl __ffsll
#define __builtin_ffsll __ffsll
#define __builtin_popcountl __popcll
#define __builtin_parity(n) (__popc(n) & 1)
#define __builtin_parityl(n) (__popcll(n) & 1)
#define __builtin_parityll(n) (__popcll(n) & 1)
#define __builtin_bswap32(n) __byte_perm(n, 0, 0x0123)
#define __builtin_bswap64(n) ulpscope_c::bswap64(n)
#define __builtin_fpclassify(nan, infinite, normal, subnormal, zero, x) \
    ulpscope_c::one_of(fpclassify(x), {nan, infinite, zero, subnormal, normal})
#define __builtin_add_overflow(a, b, result) ulpscope_c::overflows<'+'>(a, b, result)
#define __builtin_sub_overflow(a, b, result) ulpscope_c::overflows<'-'>(a, b, result)
#define __builtin_mul_overflow(a, b, result) ulpscope_c::overflows<'*'>(a, b, result)

template <class T> __device__ int isinf_sign(T x) { return !isinf(x) ? 0 : x < 0 ? -1 : 1; }
C_FUNCTION int one_of(int kind, const int (&kinds)[5]) { return kinds[kind]; }
C_FUNCTION unsigned long bswap64(unsigned long n) {
    return (unsigned long)__builtin_bswap32(n) << 32 | __builtin_bswap32(n >> 32);
}

// Modulo 2^128 the exact result of 64-bit operands is like no other that 64 bits can hold.
#ifdef __CUDACC_RTC_INT128__
template <char operation, class A, class B, class R>
__device__ bool overflows(A a, B b, R *result) {
    typedef unsigned __int128 Wide;
    static_assert(sizeof a <= 8 && sizeof b <= 8 && sizeof(R) <= 8, "over 64 bits");
    Wide exact = operation == '+' ? (Wide)a + b : operation == '-' ? (Wide)a - b : (Wide)a * b;
    *result = (R)exact;
    return (Wide)*result != exact;
}
#endif
#endif

} // namespace ulpscope_c
