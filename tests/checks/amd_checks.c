#include "tests/checks/amd_checks.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/arrays/on_device.h"
#include "device_code/gpu/gpu_launch.h"
#include "device_code/hard/scan_kernel.h"
#include "providers/llvm/llvm_bundle.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/registry.h"
#include "support/json.h"
#include "support/new_file.h"
#include "support/process.h"
#include "support/text_list.h"
#include "tests/checks/composed_checks.h"
#include "tests/harness/code_object.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"

static void check_module(Provider *provider, const Function *const *functions, int count,
                         const char *target) {
    static const char *const BY_ARITY[] = {
        "", "pointer@0 pointer@8 8@16 ", "pointer@0 pointer@8 pointer@16 8@24 ",
        "pointer@0 pointer@8 pointer@16 pointer@24 8@32 ",
        "pointer@0 pointer@8 pointer@16 pointer@24 pointer@32 8@40 "};
    _Static_assert(COUNT_OF(BY_ARITY) == MAX_ARITY + 1, "one for each arity");
    Text code = {0};
    Error error;
    CHECK_OK(
        provider->kind->compile(provider, functions, count, ROUND_NEAREST, target, &code, &error));
    CodeObject object = read_code_object(&code, target);
    for (int i = 0; i < count; i++) {
        KernelName name;
        kernel_name(functions[i], name);
        check_kernel_arguments(&object, name, BY_ARITY[functions[i]->signature.arity]);
    }
    text_free(&object.notes);
    text_free(&code);
}

// For a target that llvm-libm's kernels were not built for, they are compiled here.
static const char *checkout_if_not_built(const char *target) {
    Path folder;
    Error ignored;
    json_t *manifest = llvm_bundle_folder(folder) ? llvm_bundle_manifest(folder, &ignored) : NULL;
    bool built = json_has_text(json_object_get(manifest, "targets"), target);
    json_decref(manifest);
    return built || !is_folder(built_file("../llvm-source")) ? NULL : built_file("../llvm-source");
}

void check_amd_provider(const char *name, const char *target) {
    const ProviderKind *kind = provider_kind_named(name, PLATFORM_AMDGPU);
    bool is_hip_math = same_text(name, "hip-math");
    Provider provider;
    Error error;
    setenv("ULPSCOPE_LLVM_LIBM", built_file("../llvm-libm"), 0);
    ProviderOptions options = {.path = is_hip_math ? NULL : checkout_if_not_built(target)};
    if (!provider_open(&provider, kind, &options, 0, &error))
        skip_if_missing(NEED_PACKAGE, &error);
    const Function *functions[MAX_FUNCTIONS];
    int count = 0;
    for (int i = 0; i < function_count(); i++)
        if (kind->has(&provider, &all_functions()[i], ROUND_NEAREST, &error))
            functions[count++] = &all_functions()[i];
    ck_assert_int_ge(count, 27);
    // hipRTC is slow to start, so it gets them all at once.
    int together = is_hip_math ? count : 1;
    int stride = options.path != NULL && !thorough() ? 10 : together;
    for (int i = 0; i < count; i += stride)
        check_module(&provider, functions + i, together, target);
    provider_close(&provider);
}

static void check_checker(const Function *function, const char *target) {
    Job job = {.function = function, .kernel_count = 1 + (int)function->id % 2};
    bool has_partners = function->operation->shape == SHAPE_UNARY;
    job.task.rule.properties.applied = has_partners ? PROPERTY_FAULTS : 0;
    Text code = {0};
    Error error;
    CHECK(compile_checker(PLATFORM_AMDGPU, target, &job, &code, &error), "%s: %s", function->name,
          error.message);
    CodeObject object = read_code_object(&code, target);
    char expected[128];
    PRINT_TO(expected, "%zu@0 %zu@%zu 8@%zu 8@%zu ", sizeof(Batch), sizeof(Generator),
             offsetof(GenerateArguments, generator), offsetof(GenerateArguments, poison),
             offsetof(GenerateArguments, poisoned));
    check_kernel_arguments(&object, "generate", expected);
    PRINT_TO(expected, "%zu@0 %zu@%zu pointer@%zu pointer@%zu 8@%zu ", sizeof(Batch),
             sizeof(Tolerance), offsetof(ScreenArguments, safe), offsetof(ScreenArguments, rule),
             offsetof(ScreenArguments, findings), offsetof(ScreenArguments, compared));
    check_kernel_arguments(&object, "screen", expected);
    PRINT_TO(expected, "%zu@0 pointer@%zu pointer@%zu ", sizeof(Batch),
             offsetof(PartnerArguments, rule), offsetof(PartnerArguments, findings));
    if (has_partners)
        check_kernel_arguments(&object, "generate_partners", expected);
    text_free(&object.notes);
    text_free(&code);
}

static void need_hiprtc(void) {
    Error error;
    if (rtc_open(PLATFORM_AMDGPU, &error) == NULL)
        skip_if_missing(NEED_PACKAGE, &error);
}

// Most of a checker's seconds go to the code round the screen, which depends on the shape and the
// format. So the sample goes by shapes, with the formats in turn.
void check_amd_checkers(const char *target, int quarter, bool every_screen) {
    static const FormatId FORMATS[] = {FORMAT_F32, FORMAT_F64, FORMAT_F32, FORMAT_F16};
    need_hiprtc();
    // The later shapes differ from the first ones only in their integers.
    u32 shapes_left = 0x11111111U << quarter & ((2U << SHAPE_REMQUO_QUOTIENT) - 1);
    size_t turn = (size_t)quarter;
    for (int id = 0; id < OPERATION_COUNT; id++) {
        const Function *function =
            function_in_format((OperationId)id, FORMATS[turn % COUNT_OF(FORMATS)]);
        u32 shape = 1U << function->operation->shape;
        if (!function->operation->has_screen || ((shapes_left & shape) == 0 && !every_screen))
            continue;
        check_checker(function, target);
        shapes_left &= ~shape;
        turn++;
    }
    ck_assert_uint_ge(turn - quarter, 2);
}

void check_amd_formula(const char *target, FormatId format) {
    need_hiprtc();
    check_checker(formula_function(FORMULA_OF_EVERY_STEP, format), target);
}

static const ArrayModuleKey KEYS[] = {
    {ULPSCOPE_NEAR, ULPSCOPE_F64, ULPSCOPE_E4M3FNUZ}, {FILL_KIND, ULPSCOPE_C64, ULPSCOPE_C64},
    {ULPSCOPE_ALLCLOSE, ULPSCOPE_F32, ULPSCOPE_F32},  {ULPSCOPE_STEPS, ULPSCOPE_I64, ULPSCOPE_U64},
    {ULPSCOPE_RELATIVE, ULPSCOPE_C128, ULPSCOPE_C64}, {ULPSCOPE_EXACT, ULPSCOPE_F16, ULPSCOPE_I8},
    {ULPSCOPE_WHOLE, ULPSCOPE_BF16, ULPSCOPE_BF16},   {FILL_KIND, ULPSCOPE_I64, ULPSCOPE_I64},
};

void check_amd_scanner(const char *target) {
    Error error;
    Text code = {0};
    char arguments[32];
    need_hiprtc();
    CHECK_OK(compile_scanner(PLATFORM_AMDGPU, target, &code, &error));
    CodeObject object = read_code_object(&code, target);
    PRINT_TO(arguments, "%zu@0 ", sizeof(ScanArguments));
    check_kernel_arguments(&object, "scan", arguments);
    text_free(&object.notes);
    text_free(&code);
}

void check_amd_arrays(const char *target, size_t first, size_t count) {
    Error error;
    need_hiprtc();
    ck_assert_uint_le(first + count, COUNT_OF(KEYS));
    for (size_t i = first; i < first + count; i++) {
        bool fills = KEYS[i].kind == FILL_KIND;
        Text code = {0};
        char arguments[32];
        CHECK_OK(compile_array_module(PLATFORM_AMDGPU, target, KEYS[i], &code, &error));
        CodeObject object = read_code_object(&code, target);
        PRINT_TO(arguments, "%zu@0 ", fills ? sizeof(FillArguments) : sizeof(CompareArguments));
        check_kernel_arguments(&object, fills ? "fill" : "compare", arguments);
        if (!fills)
            check_kernel_arguments(&object, "conclude", arguments);
        text_free(&object.notes);
        text_free(&code);
    }
}

void disassemble_amd(const char *provider, const char *function, const char *target,
                     Text *assembly) {
    Path reader;
    if (!find_program("llvm-objdump-22", reader) && !find_program("llvm-objdump", reader))
        skip_test(NEED_PACKAGE, "there is no llvm-objdump (Debian: llvm-22)");
    const Kernel *kernel = NULL;
    Error error;
    Command command = {0};
    COMMAND_ADD(&command, reader, "--disassemble", scratch_file("module"));
    use_target(PLATFORM_AMDGPU, target);
    CHECK_OK(compiled_kernel(PLATFORM_AMDGPU, &(ProviderOptions){.name = provider}, function,
                             &kernel, &error) &&
             write_file(scratch_file("module"), kernel->code.bytes, kernel->code.size, &error) &&
             command_run(&command, assembly, &error));
}

static const char SCREEN_KERNELS[] =
    "#include <device_code/functions/operations.h>\n"
    "#include <device_code/screens/screens.h>\n"
    "#define KERNEL(id, shape, screen) \\\n"
    "    extern \"C\" __global__ void enclose_##id(const double *x, Enclosure *out, u64 mode) { "
    "\\\n"
    "        const Format format = format_of(WIDE ? FORMAT_F64 : FORMAT_F32); \\\n"
    "        const Rounding rounding = (Rounding)mode; \\\n"
    "        x += 3 * threadIdx.x; \\\n"
    "        out[threadIdx.x] = SCREEN_##shape(screen, x[0], x[1], x[2], x[3]); \\\n"
    "    }\n";

void check_amd_screens(const char *target, bool wide) {
    need_hiprtc();
    Path root;
    Path folders[2];
    ck_assert_ptr_nonnull(realpath(source_file(""), root));
    PRINT_TO(folders[0], "-I%s", root);
    PRINT_TO(folders[1], "-I%s", built_file("../generated"));
    const char *const flags[] = {"-ffp-contract=off", "-O3",      "-std=c++17",
                                 folders[0],          folders[1], NULL};
    Text source = {0};
    Text code = {0};
    Error error;
    text_print(&source, "#define WIDE %d\n%s", wide, SCREEN_KERNELS);
    TextList screens = {0};
    for (OperationId id = 0; id < OPERATION_COUNT; id++) {
        const Operation *operation = function_in_format(id, FORMAT_F32)->operation;
        if (!text_list_has(&screens, operation->screen_name))
            text_print(&source, "KERNEL(%s, %s, %s)\n", operation->screen_name,
                       operation->shape_name, operation->screen_name);
        text_list_include(&screens, operation->screen_name);
    }
    CHECK_OK(rtc_compile(PLATFORM_AMDGPU, target, &source, flags, &code, &error));
    CodeObject object = read_code_object(&code, target);
    for (size_t i = 0; i < screens.count; i++)
        check_kernel_arguments(&object, PRINTED("enclose_%s", screens.texts[i]),
                               "pointer@0 pointer@8 8@16 ");
    text_list_free(&screens);
    text_free(&object.notes);
    text_free(&code);
    text_free(&source);
}
