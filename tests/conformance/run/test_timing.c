// What is timed: the inputs, and the loops. No test here looks at a time.
#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "conformance/inputs/timing_inputs.h"
#include "conformance/oracle/oracle.h"
#include "providers/floor_kernel.h"
#include "providers/native/vector_abi.h"
#include "providers/platforms/cpu/cpu_call.h"
#include "providers/platforms/gpu/rtc.h"
#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

enum { COUNT = 128 };

static Input input_at(const TimingInputs *inputs, const Function *function, u32 at) {
    Input input = {{0}};
    for (int i = 0; i < function->signature.arity; i++)
        input.bits[i] =
            format_load(format_of(function->signature.arguments[i]), inputs->arguments[i], at);
    return input;
}

// A library answers at once where the result is a NaN or an infinity.
TEST(the_usual_inputs_have_finite_results) {
    for (const Function *function = all_functions(); function < all_functions() + function_count();
         function++) {
        Format result = format_of(function->signature.result);
        if (function->format != FORMAT_F16 || result.kind == KIND_INTEGER)
            continue;
        TimingInputs inputs;
        Error error;
        CHECK_OK(make_timing_inputs(&(InputRequest){0}, function, COUNT, &inputs, &error));
        Job job = test_job(function, ROUND_NEAREST, "");
        Oracle oracle;
        oracle_init(&oracle, function, &job.task);
        for (u32 at = 0; at < COUNT; at++) {
            Input input = input_at(&inputs, function, at);
            oracle_set_input(&oracle, &input);
            CHECK(format_is_finite(result, oracle_judge(&oracle, 0, 0).reference.correct),
                  "%s, input %u", function->name, at);
        }
        oracle_clear(&oracle);
        arena_free(&inputs.arena);
    }
}

static const struct {
    const char *range;
    Distribution distribution;
    const char *words;
    double low, high, middle; // about half of the inputs are below the middle
} RANGES[] = {
    {NULL, DISTRIBUTION_DEFAULT, "0.01:100", 0.01, 100, 50},
    {"1:1024", DISTRIBUTION_DEFAULT, "1:1024", 1, 1024, 512},
    {"1:1024", DISTRIBUTION_BITS, "1:1024 by encoding", 1, 1024, 32},
    {"0:inf", DISTRIBUTION_DEFAULT, "0:100", 0, 100, 50},
    {"-inf:inf", DISTRIBUTION_DEFAULT, "0.01:100", 0.01, 100, 50},
    {"1e300:inf", DISTRIBUTION_DEFAULT, "1e+300:1.797693e+308", 1e300, 0x1.fffffffffffffp1023,
     0x1p1023},
    {"-1e308:1e308", DISTRIBUTION_DEFAULT, "-1e+308:1e+308", -1e308, 1e308, 0},
};

LOOP_TEST(a_range_is_kept_to, COUNT_OF(RANGES)) {
    InputRequest request = {.ranges = {RANGES[_i].range},
                            .range_count = RANGES[_i].range != NULL,
                            .distribution = RANGES[_i].distribution};
    TimingInputs inputs;
    Error error;
    CHECK_OK(make_timing_inputs(&request, function_named("log"), 1000, &inputs, &error));
    ck_assert_str_eq(inputs.words, RANGES[_i].words);
    int below = 0;
    for (const double *x = inputs.arguments[0], *end = x + 1000; x < end; x++) {
        CHECK(RANGES[_i].low <= *x && *x <= RANGES[_i].high, "%a", *x);
        below += *x < RANGES[_i].middle;
    }
    CHECK(below > 430 && below < 570, "%d", below);
    arena_free(&inputs.arena);
}

TEST(a_file_gives_its_own_cases) {
    InputRequest request = {.file = write_scratch("cases", "1 10\n2 20\n3 30\n4 40\n")};
    static const double FIRSTS[][6] = {{1, 3}, {1, 2, 3, 4, 1, 2}};
    for (u32 i = 0, count = 2; i < 2; i++, count = 6) {
        TimingInputs inputs;
        Error error;
        CHECK_OK(make_timing_inputs(&request, function_named("pow"), count, &inputs, &error));
        for (u32 at = 0; at < count; at++)
            ck_assert(((double *)inputs.arguments[0])[at] == FIRSTS[i][at] &&
                      ((double *)inputs.arguments[1])[at] == 10 * FIRSTS[i][at]);
        arena_free(&inputs.arena);
    }
}

// Both timed loops of the job's second kernel must give what the first gives in a sweep.
static void check_loops(Job *job) {
    TimingInputs inputs;
    Error error;
    CHECK_OK(make_timing_inputs(&(InputRequest){0}, job->function, COUNT, &inputs, &error));
    u64 expected[COUNT];
    BatchCall batch = {.signature = &job->task.signature,
                       .arguments = {inputs.arguments[0], inputs.arguments[1], inputs.arguments[2]},
                       .results = expected,
                       .count = COUNT};
    CHECK_OK(cpu_call(job, &job->kernels[0], 0, &batch, &error));
    batch.results = inputs.results;
    size_t size = packed_size(job->task.signature.result, COUNT);
    ck_assert(cpu_can_chain(job->function, &job->kernels[1]));
    for (int chained = 0; chained < 2; chained++) {
        double seconds = 0;
        memset(inputs.results, 0xab, size);
        CHECK_OK(cpu_time(NULL, job, 1, &(TimedCall){batch, 1, chained}, &seconds, &error));
        CHECK(memcmp(inputs.results, expected, size) == 0, "%s, chained: %d", job->function->name,
              chained);
    }
    arena_free(&inputs.arena);
}

static Job job_of_libm(const char *name) {
    Job job = test_job(function_named(name), ROUND_NEAREST, "");
    void *libm = dlopen("libm.so.6", RTLD_NOW);
    job.kernels[0].address = job.kernels[1].address = dlsym(libm, job.function->symbol);
    return job;
}

static u16 mix_16(u16 x, u16 y) { return x * 3 + y; }
static u8 mix_8(u8 x, u8 y) { return x * 3 + y; }

TEST(scalar_loops_give_each_input_to_the_function) {
    static const char *const NAMES[] = {"logf",          "pow",
                                        "fmaf",          "jn",
                                        "ldexpf",        "ilogb",
                                        "sincosf.cos",   "frexp.exponent",
                                        "modf.fraction", "remquof.quotient",
                                        "add_bf16",      "add_e4m3"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        Job job = job_of_libm(NAMES[i]);
        if (format_of(job.function->format).bits < 32)
            job.kernels[0].address = job.kernels[1].address =
                job.function->format == FORMAT_BF16 ? (void *)mix_16 : (void *)mix_8;
        check_loops(&job);
    }
}

#ifdef HAVE_VECTOR_FIXTURE
static const char *const ENTRIES[][2] = {{"expf", "_ZGVbN4v_abi_expf"},
                                         {"expf", "_ZGVcM8v_abi_expf"},
                                         {"expf", "_ZGVeM16v_abi_expf"},
                                         {"pow", "_ZGVdN4vv_abi_pow"},
                                         {"fmaf", "_ZGVeN16vvv_abi_fmaf"},
                                         {"ldexpf", "_ZGVcN8vv_abi_ldexpf"},
                                         {"ldexp", "_ZGVdN4vv_abi_ldexp"},
                                         {"ilogb", "_ZGVbN4v_abi_ilogb"},
                                         {"sincosf.cos", "_ZGVcN8vvv_abi_sincosf"},
                                         {"sincos.cos", "_ZGVbN2vl8l8_abi_sincos"},
                                         {"frexp.exponent", "_ZGVdN4vl4_abi_frexp"}};

TEST(vector_loops_give_each_input_a_lane) {
    void *library = dlopen(built_file("libvectors.so"), RTLD_NOW);
    for (size_t i = 0; i < COUNT_OF(ENTRIES); i++) {
        Job job = job_of_libm(ENTRIES[i][0]);
        VectorCall call;
        Error error;
        if (!describe_by_name(&call, job.function, ENTRIES[i][1], &error)) {
            CHECK_CONTAINS(error.message, "this CPU lacks");
            continue;
        }
        call.address = dlsym(library, ENTRIES[i][1]);
        bind_vector_call(&job.kernels[1], &call);
        check_loops(&job);
    }
}
#endif

LOOP_TEST(the_floor_kernel_compiles_for_both_vendors, SANITIZED ? 0 : 2) {
    Provider provider = {.platform = _i == 0 ? PLATFORM_CUDA : PLATFORM_AMDGPU};
    Error error;
    CHECK_OK_OR_SKIP(_i == 0 ? NEED_CUDA : NEED_PACKAGE, rtc_open(provider.platform, &error));
    for (int i = 0; i < function_count(); i++) {
        const Function *function = &all_functions()[i];
        Kernel kernel;
        if (has_extended(function->signature) || // which run only on a CPU
            (!thorough() && !same_text(function->name, "remquof16.quotient")))
            continue;
        CHECK(make_floor_kernel(&provider, function, _i == 0 ? "sm_90" : "gfx90a", &kernel), "%s",
              function->name);
        text_free(&kernel.code);
    }
}
