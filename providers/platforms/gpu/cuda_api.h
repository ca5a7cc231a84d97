// The entry points of the CUDA driver that we use. They are declared here so that building needs no
// CUDA; a test holds them against cuda.h where there is one.
#pragma once

#include <stddef.h>

struct CUctx_st;
struct CUstream_st;
struct CUmod_st;
struct CUfunc_st;
struct CUlinkState_st;

// Each returns a CUresult.
#define CUDA_ENTRIES(ENTRY)                                                                     \
    ENTRY(cuInit, unsigned)                                                                     \
    ENTRY(cuDriverGetVersion, int *)                                                            \
    ENTRY(cuGetErrorString, unsigned, const char **)                                            \
    ENTRY(cuDeviceGetCount, int *)                                                              \
    ENTRY(cuDeviceGet, int *, int)                                                              \
    ENTRY(cuDeviceGetName, char *, int, int)                                                    \
    ENTRY(cuDeviceGetAttribute, int *, unsigned, int)                                           \
    ENTRY(cuDevicePrimaryCtxRetain, struct CUctx_st **, int)                                    \
    ENTRY(cuCtxSetCurrent, struct CUctx_st *)                                                   \
    ENTRY(cuCtxGetCurrent, struct CUctx_st **)                                                  \
    ENTRY(cuCtxGetDevice, int *)                                                                \
    ENTRY(cuPointerGetAttribute, void *, unsigned, unsigned long long)                          \
    ENTRY(cuMemAlloc_v2, unsigned long long *, size_t)                                          \
    ENTRY(cuMemGetInfo_v2, size_t *, size_t *)                                                  \
    ENTRY(cuMemAllocHost_v2, void **, size_t)                                                   \
    ENTRY(cuMemFreeHost, void *)                                                                \
    ENTRY(cuMemFree_v2, unsigned long long)                                                     \
    ENTRY(cuMemcpyHtoDAsync_v2, unsigned long long, const void *, size_t, struct CUstream_st *) \
    ENTRY(cuMemcpyDtoHAsync_v2, void *, unsigned long long, size_t, struct CUstream_st *)       \
    ENTRY(cuMemcpyDtoDAsync_v2, unsigned long long, unsigned long long, size_t,                 \
          struct CUstream_st *)                                                                 \
    ENTRY(cuCtxSynchronize, void)                                                               \
    ENTRY(cuStreamCreate, struct CUstream_st **, unsigned)                                      \
    ENTRY(cuStreamDestroy_v2, struct CUstream_st *)                                             \
    ENTRY(cuStreamSynchronize, struct CUstream_st *)                                            \
    ENTRY(cuLinkCreate_v2, unsigned, unsigned *, void **, struct CUlinkState_st **)             \
    ENTRY(cuLinkAddData_v2, struct CUlinkState_st *, unsigned, void *, size_t, const char *,    \
          unsigned, unsigned *, void **)                                                        \
    ENTRY(cuLinkComplete, struct CUlinkState_st *, void **, size_t *)                           \
    ENTRY(cuLinkDestroy, struct CUlinkState_st *)                                               \
    ENTRY(cuModuleLoadData, struct CUmod_st **, const void *)                                   \
    ENTRY(cuModuleUnload, struct CUmod_st *)                                                    \
    ENTRY(cuModuleGetFunction, struct CUfunc_st **, struct CUmod_st *, const char *)            \
    ENTRY(cuLaunchKernel, struct CUfunc_st *, unsigned, unsigned, unsigned, unsigned, unsigned, \
          unsigned, unsigned, struct CUstream_st *, void **, void **)

enum {
    CUDA_STATUS_NO_DEVICE = 100,
    CUDA_ATTRIBUTE_MAJOR = 75,
    CUDA_ATTRIBUTE_MINOR = 76,
    CUDA_POINTER_ON_DEVICE = 3,
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_INPUT_CUBIN = 0,
    CUDA_INPUT_PTX = 1,
};

#define CUDA_EXTRA_END ((void *)0)
#define CUDA_EXTRA_BUFFER ((void *)1)
#define CUDA_EXTRA_SIZE ((void *)2)
