#include "providers/platforms/gpu/stream_slots.h"

#include <stdlib.h>

#include "device_code/gpu/gpu_launch.h"

StreamSlot *take_slot(Gpu *gpu, bool is_large, int *status) {
    StreamSlot *slot = NULL;
    pthread_mutex_lock(&gpu->lock);
    while (slot == NULL) {
        for (int i = (is_large ? LARGE_SLOTS : SLOT_COUNT) - 1; i >= (is_large ? 0 : LARGE_SLOTS);
             i--)
            slot = gpu->slots[i].busy ? slot : &gpu->slots[i];
        if (slot == NULL)
            pthread_cond_wait(&gpu->vacancy, &gpu->lock);
    }
    slot->busy = true;
    pthread_mutex_unlock(&gpu->lock);

    const GpuRuntime *runtime = gpu->runtime;
    *status = runtime->enter(&gpu->device);
    if (slot->stream == NULL)
        THEN(*status, runtime->create_stream(&slot->stream));
    size_t arrays = (is_large ? BATCH_BYTES : SMALL_BATCH_BYTES) + (size_t)(1 + PARTNER_COUNT) *
                                                                       (MAX_ARITY + MAX_COMPARED) *
                                                                       BLOCK_INPUTS * sizeof(u64);
    void *memory = NULL;
    if (slot->arrays == NULL &&
        THEN(*status, runtime->allocate(&memory, arrays + sizeof(Findings) + LISTED_BYTES)) == 0) {
        slot->arrays = memory;
        slot->findings = (Findings *)(slot->arrays + arrays);
        slot->listed = slot->findings + 1;
    }
    return slot;
}

void leave_slot(Gpu *gpu, StreamSlot *slot) {
    pthread_mutex_lock(&gpu->lock);
    slot->busy = false;
    pthread_cond_broadcast(&gpu->vacancy);
    pthread_mutex_unlock(&gpu->lock);
}

void free_slots(Gpu *gpu) {
    for (int i = 0; i < SLOT_COUNT; i++) {
        if (gpu->slots[i].stream != NULL && gpu->runtime->enter(&gpu->device) == 0)
            gpu->runtime->destroy_stream(gpu->slots[i].stream);
        if (gpu->slots[i].arrays != NULL)
            gpu->runtime->release(gpu->slots[i].arrays);
        for (int k = 0; k < MAX_COMPARED; k++)
            free(gpu->slots[i].staging[k]);
    }
}
