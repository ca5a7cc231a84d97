// The entry points of the HIP runtime that we use. They are declared here so that building needs no
// HIP; a test holds them against the real headers.
#pragma once

#include <stddef.h>

#include "support/error.h"

struct ihipStream_t;
struct ihipModule_t;
struct ihipModuleSymbol_t;
struct hipDeviceProp_t;

#define HIP_ENTRIES(ENTRY)                                                                     \
    ENTRY(const char *, hipGetErrorString, unsigned)                                           \
    ENTRY(unsigned, hipRuntimeGetVersion, int *)                                               \
    ENTRY(unsigned, hipGetDeviceCount, int *)                                                  \
    ENTRY(unsigned, hipGetDevice, int *)                                                       \
    ENTRY(unsigned, hipSetDevice, int)                                                         \
    ENTRY(unsigned, hipDeviceGetName, char *, int, int)                                        \
    ENTRY(unsigned, hipGetDeviceProperties, struct hipDeviceProp_t *, int)                     \
    ENTRY(unsigned, hipMalloc, void **, size_t)                                                \
    ENTRY(unsigned, hipMemGetInfo, size_t *, size_t *)                                         \
    ENTRY(unsigned, hipFree, void *)                                                           \
    ENTRY(unsigned, hipMemGetAddressRange, void **, size_t *, void *)                          \
    ENTRY(unsigned, hipMemcpyHtoDAsync, void *, void *, size_t, struct ihipStream_t *)         \
    ENTRY(unsigned, hipMemcpyDtoHAsync, void *, void *, size_t, struct ihipStream_t *)         \
    ENTRY(unsigned, hipMemcpyDtoDAsync, void *, void *, size_t, struct ihipStream_t *)         \
    ENTRY(unsigned, hipDeviceSynchronize, void)                                                \
    ENTRY(unsigned, hipStreamCreateWithFlags, struct ihipStream_t **, unsigned)                \
    ENTRY(unsigned, hipStreamDestroy, struct ihipStream_t *)                                   \
    ENTRY(unsigned, hipStreamSynchronize, struct ihipStream_t *)                               \
    ENTRY(unsigned, hipModuleLoadData, struct ihipModule_t **, const void *)                   \
    ENTRY(unsigned, hipModuleUnload, struct ihipModule_t *)                                    \
    ENTRY(unsigned, hipModuleGetFunction, struct ihipModuleSymbol_t **, struct ihipModule_t *, \
          const char *)                                                                        \
    ENTRY(unsigned, hipModuleLaunchKernel, struct ihipModuleSymbol_t *, unsigned, unsigned,    \
          unsigned, unsigned, unsigned, unsigned, unsigned, struct ihipStream_t *, void **,    \
          void **)

enum {
    HIP_STATUS_NO_DEVICE = 100,
    HIP_STREAM_NON_BLOCKING = 1,
    HIP_PROPERTIES_ROOM = 8192, // far more than any release's hipDeviceProp_t
    HIP_NAME_SIZE = 256,        // of its first field
};

#define HIP_EXTRA_BUFFER ((void *)1)
#define HIP_EXTRA_SIZE ((void *)2)
#define HIP_EXTRA_END ((void *)3)

// libamdhip64, loaded once.
void *hip_library(Error *error);

// After that: why it is not the one of $ROCM_PATH; or "".
const char *hip_library_note(void);

// As "5.2.21153"; needs no GPU.
bool hip_version(char *version, size_t size, Error *error);
