// How the checker's kernels read and write a batch. `at` is an input's position in the batch.
//
// The checker is compiled in parts, side by side, and only the first depends on the function. So
// the others serve all functions of a signature, and find the operation in the Batch.
//
//     screen_kernel.h      the kernel, with the screen and the loops over inputs
//     follow_up.h          what becomes of the results that those loops mark
//     count_result.h       the slow path
//     decide_result.h      the judgement that the slow path asks for
//     generate_kernel.h    the kernel that makes inputs
//
// The host defines SIGNATURE, FORMAT, USED_FORMATS, WIDE and ROUNDING for all, and each names what
// else it needs. They may also be compiled as one.
#pragma once

#include "device_code/gpu/gpu_launch.h"

// What the host's SIGNATURE calls, so that every format is a constant.
INLINE Signature signature_from(int arity, int x, int y, int z, int w, int result) {
    Signature signature = {
        arity, {(FormatId)x, (FormatId)y, (FormatId)z, (FormatId)w}, (FormatId)result};
    return signature;
}

INLINE Setup kernel_setup(OperationId operation, const Rule *rule) {
#ifdef OPERATION
    operation = OPERATION; // where it is known, the rules of other operations need no code
#endif
    Setup setup = {operation, SIGNATURE, ROUNDING, rule};
    return setup;
}

// Sets element i to value + i step, for this thread's elements. Past the batch's end, that writes
// the array's spare block.
INLINE void fill_elements(Format format, char *array, u32 first, u64 value, u64 step) {
    char *own = array + (u64)first * (format.bits / 8);
    _Pragma("unroll 4") for (u32 k = 0; k < THREAD_INPUTS; k++)
        format_store(format, own, k * BLOCK_THREADS, value + (first + k * BLOCK_THREADS) * step);
}

INLINE u64 load_argument(const Batch &batch, int i, u32 at) {
    if (i >= SIGNATURE.arity)
        return 0;
    return format_load(format_of(SIGNATURE.arguments[i]), batch.arrays + i * batch.pitch, at);
}

#ifdef PROVIDERS
INLINE const char *results_of(const Batch &batch, u32 provider) {
    return provider == PROVIDERS - 1 ? batch.last_results
                                     : batch.arrays + (SIGNATURE.arity + provider) * batch.pitch;
}

INLINE u64 load_result(const Batch &batch, u32 provider, u32 at) {
    return format_load(format_of(SIGNATURE.result), results_of(batch, provider), at);
}
#endif

INLINE Input stored_input(const Batch &batch, u32 at) {
    Input input = {{load_argument(batch, 0, at), load_argument(batch, 1, at),
                    load_argument(batch, 2, at), load_argument(batch, 3, at)}};
    return input;
}

INLINE Input input_along(const Progression &inputs, u32 at) {
    const int last = SIGNATURE.arity - 1;
    Input input = {{0}};
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++)
        if (i <= last)
            input.bits[i] = (inputs.first.bits[i] + (i == last ? at * inputs.step : 0)) &
                            format_all_bits(format_of(SIGNATURE.arguments[i]));
    return input;
}

INLINE Input load_input(const Batch &batch, u32 at) {
    return batch.inputs.step != 0 ? input_along(batch.inputs, at) : stored_input(batch, at);
}
