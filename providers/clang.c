#include "providers/clang.h"

#include <stdlib.h>
#include <string.h>

#include "providers/cache.h"

enum { OLDEST_RELEASE = 20, NEWEST_RELEASE = 40, OUTPUT_LIMIT = 64 << 20 };

static bool find_clang(Path program) {
    if (setting("ULPSCOPE_CLANG") != NULL)
        return find_program(setting("ULPSCOPE_CLANG"), program);
    for (int release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--) {
        char name[32];
        PRINT_TO(name, "clang-%d", release);
        if (find_program(name, program))
            return true;
    }
    return find_program("clang", program);
}

bool clang_open(Clang *clang, Error *error) {
    static const char REMEDY[] = "Install it (Debian: clang-22 lld-22), or set ULPSCOPE_CLANG";
    if (!find_clang(clang->program))
        return fail(error, ERROR_UNAVAILABLE, "no clang. %s", REMEDY);
    Command command = {0};
    COMMAND_ADD(&command, clang->program, "--version");
    Text output = {0};
    bool ran = command_run(&command, &output, error);
    PRINT_TO(clang->version, "%.*s", (int)strcspn(text_string(&output), "\n"),
             text_string(&output));
    text_free(&output);
    const char *number = strstr(clang->version, "version ");
    if (ran && (number == NULL || strtol(number + strlen("version "), NULL, 10) < OLDEST_RELEASE))
        return fail(error, ERROR_UNAVAILABLE, "clang %d or later is needed, and %s is '%s'. %s",
                    OLDEST_RELEASE, clang->program, clang->version, REMEDY);
    return ran;
}

static bool run(Command command, const char *const *more, const char *output, Text *result,
                Error *error) {
    command_add_all(&command, more);
    COMMAND_ADD(&command, "-o", output);
    return command_run(&command, NULL, error) && read_file(output, OUTPUT_LIMIT, result, error);
}

// PTX may name a function that nothing defines, which the driver would only refuse at load time.
static bool check_complete(const Text *ptx, Error *error) {
    const char *missing = strstr(text_string(ptx), "\n.extern ");
    return missing == NULL ||
           fail(error, ERROR_FAILED, "the kernel needs what is not defined: %.*s",
                (int)strcspn(missing + 1, "\n"), missing + 1);
}

static bool compile_in(const Clang *clang, const ClangJob *job, const char *scratch, Text *code,
                       Error *error) {
    bool nvptx = same_text(job->target, NVPTX_TARGET);
    Path input;
    Path output;
    char processor[96];
    PRINT_TO(input, "%s/kernel.cpp", scratch);
    PRINT_TO(output, "%s/output", scratch);
    PRINT_TO(processor, "-mcpu=%s", job->target);
    Command command = {0};
    COMMAND_ADD(&command, clang->program);
    if (nvptx)
        COMMAND_ADD(&command, "--target=nvptx64-nvidia-cuda", "-march=sm_60",
                    "--cuda-feature=+ptx63");
    else // code object version 4 loads in ROCm 5 and later
        COMMAND_ADD(&command, "--target=amdgcn-amd-amdhsa", processor, "-mcode-object-version=4");
    command_add_all(&command, job->flags.words);

    Text key = {0};
    describe_file(clang->program, &key);
    for (unsigned i = 1; i < command.count; i++)
        text_print(&key, "%s\n", command.words[i]);
    text_print(&key, "%s\n", job->to_bitcode ? "bitcode" : "module");
    if (job->library != NULL)
        text_append(&key, job->library->bytes, job->library->size);
    command_add_all(&command, job->folders.words);
    // Bitcode records its source's name, which must not vary with the scratch folder.
    COMMAND_ADD(&command, "-working-directory", scratch, "kernel.cpp");
    bool done = write_file(input, job->source->bytes, job->source->size, error) &&
                run(command, (const char *const[]){"-E", "-P", NULL}, output, &key, error);
    if (done && !cache_get(&key, code)) {
        if (job->library != NULL)
            COMMAND_ADD(&command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                        job->library_file);
        const char *const to_bitcode[] = {"-c", "-emit-llvm", NULL};
        const char *const to_module[] = {nvptx ? "-S" : "-nostdlib", NULL};
        done = run(command, job->to_bitcode ? to_bitcode : to_module, output, code, error) &&
               (job->to_bitcode || !nvptx || check_complete(code, error));
        if (done)
            cache_put(&key, code);
    }
    text_free(&key);
    return done;
}

bool clang_compile(const Clang *clang, const ClangJob *job, Text *code, Error *error) {
    Path scratch;
    if (!make_scratch(scratch, error))
        return false;
    bool compiled = compile_in(clang, job, scratch, code, error);
    remove_scratch(scratch);
    return compiled;
}
