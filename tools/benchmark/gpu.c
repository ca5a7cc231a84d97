#include <math.h>
#include <string.h>

#include "generators/random.h"
#include "tools/benchmark/benchmark.h"

enum { REPEATS = 3, MAX_ROWS = 256 };

typedef struct {
    size_t count;
    double seconds[MAX_ROWS]; // of each row
    double wall_seconds, peak_megabytes;
    Results results;
} Medians;

// A first, short run warms the cache.
static Medians measure(const char *const *functions, const char *const *words, int repeats) {
    Command short_run = {0};
    command_add_all(&short_run, words);
    COMMAND_ADD(&short_run, "--random", "1");
    Medians found = {.results = time_run(functions, short_run.words).results};
    double seconds[MAX_ROWS][REPEATS];
    double wall[REPEATS];
    found.count = found.results.rows.count;
    for (int repeat = 0; repeat < repeats; repeat++) {
        Timing timing = time_run(functions, words);
        for (size_t row = 0; row < found.count; row++)
            seconds[row][repeat] = timing.results.rows.items[row].seconds;
        wall[repeat] = timing.wall_seconds;
        found.peak_megabytes = timing.peak_megabytes;
        results_free(&found.results);
        found.results = timing.results;
    }
    for (size_t row = 0; row < found.count; row++)
        found.seconds[row] = median(seconds[row], (size_t)repeats);
    found.wall_seconds = median(wall, (size_t)repeats);
    return found;
}

static void sweep_suite(const char *provider) {
    Medians found = measure(BINARY32_SUITE, WORDS("--provider", provider), REPEATS);
    printf("%s, all 2^32 inputs (ms / MPFR calls):\n ", provider);
    for (size_t i = 0; i < found.count; i++) {
        const Row *row = &found.results.rows.items[i];
        printf(" %s %.1f/%lu%s", row->function, 1e3 * found.seconds[i], (u64)row->mpfr_calls,
               i % 5 == 4 ? "\n " : "");
    }
    double middle = median(found.seconds, found.count);
    printf("\n  median %.1f ms, worst %.1f ms; all %zu rows in %.2f s of wall time; %.0f MB\n",
           1e3 * middle, 1e3 * found.seconds[found.count - 1], found.count, found.wall_seconds,
           found.peak_megabytes);
    results_free(&found.results);
}

static bool is_swept_whole(const Function *function) {
    return function->format == FORMAT_F32 && function->signature.arity == 1;
}

static bool is_screened_binary64(const Function *function) {
    return function->format == FORMAT_F64 && function->operation->has_screen;
}

// Each is a pattern such as [l]ogf, since a plain name that no provider has would be an error.
static const char *const *patterns_for(bool (*is_wanted)(const Function *)) {
    static char patterns[MAX_FUNCTIONS][64];
    static const char *wanted[MAX_FUNCTIONS + 1];
    size_t count = 0;
    for (int i = 0; i < function_count(); i++) {
        const char *name = all_functions()[i].name;
        if (is_wanted(&all_functions()[i]) && PRINT_TO(patterns[i], "[%c]%s", *name, name + 1))
            wanted[count++] = patterns[i];
    }
    wanted[count] = NULL;
    return wanted;
}

// A function's providers are swept together, so its rows all have the same time.
static void sweep_all_for_three(void) {
    Medians found =
        measure(patterns_for(is_swept_whole),
                WORDS("--provider", "cuda-math:cuda,llvm-libm:cuda,hip-math:cuda"), REPEATS);
    const char *last = "";
    double total = 0;
    size_t rows = 0;
    size_t functions = 0;
    printf("three providers, all 2^32 inputs (ms):");
    for (size_t i = 0; i < found.count; i++) {
        const char *name = found.results.rows.items[i].function;
        rows += found.seconds[i] > 0;
        if (found.seconds[i] == 0 || same_text(name, last))
            continue;
        printf("%s %s %.0f", functions++ % 8 == 0 ? "\n " : "", name, 1e3 * found.seconds[i]);
        total += found.seconds[i];
        last = name;
    }
    printf("\n  %zu functions, %zu rows: %.2f s in sweeps, %.2f s of wall time; %.0f MB\n",
           functions, rows, total, found.wall_seconds, found.peak_megabytes);
    results_free(&found.results);
}

static bool is_in_suite(const Function *function) {
    for (const char *const *name = BINARY32_SUITE; *name != NULL; name++)
        if (strcspn(function->name, ".") == strlen(*name) && starts_with(function->name, *name))
            return true;
    return false;
}

static void time_without_screen(void) {
    const Provider providers[] = {open_or_give_up("cuda-math", PLATFORM_CUDA),
                                  open_or_give_up("llvm-libm", PLATFORM_CUDA),
                                  open_or_give_up("hip-math", PLATFORM_CUDA)};
    double alone[2][MAX_ROWS];
    size_t count = 0;
    FirstStages all = {0};
    for (const Function *function = all_functions(); function < all_functions() + function_count();
         function++) {
        if (!is_swept_whole(function))
            continue;
        FirstStages three = time_first_stages(function, providers, COUNT_OF(providers));
        all.kernels += three.kernels;
        all.seconds += three.seconds;
        if (!is_in_suite(function))
            continue;
        for (int i = 0; i < 2; i++)
            alone[i][count] = time_first_stages(function, &providers[i], 1).seconds;
        count++;
    }
    printf("without the screen: median %.1f ms for cuda-math, %.1f ms for llvm-libm; %.2f s for "
           "all %d kernels of three providers\n",
           1e3 * median(alone[0], count), 1e3 * median(alone[1], count), all.seconds, all.kernels);
}

static void report(const char *title, Medians found) {
    double slowest = 0;
    for (size_t i = 0; i < found.count; i++)
        slowest = found.seconds[i] > slowest ? found.seconds[i] : slowest;
    printf("%s: %.1f ms for the slowest row, %.2f s of wall time\n", title, 1e3 * slowest,
           found.wall_seconds);
    results_free(&found.results);
}

static void sample_binary64(const char *distribution) {
    Medians found = measure(patterns_for(is_screened_binary64),
                            WORDS("--format", "f64", "--provider", "cuda-math:cuda", "--random",
                                  "2^32", "--distribution", distribution),
                            1);
    size_t count = 0;
    size_t slowest = 0;
    double seconds[MAX_ROWS];
    for (size_t i = 0; i < found.count; i++) {
        slowest = found.seconds[i] > found.seconds[slowest] ? i : slowest;
        if (found.seconds[i] > 0)
            seconds[count++] = found.seconds[i];
    }
    printf("binary64, 2^32 %s inputs, %zu rows: median %.0f ms, worst %.0f ms (%s)\n", distribution,
           count, 1e3 * median(seconds, count), 1e3 * found.seconds[slowest],
           found.results.rows.items[slowest].function);
    results_free(&found.results);
}

void benchmark_sweeps(void) {
    sweep_suite("cuda-math:cuda");
    sweep_suite("llvm-libm:cuda");
    report("logf sincosf, llvm-libm and cuda-math",
           measure(WORDS("logf", "sincosf"), WORDS("--provider", "llvm-libm:cuda,cuda-math:cuda"),
                   REPEATS));
    report(
        "one input, which is start-up alone",
        measure(WORDS("logf"), WORDS("--provider", "cuda-math:cuda", "--range", "2:2"), REPEATS));
    report("--suite llvm for cuda-math",
           measure(WORDS("--suite", "llvm"), WORDS("--provider", "cuda-math:cuda"), 1));
}

void benchmark_gpu(void) {
    sweep_all_for_three();
    report("log, 2^32 random inputs in [0, inf]",
           measure(WORDS("log"),
                   WORDS("--provider", "cuda-math:cuda", "--random", "2^32", "--range", "0:inf"),
                   REPEATS));
    sample_binary64("focused");
    time_without_screen();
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
