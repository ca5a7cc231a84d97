// The programs for CUDA and HIP compile. gpu/reproduce runs those for CUDA. The results here are a
// CPU's, under another provider's name.
#include "tests/harness/harness.h"
#include "tests/harness/reproducers.h"

static const char WRONG[] =
    "float my_expf(float x) { return 9; }\nfloat my_addf(float x, float y) { return 0; }\n"
    "double my_ldexp(double x, int n) { return 0; }\n"
    "void my_sincosf(float x, float *s, float *c) { *s = *c = 9; }\n"
    "double my_remquo(double x, double y, int *q) { return 9; }\n"
    "_Float16 my_expf16(_Float16 x) { return 0; }\n"
    "_Float16 my_frexpf16(_Float16 x, int *e) { return 0; }\n"
    "unsigned short my_exp_bf16(unsigned short x) { return 0; }\n";

static void write_results(const char *functions, const char *kind, const char *platform,
                          const char *flags, const char *file) {
    write_c_file("wrong.c", WRONG);
    CHECK_STATUS(run_shell(PRINTED("ulpscope run %s --random 9 --source x=wrong.c --symbol 'my_{}' "
                                   "--max-ulp 1 --json r.json",
                                   functions)),
                 1);
    json_t *results = json_load_file(scratch_file("r.json"), 0, NULL);
    json_object_update_new(json_at(results, "environment/providers/0"),
                           json_pack("{s:s, s:s, s:s, s:s}", "kind", kind, "platform", platform,
                                     "flags", flags, "file", file));
    for (size_t i = 0; i < json_array_size(json_at(results, "results")); i++)
        json_set_text(json_array_get(json_at(results, "results"), i), "platform", platform);
    ck_assert(json_dump_file(results, scratch_file("r.json"), 0) == 0);
    json_decref(results);
}

#define SHAPES "expf addf ldexp sincosf remquo expf16"
#define GPU_SOURCE                                                                \
    "__device__ float my_expf(float x) { return 9; }\n__device__ unsigned short " \
    "my_exp_bf16(unsigned short x) { return 0; }\n"

LOOP_TEST(cuda_programs_compile, thorough() ? 3 : 1) {
    Path nvcc;
    if (!find_program("nvcc", nvcc))
        skip_test(NEED_CUDA, "no nvcc");
    if (_i == 0)
        write_results(SHAPES " exp_bf16", "cuda-math", "cuda", "--ftz=false --fmad=true", "");
    else if (_i == 1)
        write_results("addf --rounding all", "cuda-math-fast", "cuda", "--use_fast_math", "");
    else
        write_results("expf exp_bf16", "source", "cuda", "-default-device",
                      write_scratch("mine.cu", GPU_SOURCE));
    const Outcome *outcome = run_shell(WRITE_PROGRAM("") " && cat program");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(outcome->err, "");
    CHECK_CONTAINS(outcome->out, _i == 1 ? "__fadd_ru(x, y)" : "expf(x)");
    // Its own command, less the running; and but for the thorough test, less the host's code.
    CHECK_STATUS(run_shell(PRINTED(
                     "sh -c \"$(sed -n '3s|^//||; 3s|=native|=sm_90 %s|; 3s|&&.*||p' program)\"",
                     thorough() ? "" : "-ptx")),
                 0);
}

// hipcc is clang with these paths.
LOOP_TEST(hip_programs_compile, thorough() ? 3 : 1) {
    Path clang;
    if (!find_program("clang-15", clang) || !is_file("/usr/include/hip/hip_runtime.h"))
        skip_test(NEED_PACKAGE, "no clang 15 with HIP's headers");
    if (_i == 2)
        write_results("expf exp_bf16", "source", "amdgpu", "-O3",
                      write_scratch("mine.hip", GPU_SOURCE));
    else
        write_results(SHAPES " frexpf16", "hip-math", _i == 0 ? "cpu" : "amdgpu", "-O3", "");
    const Outcome *outcome = run_shell(WRITE_PROGRAM("") " && cat program");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(outcome->err, "");
    CHECK_CONTAINS(outcome->out, " hipcc reproduce.hip -o reproduce -O3 && ");
    CHECK_CONTAINS(outcome->out, _i == 0   ? "__ocml_exp_f16"
                                 : _i == 1 ? "hexp(x)"
                                           : "my_exp_bf16(x)");
    ck_assert((strstr(outcome->out, "NOT seen on AMD hardware") != NULL) == (_i == 0));
    for (int host = 0; host <= thorough(); host++)
        CHECK_STATUS(run_shell(PRINTED("clang-15 -x hip --offload-arch=gfx90a --rocm-path=/usr "
                                       "--hip-device-lib-path=$(echo /usr/lib/*/amdgcn/bitcode) "
                                       "-O1 -c -emit-llvm --cuda-%s-only reproduce.hip",
                                       host ? "host" : "device")),
                     0);
}

static const char *const REFUSED[][4] = {
    {"llvm-libm", "cuda", "", "--as llvm-libc"},
    {"module", "cuda", "a.ptx", "Test its source with --source"},
    {"torch", "cpu", "", "called from Python. --as core-math"},
    {"opencl", "opencl", "", "it ran in OpenCL"},
    {"source", "cuda", "/a.c", "Run it with --platform cpu"},
    {"source", "cuda", "/a.hip", "nvcc takes a .cu file"},
    {"of-a-later-release", "cpu", "", "do not say what code that is"},
};

LOOP_TEST(where_there_is_no_program_the_message_has_a_remedy, thorough() ? COUNT_OF(REFUSED) : 3) {
    write_results("expf", REFUSED[_i][0], REFUSED[_i][1], "", REFUSED[_i][2]);
    const Outcome *outcome = run_shell("ulpscope reproduce r.json");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, REFUSED[_i][3]);
    CHECK_STATUS(run_shell("ulpscope reproduce r.json --as llvm-libc"), 0);
}
