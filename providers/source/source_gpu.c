// A .c, .cu or .hip file on a GPU, compiled by NVRTC or hipRTC with a kernel after it. They take
// C++ alone, so ordinary C is first rewritten.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/source/c_file.h"
#include "providers/source/source_prelude.h"

#define MISFIT "ulpscope: wrong signature"

// A function's module is asked for twice: ahead of time on many threads, and when it is loaded.
typedef struct {
    pthread_mutex_t lock;
    char target[64];
    Text code;
    GpuBuild *build; // of a .c file
} KeptModule;

typedef struct {
    SourceFile file;
    Text scanned; // the file, preprocessed if that could be done
    Path own_folder, our_folder, toolkit_folder, cccl_folder; // as flags
    Command flags;
    CFile *c_file; // NULL unless it is one
    KeptModule kept[MAX_FUNCTIONS];
} GpuSource;

// The host's preprocessor, dressed as the GPU's, finds what headers and macros define. Without it,
// the file is scanned as it is written.
static void scan(GpuSource *source, PlatformId platform) {
    const Command *flags = &source->file.flags;
    Command command = {0};
    Text words = {0};
    Error ignored;
    const char *output = PRINTED("%s/file.i", source->file.scratch);
    bool done = host_compiler(&command, &words, &ignored);
    COMMAND_ADD(&command, "-E", "-w", "-x", "c", "-nostdinc", "-DULPSCOPE_SCAN",
                "-D__cplusplus=201703L", "-isystem", source->file.scratch);
    if (platform == PLATFORM_CUDA)
        COMMAND_ADD(&command, "-D__CUDACC__", "-D__CUDACC_RTC__", "-D__CUDA_ARCH__=9999",
                    "-D__HIP_PLATFORM_NVIDIA__");
    else
        COMMAND_ADD(&command, "-D__HIPCC_RTC__", "-D__HIP__", "-D__HIP_PLATFORM_AMD__",
                    "-D__AMDGCN__");
    if (platform == PLATFORM_AMDGPU || ends_with(source->file.path, ".hip"))
        COMMAND_ADD(&command, "-D__HIPCC__", "-D__HIP_DEVICE_COMPILE__");
    if (source->toolkit_folder[0] != '\0')
        COMMAND_ADD(&command, "-isystem", source->toolkit_folder + strlen("-I"), "-isystem",
                    source->cccl_folder + strlen("-I"));
    for (unsigned i = 0; i < flags->count; i++) {
        const char *flag = flags->words[i];
        if (i + 1 < flags->count && list_has("-D -U -I -include -isystem", flag))
            COMMAND_ADD(&command, flag, flags->words[++i]);
        else if (starts_with(flag, "-D") || starts_with(flag, "-U") || starts_with(flag, "-I"))
            COMMAND_ADD(&command, flag);
    }
    COMMAND_ADD(&command, source->file.path, "-o", output);
    if (!(done && command_run(&command, NULL, &ignored) &&
          read_file(output, SOURCE_LIMIT, &source->scanned, &ignored))) {
        text_free(&source->scanned);
        text_print(&source->scanned, "%s", source->file.contents.bytes);
        source->file.is_unsure = true;
    }
    scan_definitions(text_string(&source->scanned), &source->file.definitions);
    text_free(&words);
}

static void choose_flags(Provider *provider, GpuSource *source, const RtcInfo *compiler) {
    const char *path = source->file.path;
    Command *flags = &source->flags;
    bool cuda = provider->platform == PLATFORM_CUDA;
    COMMAND_ADD(flags, cuda ? "-default-device" : "-O3");
    if (source->c_file != NULL)
        c_file_add_flags(source->c_file, false, flags);
    else
        command_add_all(flags, source->file.flags.words);
    provider_note(provider, "compiler", compiler->name);
    note_words(provider->facts, "flags", flags->words);
    if (*compiler->note != '\0')
        provider_note(provider, "note", compiler->note);

    PRINT_TO(source->our_folder, "-I%s", source->file.scratch);
    COMMAND_ADD(flags, source->our_folder);
    if (compiler->headers[0] != '\0') { // from CUDA 13, cuda/std/ is in cccl/
        PRINT_TO(source->toolkit_folder, "-I%s", compiler->headers);
        PRINT_TO(source->cccl_folder, "-I%s/cccl", compiler->headers);
        COMMAND_ADD(flags, source->toolkit_folder, source->cccl_folder);
    }
    // NVRTC looks beside the file that it is told it has. hipRTC works on a copy.
    if (!cuda && PRINT_TO(source->own_folder, "-iquote%.*s.", (int)(base_name(path) - path), path))
        COMMAND_ADD(flags, source->own_folder);
    if (cuda && ends_with(path, ".hip"))
        COMMAND_ADD(flags, "-D__HIP_PLATFORM_NVIDIA__", "-D__HIPCC__", "-D__HIP_DEVICE_COMPILE__");
}

static bool open_source(Provider *provider, Error *error) {
    GpuSource *source = provider->state;
    for (int i = 0; i < MAX_FUNCTIONS; i++)
        pthread_mutex_init(&source->kept[i].lock, NULL);
    if (!source_file_open(&source->file, provider, error) ||
        !source_headers_write(source->file.scratch, provider->platform, error))
        return false;
    if (ends_with(source->file.path, ".c") &&
        (source->c_file = c_file_open(provider, &source->file)) == NULL)
        return fail_for_memory(error);
    choose_flags(provider, source, rtc_open(provider->platform, error));
    scan(source, provider->platform);
    if (*text_map_get(provider->facts, "source_checksum") == '\0')
        source_note_checksum(provider, &source->file, text_string(&source->scanned));
    return true;
}

static void close_source(Provider *provider) {
    GpuSource *source = provider->state;
    c_file_close(source->c_file);
    if (source->file.scratch[0] != '\0')
        remove_scratch(PRINTED("%s/hip", source->file.scratch));
    source_file_close(&source->file);
    text_free(&source->scanned);
    for (int i = 0; i < function_count(); i++) {
        text_free(&source->kept[i].code);
        free(source->kept[i].build);
    }
}

// Of a .c file: whether the CPU's text has the function, and whether the GPU's has.
static bool defines(const Provider *provider, const Function *function, bool for_cpu,
                    Error *error) {
    const GpuSource *source = provider->state;
    const char *cpus = source->c_file != NULL ? c_file_definitions(source->c_file) : NULL;
    char symbol[SYMBOL_SIZE];
    if (!for_cpu)
        return source_file_defines(&source->file, provider, function, symbol, error);
    SourceFile file = {.definitions.bytes = (char *)cpus};
    PRINT_TO(file.path, "%s", source->file.path);
    return cpus != NULL && source_file_defines(&file, provider, function, symbol, error);
}

static bool has(Provider *provider, const Function *function, Rounding rounding, Error *error) {
    const GpuSource *source = provider->state;
    if (!defines(provider, function, false, error) && !defines(provider, function, true, error))
        return false;
    if (rounding == ROUND_NEAREST || is_conversion(function))
        return true;
    if (source->c_file == NULL)
        return provider_lacks(provider, function, rounding, error);
    return fail(error, ERROR_ABSENT, "a GPU has no rounding mode to set: use --platform cpu");
}

static void write_users_file(const Provider *provider, const Function *function, const char *tested,
                             Text *text) {
    const GpuSource *source = provider->state;
    const char *definitions = text_string(&source->file.definitions);
    const char *scanned = text_string(&source->scanned);
    // Our own text would be warned of, for what it leaves unused.
    if (provider->platform == PLATFORM_CUDA)
        text_print(text, "#pragma nv_diag_suppress 177, 550\n");
    text_print(text, "#line 1 \"<ulpscope>\"\n");
    source_headers_prelude(scanned, text);
    if (provider->platform == PLATFORM_CUDA)
        write_gcc_builtins(scanned, text);
    if (ends_with(source->file.path, ".c"))
        write_c_rules(definitions, text);
    else
        write_other_overloads(function, tested, text);
    write_renamings(definitions, tested, text);
    if (provider->platform == PLATFORM_AMDGPU)
        text_print(text, "#pragma clang force_cuda_host_device begin\n");
    text_print(text, "#line 1 \"");
    for (const char *at = source->file.path; *at != '\0'; at++)
        text_print(text, *at == '"' || *at == '\\' || *at == '\n' ? "\\%03o" : "%c", *at);
    const char *contents = source->file.contents.bytes;
    text_print(text, "\"\n%s\n\n#line 1 \"<ulpscope>\"\n",
               contents + (starts_with(contents, "\xef\xbb\xbf") ? 3 : 0));
    if (provider->platform == PLATFORM_AMDGPU)
        text_print(text, "#pragma clang force_cuda_host_device end\n");
    // The file's macros must not reach the kernel's own words.
    static const char *const OURS[] = {"x",    "y",   "z",   "k",     "i",     "at",    "in0",
                                       "in1",  "in2", "out", "count", "other", "f",     "T",
                                       "Type", "R",   "w",   "in3",   "Z",     "float", "double"};
    for (size_t i = 0; i < COUNT_OF(OURS); i++)
        text_print(text, "#undef %s\n", OURS[i]);
}

static const char *const *types_of(const Provider *provider, const Function *function,
                                   FormatId format) {
    const GpuSource *source = provider->state;
    return source_value_types(provider->platform, format, is_conversion(function),
                              text_string(&source->scanned));
}

// A complex number may be any type of two values, by value or by reference. Among overloads, that
// for the vendors' own pair is taken.
static void write_complex_types(const Function *function, const char *value, Text *text) {
    const char *const types[] = {PRINTED("%s2", value), "Z"};
    for (int rank = 0; rank < 4; rank++) {
        const char *type = types[rank / 2];
        text_print(text, "%s__device__ Fit<%s, %s> ulpscope_type(%s (*)(%s), Rank<%d>);\n",
                   rank < 2 ? "" : "template <class Z> ", type, value,
                   complex_prototype_of(function, value, type).result,
                   complex_prototype_of(function, value,
                                        PRINTED(rank % 2 == 0 ? "%s" : "const %s &", type))
                       .parameters,
                   rank + 1);
    }
    Prototype real = complex_prototype_of(function, value, "double"); // as large as a float2
    text_print(text, "__device__ Misfit ulpscope_type(%s (*)(%s), Rank<0>);\n", real.result,
               real.parameters);
}

// A function converts to a pointer of its exact type alone, so the overloads of ulpscope_type()
// tell which types it takes and gives, if any. Each Rank converts to all later ones, the nearest
// first.
static void write_kernel(const Provider *provider, const Function *function, const char *callee,
                         Text *text) {
    static const char *const AS_USUAL[] = {"", NULL};
    FormatId format = function->signature.result;
    bool is_mixed =
        format != function->format && format != FORMAT_I32 && *function->operation->result == '\0';
    text_print(text,
               "struct __half;\nnamespace ulpscope_kernel {\n"
               "template <int n> struct Rank : Rank<n + 1> {};\n"
               "template <> struct Rank<16> {};\nstruct Misfit { char bytes[3]; };\n"
               "template <class T, class R> struct Fit { typedef T Argument; typedef R Result; };\n"
               "template <class F> __device__ Misfit ulpscope_type(F, Rank<16>);\n");
    int rank = 0;
    const char *part = is_complex(function) ? *types_of(provider, function, format) : NULL;
    if (part != NULL)
        write_complex_types(function, part, text);
    for (const char *const *type = types_of(provider, function, function->format);
         *type != NULL && part == NULL; type++)
        for (const char *const *result = is_mixed ? types_of(provider, function, format) : AS_USUAL;
             *result != NULL; result++)
            for (const char *const *integer = integer_types(function); *integer != NULL;
                 integer++) {
                Prototype wanted = prototype_of(function, *type, *integer);
                const char *returned = is_mixed ? *result : wanted.result;
                text_print(text, "__device__ Fit<%s, %s> ulpscope_type(%s (*)(%s), Rank<%d>);\n",
                           *type, returned, returned, wanted.parameters, rank++);
            }
    text_print(text,
               "__device__ inline auto ulpscope_probe() {\n"
               "#line 1 \"" MISFIT "\"\n"
               "typedef decltype(ulpscope_type(%s, Rank<0>())) Found; "
               "static_assert(sizeof(Found) != sizeof(Misfit), \"\");\n"
               "#line 1 \"<ulpscope>\"\n"
               "return Found();\n}\ntypedef decltype(ulpscope_probe()) Types;\n",
               callee);
    if (part != NULL)
        text_print(text,
                   "typedef Types::Argument ulpscope_complex;\n#line 1 \"" MISFIT "\"\n"
                   "static_assert(sizeof(ulpscope_complex) == 2 * sizeof(%s), \"\");\n#line 1 "
                   "\"<ulpscope>\"\n",
                   part);
    write_kernel_body(text);
    write_mixed_kernel(text, function, callee, part != NULL ? part : "Types::Argument",
                       is_mixed ? "Types::Result" : NULL);
    text_print(text, "}\n");
}

// The compiler's words, with the user's own names. If the first error is our test of the signature,
// the file itself is sound.
static void report(const Provider *provider, const Function *function, const char *symbol,
                   const Text *log, Error *error) {
    const GpuSource *source = provider->state;
    const char *start = text_string(log);
    const char *first_error = strstr(start, ": error");
    while (first_error != NULL && first_error > start && first_error[-1] != '\n')
        first_error--;
    Text text = replaced(start, RENAMED, "");
    FormatId result = function->signature.result;
    bool is_mixed = result != function->format && *function->operation->result == '\0';
    if (first_error != NULL && starts_with(first_error, MISFIT))
        fail_as_misfit(source->file.path, function, symbol,
                       *types_of(provider, function, function->format),
                       is_mixed ? *types_of(provider, function, result) : NULL, error);
    else if (log->size > 0)
        error_with_output(error, rtc_open(provider->platform, error)->name, &text);
    text_free(&text);
}

static bool compile_as_written(const Provider *provider, const Function *function,
                               const char *target, Text *code, Error *error) {
    const GpuSource *source = provider->state;
    char symbol[SYMBOL_SIZE];
    if (!provider_symbol(provider, function, symbol, error))
        return false;
    const char *name = unqualified(symbol);
    const char *callee = PRINTED("::%.*s" RENAMED "%s", (int)(name - symbol), symbol, name);
    Text text = {0};
    Text log = {0};
    write_users_file(provider, function, name, &text);
    write_kernel(provider, function, callee, &text);
    Command flags = {.words = {*source->flags.words}, .count = 1};
    for (const char *const *flag = source->flags.words + 1; *flag != NULL; flag++)
        if (source->c_file == NULL || starts_with(flag[-1], "-X") ||
            !is_cpu_compilers_flag(provider->platform, *flag))
            COMMAND_ADD(&flags, *flag);
    RtcJob job = {provider->platform, target, &text, flags.words,
                  provider->platform == PLATFORM_CUDA ? source->file.path : NULL};
    bool compiled = rtc_compile_afresh(&job, code, &log, error);
    if (!compiled)
        report(provider, function, symbol, &log, error);
    text_free(&text);
    text_free(&log);
    return compiled;
}

// The text holds all that it depends on, so the cache may serve. *is_final: the compiler would take
// the file as it is written, but with another meaning.
static bool compile_rewritten(const Provider *provider, const Function *function,
                              const char *target, Text *code, Rewriting *rewriting, bool *is_final,
                              Error *error) {
    const GpuSource *source = provider->state;
    char symbol[SYMBOL_SIZE];
    Text text = {0};
    Command flags = {0};
    COMMAND_ADD(&flags, *source->flags.words);
    c_file_add_flags(source->c_file, true, &flags);
    bool compiled = provider_symbol(provider, function, symbol, error) &&
                    c_file_rewrite(source->c_file, symbol, &text, rewriting, error);
    if (compiled) {
        write_kernel(provider, function, PRINTED("::" C_NAMESPACE "::" RENAMED "%s", symbol),
                     &text);
        compiled = rtc_compile(provider->platform, target, &text, flags.words, code, error);
        if (!compiled && error->kind == ERROR_FAILED)
            *is_final = c_file_explain(source->c_file, rewriting, error);
    }
    text_free(&text);
    return compiled;
}

// A file that has code for GPUs means that code, and may differ from the CPU's as it likes.
static bool compile_own_code(const Provider *provider, const Function *function, const char *target,
                             Text *code, GpuBuild *build, Error *error) {
    CFile *c_file = ((const GpuSource *)provider->state)->c_file;
    Error ignored;
    if (!compile_as_written(provider, function, target, code, error))
        return false;
    c_file_describe(c_file, function, &(Rewriting){0}, build, &ignored);
    build->agreement = AGREE_IN_NOTHING;
    PRINT_TO(build->caveat, "it has code of its own for GPUs");
    return true;
}

// A .c file is rewritten from the text that its build for the CPU has, so that the GPU runs the
// same code. If it has no such build, or cannot be rewritten, it is tried as it is written: it may
// call the GPU's intrinsics, or have branches for other processors.
static bool compile_c(const Provider *provider, const Function *function, const char *target,
                      Text *code, GpuBuild *build, Error *error) {
    CFile *c_file = ((const GpuSource *)provider->state)->c_file;
    Rewriting rewriting = {0};
    Error as_written = {0}, of_cpu;
    bool knows_gpus = c_file_knows_gpus(c_file), is_final = false;
    if (knows_gpus && compile_own_code(provider, function, target, code, build, &as_written))
        return true;
    bool is_rewritten =
        compile_rewritten(provider, function, target, code, &rewriting, &is_final, error);
    bool on_cpu = c_file_describe(c_file, function, &rewriting, build, &of_cpu);
    if (on_cpu && is_rewritten && knows_gpus)
        PRINT_TO(build->caveat,
                 "it has the CPU's branches, since those for GPUs do not compile%s%s",
                 *build->caveat != '\0' ? "; and " : "", PRINTED("%s", build->caveat));
    if (on_cpu && is_rewritten)
        return true;
    text_free(code);
    if (!knows_gpus && !is_final &&
        compile_as_written(provider, function, target, code, &as_written)) {
        const char *cause = error->message, *stop = strstr(cause, ". ");
        if (on_cpu)
            PRINT_TO(build->caveat, "it may have other branches than on the CPU, since %.*s",
                     (int)(stop != NULL ? (size_t)(stop - cause) : strcspn(cause, "\n")), cause);
        return true;
    }
    if (!on_cpu && ((knows_gpus && !is_rewritten) || is_misfit(&as_written)))
        *error = as_written;
    else if (!on_cpu &&
             (*as_written.message == '\0' || strstr(of_cpu.message, "undefined") != NULL))
        *error = of_cpu;
    else if (!on_cpu) // it may be meant for either
        error_set(error, of_cpu.kind, "%.*s\nNor does it compile for the GPU as it is written: %s",
                  (int)sizeof of_cpu.message / 2, of_cpu.message, as_written.message);
    error->kind = error->kind == ERROR_USAGE ? ERROR_FAILED : error->kind;
    return false;
}

static bool compile_afresh(const Provider *provider, const Function *function, const char *target,
                           KeptModule *kept, Error *error) {
    if (((const GpuSource *)provider->state)->c_file == NULL)
        return compile_as_written(provider, function, target, &kept->code, error);
    kept->build = kept->build != NULL ? kept->build : malloc(sizeof *kept->build);
    return kept->build != NULL
               ? compile_c(provider, function, target, &kept->code, kept->build, error)
               : fail_for_memory(error);
}

static bool compile(Provider *provider, const Function *const *functions, int count,
                    Rounding rounding, const char *target, Text *code, Error *error) {
    (void)count, (void)rounding;
    GpuSource *source = provider->state;
    KeptModule *kept = &source->kept[functions[0]->index];
    pthread_mutex_lock(&kept->lock);
    bool compiled = same_text(kept->target, target);
    if (!compiled) {
        text_free(&kept->code);
        compiled = compile_afresh(provider, functions[0], target, kept, error);
        PRINT_TO(kept->target, "%s", compiled ? target : "");
    }
    text_append(code, kept->code.bytes, kept->code.size);
    pthread_mutex_unlock(&kept->lock);
    return compiled && (!code->failed || fail_for_memory(error));
}

static const GpuBuild *gpu_build(const Provider *provider, const Function *function) {
    return ((const GpuSource *)provider->state)->kept[function->index].build;
}

#define SOURCE_ON(where)                                        \
    {.name = "source",                                          \
     .summary = "the .c, .cu or .hip file that --source names", \
     .platform = (where),                                       \
     .is_own_code = true,                                       \
     .any_signature = true,                                     \
     .state_size = sizeof(GpuSource),                           \
     .suits = source_suits,                                     \
     .open = open_source,                                       \
     .close = close_source,                                     \
     .has = has,                                                \
     .compile = compile,                                        \
     .gpu_build = gpu_build}

const ProviderKind GPU_SOURCE_KINDS[] = {SOURCE_ON(PLATFORM_AMDGPU), SOURCE_ON(PLATFORM_CUDA), {0}};
