#include "providers/platforms/cpu_call.h"

#include "device_code/kernel_body.h"
#include "providers/platforms/float_mode.h"

typedef void Caller(void *address, const void *x, const void *y, const void *z, void *out,
                    unsigned long long count);

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
// For each shape: the function's return type and parameters, then the element types of its arrays.
#define TYPES_UNARY(T) T, (T), T, T, T, T
#define TYPES_SINCOS_SIN(T) void, (T, T *, T *), T, T, T, T
#define TYPES_SINCOS_COS TYPES_SINCOS_SIN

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

// Formats that C lacks are passed as their bits, in an unsigned integer.
static Caller *caller_of(const Function *function) {
#define SHAPE_ROW(shape, ...)                                                        \
    {call_##shape##_f32, call_##shape##_f64, call_##shape##_f16, call_##shape##_u16, \
     call_##shape##_u8},
    static const struct {
        Caller *f32, *f64, *f16, *u16, *u8;
    } CALLERS[] = {SHAPE_TABLE(SHAPE_ROW)};
    Shape shape = function->operation->shape;
    switch (function->format) {
    case FORMAT_F32: return CALLERS[shape].f32;
    case FORMAT_F64: return CALLERS[shape].f64;
    case FORMAT_F16: return CALLERS[shape].f16;
    case FORMAT_BF16: return CALLERS[shape].u16;
    default: return CALLERS[shape].u8;
    }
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

static void call_part(const Job *job, const Kernel *kernel, const void *const *arguments, u32 first,
                      u32 count, void *results) {
    const Signature *signature = &job->task.signature;
    const char *at[MAX_ARITY];
    for (int i = 0; i < MAX_ARITY; i++) {
        int source = i < signature->arity ? i : 0;
        at[i] = (const char *)arguments[source] +
                (size_t)first * format_of(signature->arguments[source]).bits / 8;
    }
    char *out = (char *)results + (size_t)first * format_of(signature->result).bits / 8;
    caller_of(job->function)(kernel->address, at[0], at[1], at[2], out, count);
}

void cpu_call(const Job *job, Kernel *kernel, const void *const arguments[MAX_ARITY], u32 count,
              u64 poison, void *results) {
    Format format = format_of(job->task.signature.result);
    float_mode_reset(job->task.rounding);
    FloatMode given = float_mode_now();
    if (!kernel->changes_mode) {
        fill_progression(format, results, count, poison, 0);
        call_part(job, kernel, arguments, 0, count, results);
        if (!float_mode_is(&given))
            kernel->changes_mode = true;
    }
    // Otherwise a result would depend on which inputs came before it in the block.
    if (kernel->changes_mode) {
        fill_progression(format, results, count, poison, 0);
        for (u32 i = 0; i < count; i++) {
            float_mode_set(&given);
            call_part(job, kernel, arguments, i, 1, results);
        }
    }
    float_mode_reset(ROUND_NEAREST);
}
