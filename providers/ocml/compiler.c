#include "providers/ocml/compiler.h"

#include <string.h>

#include "providers/toolchain/cache.h"
#include "providers/toolchain/cache_key.h"
#include "support/new_file.h"

enum { OUTPUT_LIMIT = 64 << 20 };

const char *cpu_target(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2")) // each such has F16C
        return FMA_CPU_TARGET;
#endif
    return PLAIN_CPU_TARGET;
}

static void add_target(Command *command, const char *target) {
    if (same_text(target, AMD_TARGET))
        COMMAND_ADD(command, "--target=amdgcn-amd-amdhsa", "-nogpulib");
    else if (same_text(target, NVPTX_TARGET))
        COMMAND_ADD(command, "--target=nvptx64-nvidia-cuda", "-march=sm_60",
                    "--cuda-feature=+ptx63", "-nogpulib");
    else
        COMMAND_ADD(command, "-fPIC", "-fno-semantic-interposition");
    if (same_text(target, FMA_CPU_TARGET))
        COMMAND_ADD(command, "-mfma", "-mf16c");
}

static void add_stage(Command *command, const Pass *pass) {
    if (pass->stage == STAGE_DISASSEMBLE || pass->stage == STAGE_ASSEMBLE) {
        COMMAND_ADD(command, pass->stage == STAGE_ASSEMBLE ? "-c" : "-S", "-emit-llvm", "-Xclang",
                    "-disable-llvm-passes", "-x", "ir", "input");
        return;
    }
    COMMAND_ADD(command, "-std=c++17", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions",
                "-fno-stack-protector", "-nostdlibinc", "-x", "c++", "input");
    if (pass->stage == STAGE_LIBRARY)
        COMMAND_ADD(command, "-O2", "-c", "-emit-llvm");
    else if (pass->stage == STAGE_SIMPLIFY)
        COMMAND_ADD(command, "-O1", "-S", "-emit-llvm");
    else if (same_text(pass->target, NVPTX_TARGET))
        COMMAND_ADD(command, "-O2", "-S");
    else
        COMMAND_ADD(command, "-O2", "-shared", "-nostdlib", "-s", "-Wl,-z,defs");
    // Without the instructions, fma, floor and conversions are calls. All of them are exact.
    if (pass->stage == STAGE_CODE && same_text(pass->target, PLAIN_CPU_TARGET))
        COMMAND_ADD(command, "-lm", "-lgcc");
}

static void add_to_key(Text *key, const Text *contents) {
    text_print(key, "%zu %016llx\n", contents->size,
               (unsigned long long)text_checksum(contents->bytes, contents->size));
}

static bool write_in(const char *scratch, const char *name, const Text *contents, Error *error) {
    Path path;
    PRINT_TO(path, "%s/%s", scratch, name);
    return write_file(path, contents->bytes, contents->size, error);
}

static bool run_in(const char *scratch, Command command, const Pass *pass, Text *output,
                   Error *error) {
    Path libraries[MAX_LIBRARIES];
    Path result;
    for (int i = 0; i < MAX_LIBRARIES && pass->libraries[i] != NULL; i++) {
        PRINT_TO(libraries[i], "%s/library%d.bc", scratch, i);
        COMMAND_ADD(&command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", libraries[i]);
        if (!write_in(scratch, base_name(libraries[i]), pass->libraries[i], error))
            return false;
    }
    // The output records its source's name, which must not vary with the scratch folder.
    PRINT_TO(result, "%s/output", scratch);
    COMMAND_ADD(&command, "-working-directory", scratch, "-o", result);
    return write_in(scratch, "input", pass->input, error) && command_run(&command, NULL, error) &&
           read_file(result, OUTPUT_LIMIT, output, error);
}

bool run_pass(const Clang *clang, const Pass *pass, Text *output, Error *error) {
    if (pass->input->failed)
        return fail_for_memory(error);
    Command command = {0};
    COMMAND_ADD(&command, clang->program, "-w");
    add_target(&command, pass->target);
    add_stage(&command, pass);

    Text key = {0};
    key_add_file(&key, clang->program);
    text_print(&key, "%s\n", clang->version);
    for (unsigned i = 1; i < command.count; i++)
        text_print(&key, "%s\n", command.words[i]);
    add_to_key(&key, pass->input);
    for (int i = 0; i < MAX_LIBRARIES && pass->libraries[i] != NULL; i++)
        add_to_key(&key, pass->libraries[i]);
    Path scratch;
    bool done = cache_get(&key, output);
    if (!done && make_scratch(scratch, error)) {
        done = run_in(scratch, command, pass, output, error);
        remove_scratch(scratch);
        if (done)
            cache_put(&key, output);
    }
    text_free(&key);
    return done;
}
