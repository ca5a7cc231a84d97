// What all 2^64 pairs of a binary32 function would cost, from a sample of its shards.
#include <stdio.h>

#include "generators/random.h"
#include "tools/benchmark/benchmark.h"

enum { SAMPLES = 32, FUNCTIONS = 3, GPUS = 1000 };

// A shard is one x, from each 32nd of all, with every y.
void benchmark_pairs(void) {
    static const char *const NAMES[FUNCTIONS + 1] = {"powf", "atan2f", "hypotf", NULL};
    const u64 stretch = (1ULL << 32) / SAMPLES;
    double total[FUNCTIONS] = {0};
    double slowest[FUNCTIONS] = {0};
    for (u64 sample = 0; sample < SAMPLES; sample++) {
        char shard[32];
        PRINT_TO(shard, "%s/2^32",
                 count_digits(sample * stretch + splitmix64(sample) % stretch + 1).text);
        Timing timing = time_run(
            NAMES, WORDS("--provider", "cuda-math:cuda", "--exhaustive", "--shard", shard));
        for (size_t i = 0; i < FUNCTIONS; i++) {
            total[i] += row_seconds(&timing, i);
            slowest[i] =
                row_seconds(&timing, i) > slowest[i] ? row_seconds(&timing, i) : slowest[i];
        }
        results_free(&timing.results);
    }
    for (size_t i = 0; i < FUNCTIONS; i++) {
        double days = total[i] / SAMPLES * 0x1p32 / 86400;
        printf("%s: mean %.1f ms for 2^32 pairs, slowest %.0f ms; so %.1f GPU years, or %.1f days "
               "on %d GPUs\n",
               NAMES[i], 1e3 * total[i] / SAMPLES, 1e3 * slowest[i], days / 365.25, days / GPUS,
               GPUS);
    }
}
