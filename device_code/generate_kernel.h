// The GPU kernel of the first stage. The host defines SHAPE and FORMAT.
#pragma once

#include "device_code/gpu_launch.h"
#include "device_code/operations.h"

// Writes the batch's inputs, and fills `outputs` arrays with poison.
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    generate(Batch batch, Generator generator, u64 poison, u64 outputs) {
    const Signature signature = signature_of(SHAPE, FORMAT);
    u32 first = blockIdx.x * BLOCK_INPUTS + threadIdx.x;
    u32 end = (blockIdx.x + 1) * BLOCK_INPUTS;
    end = end < batch.count ? end : batch.count;
    u64 index = batch.span.first + (u64)(batch.start + first) * batch.span.stride;
    for (u32 at = first; at < end; at += BLOCK_THREADS) {
        Input input = generate_input(&generator, signature, index);
        index += BLOCK_THREADS * batch.span.stride;
        UNROLLED
        for (int i = 0; i < MAX_ARITY; i++)
            if (i < signature.arity)
                format_store(format_of(signature.arguments[i]), batch.arrays + i * batch.pitch, at,
                             input.bits[i]);
    }
    for (u32 provider = 0; provider < outputs; provider++) {
        char *results = batch.arrays + (signature.arity + provider) * batch.pitch;
        UNROLLED
        for (u32 k = 0; k < THREAD_INPUTS; k++)
            format_store(format_of(signature.result), results, first + k * BLOCK_THREADS, poison);
    }
}
