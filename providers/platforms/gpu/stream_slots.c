#include "providers/platforms/gpu/stream_slots.h"

#include <stdlib.h>
#include <string.h>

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
        if (runtime->allocate_pinned != NULL)
            *status = runtime->allocate_pinned((void **)&slot->pinned, PINNED_BYTES);
    }
    return slot;
}

void leave_slot(Gpu *gpu, StreamSlot *slot) {
    pthread_mutex_lock(&gpu->lock);
    slot->busy = false;
    pthread_cond_broadcast(&gpu->vacancy);
    pthread_mutex_unlock(&gpu->lock);
}

// NULL if there is no room.
static char *take_pinned(StreamSlot *slot, size_t size) {
    if (slot->pinned == NULL || size > PINNED_BYTES - slot->pinned_used)
        return NULL;
    slot->pinned_used += size;
    return slot->pinned + slot->pinned_used - size;
}

int slot_upload(const Gpu *gpu, StreamSlot *slot, void *to, const void *from, size_t size) {
    char *pinned = take_pinned(slot, size);
    return gpu->runtime->upload(to, pinned != NULL ? memcpy(pinned, from, size) : from, size,
                                slot->stream);
}

int slot_download(const Gpu *gpu, StreamSlot *slot, void *to, const void *from, size_t size) {
    char *pinned = take_pinned(slot, size);
    int status = pinned != NULL ? 0 : gpu->runtime->wait(slot->stream);
    THEN(status, gpu->runtime->download(pinned != NULL ? pinned : to, from, size, slot->stream));
    if (THEN(status, gpu->runtime->wait(slot->stream)) == 0 && pinned != NULL)
        memcpy(to, pinned, size);
    slot->pinned_used = 0;
    return status;
}

static void release_retired(Gpu *gpu) {
    if (gpu->retired_count > 0 && gpu->runtime->enter(&gpu->device) == 0)
        for (int i = 0; i < gpu->retired_count; i++)
            gpu->retired[i].release(gpu->retired[i].resource);
    gpu->retired_count = 0;
}

void retire(Gpu *gpu, int (*release)(void *), void *resource) {
    pthread_mutex_lock(&gpu->lock);
    if (gpu->retired_count == MOST_RETIRED)
        release_retired(gpu);
    if (resource != NULL)
        gpu->retired[gpu->retired_count++] = (struct Retired){release, resource};
    pthread_mutex_unlock(&gpu->lock);
}

void free_slots(Gpu *gpu) {
    release_retired(gpu);
    for (int i = 0; i < SLOT_COUNT; i++) {
        if (gpu->slots[i].stream != NULL && gpu->runtime->enter(&gpu->device) == 0)
            gpu->runtime->destroy_stream(gpu->slots[i].stream);
        if (gpu->slots[i].arrays != NULL)
            gpu->runtime->release(gpu->slots[i].arrays);
        if (gpu->slots[i].pinned != NULL)
            gpu->runtime->release_pinned(gpu->slots[i].pinned);
        for (int k = 0; k < MAX_COMPARED; k++)
            free(gpu->slots[i].staging[k]);
    }
}
