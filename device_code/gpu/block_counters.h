// A GPU block adds up its counts in shared memory, and adds each to device memory once: atomic
// additions to one place there would take turns. Findings is too large for shared memory, so this
// is a small hash table keyed by the counter's address. A counter whose slot is taken goes straight
// to device memory.
//
// Every thread calls clear_counters(), then count_up() at will, then flush_counters(), with a
// barrier between the stages.
#pragma once

#include "device_code/gpu/gpu_launch.h"

enum { SLOT_BITS = 9, COUNTER_SLOTS = 1 << SLOT_BITS };
static_assert(COUNTER_SLOTS % BLOCK_THREADS == 0, "each thread has as many slots to clear");
static_assert(sizeof(Findings) < 1ULL << 32, "the low half of an address tells counters apart");

__shared__ u32 slot_owners[COUNTER_SLOTS]; // the low half of an address, plus 1; 0 if free
__shared__ u32 slot_counts[COUNTER_SLOTS];

INLINE void clear_counters(void) {
    UNROLLED
    for (u32 first = 0; first < COUNTER_SLOTS; first += BLOCK_THREADS)
        slot_owners[first + threadIdx.x] = slot_counts[first + threadIdx.x] = 0;
}

EXPORTED void count_up(u32 *counter, u32 more) {
    u32 name = (u32)(u64)counter + 1;
    u32 slot = name / 4 * 0x9e3779b9U >> (32 - SLOT_BITS); // Fibonacci hashing
    u32 owner = SHARED_READ(u32, slot_owners[slot]);
    if (owner == 0)
        owner = atomicCAS(&slot_owners[slot], 0U, name);
    if (owner == 0 || owner == name)
        atomicAdd(&slot_counts[slot], more);
    else
        atomicAdd(counter, more);
}

// All counters lie within `findings`.
INLINE void flush_counters(Findings *findings) {
    UNROLLED
    for (u32 first = 0; first < COUNTER_SLOTS; first += BLOCK_THREADS)
        if (u32 slot = first + threadIdx.x; slot_counts[slot] != 0)
            atomicAdd((u32 *)((char *)findings + (slot_owners[slot] - 1 - (u32)(u64)findings)),
                      slot_counts[slot]);
}
