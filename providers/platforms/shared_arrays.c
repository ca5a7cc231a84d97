#include "providers/platforms/shared_arrays.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static int copy_on_host(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
    return 0;
}

int memory_copy(const Memory *memory, void *to, const void *from, size_t size, void *stream) {
    return memory->runtime != NULL ? memory->runtime->copy(to, from, size, stream)
                                   : copy_on_host(to, from, size);
}

int memory_upload(const Memory *memory, void *to, const void *from, size_t size, void *stream) {
    return memory->runtime != NULL ? memory->runtime->upload(to, from, size, stream)
                                   : copy_on_host(to, from, size);
}

int memory_download(const Memory *memory, void *to, const void *from, size_t size, void *stream) {
    return memory->runtime != NULL ? memory->runtime->download(to, from, size, stream)
                                   : copy_on_host(to, from, size);
}

int memory_wait(const Memory *memory, void *stream) {
    return memory->runtime != NULL ? memory->runtime->wait(stream) : 0;
}

bool memory_check(const Memory *memory, int status, Error *error) {
    return status == 0 || fail(error, ERROR_FAILED, "%s, while exchanging arrays: %s",
                               memory->runtime->name, memory->runtime->describe(status));
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // over the list, and taking from it
static SharedArray *all_arrays;

static bool is_free_in(const SharedArray *array, const Memory *memory) {
    return array->users == 0 && array->memory.runtime == memory->runtime &&
           array->memory.device.ordinal == memory->device.ordinal &&
           array->memory.device.context == memory->device.context;
}

static SharedArray *allocate(const Memory *memory, size_t size, Error *error) {
    enum { ALIGNMENT = 64 }; // XLA copies what has less
    SharedArray *array = calloc(1, sizeof *array);
    if (array == NULL && !fail_for_memory(error))
        return NULL;
    if (memory->runtime != NULL
            ? !memory_check(memory, memory->runtime->allocate(&array->data, size), error)
            : posix_memalign(&array->data, ALIGNMENT, size) != 0 && !fail_for_memory(error)) {
        free(array);
        return NULL;
    }
    array->size = size;
    array->memory = *memory;
    array->next = all_arrays;
    return all_arrays = array;
}

SharedArray *shared_array_take(const Memory *memory, size_t size, Error *error) {
    pthread_mutex_lock(&lock);
    SharedArray *array = all_arrays;
    while (array != NULL && !(array->size == size && is_free_in(array, memory)))
        array = array->next;
    array = array != NULL ? array : allocate(memory, size, error);
    if (array != NULL)
        array->users = 1;
    pthread_mutex_unlock(&lock);
    return array;
}

void shared_array_release(SharedArray *array) {
    if (array != NULL)
        array->users--;
}

void shared_arrays_trim(const Memory *memory) {
    pthread_mutex_lock(&lock);
    for (SharedArray **link = &all_arrays, *array; (array = *link) != NULL;) {
        if (!is_free_in(array, memory)) {
            link = &array->next;
            continue;
        }
        *link = array->next;
        if (memory->runtime != NULL)
            memory->runtime->release(array->data);
        else
            free(array->data);
        free(array);
    }
    pthread_mutex_unlock(&lock);
}

// DLPack's DLManagedTensor, and after it the one length of its shape.
typedef struct Tensor {
    void *data;
    int32_t device_type, device_number, dimensions;
    uint8_t type_code, type_bits;
    uint16_t type_lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    void *manager;
    void (*deleter)(struct Tensor *tensor);
    int64_t length;
} Tensor;

enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_ROCM = 10 };
enum { DLPACK_INT = 0, DLPACK_UNSIGNED = 1, DLPACK_FLOAT = 2, DLPACK_BFLOAT = 4 };

static void delete_tensor(Tensor *tensor) {
    shared_array_release(tensor->manager);
    free(tensor);
}

void *shared_array_export(SharedArray *array, size_t offset, FormatId format, u64 count) {
    const GpuRuntime *runtime = array->memory.runtime;
    const char *name = format_name(format);
    Tensor *tensor = malloc(sizeof *tensor);
    if (tensor == NULL)
        return NULL;
    array->users++;
    *tensor = (Tensor){.data = (char *)array->data + offset,
                       .device_type = runtime == NULL            ? DLPACK_CPU
                                      : runtime == &CUDA_RUNTIME ? DLPACK_CUDA
                                                                 : DLPACK_ROCM,
                       .device_number = array->memory.device.ordinal,
                       .dimensions = 1,
                       .type_code = list_has("f16 f32 f64 tf32", name) ? DLPACK_FLOAT
                                    : format == FORMAT_BF16            ? DLPACK_BFLOAT
                                    : list_has("i32 i64", name)        ? DLPACK_INT
                                                                       : DLPACK_UNSIGNED,
                       .type_bits = (uint8_t)(8 * packed_size(format, 1)),
                       .type_lanes = 1,
                       .shape = &tensor->length,
                       .manager = array,
                       .deleter = delete_tensor,
                       .length = (int64_t)count};
    return tensor;
}
