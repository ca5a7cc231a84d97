// Our own time for an input of each function, in each rounding mode, and the functions for which it
// is far above that of their neighbours. No provider is called: correct results are made
// beforehand, and looked up.
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "conformance/audit/audit.h"
#include "conformance/profiles/profile.h"
#include "providers/platforms/cpu/cpu.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

enum { SLICE = 4 * CPU_BLOCK, MOST_SLICES = 48, MPFR_SAMPLES = 16, OUTLIER_RATIO = 5 };

// In nanoseconds for an input.
typedef struct {
    double screen, mpfr;
} Cost;

typedef struct {
    Platform cpu;
    Profile profile;
    atomic_int next;
    Cost costs[MAX_FUNCTIONS][ROUNDING_COUNT];
} Survey;

// One thread's.
typedef struct {
    CpuBlock block;
    Job job;
    Findings findings;
    u64 results[MOST_SLICES * SLICE];
    Input left[MOST_SLICES]; // one that the screen left, from each slice
} Workspace;

static double thread_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double mpfr_nanoseconds(const Job *job, const Input *input) {
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    double start = thread_nanoseconds();
    oracle_set_input(&oracle, input);
    oracle_judge(&oracle, oracle.correct.value, 0);
    double taken = thread_nanoseconds() - start;
    oracle_clear(&oracle);
    return taken;
}

// Each lies at a random place in its share of the inputs, so that they do not all begin a binade.
static Span slice_of(const InputPart *part, u32 slice, u32 slices) {
    u64 share = (u64)part->count / slices;
    u32 count = (u32)count_min(share, SLICE);
    return (Span){.first = slice * share + splitmix64(slice) % (share / count) * count,
                  .stride = 1,
                  .count = count,
                  .audit_shift = 31,
                  .index = (u64)slice * SLICE};
}

// Where the enclosure does not tell the correct result, any that is near it goes the same way.
static void make_results(Workspace *space, const CpuScreen *screen, const Generator *generator,
                         const Span *span) {
    const Task *task = &space->job.task;
    Format format = result_format(setup_of(task));
    CpuBlock *block = &space->block;
    for (u32 first = 0; first < span->count; first += CPU_BLOCK) {
        block->count = (u32)count_min(span->count - first, CPU_BLOCK);
        for (u32 at = 0; at < block->count; at++) {
            Input input = generate_input(generator, task->signature, span->first + first + at);
            for (int i = 0; i < task->signature.arity; i++)
                format_store(format_of(task->signature.arguments[i]), block->arguments[i], at,
                             input.bits[i]);
        }
        screen->enclose(task, block);
        for (u32 at = 0; at < block->count; at++) {
            Interval value = block_input(task->signature, block, at).value;
            Placement placed = place(format, task->rounding, value);
            value.radius = 0;
            placed = placed.known ? placed : place(format, task->rounding, value);
            format_store(format, space->results, span->index + first + at,
                         placed.reference.correct);
        }
    }
}

// The slices are screened twice. The first time raises the records, as a sweep's pilot does.
static void time_screened(Survey *survey, Workspace *space, const InputPart *part, Cost *cost) {
    Job *job = &space->job;
    Findings *findings = &space->findings;
    u32 slices = (u32)count_min((part->count + SLICE - 1) / SLICE, MOST_SLICES);
    u64 inputs = 0;
    u64 undecided = 0;
    u32 kept = 0;
    Error error;
    memset(&space->block, 0, sizeof space->block);
    memset(findings, 0, findings_head_size(job));
    findings->counters[0].always_writes = true;
    for (u32 turn = 0; turn < 2 * slices; turn++) {
        Span span = slice_of(part, turn % slices, slices);
        if (turn < slices)
            make_results(space, cpu_screen_for(&survey->cpu, job), &part->generator, &span);
        findings->undecided_count = 0;
        double start = thread_nanoseconds();
        require(
            survey->cpu.ops->screen(&survey->cpu, job, &part->generator, &span, findings, &error),
            error.message);
        double taken = thread_nanoseconds() - start;
        for (int by = 0; by < RANKING_COUNT; by++)
            findings->counters[0].worst_keys[by] |= PLACE_BEFORE_SPAN;
        if (turn < slices)
            continue;
        cost->screen += taken;
        inputs += span.count;
        undecided += findings->undecided_count;
        if (findings->undecided_count > 0)
            space->left[kept++] = findings->undecided[findings->undecided_count / 2].input;
    }
    cost->screen /= (double)inputs;
    u32 samples = kept < MPFR_SAMPLES ? kept : MPFR_SAMPLES;
    for (u32 i = 0; i < samples; i++)
        cost->mpfr += mpfr_nanoseconds(job, &space->left[i * kept / samples]) / samples *
                      (double)undecided / (double)inputs;
}

static bool is_screened(const Function *function) {
    return best_cpu_screen(function) != NULL && !has_extended(function->signature);
}

static void time_function(Survey *survey, Workspace *space, const Function *function) {
    InputPlan plan;
    Error error;
    InputRequest request = {.seed = DEFAULT_SEED};
    require(check_inputs(&request, function, &plan, &error), error.message);
    Count combinations = count_combinations(&plan, function->signature);
    request.exhaustive = combinations <= 1ULL << 32;
    request.random_count = request.exhaustive ? 0 : 1 << 28;
    input_plan_free(&plan);
    if (combinations < 1 << 16) // MPFR alone would take no time to speak of
        return;
    require(plan_inputs(&request, function, &plan, &error), error.message);
    const InputPart *part = plan.parts;
    bool screened = is_screened(function);
    for (Rounding rounding = 0; rounding < (screened ? ROUNDING_COUNT : 1); rounding++) {
        Cost *cost = &survey->costs[function->index][rounding];
        space->job = (Job){function,
                           {function->id, function->signature, rounding,
                            profile_rule(&survey->profile, function, rounding, NULL)},
                           .kernel_count = 1,
                           .kernels = {stored_kernel(space->results)}};
        if (screened)
            time_screened(survey, space, part, cost);
        for (u64 i = 0; !screened && i < MPFR_SAMPLES; i++) {
            Input input = plan_input(&plan, function->signature, splitmix64(i) % (u64)part->count);
            cost->mpfr += mpfr_nanoseconds(&space->job, &input) / MPFR_SAMPLES;
        }
    }
    input_plan_free(&plan);
}

static void time_functions(void *context, int thread) {
    (void)thread;
    Survey *survey = context;
    Workspace *space = aligned_alloc(_Alignof(Workspace), sizeof *space);
    require(space != NULL, "out of memory");
    for (int i; (i = survey->next++) < function_count();)
        time_function(survey, space, &all_functions()[i]);
    free(space);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

// A function's neighbours are those of its group.
static const char *const GROUPS[] = {"8 bits or fewer",
                                     "8 bits or fewer, several arguments",
                                     "f16, bf16, tf32",
                                     "f16, bf16, tf32, several arguments",
                                     "f32",
                                     "f32, several arguments",
                                     "f64",
                                     "f64, several arguments",
                                     "conversions",
                                     "extended, and others with no screen",
                                     "complex",
                                     "complex, extended"};
enum { CONVERSIONS = 8, UNSCREENED, COMPLEX_GROUP };

static size_t group_of(const Function *function) {
    if (!is_screened(function))
        return is_complex(function) ? COMPLEX_GROUP + has_extended(function->signature)
                                    : UNSCREENED;
    int width = format_width(format_of(function->format));
    int group = 2 * ((width > 8) + (width > 19) + (width > 32)) + (function->signature.arity > 1);
    return is_conversion(function) ? CONVERSIONS : (size_t)group;
}

static double total(Cost cost) { return cost.screen + cost.mpfr; }

// To nearest, or in the slowest of the directed modes.
static Cost cost_of(const Survey *survey, int function, bool directed) {
    const Cost *costs = survey->costs[function];
    Cost slowest = costs[directed];
    for (int rounding = ROUND_UP; directed && rounding < ROUNDING_COUNT; rounding++)
        slowest = total(costs[rounding]) > total(slowest) ? costs[rounding] : slowest;
    return slowest;
}

static void print_group(const Survey *survey, size_t group, bool directed) {
    static double totals[MAX_FUNCTIONS];
    static int members[MAX_FUNCTIONS];
    size_t count = 0;
    for (int i = 0; i < function_count(); i++)
        if (total(cost_of(survey, i, directed)) > 0 && group_of(&all_functions()[i]) == group) {
            members[count] = i;
            totals[count++] = total(cost_of(survey, i, directed));
        }
    if (count == 0)
        return;
    double middle = median(totals, count);
    int column = directed ? printf("  directed: median %.1f", middle)
                          : printf("%s (%zu): median %.1f", GROUPS[group], count, middle);
    for (size_t i = 0; i < count; i++) {
        Cost cost = cost_of(survey, members[i], directed);
        if (total(cost) < OUTLIER_RATIO * middle)
            continue;
        column += printf(";");
        column = column > 90 ? printf("\n   ") : column;
        column += printf(" %s %.0f", all_functions()[members[i]].name, total(cost));
        if (cost.screen > 0 && cost.mpfr > cost.screen)
            column += printf(" (MPFR)");
    }
    printf("\n");
}

void benchmark_outliers(void) {
    static Survey survey;
    Error error;
    survey.cpu.facts = json_object();
    require(cpu_open(&survey.cpu, &error) && profile_load(&survey.profile, "opencl", &error),
            error.message);
    run_on_threads(available_cores(), time_functions, &survey);
    for (size_t group = 0; group < COUNT_OF(GROUPS); group++) {
        print_group(&survey, group, false);
        print_group(&survey, group, true);
    }
    profile_free(&survey.profile);
    platform_close(&survey.cpu);
}
