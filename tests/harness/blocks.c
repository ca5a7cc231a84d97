#include "tests/harness/blocks.h"

#include <math.h>
#include <string.h>

#include "conformance/oracle/oracle.h"
#include "support/text.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"
#include "tests/harness/sweeps.h"

const CpuScreen *screen_for(const CpuVariant *variant, const Function *function) {
    return checks_in_binary64(function->signature) ? variant->wide : variant->narrow;
}

// Tests choose a rounding mode by the id's last two bits, so those must not choose the format too.
bool has_turn(const Function *function) { return (function->id / 4 + function->format) % 2 == 0; }

// Most of standard_operations.h shares a screen. Each of the others is always tested in one format.
static bool is_rare_standard(const Function *function) {
#define IS_THAT(row, ...) || function->id == OPERATION_##row
    const Operation *operation = function->operation;
    bool is_always_tested =
        same_text(operation->screen_name, PRINTED("screen_%s", operation->id)) &&
        function->format == (strlen(operation->id) % 2 == 0 ? FORMAT_F32 : FORMAT_F64);
    return operation->narrows || (!is_always_tested && (false STANDARD_OPERATIONS(IS_THAT)));
}

// device_code/screens/special gives each of these a short turn. Their references are slow, so the
// sample has none with 2^16 inputs, which some suites would sweep.
static bool is_special(const Function *function) { return false SPECIAL_OPERATIONS(IS_THAT); }

// By the name, so that the sample does not change when functions are added.
static bool is_tested(const Function *function) {
    enum { ONE_IN = SANITIZED ? 96 : 24 };
    if (setting("ULPSCOPE_TEST_STEMS") != NULL)
        return list_has(setting("ULPSCOPE_TEST_STEMS"), function->operation->stem);
    if (is_special(function) && format_of(function->format).bits == 16)
        return thorough();
    bool is_rare = is_conversion(function) || is_special(function) || is_rare_standard(function) ||
                   (function->format >= FORMAT_TF32 && function->format <= FORMAT_E3M2);
    if (has_extended(function->signature)) // they have no screen, and tests of their own
        return false;
    return !is_rare || thorough() ||
           splitmix64(text_checksum(function->name, strlen(function->name))) % ONE_IN == 0;
}

static const Function *tested[MAX_FUNCTIONS];

int tested_function_count(void) {
    static int count;
    for (int i = 0, known = count; known == 0 && i < function_count(); i++)
        if (is_tested(&all_functions()[i]))
            tested[count++] = &all_functions()[i];
    return count;
}

const Function *tested_function(int number) { return tested[number]; }

bool is_in_sample(const Function *function) {
    return !SANITIZED || thorough() || has_turn(function);
}

int screening_variants(const CpuVariant *variants[MAX_CPU_VARIANTS]) {
    int count = cpu_variants(variants) - 1;
    if (count == 0)
        skip_test(NEED_X86, "this CPU has no FMA, so it has no screen");
    return count;
}

void enclose_awkward_block(const CpuScreen *screen, const Function *function, Rounding rounding,
                           u32 number, CpuBlock *block) {
    const Signature *signature = &function->signature;
    memset(block, 0, sizeof *block);
    block->count = CPU_BLOCK;
    for (u32 at = 0; at < CPU_BLOCK; at++) {
        Input input = awkward_input(function, (u64)number * CPU_BLOCK + at);
        for (int i = 0; i < signature->arity; i++)
            format_store(format_of(signature->arguments[i]), block->arguments[i], at,
                         input.bits[i]);
    }
    screen->enclose(&(Task){function->id, *signature, rounding, {0}}, block);
}

static void check_form(const Function *function, const UndecidedInput *undecided) {
    Interval value = undecided->value;
    bool normalised = !isfinite(value.base) || value.base + value.remainder / 2 == value.base;
    CHECK(normalised &&
              ((checks_in_binary64(function->signature) && value.base != 0) || value.scale == 0),
          "%s: %a + %a, scale %g", input_text(function, &undecided->input).text, value.base,
          value.remainder, value.scale);
}

static Interval with_share_of_radius(Interval value, int thousandths) {
    value.radius *= thousandths / 1000.0;
    return value;
}

void check_enclosures(const Function *function, Rounding rounding, const CpuBlock *block,
                      int *share) {
    Task task = {function->id, function->signature, rounding, {0}};
    Oracle oracle;
    oracle_init(&oracle, function, &task);
    for (u32 at = 0; at < block->count; at++) {
        UndecidedInput undecided = block_input(function->signature, block, at);
        check_form(function, &undecided);
        Interval value = undecided.value;
        bool bounds_error = isfinite(value.base) && value.radius != fabs(value.remainder) &&
                            value.radius != fabs(value.base);
        if (bounds_error)
            value.radius /= 2;
        oracle_set_input(&oracle, &undecided.input);
        CHECK(oracle_is_inside(&oracle, value), "%s: (%a + %a +- %a) 2^%g, but it is %s%a",
              input_text(function, &undecided.input).text, value.base, value.remainder,
              value.radius, value.scale, oracle.exact.negative ? "-" : "",
              mpfr_get_d(oracle.exact.size, MPFR_RNDN));
        while (share != NULL && bounds_error && value.radius > 0 &&
               !oracle_is_inside(&oracle, with_share_of_radius(undecided.value, *share)))
            ++*share;
    }
    oracle_clear(&oracle);
}

static bool same_bits(double a, double b) {
    return double_bits(a) == double_bits(b) || (double_is_nan(a) && double_is_nan(b));
}

bool same_interval(Interval a, Interval b) {
    return same_bits(a.base, b.base) && same_bits(a.remainder, b.remainder) &&
           same_bits(a.radius, b.radius) && same_bits(a.scale, b.scale);
}

// With every input audited, the list of undecided inputs holds the GPU's own enclosures.
void check_same_enclosures(Platform *gpu, Job *job) {
    enum { BLOCKS = 8 };
    const Function *function = job->function;
    static Findings findings;
    static CpuBlock blocks[BLOCKS];
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    screening_variants(variants);
    for (u32 number = 0; number < BLOCKS; number++)
        enclose_awkward_block(screen_for(variants[0], function), function, job->task.rounding,
                              number, &blocks[number]);
    InputPlan plan = plan_awkward(function, (u64)BLOCKS * CPU_BLOCK);
    Error error;
    memset(&findings, 0, sizeof findings);
    CHECK_OK(gpu->ops->load(gpu, job, &error) &&
             gpu->ops->screen(gpu, job, &plan.parts[0].generator,
                              &(Span){.stride = 1, .count = (u32)plan.count}, &findings, &error));
    gpu->ops->unload(gpu, job);
    u64 compared = 0;
    for (const UndecidedInput *undecided = findings.undecided;
         undecided < findings.undecided + findings.undecided_count; undecided++) {
        Interval ours = block_input(function->signature, &blocks[undecided->offset / CPU_BLOCK],
                                    undecided->offset % CPU_BLOCK)
                            .value;
        CHECK(same_interval(ours, undecided->value), "%s: %a + %a on the GPU, %a + %a here",
              input_text(function, &undecided->input).text, undecided->value.base,
              undecided->value.remainder, ours.base, ours.remainder);
        compared += undecided->provider == AUDIT_ONLY;
    }
    ck_assert_uint_eq(compared, plan.count);
    input_plan_free(&plan);
}
