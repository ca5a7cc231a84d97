// The GPU kernel that makes a batch's inputs.
#pragma once

#include "device_code/gpu/kernel_batch.h"

INLINE void generate_singly(const Batch &batch, const Generator *generator, u32 first) {
    const Signature signature = SIGNATURE;
    u32 end = (blockIdx.x + 1) * BLOCK_INPUTS;
    end = end < batch.count ? end : batch.count;
    u64 index = batch.span.first + (u64)(batch.start + first) * batch.span.stride;
    ROLLED
    for (u32 at = first; at < end; at += BLOCK_THREADS) {
        Input input = generate_input(generator, signature, index);
        index += BLOCK_THREADS * batch.span.stride;
        UNROLLED
        for (int i = 0; i < MAX_ARITY; i++)
            if (i < signature.arity)
                format_store(format_of(signature.arguments[i]), batch.arrays + i * batch.pitch, at,
                             input.bits[i]);
    }
}

// Writes the batch's inputs if it is to have them, and the poison.
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    generate(Batch batch, Generator generator, u64 poison, u64 poisoned) {
    const Signature signature = SIGNATURE;
    const Progression &inputs = batch.inputs;
    u32 first = blockIdx.x * BLOCK_INPUTS + threadIdx.x;
    if (inputs.step == 0)
        generate_singly(batch, &generator, first);
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++)
        if (i < signature.arity && inputs.step != 0 && batch.has_arguments)
            fill_elements(format_of(signature.arguments[i]), batch.arrays + i * batch.pitch, first,
                          inputs.first.bits[i], i == signature.arity - 1 ? inputs.step : 0);
    for (u32 pending = (u32)poisoned; pending != 0; pending &= pending - 1)
        fill_elements(format_of(signature.result),
                      batch.arrays + (signature.arity + __ffs(pending) - 1) * batch.pitch, first,
                      poison, 0);
}
