#include "conformance/run/cpu_build.h"

#include <stdlib.h>

#include "conformance/audit/audit.h"
#include "conformance/inputs/edges.h"
#include "conformance/results/examples.h"
#include "conformance/results/row_text.h"

enum {
    SAMPLE = 1 << 18,     // of each part: 512 for each binade of binary32, in a few milliseconds
    MOST_JUDGED = 1 << 12 // of the differences that matter
};

// Random places reach all patterns of low bits, and spread the first differences over the range.
static void add_part(const Function *function, const Generator *generator, Count count,
                     Text *inputs) {
    u64 most = has_order(function) ? SAMPLE / 64 : SAMPLE;
    for (u64 i = 0; i < count_min(count, most); i++) {
        Input input = generate_input(generator, function->signature,
                                     count > most ? (u64)(splitmix64(i) % count) : i);
        text_append(inputs, &input, sizeof input);
    }
}

// Only inputs that the job may have, since the code may be meant for no others.
static void add_sample(const Function *function, const InputPlan *plan, Text *inputs) {
    bool wants_edges = false;
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        wants_edges |= part->hard != NULL || part->search != NULL ||
                       (part->generator.kind == GENERATE_EXHAUSTIVE && part->count > SAMPLE);
    if (wants_edges && plan->parts->generator.kind != GENERATE_LISTED)
        list_edges(function, plan->ranges, inputs);
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if (part->tally == INPUTS_FIXED && part->search != NULL)
            add_part(function, &(Generator){.kind = GENERATE_LISTED, .listed = part->search->seeds},
                     part->search->seed_count, inputs);
        else if (part->tally == INPUTS_FIXED && part->hard == NULL)
            add_part(function, &part->generator, part->count, inputs);
}

static void add_examples(const Examples *examples, Text *inputs) {
    for (int i = 0; i < examples->count; i++)
        text_append(inputs, &examples->first[i].input, sizeof(Input));
}

// The GPU's worst inputs are where the CPU's result is the likeliest to differ, and to matter.
static void add_named(const Result *result, Text *inputs) {
    for (int i = 0; i < RANKING_COUNT; i++)
        if (result->worst[i].level != NO_LEVEL)
            text_append(inputs, &result->worst[i].example.input, sizeof(Input));
    for (int i = 0; i < PEAKS_KEPT && result->peaks[i].level != NO_LEVEL; i++)
        text_append(inputs, &result->peaks[i].example.input, sizeof(Input));
    add_examples(&result->violation_examples, inputs);
    add_examples(&result->wrong_value_examples, inputs);
    for (int i = 0; i < FAULT_COUNT; i++)
        add_examples(&result->fault_examples[i], inputs);
}

static bool call_on(Platform *platform, Job *job, int kernel, const Input *inputs, size_t count,
                    Value *results, Error *error) {
    u64 poison = poison_of(format_of(job->task.signature.result), false);
    for (size_t at = 0; at < count; at += UNDECIDED_CAPACITY) {
        ListedCall listed = {inputs + at, (u32)count_min(count - at, UNDECIDED_CAPACITY),
                             .poison = poison, .results = results + at};
        if (!platform->ops->evaluate(platform, job, kernel, &listed, error))
            return false;
    }
    return true;
}

typedef struct {
    const Input *inputs; // first the named ones, and then the sample
    size_t named, count;
    Value *on_gpu, *on_cpu;
    u64 differ; // of the sample
    // Places in the arrays, or `count`: a difference, and one at which only the CPU breaks the
    // bound.
    size_t different, breaking;
    bool both_fail;
} Builds;

// Two NaNs are alike, and so are two results where any is correct, as for lrint(1e30).
static void compare(Builds *builds, Oracle *oracle) {
    Format format = oracle->format;
    bool minds_quiet = (oracle->task->rule.properties.applied >> CLASS_SIGNALLING_NAN & 1) != 0;
    builds->different = builds->breaking = builds->count;
    for (size_t at = 0, judged = 0; at < builds->count; at++) {
        Value gpu = builds->on_gpu[at], cpu = builds->on_cpu[at];
        bool by_quiet =
            minds_quiet && is_signalling(format, (u64)gpu) != is_signalling(format, (u64)cpu);
        bool differs = values_differ(format, gpu, cpu) || by_quiet;
        if (at < builds->named || (differs && judged < MOST_JUDGED)) {
            Judgement on_gpu = judge_result(oracle, &builds->inputs[at], gpu, 0);
            Judgement on_cpu = judge_result(oracle, &builds->inputs[at], cpu, 0);
            differs &= by_quiet || on_gpu.result != CLASS_CORRECT || on_cpu.result != CLASS_CORRECT;
            judged += differs;
            builds->both_fail |= on_gpu.violation && on_cpu.violation;
            if (on_cpu.violation && !on_gpu.violation && builds->breaking == builds->count)
                builds->breaking = at;
        }
        if (differs && builds->different == builds->count)
            builds->different = at;
        builds->differ += differs && at >= builds->named;
    }
}

// A failure that both builds have is the verdict of both, whatever else differs.
static bool check_agreement(const Builds *builds, const GpuBuild *build, Oracle *oracle,
                            const Function *function, Error *error) {
    size_t at = builds->breaking < builds->count || build->agreement == AGREE_IN_VERDICT
                    ? builds->breaking
                    : builds->different;
    if (at == builds->count || builds->both_fail || build->agreement == AGREE_IN_NOTHING)
        return true;
    Arena arena = {0};
    Example example = {.input = builds->inputs[at], .got = builds->on_gpu[at]};
    RowExample gpu = describe_example(&arena, oracle, &example, false);
    example.got = builds->on_cpu[at];
    RowExample cpu = describe_example(&arena, oracle, &example, false);
    error_set(
        error, ERROR_FAILED,
        "its builds for the GPU and the CPU differ, so the GPU's verdict may not hold for the "
        "CPU: %s(%s) is %s on the GPU and %s on the CPU%s. %s%s. Test it with --platform cpu, "
        "or as a .cu file if it is meant for the GPU alone",
        function->symbol, exact_arguments_text(&gpu).text, or_empty(gpu.got), or_empty(cpu.got),
        at == builds->breaking ? ", which breaks the bound" : "",
        *build->caveat != '\0' ? "Note that " : "The usual cause is what C leaves undefined: ",
        *build->caveat != '\0' ? build->caveat
                               : "a conversion to an integer that is out of range, a shift by "
                                 "the whole width, or a look at a NaN's bits");
    arena_free(&arena);
    return false;
}

// A conversion's rounding mode only says what to expect of it on a GPU, so the CPU's is not set.
static bool call_cpu_build(const Schedule *schedule, const Job *job, const GpuBuild *build,
                           Builds *builds, Error *error) {
    Platform *cpu = provider_set_platform(schedule->provider_set, PLATFORM_CPU, error);
    Job own = {job->function, job->task, .kernel_count = 1, .kernels = {build->cpu_kernel}};
    own.task.rounding = ROUND_NEAREST;
    return cpu != NULL &&
           call_on(cpu, &own, 0, builds->inputs, builds->count, builds->on_cpu, error);
}

static bool compare_one(const Schedule *schedule, PreparedJob *prepared, int kernel, Tested tested,
                        const GpuBuild *build, CrashState *crash_state, RowGpuBuild *found,
                        Error *error) {
    Job *job = &prepared->job;
    Text inputs = {0};
    if (tested.only == NULL)
        add_named(&tested.outcome->results[kernel], &inputs);
    Builds builds = {.named = inputs.size / sizeof(Input)};
    if (tested.only == NULL)
        add_sample(job->function, tested.plan, &inputs);
    else
        text_append(&inputs, tested.only, sizeof(Input));
    builds.inputs = (const Input *)inputs.bytes;
    builds.count = inputs.size / sizeof(Input);
    builds.on_gpu = calloc(2 * builds.count + 1, sizeof(Value));
    bool done = (builds.on_gpu != NULL && !inputs.failed) || fail_for_memory(error);
    builds.on_cpu = done ? builds.on_gpu + builds.count : NULL;
    done = done && call_on(prepared->platform, job, kernel, builds.inputs, builds.count,
                           builds.on_gpu, error);
    if (done) {
        crash_state->doing = DOING_CPU_BUILD;
        done = call_cpu_build(schedule, job, build, &builds, error);
        crash_state->doing = DOING_RUN;
    }
    if (done) {
        Oracle oracle;
        oracle_init(&oracle, job->function, &job->task);
        compare(&builds, &oracle);
        done = check_agreement(&builds, build, &oracle, job->function, error);
        oracle_clear(&oracle);
    }
    found->compared = builds.count - builds.named;
    found->differ = builds.differ;
    free(builds.on_gpu);
    text_free(&inputs);
    return done;
}

bool compare_with_cpu_builds(const Schedule *schedule, PreparedJob *prepared, Tested tested,
                             CrashState *crash_state, Results *results, Error *error) {
    int suspect = crash_state->suspect;
    for (int i = 0; i < compared_count(&prepared->job); i++) {
        const Provider *provider = prepared->providers[i];
        const GpuBuild *build = provider->kind->gpu_build != NULL
                                    ? provider->kind->gpu_build(provider, prepared->job.function)
                                    : NULL;
        if (build == NULL)
            continue;
        RowGpuBuild found = {
            build->contracts,
            .caveat = *build->caveat != '\0' ? arena_text(&results->arena, build->caveat) : NULL};
        crash_state->suspect = prepared->members[i];
        if (build->has_cpu_kernel &&
            !compare_one(schedule, prepared, i, tested, build, crash_state, &found, error))
            return false;
        results->rows.items[i].gpu_build = ARENA_COPY(&results->arena, &found);
    }
    crash_state->suspect = suspect;
    return true;
}
