#include <math.h>

#include "generators/random.h"
#include "tools/benchmark/benchmark.h"

enum { MAX_ROWS = 32 };

// The second of two runs, so that the cache is warm.
static void sweep_suite(const char *name) {
    const char *const *words = WORDS("--provider", PRINTED("%s:cuda", name));
    Timing timing = time_run(BINARY32_SUITE, words);
    results_free(&timing.results);
    timing = time_run(BINARY32_SUITE, words);
    Provider provider = open_or_give_up(name, PLATFORM_CUDA);
    double whole[MAX_ROWS];
    double alone[MAX_ROWS];
    size_t count = 0;
    printf("%s, all 2^32 inputs (ms for the sweep / for the provider's kernels alone):", name);
    FOR_EACH (row, timing.results.rows) {
        if (row->seconds == 0)
            continue;
        whole[count] = row->seconds;
        alone[count] = time_first_stages(function_named(row->function), provider);
        printf("%s %s %.1f/%.1f", count % 5 == 0 ? "\n " : "", row->function, 1e3 * whole[count],
               1e3 * alone[count]);
        count++;
    }
    require(count > 0, "no function was swept");
    printf("\n  median %.1f/%.1f; all %zu rows in %.2f s of wall time\n",
           1e3 * median(whole, count), 1e3 * median(alone, count), count, timing.wall_seconds);
    results_free(&timing.results);
    provider_close(&provider);
}

void benchmark_sweeps(void) {
    sweep_suite("cuda-math");
    sweep_suite("llvm-libm");
    sweep_suite("hip-math");
}

enum { SAMPLES = 32, FUNCTIONS = 3, GPUS = 1000 };

// What all 2^64 pairs of a binary32 function would cost, from a sample of its shards.
// A shard is one x, from each 32nd of all, with every y.
void benchmark_pairs(void) {
    static const char *const NAMES[FUNCTIONS + 1] = {"powf", "atan2f", "hypotf", NULL};
    const u64 stretch = (1ULL << 32) / SAMPLES;
    double total[FUNCTIONS] = {0};
    double slowest[FUNCTIONS] = {0};
    for (u64 sample = 0; sample < SAMPLES; sample++) {
        const char *shard = PRINTED(
            "%s/2^32", count_digits(sample * stretch + splitmix64(sample) % stretch + 1).text);
        Timing timing = time_run(
            NAMES, WORDS("--provider", "cuda-math:cuda", "--exhaustive", "--shard", shard));
        for (size_t i = 0; i < FUNCTIONS; i++) {
            total[i] += timing.results.rows.items[i].seconds;
            slowest[i] = fmax(slowest[i], timing.results.rows.items[i].seconds);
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
