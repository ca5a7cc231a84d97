// Draws random inputs from boxes (see generators/generator.h) on a CPU. It gives what boxed_input()
// does, but takes each step for BOX_RUN inputs at a time, so that all but the division vectorise.
#pragma once

#include "device_code/cpu/cpu_block.h"

INLINE void draw_run(Format format, Source source, u64 *restrict states, u64 *restrict encodings) {
    for (u32 i = 0; i < BOX_RUN; i++)
        encodings[i] = random_next(&states[i]);
    for (u32 i = 0; i < BOX_RUN; i++)
        encodings[i] =
            source.range.first + index_in_source(format, &source, encodings[i], &states[i]);
    for (u32 i = 0; i < BOX_RUN; i++)
        encodings[i] = encoding_at(format, encodings[i]);
}

// For a function whose arguments all have the format.
INLINE void fill_from_boxes(Format format, int arity, const Generator *generator, u64 index,
                            CpuBlock *block) {
    for (u32 at = 0; at < block->count;) {
        u32 skipped = (u32)(index % BOX_RUN);
        u32 count = BOX_RUN - skipped < block->count - at ? BOX_RUN - skipped : block->count - at;
        u64 states[BOX_RUN];
        u64 encodings[BOX_RUN];
        for (u32 i = 0; i < BOX_RUN; i++)
            states[i] = random_state(generator->key, index - skipped + i);
        for (int argument = 0; argument < arity; argument++) {
            draw_run(format, box_at(generator, index)->sources[argument], states, encodings);
            for (u64 i = 0; i < count; i++)
                format_store(format, block->arguments[argument], at + i, encodings[skipped + i]);
        }
        at += count;
        index += count;
    }
}
