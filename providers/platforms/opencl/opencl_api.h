// The entry points of OpenCL 1.2 that we use. They are declared here so that building needs no
// OpenCL; a test holds them against the real headers.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "support/error.h"

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): OpenCL's names
typedef struct _cl_platform_id *ClPlatform;
typedef struct _cl_device_id *ClDevice;
typedef struct _cl_context *ClContext;
typedef struct _cl_command_queue *ClQueue;
typedef struct _cl_mem *ClMemory;
typedef struct _cl_program *ClProgram;
typedef struct _cl_kernel *ClKernel;
typedef struct _cl_event *ClEvent;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

#define OPENCL_ANSWER size_t, void *, size_t *
#define OPENCL_EVENTS uint32_t, const ClEvent *, ClEvent *
#define OPENCL_ENTRIES(ENTRY)                                                                   \
    ENTRY(int, clGetPlatformIDs, uint32_t, ClPlatform *, uint32_t *)                            \
    ENTRY(int, clGetPlatformInfo, ClPlatform, uint32_t, OPENCL_ANSWER)                          \
    ENTRY(int, clGetDeviceIDs, ClPlatform, uint64_t, uint32_t, ClDevice *, uint32_t *)          \
    ENTRY(int, clGetDeviceInfo, ClDevice, uint32_t, OPENCL_ANSWER)                              \
    ENTRY(ClContext, clCreateContext, const intptr_t *, uint32_t, const ClDevice *,             \
          void (*)(const char *, const void *, size_t, void *), void *, int *)                  \
    ENTRY(ClQueue, clCreateCommandQueue, ClContext, ClDevice, uint64_t, int *)                  \
    ENTRY(int, clReleaseCommandQueue, ClQueue)                                                  \
    ENTRY(ClMemory, clCreateBuffer, ClContext, uint64_t, size_t, void *, int *)                 \
    ENTRY(int, clReleaseMemObject, ClMemory)                                                    \
    ENTRY(ClProgram, clCreateProgramWithSource, ClContext, uint32_t, const char **,             \
          const size_t *, int *)                                                                \
    ENTRY(int, clBuildProgram, ClProgram, uint32_t, const ClDevice *, const char *,             \
          void (*)(ClProgram, void *), void *)                                                  \
    ENTRY(int, clGetProgramBuildInfo, ClProgram, ClDevice, uint32_t, OPENCL_ANSWER)             \
    ENTRY(ClKernel, clCreateKernel, ClProgram, const char *, int *)                             \
    ENTRY(int, clReleaseKernel, ClKernel)                                                       \
    ENTRY(int, clGetKernelWorkGroupInfo, ClKernel, ClDevice, uint32_t, OPENCL_ANSWER)           \
    ENTRY(int, clSetKernelArg, ClKernel, uint32_t, size_t, const void *)                        \
    ENTRY(void *, clEnqueueMapBuffer, ClQueue, ClMemory, uint32_t, uint64_t, size_t, size_t,    \
          OPENCL_EVENTS, int *)                                                                 \
    ENTRY(int, clEnqueueUnmapMemObject, ClQueue, ClMemory, void *, OPENCL_EVENTS)               \
    ENTRY(int, clEnqueueWriteBuffer, ClQueue, ClMemory, uint32_t, size_t, size_t, const void *, \
          OPENCL_EVENTS)                                                                        \
    ENTRY(int, clEnqueueFillBuffer, ClQueue, ClMemory, const void *, size_t, size_t, size_t,    \
          OPENCL_EVENTS)                                                                        \
    ENTRY(int, clEnqueueNDRangeKernel, ClQueue, ClKernel, uint32_t, const size_t *,             \
          const size_t *, const size_t *, OPENCL_EVENTS)                                        \
    ENTRY(int, clEnqueueReadBuffer, ClQueue, ClMemory, uint32_t, size_t, size_t, void *,        \
          OPENCL_EVENTS)                                                                        \
    ENTRY(int, clFinish, ClQueue)

// Each is OPENCL_NAME here, and CL_NAME in the headers.
#define OPENCL_CONSTANTS(CONSTANT)            \
    CONSTANT(PLATFORM_VERSION, 0x901)         \
    CONSTANT(PLATFORM_NAME, 0x902)            \
    CONSTANT(DEVICE_TYPE, 0x1000)             \
    CONSTANT(DEVICE_SINGLE_FP_CONFIG, 0x101b) \
    CONSTANT(DEVICE_NAME, 0x102b)             \
    CONSTANT(DRIVER_VERSION, 0x102d)          \
    CONSTANT(DEVICE_PROFILE, 0x102e)          \
    CONSTANT(DEVICE_VERSION, 0x102f)          \
    CONSTANT(DEVICE_EXTENSIONS, 0x1030)       \
    CONSTANT(DEVICE_PLATFORM, 0x1031)         \
    CONSTANT(DEVICE_DOUBLE_FP_CONFIG, 0x1032) \
    CONSTANT(DEVICE_HALF_FP_CONFIG, 0x1033)   \
    CONSTANT(CONTEXT_PLATFORM, 0x1084)        \
    CONSTANT(PROGRAM_BUILD_LOG, 0x1183)       \
    CONSTANT(KERNEL_WORK_GROUP_SIZE, 0x11b0)  \
    CONSTANT(DEVICE_TYPE_GPU, 4)              \
    CONSTANT(FP_DENORM, 1)                    \
    CONSTANT(MEM_READ_WRITE, 1)               \
    CONSTANT(MEM_ALLOC_HOST_PTR, 16)          \
    CONSTANT(MAP_READ, 1)                     \
    CONSTANT(MAP_WRITE, 2)

#define OPENCL_ENUMERATOR(name, value) OPENCL_##name = (value),
enum { OPENCL_CONSTANTS(OPENCL_ENUMERATOR) };
#define OPENCL_DEVICE_TYPE_ALL 0xffffffffU

#define OPENCL_POINTER(Result, name, ...) Result (*name)(__VA_ARGS__);
typedef struct {
    OPENCL_ENTRIES(OPENCL_POINTER)
} OpenclApi;

// Filled by opencl_load().
extern OpenclApi opencl;
bool opencl_load(Error *error);

// A driver shares our process. PoCL, for one, installs a handler that skips any instruction that
// raises SIGFPE. Every call goes between these two, which put back the handlers of crashes and the
// caller's floating-point mode. The driver gets the default mode.
void opencl_enter(void);
void opencl_leave(void);

// Fails, naming the call, unless the status is 0.
bool opencl_succeeded(int status, const char *call, Error *error);
#define OPENCL_TRY(name, ...) opencl_succeeded(opencl.name(__VA_ARGS__), #name, error)
