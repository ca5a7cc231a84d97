// Arrays that are lent to code which may keep them, such as a Python function.
//
// An array has users, and is free when it has none. A free array is used again for the next of its
// size, until shared_arrays_trim() gives it back. So a user may let go from any thread, at any
// time, without calling a GPU's runtime.
#pragma once

#include "providers/platforms/gpu/runtime.h"

// The host's memory or a GPU's. On a GPU these calls need it to be the thread's device, and are
// queued on the stream.
typedef struct {
    const GpuRuntime *runtime; // NULL for the host
    GpuDevice device;
} Memory;

// Each gives the runtime's status, which is 0 on the host.
int memory_copy(const Memory *memory, void *to, const void *from, size_t size, void *stream);
int memory_upload(const Memory *memory, void *to, const void *from, size_t size, void *stream);
int memory_download(const Memory *memory, void *to, const void *from, size_t size, void *stream);
int memory_wait(const Memory *memory, void *stream);

// Whether such a status is 0.
bool memory_check(const Memory *memory, int status, Error *error);

typedef struct SharedArray {
    void *data;
    size_t size;
    Memory memory;
    atomic_int users;
    struct SharedArray *next;
} SharedArray;

// With one user; or NULL.
SharedArray *shared_array_take(const Memory *memory, size_t size, Error *error);
void shared_array_release(SharedArray *array); // it may be NULL
void shared_arrays_trim(const Memory *memory);

// Adds a user: a new DLManagedTensor of one dimension, from `offset` bytes on, whose deleter lets
// go. A format that DLPack 0.8 lacks is described as unsigned integers. NULL if there is no memory.
void *shared_array_export(SharedArray *array, size_t offset, FormatId format, u64 count);
