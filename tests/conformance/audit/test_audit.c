// Faults planted in the source of the CPU's fast paths, and nonsense in what a platform gives back,
// must each end the run in an internal error. The provider is a good one, which gives them no help.
#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "conformance/audit/audit.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/toolchain/clang.h"
#include "tests/checks/checker_faults.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

// The enclosures stay those of the real build, since the screens take long to compile.
static const char ENTRY_POINTS[] =
    "static const CpuScreen *sound;\n"
    "static Interval by_sound(Setup setup, Input input) { return sound->enclose_one(setup, input); "
    "}\n"
    "const CpuScreen cpu_screen_scalar_narrow = {.enclose_one = by_sound}, "
    "cpu_screen_scalar_wide;\n"
    "int *plant(CpuScreen *screen, const CpuScreen *real) {\n"
    "    *screen = *(sound = real);\n"
    "    screen->count = count_block;\n"
    "    screen->compare = compare_block;\n"
    "    return &planted_fault;\n"
    "}\n";

static CpuScreen faulty_screen;

// Gives the switch. One lane needs no vector instructions, and so compiles everywhere.
static int *build_faulty_screen(const CpuScreen *real) {
    Text source = {0};
    Text words = {0};
    Command command = {0};
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE, host_compiler(&command, &words, &error));
    text_print(&source, "#define LANES 1\n#define WIDE 0\nstatic int planted_fault;\n");
    Text outline = {0};
    CHECK_OK(read_file(source_file("device_code/cpu/cpu_slow_path.c"), 1 << 20, &outline, &error));
    text_print(&outline, "#include \"device_code/cpu/cpu_count.h\"\n");
    write_with_includes(&source, text_string(&outline));
    text_free(&outline);
    plant_checker_faults(&source, IN_CPU);
    text_print(&source, "%s", ENTRY_POINTS);
    const char *library = scratch_file("faulty.so");
    COMMAND_ADD(&command, "-O1", "-w", "-DUNFORCED_INLINING", "-ffp-contract=off", "-shared",
                "-fPIC", "-o", library, write_scratch("faulty.c", text_string(&source)), "-lm");
    CHECK_OK(command_run(&command, NULL, &error));
    text_free(&source);
    text_free(&words);
    void *plant = dlsym(dlopen(library, RTLD_NOW), "plant");
    CHECK(plant != NULL, "%s", dlerror());
    return ((int *(*)(CpuScreen *, const CpuScreen *))plant)(&faulty_screen, real);
}

TEST(a_fault_in_any_fast_path_is_an_internal_error) {
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    screening_variants(variants);
    int *planted_fault = build_faulty_screen(variants[0]->narrow);
    Platform cpu = *test_platform(PLATFORM_CPU);
    const CpuVariant faulty = {"faulty", &faulty_screen, NULL};
    cpu.state = (void *)&faulty;
    for (int i = 0; i < CHECKER_FAULT_COUNT; i++)
        for (int on = 0; on < 2 && (CHECKER_FAULTS[i].platforms & IN_CPU) != 0; on++) {
            Job job = checker_fault_job(&CHECKER_FAULTS[i]);
            job.kernels[0].address = job.kernels[1].address =
                job.function->id == OPERATION_exp    ? (void *)expf
                : job.function->id == OPERATION_fabs ? (void *)fabsf
                                                     : (void *)logf;
            *planted_fault = on ? i : -1;
            check_audit_catches(&cpu, &job, &CHECKER_FAULTS[i], on);
        }
}

// Only a GPU can run them, but a change that leaves them behind shows here.
TEST(the_faults_for_the_gpu_compile) {
    Job job = checker_fault_job(CHECKER_FAULTS);
    job.task.rule.properties.applied = PROPERTY_FAULTS; // and so do their kernels
    Text source = {0};
    Text code = {0};
    Error error;
    text_print(&source, "#define planted_fault 0\n");
    write_checker(&source, &job, PART_SCREEN, LAST_PART);
    plant_checker_faults(&source, IN_GPU);
    bool compiled =
        rtc_compile(PLATFORM_CUDA, "sm_90", &source, checker_flags(PLATFORM_CUDA), &code, &error);
    text_free(&source);
    text_free(&code);
    CHECK_OK_OR_SKIP(NEED_CUDA, compiled);
}

static int damage;

static UndecidedInput *first_audited(Findings *findings) {
    UndecidedInput *undecided = findings->undecided;
    while (undecided->provider != AUDIT_ONLY)
        undecided++;
    return undecided;
}

static const char *const DAMAGE[] = {"is not one of those that it was given",
                                     "did not see each input once",
                                     "more results than there were inputs",
                                     "more wrong results than misrounded",
                                     "names an input that it was not given",
                                     "names a provider that is not there",
                                     "another input than the host does",
                                     "sample is missing",
                                     "open twice",
                                     "it missed",
                                     "a larger error than there is"};

// Only the run's own spans are damaged, so the planted results do not come first.
static bool screen_with_damage(Platform *platform, Job *job, const Generator *generator,
                               const Span *span, Findings *findings, Error *error) {
    bool done =
        test_platform(PLATFORM_CPU)->ops->screen(platform, job, generator, span, findings, error);
    Counters *counters = findings->counters;
    if (kernel_is_stored(&job->kernels[0]) || (span->stride != 1) != (damage == 10))
        return done;
    switch (damage) {
    case 0:
        counters->worst_keys[BY_ERROR] = worst_key_of(TOP_LEVEL, place_of_offset(span->count + 5));
        break;
    case 1: findings->screened--; break;
    case 2: counters->misrounded[9] = span->count + 1; break;
    case 3: counters->violations[9] = span->count; break;
    case 4: findings->undecided[0].offset = span->count; break;
    case 5: findings->undecided[0].provider = 1; break;
    case 6: findings->undecided[0].input.bits[0]++; break;
    case 7: *first_audited(findings) = findings->undecided[--findings->undecided_count]; break;
    case 8: findings->undecided[findings->undecided_count++] = findings->undecided[0]; break;
    case 9: first_audited(findings)->got += 100; break;
    default: counters->worst_keys[BY_ERROR] += 1ULL << 45;
    }
    return done;
}

LOOP_TEST(nonsense_from_a_platform_is_an_internal_error, COUNT_OF(DAMAGE)) {
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    screening_variants(variants);
    Platform cpu = *test_platform(PLATFORM_CPU);
    PlatformOps ops = *cpu.ops;
    ops.screen = screen_with_damage;
    cpu.ops = &ops;
    damage = _i;
    Job job = test_job(function_named("logf"), ROUND_NEAREST, "*: 3 ulp");
    job.kernels[0].address = (void *)logf;
    InputPlan plan = test_plan(job.function, "1.5:1.53", 0);
    SweepOutcome outcome;
    Error error;
    ck_assert(!try_sweep(&cpu, &job, &plan, 1, &outcome, &error));
    ck_assert_int_eq(error.kind, ERROR_INTERNAL);
    CHECK_CONTAINS(error.message, DAMAGE[_i]);
}

static float rough_logf(float x) { return logf(x) * 1.000001F; }

LOOP_TEST(a_result_that_contradicts_itself_is_an_internal_error, 5) {
    Job job = test_job(function_named("logf"), ROUND_NEAREST, "*: 3 ulp");
    job.kernels[0].address = (void *)rough_logf;
    InputPlan plan = test_plan(job.function, "1.5:1.5001", 0);
    Result *result = sweep_job(test_platform(PLATFORM_CPU), &job, &plan, 1).results;
    Oracle oracle;
    Error error;
    oracle_init(&oracle, job.function, &job.task);
    CHECK_OK(audit_result(&oracle, result, true, &error));
    switch (_i) {
    case 0: result->violations = result->violation_examples.count = 0; break;
    case 1: result->violation_examples.count = 0; break;
    case 2: result->worst[BY_ERROR].level--; break;
    case 3: result->cells[5].ceiling = ceiling_of(TOP_LEVEL); break;
    default: result->violation_examples.first[0].got = float_bits(logf(1.5F));
    }
    ck_assert(!audit_result(&oracle, result, true, &error));
    ck_assert_int_eq(error.kind, ERROR_INTERNAL);
    oracle_clear(&oracle);
}
