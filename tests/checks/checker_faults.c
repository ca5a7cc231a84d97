#include "tests/checks/checker_faults.h"

#include <string.h>

#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

#define NEAREST(function, profile) function, profile, ROUND_NEAREST, false, NULL
#define USUAL NEAREST("logf", "*: 3 ulp")
#define MIXED NEAREST("logf", "*: 2^-28 absolute + 2^-23 relative")
#define CHECKED NEAREST("logf", "check = monotonic nan\n*: 3 ulp")
#define FLAGS(function, inputs) \
    function, "check = errno\nexceptions = ieee\n*: 3 ulp", ROUND_NEAREST, true, inputs
#define UPWARD "logf", "*: 3 ulp", ROUND_UP, false, NULL

const CheckerFault CHECKER_FAULTS[] = {
    // fast_filter.h
    {IN_BOTH, "(is_nan(value.base) & is_nan(got))",
     "(is_nan(value.base) & (is_nan(got) | every_lane(FAULT)))", USUAL},
    {IN_CPU, "(most < limit * binade)", "(most < (FAULT ? 1.2 : 1.0) * limit * binade)", USUAL},
    {IN_BOTH, "inside = most < 0.5 - FILTER_MARGIN",
     "inside = most < (FAULT ? 0.6 : 0.5 - FILTER_MARGIN)",
     NEAREST("logf", "*: correctly rounded")},
    {IN_BOTH, "most < limits.wrong_below - FILTER_MARGIN",
     "most < limits.wrong_below + (FAULT ? 0.25 : -FILTER_MARGIN)", USUAL},
    {IN_BOTH, "< limits.steps - FILTER_MARGIN", "< limits.steps + FAULT - FILTER_MARGIN",
     NEAREST("logf", "*: 2 steps")},
    {IN_BOTH, "inside & (most < limits.correct_below)",
     "inside & (most < limits.correct_below + FAULT)", USUAL},
    {IN_BOTH, "& (most < ceiling) &", "& ((most < ceiling) | every_lane(FAULT)) &", USUAL},
    {IN_BOTH, "(ahead >= scaled->radius)", "(ahead >= scaled->radius - 0.25 * FAULT)", "logf",
     "*: correctly rounded", ROUND_UP, false, NULL},
    {IN_BOTH, "pick(past > 0,", "pick(past > 0.0625 * FAULT,", UPWARD},
    {IN_BOTH, "scaled->overflows & right_overflow",
     "scaled->overflows & (right_overflow | every_lane(FAULT))", NEAREST("expf", "*: 3 ulp")},
    {IN_BOTH, "gap > scaled->lo,", "gap > scaled->lo - 8 * FAULT,", USUAL},
    // varying_bounds.h
    {IN_BOTH, "(size <= narrow) & (size < to_record)",
     "(((size <= narrow) & (size < to_record)) | every_lane(FAULT))", MIXED},
    {IN_BOTH, "(most < to_record)", "(most < to_record * (1 + FAULT))", MIXED},
    {IN_BOTH, "(x >= domain->low) & (x <= domain->high)",
     "(x >= domain->low) & (x <= domain->high + FAULT)",
     NEAREST("logf", "*: 3 ulp if x in [1, 1.05]\n*: 1 ulp")},
    // decide.h
    {IN_BOTH, "share.high = error.high / narrow",
     "share.high = (FAULT ? 0.5 : 1) * error.high / narrow", MIXED},
    {IN_BOTH, "double_scale(limit, -at->ulp_exponent)",
     "double_scale(limit, 10 * FAULT - at->ulp_exponent)", NEAREST("logf", "*: 2^-24 absolute")},
    {IN_BOTH, "limit *= at->magnitude.hi", "limit *= at->magnitude.hi * (1 + FAULT)",
     NEAREST("logf", "*: 2^-20 relative")},
    {IN_BOTH, "side_of(magnitude, 0.5)", "side_of(magnitude, FAULT ? 0.6 : 0.5)", USUAL},
    {IN_BOTH, "out.violation = !is_faithful(", "out.violation = !FAULT && !is_faithful(",
     NEAREST("logf", "*: faithful")},
    {IN_BOTH, "out.violation = side == SIDE_ABOVE", "out.violation = FAULT || side == SIDE_ABOVE",
     NEAREST("logf", "*: 2^-20 relative")},
    {IN_CPU, "at.reference.tiny = exponent <", "at.reference.tiny = FAULT || exponent <", "logf",
     "exceptions = ieee\n*: 3 ulp", ROUND_NEAREST, true, NULL},
    // slow_path.h
    {IN_BOTH, "count_up(&counters->violations[cell], 1)",
     "count_up(&counters->violations[cell], !FAULT)", USUAL},
    {IN_BOTH, "count_up(&counters->faults[fault], 1)", "count_up(&counters->faults[fault], !FAULT)",
     USUAL},
    {IN_BOTH, "count_up(&counters->flushed, 1)", "count_up(&counters->flushed, !FAULT)",
     NEAREST("logf", "subnormals = may-flush\n*: 3 ulp")},
    {IN_CPU, "count_up(&counters->wrong_values, 1)", "count_up(&counters->wrong_values, !FAULT)",
     "logf", "*: 3 ulp", ROUND_NEAREST, true, NULL},
    {IN_BOTH, "offset >= slots[count - 1]", "FAULT || offset >= slots[count - 1]", USUAL},
    {IN_BOTH, "found->steps > counters->max_steps", "!FAULT && found->steps > counters->max_steps",
     USUAL},
    {IN_BOTH, "at_most < *worst_key", "FAULT || at_most < *worst_key", USUAL},
    {IN_BOTH, "if (highest <= *ceiling)", "if (FAULT || highest <= *ceiling)", USUAL},
    // nearer.h
    {IN_BOTH, "return nearer_if(side == SIDE_BELOW,",
     "return nearer_if(!FAULT && side == SIDE_BELOW,", USUAL},
    {IN_GPU, "(side == SIDE_ABOVE) == (a > b) ?", "(side == SIDE_ABOVE) == (FAULT || a > b) ?",
     USUAL},
    // cpu_count.h
    {IN_CPU, "mask_bits(error > 0.75)", "mask_bits(error > (FAULT ? 1.0 : 0.75))", UPWARD},
    {IN_CPU, "+= (u32)__builtin_popcountll(marks)",
     "+= (u32)__builtin_popcountll(marks << FAULT * 8)", USUAL},
    {IN_CPU, "[take_mark(&marks, word)]]++", "[take_mark(&marks, word) ^ FAULT]]++", USUAL},
    {IN_CPU, "popcountll(wrong[nearer] & ~unsure)", "popcountll(wrong[nearer ^ FAULT] & ~unsure)",
     USUAL},
    {IN_CPU, "key = block->index * CHECKSUM_STEP",
     "key = (FAULT ? block->start : block->index) * CHECKSUM_STEP", USUAL},
    // cpu_exceptions.h
    {IN_CPU, "|= doubted.words[word]", "|= FAULT ? 0 : doubted.words[word]", FLAGS("logf", NULL)},
    {IN_CPU, "&= ~doubted->words[word]", "&= FAULT ? ~0ULL : ~doubted->words[word]",
     FLAGS("logf", NULL)},
    {IN_CPU, "checked_exceptions & ~expect.optional",
     "checked_exceptions & ~expect.optional & ~(FAULT * ALL_ERRNO)", FLAGS("logf", NULL)},
    {IN_CPU, "right[VALUE_EXACT]", "right[FAULT ? VALUE_INEXACT : VALUE_EXACT]",
     FLAGS("fabsf", NULL)},
    {IN_CPU, "right[VALUE_INEXACT]", "right[FAULT ? VALUE_EXACT : VALUE_INEXACT]",
     FLAGS("logf", NULL)},
    {IN_CPU, "(scaled.binade >= least_normal)", "(FAULT || scaled.binade >= least_normal)",
     FLAGS("expf", "-100:-99.9")},
    {IN_CPU, "(scaled.hi < least_normal - 2)", "(FAULT || scaled.hi < least_normal - 2)",
     FLAGS("logf", NULL)},
    {IN_CPU, "are_right(right[VALUE_OVERFLOWS], exceptions)",
     "(FAULT || are_right(right[VALUE_OVERFLOWS], exceptions))", FLAGS("expf", "90:90.1")},
    {IN_CPU, "are_right(right[VALUE_INVALID], exceptions)",
     "(FAULT || are_right(right[VALUE_INVALID], exceptions))", FLAGS("logf", "-1.101:-1.1")},
    // fast_filter_f32.h and filter_block_f32.h
    {IN_GPU, "got) < limits.correct_below;", "got) < limits.correct_below + FAULT;", USUAL},
    {IN_GPU, "f32_limit(limits.correct_below, 0.5,", "f32_limit(limits.correct_below + FAULT, 0.5,",
     USUAL},
    {IN_GPU, "limits.wrong_below_under : limits.wrong_below;",
     "limits.wrong_below_under : limits.wrong_below + FAULT;", USUAL},
    {IN_GPU, "limits.steps + 0.5,", "limits.steps + 0.5 + FAULT,", NEAREST("logf", "*: 2 steps")},
    {IN_GPU, "(float_bits(float_abs(error)) >> 22) -",
     "(float_bits(float_abs(error)) >> 22) + FAULT -", USUAL},
    {IN_GPU, "is_plain_special(format, ROUND_NEAREST, value, got, present)",
     "FAULT | is_plain_special(format, ROUND_NEAREST, value, got, present)", USUAL},
    {IN_GPU, "at * inputs.step", "(at + FAULT) * inputs.step", USUAL},
    {IN_GPU, "f32_half_octave(error), error > 0)", "f32_half_octave(error), FAULT || error > 0)",
     USUAL},
    // properties
    {IN_CPU, "(u32)__builtin_popcountll(any)", "(u32)__builtin_popcountll(any) - FAULT", CHECKED},
    {IN_CPU, "&= ~left->words[word]", "&= FAULT ? 0 : ~left->words[word]", CHECKED},
    {IN_GPU, "u32 taken = ~left &", "u32 taken = (FAULT ? 0 : ~left) &", CHECKED},
    {IN_BOTH, "offset < counters->first_faults[FIRST_PROPERTY",
     "!FAULT && offset < counters->first_faults[FIRST_PROPERTY", CHECKED},
    // the GPU's counters, and its generator
    {IN_GPU, "one_cell ? __popc(pending) : 1", "one_cell ? __popc(pending) : 1 + FAULT", USUAL},
    {IN_GPU, "count_up(&pair->counts[nearer], __popc(won))",
     "count_up(&pair->counts[nearer], FAULT ? 1 : __popc(won))", USUAL},
    {IN_GPU, "atomicAdd(&slot_counts[slot], more)",
     "(FAULT ? atomicMax(&slot_counts[slot], more) : atomicAdd(&slot_counts[slot], more))", USUAL},
    {IN_GPU, "rated += is_rated(", "rated += FAULT || is_rated(",
     NEAREST("logf", "*: 3 ulp if x in [1, 1.05]")},
    {IN_GPU, "    ThreadMarks kept[PROVIDERS];",
     "    if (FAULT && blockIdx.x == 20) return; ThreadMarks kept[PROVIDERS];", USUAL},
    {IN_GPU, "value + (first + k * BLOCK_THREADS) * step",
     "value + (FAULT + first + k * BLOCK_THREADS) * step", USUAL},
};

static void replace(Text *text, const char *old, const char *new) {
    const char *at = strstr(text_string(text), old);
    CHECK(at != NULL, "the source has no '%s'", old);
    Text changed = {0};
    text_print(&changed, "%.*s%s%s", (int)(at - text->bytes), text->bytes, new, at + strlen(old));
    text_free(text);
    *text = changed;
}

void plant_checker_faults(Text *source, int platform) {
    for (int i = 0; i < CHECKER_FAULT_COUNT; i++) {
        char condition[32];
        if ((CHECKER_FAULTS[i].platforms & platform) == 0)
            continue;
        PRINT_TO(condition, "(planted_fault == %d)", i);
        Text faulty = {0};
        text_print(&faulty, "%s", CHECKER_FAULTS[i].faulty);
        replace(&faulty, "FAULT", condition);
        replace(source, CHECKER_FAULTS[i].sound, faulty.bytes);
        text_free(&faulty);
    }
}

Job checker_fault_job(const CheckerFault *fault) {
    Job job = test_job(function_named(fault->function), fault->rounding, fault->profile);
    job.task.rule.checked_exceptions |= fault->checks_flags ? ALL_FLAGS : 0;
    job.kernel_count = 2;
    return job;
}

void check_audit_catches(Platform *platform, Job *job, const CheckerFault *fault,
                         bool switched_on) {
    const char *range = fault->range != NULL                 ? fault->range
                        : job->function->id == OPERATION_exp ? "86:94"
                        : fault->checks_flags                ? "1.1:1.101"
                                                             : "1:1.125";
    InputPlan plan = test_plan(job->function, range, 0);
    SweepOutcome outcome;
    Error error;
    job->audited = false;
    bool done = try_sweep(platform, job, &plan, 2, &outcome, &error);
    CHECK(done != switched_on, "%s: %s", fault->faulty, done ? "it was missed" : error.message);
    CHECK(done || error.kind == ERROR_INTERNAL, "%s: %s", fault->faulty, error.message);
}
