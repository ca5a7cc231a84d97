#include "providers/platforms/opencl/opencl_slot.h"

#include <pthread.h>

enum { GROUP_SIZE = 256, LEAST_BUFFER = 1 << 17 };

#define NO_EVENTS 0, NULL, NULL

static size_t bytes_of(FormatId format, u32 count) {
    return (size_t)count * format_of(format).bits / 8;
}

static void release(Station *station, Buffer *buffer) {
    if (buffer->mapped != NULL) {
        opencl.clEnqueueUnmapMemObject(station->queue, buffer->memory, buffer->mapped, NO_EVENTS);
        opencl.clFinish(station->queue);
    }
    if (buffer->memory != NULL)
        opencl.clReleaseMemObject(buffer->memory);
    *buffer = (Buffer){0};
}

// Host memory that the driver allocates is pinned, so a GPU copies it directly.
static bool reserve(Station *station, Buffer *buffer, size_t size, bool on_host, Error *error) {
    if (buffer->size >= size)
        return true;
    release(station, buffer);
    size = size < LEAST_BUFFER ? LEAST_BUFFER : size;
    int status = 0;
    buffer->memory = opencl.clCreateBuffer(
        station->device->context, OPENCL_MEM_READ_WRITE | (on_host ? OPENCL_MEM_ALLOC_HOST_PTR : 0),
        size, NULL, &status);
    if (!opencl_succeeded(status, "clCreateBuffer", error))
        return false;
    if (on_host)
        buffer->mapped = opencl.clEnqueueMapBuffer(station->queue, buffer->memory, true,
                                                   OPENCL_MAP_READ | OPENCL_MAP_WRITE, 0, size,
                                                   NO_EVENTS, &status);
    buffer->size = status == 0 ? size : 0;
    return opencl_succeeded(status, "clEnqueueMapBuffer", error);
}

bool station_prepare(Station *station, const Job *job, u32 count, SpanArrays *arrays,
                     Error *error) {
    const Signature *signature = &job->task.signature;
    int status = 0;
    if (station->queue == NULL)
        station->queue =
            opencl.clCreateCommandQueue(station->device->context, station->device->id, 0, &status);
    size_t result_size = bytes_of(signature->result, count);
    bool ready = opencl_succeeded(status, "clCreateCommandQueue", error) &&
                 reserve(station, &station->result, result_size, false, error);
    for (int i = 0; ready && i < signature->arity; i++) {
        size_t size = bytes_of(signature->arguments[i], count);
        ready = reserve(station, &station->arguments[i], size, false, error) &&
                reserve(station, &station->host_arguments[i], size, true, error);
        arrays->arguments[i] = station->host_arguments[i].mapped;
    }
    for (int i = 0; ready && i < job->kernel_count; i++) {
        ready = reserve(station, &station->host_results[i], result_size, true, error);
        arrays->results[i] = station->host_results[i].mapped;
    }
    return ready;
}

// The size of a group is fixed, since PoCL compiles the kernel again for each.
static bool launch(Station *station, ClKernel kernel, int arity, u64 count, Error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // a kernel holds its arguments
    size_t group = 0;
    if (!OPENCL_TRY(clGetKernelWorkGroupInfo, kernel, station->device->id,
                    OPENCL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL))
        return false;
    group = group > 0 && group < GROUP_SIZE ? group : GROUP_SIZE;
    size_t items = (count + group - 1) / group * group;
    pthread_mutex_lock(&lock);
    bool set = true;
    for (int i = 0; set && i <= arity; i++) {
        const Buffer *buffer = i < arity ? &station->arguments[i] : &station->result;
        set =
            OPENCL_TRY(clSetKernelArg, kernel, i, sizeof(ClMemory), (const void *)&buffer->memory);
    }
    bool launched = set && OPENCL_TRY(clSetKernelArg, kernel, arity + 1, sizeof count, &count) &&
                    OPENCL_TRY(clEnqueueNDRangeKernel, station->queue, kernel, 1, NULL, &items,
                               &group, NO_EVENTS);
    pthread_mutex_unlock(&lock);
    return launched;
}

bool station_run(Station *station, const Job *job, int first, int end, u32 count, u64 poison,
                 Error *error) {
    const Signature *signature = &job->task.signature;
    size_t size = bytes_of(signature->result, count);
    bool sound = true;
    for (int i = 0; sound && i < signature->arity; i++)
        sound = OPENCL_TRY(clEnqueueWriteBuffer, station->queue, station->arguments[i].memory,
                           false, 0, bytes_of(signature->arguments[i], count),
                           station->host_arguments[i].mapped, NO_EVENTS);
    for (int i = first; sound && i < end; i++)
        sound = OPENCL_TRY(clEnqueueFillBuffer, station->queue, station->result.memory, &poison,
                           bytes_of(signature->result, 1), 0, size, NO_EVENTS) &&
                launch(station, job->kernels[i].entry, signature->arity, count, error) &&
                OPENCL_TRY(clEnqueueReadBuffer, station->queue, station->result.memory, true, 0,
                           size, station->host_results[i].mapped, NO_EVENTS);
    int status = opencl.clFinish(station->queue);
    return sound && opencl_succeeded(status, "clFinish", error);
}

void station_close(Station *station) {
    for (int i = 0; i < MAX_ARITY; i++) {
        release(station, &station->arguments[i]);
        release(station, &station->host_arguments[i]);
    }
    for (int i = 0; i < MAX_COMPARED; i++)
        release(station, &station->host_results[i]);
    release(station, &station->result);
    if (station->queue != NULL)
        opencl.clReleaseCommandQueue(station->queue);
}
