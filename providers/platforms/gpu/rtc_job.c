#include "providers/platforms/gpu/rtc_job.h"

#include <stdlib.h>

#include "support/new_file.h"
#include "support/process.h"

static bool may_start_processes;

void allow_compiler_processes(void) { may_start_processes = true; }

// Asked beforehand, since hipRTC crashes on a target that it does not know.
static bool knows_target(const RtcLibrary *compiler, PlatformId platform, const char *target,
                         Error *error) {
    const char *known = rtc_targets(platform);
    return *known == '\0' || list_has(known, target) ||
           fail(error, ERROR_UNAVAILABLE,
                "%s cannot compile for this GPU, which is %s. It knows%s. Install a %s that "
                "supports the GPU, and name it in %s",
                compiler->info.name, target, known,
                platform == PLATFORM_CUDA ? "CUDA toolkit" : "ROCm",
                platform == PLATFORM_CUDA ? "CUDA_HOME" : "ROCM_PATH");
}

static bool fetch(void *program, unsigned (*get_size)(void *, size_t *),
                  unsigned (*get)(void *, char *), Text *out) {
    size_t size = 0;
    char *bytes = get_size(program, &size) == 0 ? calloc(size + 1, 1) : NULL;
    bool fetched = bytes != NULL && size > 0 && get(program, bytes) == 0;
    if (fetched)
        text_append(out, bytes, size);
    free(bytes);
    return fetched && !out->failed;
}

static const char *file_name_of(const RtcJob *job) {
    return job->file_name != NULL ? job->file_name : "kernel.cu";
}

static bool fail_for_no_code(const RtcLibrary *compiler, const RtcJob *job, Error *error) {
    return fail(error, ERROR_FAILED, "%s made no code for %s", compiler->info.name, job->target);
}

static bool compile(const RtcLibrary *compiler, const RtcJob *job, Text *code, Text *log,
                    Error *error) {
    Command flags = {0};
    COMMAND_ADD(&flags, PRINTED("--gpu-architecture=%s", job->target), compiler->own_flag);
    command_add_all(&flags, job->flags);
    bool names_standard = false;
    for (const char *const *flag = job->flags; *flag != NULL; flag++)
        names_standard |= starts_with(*flag, "-std") || starts_with(*flag, "--std");
    if (!names_standard)
        COMMAND_ADD(&flags, compiler->standard);
    if (flags.count > MAX_COMMAND_WORDS)
        return fail(error, ERROR_USAGE, "over %d flags for %s", MAX_COMMAND_WORDS,
                    compiler->info.name);
    void *program = NULL;
    if (job->source->failed || compiler->call.CreateProgram(&program, job->source->bytes,
                                                            file_name_of(job), 0, NULL, NULL) != 0)
        return fail(error, ERROR_FAILED, "%s cannot create a program", compiler->info.name);
    bool compiled = compiler->call.CompileProgram(program, (int)flags.count, flags.words) == 0 &&
                    fetch(program, compiler->call.GetCodeSize, compiler->call.GetCode, code);
    if (!compiled)
        fetch(program, compiler->call.GetProgramLogSize, compiler->call.GetProgramLog, log);
    compiler->call.DestroyProgram(&program);
    return compiled || fail_for_no_code(compiler, job, error);
}

bool compiler_main(char **argv) {
    if (argv[2] == NULL || argv[3] == NULL || argv[4] == NULL)
        return false;
    Text source = read_if_possible(PRINTED("%s/source", argv[2]));
    RtcJob job = {PLATFORM_CUDA, argv[3], &source, (const char *const *)argv + 5, argv[4]};
    Text code = {0};
    Text log = {0};
    Error error;
    bool done = source.size > 0 &&
                (rtc_compile_afresh(&job, &code, &log, &error)
                     ? write_file(PRINTED("%s/code", argv[2]), code.bytes, code.size, &error)
                     : write_file(PRINTED("%s/log", argv[2]), log.bytes, log.size, &error));
    text_free(&source);
    text_free(&code);
    text_free(&log);
    return done;
}

static void append_file(Text *text, const char *path) {
    Text contents = read_if_possible(path);
    if (contents.size > 0)
        text_append(text, contents.bytes, contents.size);
    text_free(&contents);
}

// Appends to `code` or to `log`; or to neither, if the process could not do its work.
static void compile_in_new_process(const RtcJob *job, Text *code, Text *log) {
    Path folder;
    Error ignored;
    if (job->source->failed || !make_scratch(folder, &ignored))
        return;
    Command command = {0};
    COMMAND_ADD(&command, "/proc/self/exe", COMPILER_FLAG, folder, job->target, file_name_of(job));
    command_add_all(&command, job->flags);
    if (write_file(PRINTED("%s/source", folder), job->source->bytes, job->source->size, &ignored) &&
        command_run(&command, NULL, &ignored)) {
        append_file(code, PRINTED("%s/code", folder));
        append_file(log, PRINTED("%s/log", folder));
    }
    remove_scratch(folder);
}

bool rtc_compile_afresh(const RtcJob *job, Text *code, Text *log, Error *error) {
    static atomic_int compiling_here;
    const RtcLibrary *compiler = rtc_library(job->platform, error);
    if (compiler == NULL || !knows_target(compiler, job->platform, job->target, error))
        return false;
    if (compiling_here++ > 0 && may_start_processes && job->platform == PLATFORM_CUDA) {
        size_t code_before = code->size;
        size_t log_before = log->size;
        compiling_here--;
        compile_in_new_process(job, code, log);
        if (code->size > code_before || log->size > log_before)
            return code->size > code_before || fail_for_no_code(compiler, job, error);
        compiling_here++;
    }
    if (compiler->lock != NULL)
        pthread_mutex_lock(compiler->lock);
    bool compiled = compile(compiler, job, code, log, error);
    if (compiler->lock != NULL)
        pthread_mutex_unlock(compiler->lock);
    compiling_here--;
    return compiled;
}
