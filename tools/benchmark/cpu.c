#include <time.h>

#include "conformance/inputs/inputs.h"
#include "conformance/oracle/numbers.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

enum { REPEATS = 3 };

typedef struct {
    float (*function)(float);
    atomic_uint_fast64_t next;
} BareCalls;

// Nothing but the calls: inputs are counted up, and results are dropped.
static void call_bare(void *context, int thread) {
    (void)thread;
    BareCalls *calls = context;
    float (*function)(float) = calls->function;
    for (u64 first; (first = atomic_fetch_add(&calls->next, 1 << 20)) < 1ULL << 32;)
        for (u32 i = 0; i < 1 << 20; i++)
            function(bits_float((u32)first + i));
}

typedef struct {
    double wall[REPEATS], cpu[REPEATS]; // in seconds
    double megabytes;
} Times;

// This build, and an older one if $ULPSCOPE_RELEASE names its program, against a baseline.
enum { THIS_BUILD, RELEASE, BUILD_COUNT };
typedef struct {
    Times baseline, builds[BUILD_COUNT];
} Runs;

static int repeats(void) { return setting("ULPSCOPE_ONCE") != NULL ? 1 : REPEATS; }
static int build_count(void) { return setting("ULPSCOPE_RELEASE") != NULL ? BUILD_COUNT : 1; }

static void time_one_run(const char *function, const char *const *words, int repeat, Times *times) {
    Timing timing = time_run(WORDS(function), words);
    times->wall[repeat] = timing.wall_seconds;
    times->cpu[repeat] = timing.cpu_seconds;
    times->megabytes = timing.peak_megabytes;
    results_free(&timing.results);
}

static void time_builds(const char *function, const char *const *words, int repeat, Runs *runs) {
    for (int build = 0; build < build_count(); build++) {
        other_program = build == RELEASE ? setting("ULPSCOPE_RELEASE") : NULL;
        time_one_run(function, words, repeat, &runs->builds[build]);
    }
    other_program = NULL;
}

// The first call starts both clocks, from 0, and the second stops them.
static void toggle_clocks(Times *times, int repeat) {
    times->wall[repeat] = seconds_now() - times->wall[repeat];
    times->cpu[repeat] = (double)clock() / CLOCKS_PER_SEC - times->cpu[repeat];
}

// A second is `scale` of the unit.
static void print_runs(Runs *runs, double scale, const char *unit, const char *baseline) {
    size_t count = (size_t)repeats();
    double wall = median(runs->baseline.wall, count);
    printf("  %-12s %6.2f %s\n", baseline, scale * wall, unit);
    for (int build = 0; build < build_count(); build++) {
        Times *times = &runs->builds[build];
        printf("  %-12s %6.2f %s, %.2f times; %.2f times in CPU time; %.0f MB\n",
               build == RELEASE ? "release" : "this build", scale * median(times->wall, count),
               unit, median(times->wall, count) / wall,
               median(times->cpu, count) / median(runs->baseline.cpu, count), times->megabytes);
    }
}

static void against_bare_calls(Provider *system) {
    Runs runs = {0};
    for (int repeat = 0; repeat < repeats(); repeat++) {
        BareCalls calls = {(float (*)(float))address_or_give_up(system, function_named("logf")), 0};
        toggle_clocks(&runs.baseline, repeat);
        run_on_threads(available_cores(), call_bare, &calls);
        toggle_clocks(&runs.baseline, repeat);
        time_builds("logf", WORDS("--provider", "system"), repeat, &runs);
    }
    printf("logf, all 2^32 inputs, %d threads:\n", available_cores());
    print_runs(&runs, 1, "s", "bare calls");
}

// The bare calls get the same inputs, from a block that is made beforehand.
static void log_on_one_core(Provider *system) {
    enum { BLOCK = 1 << 13, COUNT = 1 << 27 };
    const Function *log = function_named("log");
    double (*function)(double) = (double (*)(double))address_or_give_up(system, log);
    InputPlan plan;
    Error error;
    InputRequest request = {.random_count = COUNT, .seed = DEFAULT_SEED};
    require(plan_inputs(&request, log, &plan, &error), error.message);
    static double inputs[BLOCK];
    for (u64 i = 0; i < BLOCK; i++)
        inputs[i] =
            bits_double(generate_input(&plan.parts[0].generator, log->signature, i).bits[0]);
    Runs runs = {0};
    for (int repeat = 0; repeat < repeats(); repeat++) {
        toggle_clocks(&runs.baseline, repeat);
        for (u32 i = 0; i < COUNT; i++)
            function(inputs[i % BLOCK]);
        toggle_clocks(&runs.baseline, repeat);
        time_builds("log", WORDS("--provider", "system", "--random", "2^27", "--threads", "1"),
                    repeat, &runs);
    }
    printf("log, one core, for each of 2^27 random inputs:\n");
    print_runs(&runs, 1e9 / COUNT, "ns", "bare calls");
    input_plan_free(&plan);
}

// lgammaf_r does the same work, but writes no global.
static void lgammaf_on_all_cores(void) {
    const char *const *words = WORDS("--provider", "system", "--range", "0x1p-4:0x1p4");
    Runs runs = {0};
    for (int repeat = 0; repeat < repeats(); repeat++) {
        time_one_run("lgammaf_r.log", words, repeat, &runs.baseline);
        time_builds("lgammaf", words, repeat, &runs);
    }
    printf("lgammaf, 2^26 inputs, %d threads:\n", available_cores());
    print_runs(&runs, 1, "s", "lgammaf_r");
}

// Wall time for one input of a sweep, from evenly spread slices of it: MPFR would take a day on
// all.
static double nanoseconds_in_slices(const char *function, const char *provider, const char *oracle,
                                    u64 slice) {
    enum { SLICES = 32 };
    Format format = format_of(FORMAT_F32);
    double seconds = 0;
    for (u64 i = 0; i < SLICES; i++) {
        u64 first = (2 * i + 1) * (position_of(format, line_top_magnitude(format)) / SLICES / 2);
        const char *range =
            PRINTED("%s:%s", value_text(FORMAT_F32, encoding_at(format, first)).text,
                    value_text(FORMAT_F32, encoding_at(format, first + slice - 1)).text);
        Timing timing = time_run(
            WORDS(function), WORDS("--provider", provider, "--range", range, "--oracle", oracle));
        seconds += timing.results.rows.items[0].seconds;
        results_free(&timing.results);
    }
    return 1e9 * seconds / (double)(SLICES * slice);
}

void benchmark_oracle(void) {
    Timing probe =
        time_run(BINARY32_SUITE, WORDS("--provider", "system,llvm-libm:cpu", "--range", "2:2"));
    double ratios[64];
    size_t count = 0;
    FOR_EACH (row, probe.results.rows) {
        const char *function = row->function;
        if (!same_text(row->provider, "system"))
            continue;
        const char *provider = row_verdict(row) == VERDICT_SKIPPED ? "llvm-libm:cpu" : "system";
        double fast = nanoseconds_in_slices(function, provider, "screened", 1 << 22);
        double slow = nanoseconds_in_slices(function, provider, "mpfr", 1 << 15);
        printf("  %-12s %6.2f ns an input, MPFR %7.1f ns: %4.0f times\n", function, fast, slow,
               ratios[count++] = slow / fast);
    }
    printf("median: %.0f times faster than --oracle mpfr\n", median(ratios, count));
    results_free(&probe.results);
}

void benchmark_cpu(void) {
    Provider system = open_or_give_up("system", PLATFORM_CPU);
    printf("%s\n", repeats() == 1 ? "One run of each." : "The median of three runs of each.");
    against_bare_calls(&system);
    log_on_one_core(&system);
    lgammaf_on_all_cores();
    provider_close(&system);
}

// The search against random sampling, with as many evaluations as the search made in its time.
void benchmark_search(void) {
    static const char *const FUNCTIONS[] = {"cbrt", "log10", "exp10", "j0"};
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        Timing search =
            time_command(WORDS("search", FUNCTIONS[i], "--time", "20s", "--json", "-"), true);
        const Measures *found = &search.results.rows.items->measures;
        CountText count = count_digits(found->inputs);
        Timing random = time_run(WORDS(FUNCTIONS[i]), WORDS("--random", count.text));
        printf("%-6s %11s evaluations: %.5g ulp at %s; random inputs %.5g\n", FUNCTIONS[i],
               count.text, found->max_ulp, found->worst->args.items[0],
               random.results.rows.items->measures.max_ulp);
        results_free(&search.results);
        results_free(&random.results);
    }
}
