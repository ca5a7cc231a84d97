#include "providers/llvm_source.h"

#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "providers/cache.h"
#include "providers/clang.h"
#include "providers/platforms/kernel_source.h"
#include "support/json.h"

enum { FILE_LIMIT = 64 << 20, MAX_TARGETS = 16 };

struct LlvmSource {
    Clang clang;
    Path libc, scratch, include;
    char math_flag[512];
    pthread_mutex_t lock;
    // The tables that functions share, compiled once for each target.
    struct {
        char target[64];
        Path file;
        Text bitcode;
    } shared[MAX_TARGETS];
};

static const char *const FLAGS[] = {
    "-std=c++17",
    "-O3",
    "-nogpulib",
    "-nostdlibinc",
    "-ffreestanding",
    "-fbuiltin",
    "-fno-exceptions",
    "-fno-rtti",
    "-fvisibility=hidden",
    "-w",
    "-DLIBC_NAMESPACE=__llvm_libc",
    "-DLIBC_FULL_BUILD",
    NULL,
};

static bool source_file(const LlvmSource *source, const Function *function, Path path) {
    char symbol[32];
    llvm_symbol(function, symbol);
    return print_to(path, sizeof(Path), "%s/src/math/generic/%s.cpp", source->libc, symbol) &&
           is_file(path);
}

bool llvm_source_has(const LlvmSource *source, const Function *function) {
    Path path;
    return source_file(source, function, path);
}

static void note_version(const LlvmSource *source, json_t *facts) {
    static const char *const PARTS[] = {"set(LLVM_VERSION_MAJOR ", "set(LLVM_VERSION_MINOR ",
                                        "set(LLVM_VERSION_PATCH "};
    Path path;
    Text file = {0};
    Text version = {0};
    Error ignored;
    PRINT_TO(path, "%s/../cmake/Modules/LLVMVersion.cmake", source->libc);
    read_file(path, FILE_LIMIT, &file, &ignored);
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        const char *found = strstr(text_string(&file), PARTS[i]);
        if (found != NULL)
            text_print(&version, "%s%ld", i > 0 ? "." : "",
                       strtol(found + strlen(PARTS[i]), NULL, 10));
    }
    json_set_text(facts, "version", version.size > 0 ? version.bytes : "unknown");
    text_free(&file);
    text_free(&version);
}

// The GPU build trades the last bit for speed, by switches that the checkout itself sets.
static bool read_math_flag(LlvmSource *source, Error *error) {
    Path path;
    PRINT_TO(path, "%s/config/gpu/config.json", source->libc);
    if (!is_file(path))
        PRINT_TO(path, "%s/config/gpu/nvptx/config.json", source->libc);
    json_t *config = json_load_file(path, 0, NULL);
    const json_t *entry =
        json_object_get(json_object_get(config, "math"), "LIBC_CONF_MATH_OPTIMIZATIONS");
    const char *value = json_text(entry, "value");
    PRINT_TO(source->math_flag, "-DLIBC_MATH=%s", *value != '\0' ? value : "0");
    json_decref(config);
    return config != NULL || fail(error, ERROR_USAGE, "cannot read the GPU settings in %s", path);
}

// A full build would generate errno.h. The macros are in the checkout.
static bool write_errno_header(const LlvmSource *source, Error *error) {
    static const char TEXT[] = "#include <llvm-libc-macros/generic-error-number-macros.h>\n";
    Path path;
    PRINT_TO(path, "%s/errno.h", source->scratch);
    return write_file(path, TEXT, strlen(TEXT), error);
}

static bool find_libc(const char *checkout, Path libc, Error *error) {
    Path path;
    for (int inner = 1; inner >= 0; inner--) {
        PRINT_TO(path, "%s%s/src/math/generic/../../..", checkout, inner ? "/libc" : "");
        if (realpath(path, libc) != NULL)
            return true;
    }
    return fail(error, ERROR_USAGE, "%s is no checkout of LLVM: it has no libc/src/math/generic",
                checkout);
}

LlvmSource *llvm_source_open(const char *checkout, json_t *facts, Error *error) {
    LlvmSource *source = calloc(1, sizeof *source);
    if (source == NULL) {
        error_set(error, ERROR_FAILED, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&source->lock, NULL);
    if (!find_libc(checkout, source->libc, error) || !read_math_flag(source, error) ||
        !clang_open(&source->clang, error) || !make_scratch(source->scratch, error) ||
        !write_errno_header(source, error)) {
        llvm_source_close(source);
        return NULL;
    }
    PRINT_TO(source->include, "%s/include", source->libc);
    Text flags = {0};
    for (const char *const *flag = FLAGS; *flag != NULL; flag++)
        text_print(&flags, "%s ", *flag);
    text_print(&flags, "%s", source->math_flag);
    note_version(source, facts);
    json_set_text(facts, "compiler", source->clang.version);
    json_set_text(facts, "flags", text_string(&flags));
    text_free(&flags);
    return source;
}

void llvm_source_close(LlvmSource *source) {
    if (source == NULL)
        return;
    if (source->scratch[0] != '\0')
        remove_scratch(source->scratch);
    for (int i = 0; i < MAX_TARGETS; i++)
        text_free(&source->shared[i].bitcode);
    free(source);
}

static ClangJob job_for(const LlvmSource *source, const char *target, const Text *text) {
    ClangJob job = {.target = target, .source = text};
    command_add_all(&job.flags, FLAGS);
    COMMAND_ADD(&job.flags, source->math_flag);
    COMMAND_ADD(&job.folders, "-I", source->libc, "-I", source->include, "-I", source->scratch);
    return job;
}

// The shared tables are in those files that define no function of the library, and whose header one
// that does includes. (The folder also holds files that are no longer built.)
static void write_shared_source(const LlvmSource *source, Text *text) {
    Path pattern;
    glob_t files;
    Text functions = {0};
    PRINT_TO(pattern, "%s/src/math/generic/*.cpp", source->libc);
    size_t count = glob(pattern, 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        Error ignored;
        size_t start = functions.size;
        if (read_file(files.gl_pathv[i], FILE_LIMIT, &functions, &ignored) &&
            strstr(functions.bytes + start, "LLVM_LIBC_FUNCTION") != NULL)
            files.gl_pathv[i][0] = '\0';
        else
            functions.size = start;
    }
    text_append(&functions, "", 0);
    for (size_t i = 0; i < count; i++) {
        const char *name = base_name(files.gl_pathv[i]);
        char header[256];
        if (*name != '\0' &&
            PRINT_TO(header, "%.*sh\"", (int)(strlen(name) - strlen("cpp")), name) &&
            strstr(text_string(&functions), header) != NULL)
            text_print(text, "#include \"src/math/generic/%s\"\n", name);
    }
    text_print(text, "\n");
    text_free(&functions);
    globfree(&files);
}

static bool compile_shared(LlvmSource *source, const char *target, int slot, Error *error) {
    Text text = {0};
    write_shared_source(source, &text);
    ClangJob job = job_for(source, target, &text);
    job.to_bitcode = true;
    Text *bitcode = &source->shared[slot].bitcode;
    text_free(bitcode);
    PRINT_TO(source->shared[slot].file, "%s/shared%d.bc", source->scratch, slot);
    bool compiled = clang_compile(&source->clang, &job, bitcode, error) &&
                    write_file(source->shared[slot].file, bitcode->bytes, bitcode->size, error);
    text_free(&text);
    if (compiled)
        PRINT_TO(source->shared[slot].target, "%s", target);
    return compiled;
}

static int shared_slot(LlvmSource *source, const char *target, Error *error) {
    pthread_mutex_lock(&source->lock);
    int slot = 0;
    while (slot < MAX_TARGETS && source->shared[slot].target[0] != '\0' &&
           !same_text(source->shared[slot].target, target))
        slot++;
    bool ready = slot < MAX_TARGETS ? source->shared[slot].target[0] != '\0' ||
                                          compile_shared(source, target, slot, error)
                                    : fail(error, ERROR_USAGE, "more than %d targets", MAX_TARGETS);
    pthread_mutex_unlock(&source->lock);
    return ready ? slot : -1;
}

bool llvm_source_compile(LlvmSource *source, const Function *function, const char *target,
                         Text *code, Error *error) {
    int slot = shared_slot(source, target, error);
    if (slot < 0)
        return false;
    static const char *const TYPES[FORMAT_COUNT] = {[FORMAT_F16] = "_Float16",
                                                    [FORMAT_BF16] = "__llvm_libc::fputil::BFloat16",
                                                    [FORMAT_F32] = "float",
                                                    [FORMAT_F64] = "double"};
    char symbol[32];
    char callee[64];
    llvm_symbol(function, symbol);
    PRINT_TO(callee, "__llvm_libc::%s", symbol);
    Text text = {0};
    text_print(&text, "#include \"src/math/generic/%s.cpp\"\n", symbol);
    write_kernel_body(&text);
    write_provider_kernel(&text, function, callee, TYPES[function->format]);
    ClangJob job = job_for(source, target, &text);
    job.library_file = source->shared[slot].file;
    job.library = &source->shared[slot].bitcode;
    bool compiled = clang_compile(&source->clang, &job, code, error);
    text_free(&text);
    return compiled;
}
