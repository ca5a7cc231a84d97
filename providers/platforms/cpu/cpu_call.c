#include "providers/platforms/cpu/cpu_call.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "device_code/functions/kernel_body.h"
#include "providers/platforms/loader/fork_guard.h"
#include "providers/platforms/loader/loader.h"

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
// For each shape: the function's return type and parameters, then the element types of its arrays.
#define TYPES_UNARY(T) T, (T), T, T, T, T
#define TYPES_SINCOS_SIN(T) void, (T, T *, T *), T, T, T, T
#define TYPES_SINCOS_COS TYPES_SINCOS_SIN
#define TYPES_BINARY(T) T, (T, T), T, T, T, T
#define TYPES_TERNARY(T) T, (T, T, T), T, T, T, T
#define TYPES_INT_FIRST(T) T, (int, T), int, T, int, T
// C23's pown takes a long long, OpenCL's an int: a sign-extended register serves both.
#define TYPES_INT_SECOND(T) T, (T, long long), T, int, T, T
#define TYPES_TO_INT(T) int, (T), T, T, T, int
#define TYPES_FREXP_FRACTION(T) T, (T, int *), T, T, T, T
#define TYPES_FREXP_EXPONENT(T) T, (T, int *), T, T, T, int
#define TYPES_MODF_FRACTION(T) T, (T, T *), T, T, T, T
#define TYPES_MODF_INTEGRAL TYPES_MODF_FRACTION
#define TYPES_REMQUO_REMAINDER(T) T, (T, T, int *), T, T, T, T
#define TYPES_REMQUO_QUOTIENT(T) T, (T, T, int *), T, T, T, int

#define CALLER_WITH_TYPES(name, CALL, Return, parameters, X, Y, Z, Out)                        \
    static void name(void *address, const void *xs, const void *ys, const void *zs, void *out, \
                     unsigned long long count) {                                               \
        Return(*f) parameters = (Return(*) parameters)address;                                 \
        runKernelBody(CALL, f, (const X *)xs, (const Y *)ys, (const Z *)zs, (Out *)out, count) \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define CALLER(...) CALLER_WITH_TYPES(__VA_ARGS__)
#define SHAPE_CALLERS(shape, ...)                                     \
    CALLER(call_##shape##_f32, CALL_##shape, TYPES_##shape(float))    \
    CALLER(call_##shape##_f64, CALL_##shape, TYPES_##shape(double))   \
    CALLER(call_##shape##_f16, CALL_##shape, TYPES_##shape(_Float16)) \
    CALLER(call_##shape##_u16, CALL_##shape, TYPES_##shape(u16))      \
    CALLER(call_##shape##_u8, CALL_##shape, TYPES_##shape(u8))
SHAPE_TABLE(SHAPE_CALLERS)

// Formats that C lacks are passed as their bits, in an unsigned integer. __bf16 is passed
// as _Float16 is.
static ArrayCall *caller_of(const Function *function, const Kernel *kernel) {
#define SHAPE_ROW(shape, ...)                                                        \
    {call_##shape##_f32, call_##shape##_f64, call_##shape##_f16, call_##shape##_u16, \
     call_##shape##_u8},
    static const struct {
        ArrayCall *f32, *f64, *f16, *u16, *u8;
    } CALLERS[] = {SHAPE_TABLE(SHAPE_ROW)};
    Shape shape = function->operation->shape;
    if (kernel->array_call != NULL)
        return kernel->array_call;
    switch (function->format) {
    case FORMAT_F32: return CALLERS[shape].f32;
    case FORMAT_F64: return CALLERS[shape].f64;
    case FORMAT_F16: return CALLERS[shape].f16;
    case FORMAT_BF16: return kernel->native_bf16 ? CALLERS[shape].f16 : CALLERS[shape].u16;
    default: return CALLERS[shape].u8;
    }
}

CpuBlock *cpu_block_new(void) {
    CpuBlock *block = aligned_alloc(_Alignof(CpuBlock), sizeof *block);
    return block != NULL ? memset(block, 0, sizeof *block) : NULL;
}

void fill_progression(Format format, void *array, u32 count, u64 first, u64 step) {
#define FILL(bits)                                                                 \
    for (u##bits *at = array, *end = at + count, value = (u##bits)first; at < end; \
         value += (u##bits)step) {                                                 \
        *at++ = value;                                                             \
    }
    switch (format.bits) {
    case 8: FILL(8) break;
    case 16: FILL(16) break;
    case 32: FILL(32) break;
    default: FILL(64)
    }
}

typedef struct {
    ArrayCall *caller;
    void *address;
    const char *arguments[MAX_ARITY];
    char *results;
    size_t sizes[MAX_ARITY], result_size;
} Call;

static Call call_for(const Job *job, const Kernel *kernel, CpuBlock *block) {
    const Signature *signature = &job->task.signature;
    Call call = {caller_of(job->function, kernel), kernel->address,
                 .results = (char *)block->results,
                 .result_size = (size_t)format_of(signature->result).bits / 8};
    for (int i = 0; i < MAX_ARITY; i++) {
        int source = i < signature->arity ? i : 0;
        call.arguments[i] = (const char *)block->arguments[source];
        call.sizes[i] = (size_t)format_of(signature->arguments[source]).bits / 8;
    }
    return call;
}

static void call_part(const Call *call, u32 first, u32 count) {
    call->caller(call->address, call->arguments[0] + first * call->sizes[0],
                 call->arguments[1] + first * call->sizes[1],
                 call->arguments[2] + first * call->sizes[2],
                 call->results + first * call->result_size, count);
}

static u32 call_for_exceptions(const Call *call, u32 at) {
    clear_errno();
    clear_exceptions();
    call_part(call, at, 1);
    int error = errno_under_test();
    return raised_exceptions() | (error == EDOM     ? SET_EDOM
                                  : error == ERANGE ? SET_ERANGE
                                  : error != 0      ? SET_OTHER_ERRNO
                                                    : 0);
}

// With `reset`, the mode is set before each call.
static void call_block(const Job *job, const Kernel *kernel, u64 poison, const FloatMode *reset,
                       CpuBlock *block) {
    Call call = call_for(job, kernel, block);
    bool checked = job->task.rule.checked_exceptions != 0;
    fill_progression(format_of(job->task.signature.result), block->results, block->count, poison,
                     0);
    if (reset == NULL && !checked) {
        call_part(&call, 0, block->count);
        exit_if_forked();
        return;
    }
    for (u32 at = 0; at < block->count; at++) {
        if (reset != NULL)
            float_mode_set(reset);
        if (checked)
            block->exceptions[at] =
                call_for_exceptions(&call, at) | (kernel->never_sets_errno ? NEVER_SETS_ERRNO : 0);
        else
            call_part(&call, at, 1);
        exit_if_forked();
    }
}

void cpu_call(const Job *job, Kernel *kernel, u64 poison, CpuBlock *block) {
    float_mode_reset(job->task.rounding);
    if (kernel->mode != NULL) {
        float_mode_set(kernel->mode);
        float_mode_round(job->task.rounding);
    }
    FloatMode given = float_mode_now();
    if (!kernel->changes_mode) {
        call_block(job, kernel, poison, NULL, block);
        if (!float_mode_is(&given))
            kernel->changes_mode = true;
    }
    // Otherwise a result would depend on which inputs came before it in the block.
    if (kernel->changes_mode)
        call_block(job, kernel, poison, &given, block);
    float_mode_reset(ROUND_NEAREST);
}
