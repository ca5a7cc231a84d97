// llvm-libm@PATH, on libraries made from the source that tools/build-llvm-libm fetched.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "providers/llvm/llvm_place.h"
#include "providers/registry.h"
#include "providers/toolchain/clang.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

static const char *checkout(void) {
    if (!is_folder(built_file("../llvm-source")))
        skip_test(NEED_PACKAGE, "there is no LLVM source: run tools/build-llvm-libm");
    return built_file("../llvm-source");
}

static void run_tool(const char *tool, const char *const *words) {
    Clang clang;
    Path program;
    Error error;
    if (!clang_open(&clang, &error) || !clang_tool(&clang, tool, program, &error))
        skip_if_missing(NEED_PACKAGE, &error);
    Command command = {0};
    COMMAND_ADD(&command, program);
    command_add_all(&command, words);
    CHECK_OK(command_run(&command, NULL, &error));
}
#define RUN_TOOL(tool, ...) run_tool(tool, (const char *const[]){__VA_ARGS__, NULL})

// With the flags and in the folder of a runtimes build. The sqrtf is a false one, to show that no
// built-in takes its place.
static void build_gpu_library(const char *triple, const char *option, Path folder) {
    static const char *const FILES[] = {"logf.cpp", "common_constants.cpp", "sqrtf.cpp"};
    Path libc;
    Path paths[COUNT_OF(FILES)];
    Path archive;
    Path include;
    Error error;
    PRINT_TO(libc, "%s/libc", checkout());
    PRINT_TO(include, "%s/include", libc);
    print_to(folder, sizeof(Path), "%s/lib/%s", scratch_file("built"), triple);
    CHECK_OK(make_folders(folder, &error));
    write_scratch("errno.h", "#define EDOM 33\n#define ERANGE 34\n");
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        Path source;
        PRINT_TO(source, "%s/src/math/generic/%s", libc, FILES[i]);
        if (!is_file(source)) // from 22 the tables are in headers
            PRINT_TO(source, "%s", write_scratch("empty.cpp", ""));
        PRINT_TO(paths[i], "%s/%s.o", folder, FILES[i]);
        RUN_TOOL("clang", "-target", triple, "-Xclang", option, "-c", "-flto", "-O3", "-nogpulib",
                 "-nostdlibinc", "-fvisibility=hidden", "-DLIBC_FULL_BUILD",
                 "-DLIBC_COPT_PUBLIC_PACKAGING", "-DLIBC_NAMESPACE=__llvm_libc_19_1_7_",
                 "-DLIBC_MATH=15", "-I", libc, "-I", include, "-I", scratch_file(""),
                 i < 2 ? source
                       : write_scratch(FILES[i],
                                       "extern \"C\" float sqrtf(float x) { return x * 1.2345f; }"),
                 "-o", paths[i]);
    }
    PRINT_TO(archive, "%s/libm.a", folder);
    RUN_TOOL("llvm-ar", "rcs", archive, paths[0], paths[1], paths[2]);
    RUN_TOOL("llvm-link", archive, "-o", scratch_file("libm.bc"));
}

LOOP_TEST(a_built_gpu_library_gives_kernels, 2) {
    PlatformId platform = _i == 0 ? PLATFORM_CUDA : PLATFORM_AMDGPU;
    Path folder;
    build_gpu_library(_i == 0 ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa",
                      _i == 0 ? "-fconvergent-functions" : "-mcode-object-version=none", folder);
    const Kernel *kernel = NULL;
    Error error;
    ProviderOptions options = {.name = "llvm-libm", .path = scratch_file("built")};
    CHECK_OK(compiled_kernel(platform, &options, "logf", &kernel, &error));
    ck_assert(memmem(kernel->code.bytes, kernel->code.size, "ulpscope_logf", 13) != NULL);
    options.path = scratch_file("libm.bc");
    CHECK_OK(compiled_kernel(platform, &options, "sqrtf", &kernel, &error));
    ck_assert(holds_float(&kernel->code, 1.2345F));
    ck_assert(!compiled_kernel(platform, &options, "expf", &kernel, &error));
    ck_assert_int_eq(error.kind, ERROR_ABSENT);
    for (PlatformId other = PLATFORM_CPU; other <= PLATFORM_AMDGPU; other++)
        ck_assert_int_eq(llvm_place_suits(folder, other), other == platform);
    ck_assert(!compiled_kernel(_i == 0 ? PLATFORM_AMDGPU : PLATFORM_CUDA, &options, "logf", &kernel,
                               &error));
    ck_assert_int_eq(error.kind, ERROR_USAGE);
}

// The installation's clang is a script that claims a release, and is otherwise the machine's.
TEST(a_built_library_is_compiled_by_its_own_clang_unless_that_is_older) {
    static const char *const TOOLS[] = {"clang", "llvm-link", "llvm-nm"};
    Clang clang;
    Path folder;
    Error error;
    build_gpu_library("nvptx64-nvidia-cuda", "-fconvergent-functions", folder);
    CHECK_OK(clang_open(&clang, &error) && make_folders(scratch_file("built/bin"), &error));
    for (int release = 9; release <= 99; release += 90) {
        for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
            Path path;
            Text script = {0};
            CHECK_OK(clang_tool(&clang, TOOLS[i], path, &error));
            text_print(&script,
                       "#!/bin/sh\n[ \"$1\" != --version ] || exec echo own version %d.0\n"
                       "exec '%s' \"$@\"\n",
                       release, path);
            PRINT_TO(path, "built/bin/%s", TOOLS[i]);
            ck_assert_int_eq(chmod(write_scratch(path, script.bytes), 0700), 0);
            text_free(&script);
        }
        Provider provider;
        CHECK_OK(provider_open(&provider, provider_kind_named("llvm-libm", PLATFORM_CUDA),
                               &(ProviderOptions){.path = scratch_file("built")}, 0, &error));
        ck_assert_str_eq(text_map_get(provider.facts, "compiler"),
                         release == 99 ? "own version 99.0" : clang.version);
        provider_close(&provider);
    }
}

TEST(a_checkout_runs_on_the_cpu_beside_an_archive) {
    Path providers;
    Path archive = "/usr/lib/llvm-22/lib/libllvmlibc.a";
    if (!is_file(archive))
        skip_test(NEED_PACKAGE, "there is no libllvmlibc.a (Debian: libllvmlibc-22-dev)");
    PRINT_TO(providers, "before=llvm-libm:cpu@%s,after=llvm-libm@%s", checkout(), archive);
    const Outcome *outcome = ULPSCOPE("run", "logf", "--edges", "--provider", providers, "--check",
                                      "errno", "--profile", "correctly-rounded", "--json", "-");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(json_text(result_row(outcome, 0), "provider"), "before");
    ck_assert_str_eq(json_text(result_row(outcome, 1), "platform"), "cpu");
    const json_t *facts =
        json_object_get(json_object_get(outcome->json, "environment"), "providers");
    ck_assert_int_ge(strtol(json_text(json_array_get(facts, 0), "version"), NULL, 10), 19);
    ck_assert(starts_with(json_text(json_array_get(facts, 1), "version"), "22."));
}

TEST(a_bundle_may_be_anywhere) {
    Error error;
    CHECK_OK(make_folders(scratch_file("kernels/nvptx"), &error));
    write_scratch("kernels/manifest.json", "{\"targets\": [\"nvptx\"], \"functions\": [\"logf\"]}");
    write_scratch("kernels/nvptx/logf.ptx", "this one");
    const Kernel *kernel = NULL;
    ProviderOptions options = {.name = "llvm-libm", .path = scratch_file("kernels")};
    CHECK_OK(compiled_kernel(PLATFORM_CUDA, &options, "logf", &kernel, &error));
    ck_assert_str_eq(kernel->code.bytes, "this one");
    ck_assert(!llvm_place_suits(options.path, PLATFORM_AMDGPU) &&
              !llvm_place_suits(options.path, PLATFORM_CPU));
}

// All that tells a GPU's library is the start of bitcode, and a triple among other strings.
static void write_library(const char *prefix, const char *triple) {
    Path path;
    char contents[128];
    Error error;
    PRINT_TO(path, "%s/lib/%s", prefix, triple);
    CHECK_OK(make_folders(scratch_file(path), &error));
    PRINT_TO(path, "%s/lib/%s/libm.a", prefix, triple);
    PRINT_TO(contents, "!<arch>\nBC\xc0\xde logf24.0.0git%slogf.cpp", triple);
    write_scratch(path, contents);
}

static const struct {
    const char *triple;
    bool is_amd;
} TRIPLES[] = {{"amdgcn-amd-amdhsa", true},     {"amdgpu-amd-amdhsa", true},
               {"amdgpu9.00-amd-amdhsa", true}, {"amdgpu9.0a-amd-amdhsa", true},
               {"amdgpu11-amd-amdhsa", true},   {"spirv64-amd-amdhsa", false}};

LOOP_TEST(each_spelling_of_amds_triple_is_known, COUNT_OF(TRIPLES)) {
    const char *triple = TRIPLES[_i].triple;
    write_library(triple, triple);
    Path paths[4];
    PRINT_TO(paths[0], "%s", scratch_file(triple));
    PRINT_TO(paths[1], "%s/lib", paths[0]);
    PRINT_TO(paths[2], "%s/%s", paths[1], triple);
    PRINT_TO(paths[3], "%s/libm.a", paths[2]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        LlvmPlace place;
        Error error;
        ck_assert(llvm_place_find(paths[i], PLATFORM_AMDGPU, &place, &error) == TRIPLES[_i].is_amd);
        ck_assert(!TRIPLES[_i].is_amd || is_same_file(place.path, paths[3]));
        ck_assert(!llvm_place_find(paths[i], PLATFORM_CUDA, &place, &error));
    }
}

TEST(a_library_for_every_amd_processor_is_preferred_and_none_is_guessed) {
    LlvmPlace place;
    Error error;
    write_library("several", "amdgpu9.0a-amd-amdhsa");
    write_library("several", "amdgpu11.00-amd-amdhsa");
    ck_assert(!llvm_place_find(scratch_file("several"), PLATFORM_AMDGPU, &place, &error));
    CHECK_CONTAINS(error.message, "several AMD processors");
    write_library("several", "amdgcn-amd-amdhsa");
    CHECK_OK(llvm_place_find(scratch_file("several"), PLATFORM_AMDGPU, &place, &error));
    CHECK_CONTAINS(place.path, "/amdgcn-");
    write_library("several", "amdgpu-amd-amdhsa");
    CHECK_OK(llvm_place_find(scratch_file("several"), PLATFORM_AMDGPU, &place, &error));
    CHECK_CONTAINS(place.path, "/amdgpu-");
}
