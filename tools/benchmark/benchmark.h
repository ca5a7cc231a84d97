// ulpscope-benchmark: the figures of docs/measurements/. It times the program beside it.
#pragma once

#include <stdio.h>

#include "conformance/results/results.h"
#include "providers/base/provider.h"

// The functions that the medians are taken over. Ends with NULL.
extern const char *const BINARY32_SUITE[];

typedef struct {
    Results results;
    double wall_seconds, cpu_seconds, peak_megabytes;
} Timing;

// Ends the benchmark if the file has none.
Results load_results(FILE *file);

// If not NULL, the next two time this program, and not the one beside the benchmark.
extern const char *other_program;

// `ulpscope WORDS`. Ends the benchmark if that cannot run.
Timing time_command(const char *const *words, bool prints_json);

// `ulpscope run FUNCTIONS WORDS`
Timing time_run(const char *const *functions, const char *const *words);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Sorts them.
double median(double *values, size_t count);

// Ends the benchmark unless it holds.
_Noreturn void give_up(const char *why);
static inline void require(bool holds, const char *why) {
    if (!holds)
        give_up(why);
}
Provider open_or_give_up(const char *name, PlatformId platform);
void *address_or_give_up(Provider *provider, const Function *function);

// On the first CUDA device, which becomes this thread's. A failure ends the benchmark.
void cuda_must(int status);
const char *cuda_target(void);
Kernel load_on_cuda(Provider *provider, const Function *function);

// The seconds that all inputs of a one-argument binary32 function take in the provider's kernels.
double time_first_stages(const Function *function, Provider provider);

void benchmark_arrays(void);
void benchmark_cpu(void);
void benchmark_hard(void);
void benchmark_hard_gpu(void);
void benchmark_history(void);
void benchmark_llvm_method(void);
void benchmark_oracle(void);
void benchmark_outliers(void);
void benchmark_pairs(void);
void benchmark_search(void);
void benchmark_sweeps(void);
