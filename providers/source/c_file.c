#include "providers/source/c_file.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/gpu/rtc.h"
#include "providers/source/source_prelude.h"
#include "support/new_file.h"
#include "support/threads.h"

#define ON_THE_CPU "Test it with --platform cpu"

static const char ONLY_FOR_CPUS[] =
    "-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math "
    "-ffinite-math-only -fno-signed-zeros -ffp-model=fast -mfpmath=387 -fsingle-precision-constant "
    "-funsigned-char -funsigned-bitfields -fshort-enums -fpack-struct";

struct CFile {
    const SourceFile *file;
    PlatformId platform;
    Command compiler, cpu_flags, gpu_flags; // the last two share out the user's
    Text compiler_words, cpu_line;
    bool contracts;
    const char *loosening; // the user's flag that lets the GPU's results differ; or NULL
    const char *unheeded;  // one that changes the arithmetic of the CPU's build alone; or NULL
    Agreement agreement;   // that those flags leave

    CProgram program;
    bool is_read, knows_gpus;
    Error why_unread;
    Text definitions;

    pthread_mutex_t lock; // over the rest, once the builder is started
    pthread_t builder;
    ProviderKind cpu_kind;
    ProviderOptions cpu_options;
    Provider cpu;
    bool is_building, is_built, is_loaded;
    Error why_unbuilt;
};

static bool starts_with_any(const char *text, const char *prefixes) {
    for (const char *at = prefixes; *at != '\0'; at += strcspn(at, " "), at += *at == ' ')
        if (strncmp(text, at, strcspn(at, " ")) == 0)
            return true;
    return false;
}

// The flags are the CPU compiler's, but for those that change a GPU compiler's arithmetic.
static void share_flags(CFile *c_file) {
    const Command *flags = &c_file->file->flags;
    COMMAND_ADD(&c_file->cpu_flags, "-ffp-contract=off");
    for (const char *const *flag = flags->words; flag < flags->words + flags->count; flag++) {
        const char *name = *flag + strspn(*flag, "-");
        bool is_gpus = name != *flag && starts_with_any(name, "use_fast_math fmad= ftz= prec-div= "
                                                              "prec-sqrt= fgpu- fhip- fno-hip-");
        bool is_fast = same_text(name, "use_fast_math") ||
                       (c_file->platform == PLATFORM_AMDGPU && same_text(name, "ffast-math"));
        bool sets_contraction = starts_with_any(name, "fmad= ffp-contract=");
        if (sets_contraction || is_fast)
            c_file->contracts = !ends_with(name, "=off") && !ends_with(name, "=false");
        if (!is_fast && list_has(ONLY_FOR_CPUS, *flag))
            c_file->unheeded = *flag;
        if (!is_gpus)
            COMMAND_ADD(&c_file->cpu_flags, *flag);
        if (!sets_contraction && (is_gpus || is_fast)) {
            COMMAND_ADD(&c_file->gpu_flags, *flag);
            c_file->loosening = *flag;
        }
    }
    c_file->agreement = c_file->loosening != NULL ? AGREE_IN_NOTHING
                        : c_file->contracts       ? AGREE_IN_VERDICT
                                                  : AGREE_IN_RESULTS;
}

void c_file_add_flags(const CFile *c_file, bool is_rewritten, Command *flags) {
    static const char *const CONTRACTION[2][2] = {{"-ffp-contract=off", "-ffp-contract=fast"},
                                                  {"--fmad=false", "--fmad=true"}};
    bool cuda = c_file->platform == PLATFORM_CUDA;
    const Command *users = is_rewritten ? &c_file->gpu_flags : &c_file->file->flags;
    Error ignored;
    for (unsigned i = 0; i < users->count; i++)
        if (!starts_with_any(users->words[i] + strspn(users->words[i], "-"), "fmad= ffp-contract="))
            COMMAND_ADD(flags, users->words[i]);
    COMMAND_ADD(flags, CONTRACTION[cuda][c_file->contracts]);
    if (is_rewritten)
        COMMAND_ADD(flags, "-w", cuda ? NULL : "-std=c++17", "-Wno-c++11-narrowing",
                    "-fno-strict-aliasing");
    if (is_rewritten && cuda && strverscmp(rtc_open(PLATFORM_CUDA, &ignored)->version, "11.5") >= 0)
        COMMAND_ADD(flags, "--device-int128");
}

bool is_cpu_compilers_flag(PlatformId platform, const char *flag) {
    if (starts_with(flag, "-std="))
        return strstr(flag, "++") == NULL;
    if (platform != PLATFORM_CUDA)
        return starts_with_any(flag, "-march= -mtune= -mfpmath= -msse -mavx -mfma");
    return starts_with_any(flag, "-O -W -f -m -g -l -L -pedantic -pthread -pipe") &&
           !starts_with_any(flag, "-Ofc -Wp, -ftz -fmad -fdevice- -maxrreg -minimal -modify- -gen- "
                                  "-lineinfo");
}

static void *build_for_cpu(void *context) {
    CFile *c_file = context;
    c_file->is_built = provider_open(&c_file->cpu, &c_file->cpu_kind, &c_file->cpu_options, 0,
                                     &c_file->why_unbuilt);
    return NULL;
}

static void start_cpu_build(CFile *c_file, const Provider *provider) {
    print_words(c_file->cpu_flags.words, &c_file->cpu_line);
    c_file->cpu_kind = *CPU_SOURCE_KINDS;
    c_file->cpu_kind.open = cpu_source_build;
    c_file->cpu_options = provider->options;
    c_file->cpu_options.cflags = text_string(&c_file->cpu_line);
    c_file->is_building = pthread_create(&c_file->builder, NULL, build_for_cpu, c_file) == 0;
    if (!c_file->is_building)
        build_for_cpu(c_file);
}

typedef struct {
    CFile *c_file;
    Command paths;
    Text codes[MAX_COMMAND_WORDS];
    atomic_uint next;
    atomic_bool failed;
} Preprocessing;

static void preprocess(void *context, int thread) {
    (void)thread;
    Preprocessing *work = context;
    CFile *c_file = work->c_file;
    for (unsigned i; (i = work->next++) < work->paths.count;) {
        const char *output = PRINTED("%s/%u.i", c_file->file->scratch, i);
        Command command =
            command_for_file(&c_file->compiler, &c_file->cpu_flags, work->paths.words[i]);
        COMMAND_ADD(&command, "-E", "-o", output);
        Error error;
        if (!(command_run(&command, NULL, &error) &&
              read_file(output, SOURCE_LIMIT, &work->codes[i], &error)) &&
            !atomic_exchange(&work->failed, true))
            c_file->why_unread = error;
    }
}

static bool names_gpus(const char *code) {
    for (Token token = {.start = code}; *token.start != '\0'; token.start++)
        if (*token.start == '_' &&
            starts_with_any(token.start,
                            "__CUDA __NVCC __NVPTX __HIP __AMDGCN __AMDGPU __gfx __GFX __device__"))
            return true;
    return false;
}

// A line marker's file, whose quotes, backslashes and unprintable bytes are escaped as in C.
static void unquote(const Token *marker, Text *path) {
    for (const char *at = marker->file + 1; at < marker->file + marker->file_length - 1; at++) {
        bool is_escaped = *at == '\\';
        at += is_escaped;
        char byte = *at;
        if (is_escaped && strspn(at, "01234567") >= 3) {
            byte = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 2;
        }
        text_append(path, &byte, 1);
    }
}

// The preprocessor has removed the tests of those macros, so the user's headers are read again.
// They are found by their line markers, since one that has only macros leaves no token.
static bool headers_name_gpus(const char *code) {
    TextList seen = {0};
    bool found = false;
    for (const char *at = code; !found && (at = strstr(at, "\n# ")) != NULL; at++) {
        Token marker = {0};
        Text path = {0};
        pass_directive(at + 1, &marker);
        if (marker.file != NULL && !marker.in_system_header)
            unquote(&marker, &path);
        if (path.size > 0 && !text_list_has(&seen, path.bytes)) {
            text_list_add(&seen, path.bytes);
            Text contents = read_if_possible(path.bytes);
            found = names_gpus(text_string(&contents));
            text_free(&contents);
        }
        text_free(&path);
    }
    text_list_free(&seen);
    return found;
}

// It depends on the compiler, its release and its -std, so the compiler is asked.
static bool enumerators_share_type(const CFile *c_file) {
    static const char CODE[] = "enum { ulpscope_small = 1, ulpscope_large = 0x80000000 };\n"
                               "typedef char ulpscope_test[-ulpscope_small > 0 ? 1 : -1];\n";
    const char *path = PRINTED("%s/enumerators.c", c_file->file->scratch);
    Command command = command_for_file(&c_file->compiler, &c_file->cpu_flags, path);
    Error ignored;
    COMMAND_ADD(&command, "-w", "-fsyntax-only");
    return write_file(path, CODE, strlen(CODE), &ignored) && command_run(&command, NULL, &ignored);
}

static void read_program(CFile *c_file, Provider *provider) {
    Preprocessing work = {c_file, .paths = {{c_file->file->path}, 1}};
    for (unsigned i = 0; i < c_file->cpu_flags.count; i++)
        if (is_other_input(&c_file->cpu_flags, i) && ends_with(c_file->cpu_flags.words[i], ".c"))
            COMMAND_ADD(&work.paths, c_file->cpu_flags.words[i]);
    int threads = available_cores();
    run_on_threads((int)work.paths.count < threads ? (int)work.paths.count : threads, preprocess,
                   &work);
    Text all = {0};
    scan_definitions(text_string(work.codes), &c_file->definitions);
    for (unsigned i = 0; i < work.paths.count; i++) {
        text_append(&all, work.codes[i].bytes, work.codes[i].size);
        c_program_add(&c_file->program, work.codes[i]);
    }
    c_file->is_read = !work.failed && c_program_read(&c_file->program, &c_file->why_unread);
    c_file->program.enumerators_share_type = c_file->is_read && enumerators_share_type(c_file);
    c_file->knows_gpus |= c_file->is_read && headers_name_gpus(text_string(work.codes));
    if (c_file->is_read && !c_file->knows_gpus)
        source_note_checksum(provider, c_file->file, text_string(&all));
    text_free(&all);
}

CFile *c_file_open(Provider *provider, const SourceFile *file) {
    CFile *c_file = calloc(1, sizeof *c_file);
    if (c_file == NULL)
        return NULL;
    c_file->file = file;
    c_file->platform = provider->platform;
    c_file->knows_gpus = names_gpus(text_string(&file->contents));
    pthread_mutex_init(&c_file->lock, NULL);
    share_flags(c_file);
    start_cpu_build(c_file, provider);
    if (host_compiler(&c_file->compiler, &c_file->compiler_words, &c_file->why_unread))
        read_program(c_file, provider);
    return c_file;
}

void c_file_close(CFile *c_file) {
    if (c_file == NULL)
        return;
    if (c_file->is_building)
        pthread_join(c_file->builder, NULL);
    provider_close(&c_file->cpu);
    c_program_free(&c_file->program);
    text_free(&c_file->definitions);
    text_free(&c_file->compiler_words);
    text_free(&c_file->cpu_line);
    free(c_file);
}

const char *c_file_definitions(const CFile *c_file) {
    return c_file->is_read ? text_string(&c_file->definitions) : NULL;
}

bool c_file_knows_gpus(const CFile *c_file) { return c_file->knows_gpus; }

bool c_file_rewrite(const CFile *c_file, const char *symbol, Text *text, Rewriting *rewriting,
                    Error *error) {
    if (!c_file->is_read) {
        *error = c_file->why_unread;
        return false;
    }
    bool *needed = entities_needed(&c_file->program, symbol);
    Command compiler = command_for_file(&c_file->compiler, &c_file->cpu_flags, NULL);
    CObjects objects = {0};
    bool done = needed != NULL
                    ? c_objects_find(&c_file->program, needed, &compiler, &objects, error)
                    : fail_for_memory(error);
    if (done)
        *rewriting = c_to_cpp(&c_file->program, needed, &objects, text);
    arena_free(&objects.arena);
    free(needed);
    return done && (!text->failed || fail_for_memory(error));
}

// The name that NVRTC's assembler or AMD's linker has found no definition for; or NULL.
static const char *undefined_name(const char *output) {
    const char *line = strstr(output, "Unresolved extern");
    line = line != NULL ? line : strstr(output, "error: undefined");
    return line != NULL ? strstr(line, "ulpscope_") : NULL;
}

static void print_lack(const CProgram *program, int at, Text *text) {
    const CToken *token = &program->tokens[at];
    text_print(text, "%.*s:%d has %s", (int)strlen(token->file) - 2, token->file + 1, token->line,
               lack_at(program, at));
}

bool c_file_explain(const CFile *c_file, const Rewriting *rewriting, Error *error) {
    const CProgram *program = &c_file->program;
    const char *path = c_file->file->path, *name = undefined_name(error->message);
    int lack = name == NULL               ? rewriting->first_lack
               : starts_with(name, LACKS) ? (int)strtol(name + strlen(LACKS), NULL, 10)
                                          : 0;
    Text cause = {0};
    if (lack != 0)
        print_lack(program, lack, &cause);
    if (name != NULL && lack != 0) {
        error_set(error, ERROR_FAILED, "%s, which cannot run on a GPU. " ON_THE_CPU,
                  text_string(&cause));
    } else if (name != NULL && starts_with(name, RENAMED)) {
        name += strlen(RENAMED);
        error_set(
            error, ERROR_FAILED,
            "%s needs %.*s, which a GPU lacks. Name a .c file that defines it in --cflags, or "
            "test it with --platform cpu",
            path, (int)identifier_length(name), name);
    } else if (name != NULL) {
        error_set(error, ERROR_FAILED, "%s %s. " ON_THE_CPU, path,
                  starts_with(name, "ulpscope_flags")
                      ? "has results that depend on fetestexcept(), and a GPU has no flags"
                      : "sets a directed mode with fesetround(), and a GPU has no rounding mode");
    } else {
        Text output = replaced(error->message, RENAMED, "");
        error_set(
            error, ERROR_FAILED,
            "%s could not be rewritten for the GPU%s%s. Reword the line that is named here, or "
            "test it with --platform cpu. %s",
            path, lack != 0 ? ", perhaps since " : "", text_string(&cause), text_string(&output));
        text_free(&output);
    }
    text_free(&cause);
    return name != NULL && lack != 0 &&
           (program->tokens[lack].role == ROLE_NAME ||
            same_text(lack_at(program, lack), "long double"));
}

// It is loaded by the first thread that wants it, which has told the supervisor what it is doing.
static bool cpu_kernel(CFile *c_file, const Function *function, Kernel *kernel, Error *error) {
    pthread_mutex_lock(&c_file->lock);
    if (c_file->is_building)
        pthread_join(c_file->builder, NULL);
    if (c_file->is_built && !c_file->is_loaded)
        c_file->is_built = cpu_source_load(&c_file->cpu, &c_file->why_unbuilt);
    c_file->is_building = false;
    c_file->is_loaded = true;
    bool is_built = c_file->is_built;
    pthread_mutex_unlock(&c_file->lock);
    if (is_built)
        return provider_kernel(&c_file->cpu, function, ROUND_NEAREST, "", kernel, error);
    const char *output = c_file->why_unbuilt.message;
    return fail(error, ERROR_FAILED, "%s does not build for the CPU%s: %s", c_file->file->path,
                strstr(output, "undefined") != NULL
                    ? ". If it needs other files, name them in --cflags"
                    : "",
                output);
}

bool c_file_describe(CFile *c_file, const Function *function, const Rewriting *rewriting,
                     GpuBuild *build, Error *error) {
    *build = (GpuBuild){.contracts = c_file->contracts, .agreement = c_file->agreement};
    build->has_cpu_kernel = cpu_kernel(c_file, function, &build->cpu_kernel, error);
    if (!build->has_cpu_kernel) {
        build->agreement = AGREE_IN_NOTHING;
        PRINT_TO(build->caveat, "it does not build for the CPU");
    } else if (c_file->loosening != NULL) {
        PRINT_TO(build->caveat, "it was compiled with %.100s", c_file->loosening);
    } else if (c_file->contracts) {
        PRINT_TO(build->caveat, "each compiler contracts in its own way");
    } else if (c_file->unheeded != NULL) {
        PRINT_TO(build->caveat, "only the CPU's build has %s", c_file->unheeded);
    }
    if (build->has_cpu_kernel && rewriting->approximate_call != NULL) {
        PRINT_TO(build->caveat, "it calls %s, and on the GPU that is %s",
                 rewriting->approximate_call,
                 c_file->platform == PLATFORM_CUDA ? "CUDA's" : "AMD's");
        build->agreement = c_file->loosening != NULL ? AGREE_IN_NOTHING : AGREE_IN_VERDICT;
    }
    return build->has_cpu_kernel;
}
