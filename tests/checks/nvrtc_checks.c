#include "tests/checks/nvrtc_checks.h"

#include <elf.h>
#include <string.h>

#include "conformance/arrays/on_device.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/modules.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/platforms/gpu/stream_slots.h"
#include "providers/registry.h"
#include "tests/checks/composed_checks.h"
#include "tests/checks/variant_checks.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"

static void check_our_kernels(const char *target) {
    static const char *const NAMES[] = {"logf", "pow", "sincosf16.cos"};
    Text code = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        Job job = {.function = function_named(NAMES[i]), .kernel_count = 1 + (int)i % 2};
        CHECK_OK(compile_checker(PLATFORM_CUDA, target, &job, &code, &error));
    }
    Job job = {.function = formula_function(FORMULA_OF_EVERY_STEP, FORMAT_F64), .kernel_count = 1};
    CHECK_OK(compile_checker(PLATFORM_CUDA, target, &job, &code, &error));
    CHECK_OK(compile_scanner(PLATFORM_CUDA, target, &code, &error));
    static const ArrayModuleKey KEYS[] = {{ULPSCOPE_NEAR, ULPSCOPE_F64, ULPSCOPE_BF16},
                                          {FILL_KIND, ULPSCOPE_C64, ULPSCOPE_C64}};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        CHECK_OK(compile_array_module(PLATFORM_CUDA, target, KEYS[i], &code, &error));
    text_free(&code);
}

// Whether a 16-bit function exists depends on the GPU, so those are compiled one by one, and only a
// sample. The rest are compiled together.
static void check_cuda_math(const char *target) {
    Provider provider;
    Error error;
    Text code = {0};
    const ProviderKind *kind = provider_kind_named("cuda-math", PLATFORM_CUDA);
    CHECK_OK(provider_open(&provider, kind, &(ProviderOptions){0}, 0, &error));
    const Function *functions[MAX_FUNCTIONS];
    int count = 0;
    for (const Function *at = all_functions(); at < all_functions() + function_count(); at++) {
        if (!kind->has(&provider, at, ROUND_NEAREST, &error))
            continue;
        if ((at->format == FORMAT_F32 || at->format == FORMAT_F64) && !is_conversion(at))
            functions[count++] = at;
        else if (list_has("f32_to_tf32 i64_to_bf16 f64_to_e4m3", at->name) ||
                 list_has("add fabs fma fmax recip sin", at->operation->stem))
            CHECK_OK(kind->compile(&provider, &at, 1, ROUND_NEAREST, target, &code, &error) ||
                     error.kind == ERROR_ABSENT);
    }
    ck_assert_int_ge(count, 136);
    CHECK_OK(kind->compile(&provider, functions, count, ROUND_NEAREST, target, &code, &error));
    text_free(&code);
    provider_close(&provider);
}

// Under --use_fast_math too, INFINITY and NAN are constants with the usual bits.
static void check_constants(void) {
    static const u32 BITS[] = {0x7f800000, 0xff800000, 0x7fc00000};
    ProviderOptions source = {
        .name = "source",
        .path =
            write_scratch("a.c", "#include <math.h>\n"
                                 "static const float T[] = {INFINITY, -HUGE_VALF, NAN, 0x1p-3f};\n"
                                 "float expf(float x) { return x < 0 ? NAN : T[(int)x & 3]; }\n"),
        .cflags = "--use_fast_math"};
    const Kernel *kernel = NULL;
    Error error;
    CHECK_OK(compiled_kernel(PLATFORM_CUDA, &source, "expf", &kernel, &error));
    ck_assert_ptr_nonnull(memmem(kernel->code.bytes, kernel->code.size, BITS, sizeof BITS));
}

// Appends " NAME" for each global symbol of ours that the ELF file defines, or else only uses.
static void list_symbols(const Text *code, bool defined, Text *names) {
    const Elf64_Ehdr *header = (const void *)code->bytes;
    ck_assert(code->size > sizeof *header && header->e_type == ET_REL);
    const Elf64_Shdr *sections = (const void *)(code->bytes + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++)
        for (size_t at = 0; table->sh_type == SHT_SYMTAB && at < table->sh_size;
             at += sizeof(Elf64_Sym)) {
            const Elf64_Sym *symbol = (const void *)(code->bytes + table->sh_offset + at);
            const char *name = code->bytes + sections[table->sh_link].sh_offset + symbol->st_name;
            if (ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL && *name != '.' &&
                (symbol->st_shndx != SHN_UNDEF) == defined)
                text_print(names, " %s", name);
        }
}

static int enter_nothing(const GpuDevice *device) { return (void)device, 0; }

// In place of the driver's linker, which needs a GPU. Its module is a list of what the parts
// define, and it asks the same of them: each symbol that one uses is defined, and none twice.
static int link_symbols(const Text *parts, int count, Text *code) {
    Text defined = {0};
    Text used = {0};
    ck_assert_int_eq(count, LAST_PART + 1);
    for (int i = 0; i < count; i++) {
        list_symbols(&parts[i], true, &defined);
        list_symbols(&parts[i], false, &used);
    }
    ck_assert(defined.size > 0 && used.size > 0);
    char *rest = NULL;
    for (char *at = defined.bytes, *name; (name = strtok_r(at, " ", &rest)) != NULL; at = NULL) {
        CHECK(!list_has(text_string(code), name), "two parts define %s", name);
        text_print(code, " %s", name);
    }
    for (char *at = used.bytes, *name; (name = strtok_r(at, " ", &rest)) != NULL; at = NULL)
        CHECK(list_has(text_string(code), name), "no part defines %s", name);
    text_free(&defined);
    text_free(&used);
    return 0;
}

void check_checker_parts(const char *target, const Job *job) {
    static const GpuRuntime RUNTIME = {.enter = enter_nothing, .link = link_symbols};
    static Gpu gpu = {.runtime = &RUNTIME};
    Platform platform = {.id = PLATFORM_CUDA, .state = &gpu};
    PRINT_TO(platform.target, "%s", target);
    PRINT_TO(gpu.device.driver, "%s", scratch_file("")); // so that the cache has no linked module
    Text code = {0};
    Error error;
    CHECK_OK(build_checker(&platform, job, &code, &error));
    // A part that does not compile is no error: the checker is then compiled as one.
    CHECK(list_has(text_string(&code), "screen") && list_has(text_string(&code), "generate"),
          "the parts for %s were not linked", job->function->name);
    ck_assert(list_has(text_string(&code), "generate_partners") ==
              (job->task.rule.properties.applied != 0));
    text_free(&code);
}

void check_nvrtc(const char *version, const char *target, int part) {
    Error error;
    const RtcInfo *compiler = rtc_open(PLATFORM_CUDA, &error);
    CHECK_OK(compiler != NULL);
    ck_assert_str_eq(compiler->version, version);
    use_target(PLATFORM_CUDA, target);
    switch (part) {
    case 0: check_our_kernels(target); break;
    case 1: check_cuda_math(target); break;
    case 2: check_constants(); break;
    default: check_variant_differs(PLATFORM_CUDA, "cuda-math-fast", "sinf", "--use_fast_math");
    }
}
