// The text of GPU kernels, put together from the device code that is built into the program.
#pragma once

#include "providers/platforms/base/platform.h"

// ulpscope_sincosf_sin
void kernel_name(const Function *function, KernelName name);

// A file of device_code/, with all that it includes.
void write_device_source(Text *source, const char *name);

// Likewise for a text that includes such files.
void write_with_includes(Text *source, const char *text);

// Of our own code that goes into kernels.
u64 wrapper_checksum(void);

// Starts a file of providers' kernels.
void write_kernel_body(Text *source);

// Whether a module has that loop, which can make its own inputs. Those in older bundles cannot.
bool module_takes_steps(const Text *code);

// A kernel (inputs..., out, count) that applies `callee`, whose floating type is `type`.
void write_provider_kernel(Text *source, const Function *function, const char *callee,
                           const char *type);

// The same, where the result has another format, and `result_type` unless that is NULL.
void write_mixed_kernel(Text *source, const Function *function, const char *callee,
                        const char *type, const char *result_type);

// Our own module for a job, with the kernels `generate` and `screen`, compiled as one.
bool compile_checker(PlatformId platform, const char *target, const Job *job, Text *code,
                     Error *error);

// The filter for hard cases, which is the same for every function: a module with the kernel `scan`.
bool compile_scanner(PlatformId platform, const char *target, Text *code, Error *error);

// The parts of that module: see device_code/gpu/kernel_batch.h.
typedef enum {
    PART_SCREEN,
    PART_FOLLOW_UP,
    PART_COUNT_RESULT,
    PART_DECIDE_RESULT,
    PART_GENERATE
} CheckerPart;
#define LAST_PART PART_GENERATE

// How many blocks of the screen must fit on a multiprocessor at once. More hide latency better, but
// each thread then has fewer registers.
int checker_blocks(const Job *job);

// The source of some parts, and how it is compiled. The outline still has its #include lines.
void outline_checker(Text *outline, const Job *job, CheckerPart first, CheckerPart last);
void write_checker(Text *source, const Job *job, CheckerPart first, CheckerPart last);
const char *const *checker_flags(PlatformId platform);
