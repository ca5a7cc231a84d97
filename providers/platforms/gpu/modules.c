#include "providers/platforms/gpu/modules.h"

#include "device_code/gpu/gpu_launch.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/toolchain/cache.h"
#include "support/process.h"
#include "support/threads.h"

typedef struct {
    const Platform *platform;
    const RtcLibrary *compiler;
    const Job *job;
    Text code[LAST_PART + 1];
    atomic_bool failed;
} Parts;

static void start_key(const Platform *platform, Text *key) {
    const Gpu *gpu = platform->state;
    text_print(key, "linked by %s for %s\n", gpu->device.driver, platform->target);
}

static bool link_and_keep(const Platform *platform, const Text *parts, int count, const Text *key,
                          Text *code) {
    const Gpu *gpu = platform->state;
    bool linked = gpu->runtime->enter(&gpu->device) == 0 &&
                  gpu->runtime->link(parts, count, code) == 0 && !code->failed;
    if (linked)
        cache_put(key, code);
    return linked;
}

// A kernel needs as many registers as any function that it calls. So all parts get no more than
// the screen: its share of a multiprocessor's 2^16, which are given out in eights.
static void compile_part(void *context, int number) {
    Parts *parts = context;
    const Platform *platform = parts->platform;
    int registers = (1 << 16) / (BLOCK_THREADS * checker_blocks(parts->job)) / 8 * 8;
    Command flags = {0};
    command_add_all(&flags, checker_flags(platform->id));
    COMMAND_ADD(&flags, "--relocatable-device-code=true", PRINTED("--maxrregcount=%d", registers));
    COMMAND_ADD(&flags, parts->compiler->lean_flag);
    Text source = {0};
    Text log = {0};
    Error ignored;
    write_checker(&source, parts->job, (CheckerPart)number, (CheckerPart)number);
    RtcJob own = {platform->id, platform->target, &source, flags.words, NULL};
    if (!(number == PART_SCREEN ? rtc_compile_afresh(&own, &parts->code[number], &log, &ignored)
                                : rtc_compile(platform->id, platform->target, &source, flags.words,
                                              &parts->code[number], &ignored)))
        parts->failed = true;
    text_free(&source);
    text_free(&log);
}

// A driver may refuse to link what a newer compiler has made, and still load it as a whole.
bool build_checker(const Platform *platform, const Job *job, Text *code, Error *error) {
    const Gpu *gpu = platform->state;
    const RtcLibrary *compiler = rtc_library(platform->id, error);
    if (compiler == NULL || gpu->runtime->link == NULL)
        return compile_checker(platform->id, platform->target, job, code, error);
    Text key = {0};
    start_key(platform, &key);
    text_print(&key, "%s%016llx\n", text_string(&compiler->identity),
               (unsigned long long)wrapper_checksum());
    print_words(checker_flags(platform->id), &key);
    outline_checker(&key, job, PART_SCREEN, LAST_PART);
    Parts parts = {platform, compiler, .job = job};
    bool built = cache_get(&key, code);
    if (!built) {
        run_on_threads(COUNT_OF(parts.code), compile_part, &parts);
        built =
            !parts.failed && link_and_keep(platform, parts.code, COUNT_OF(parts.code), &key, code);
    }
    if (!built && (built = compile_checker(platform->id, platform->target, job, code, error)))
        cache_put(&key, code);
    for (size_t i = 0; i < COUNT_OF(parts.code); i++)
        text_free(&parts.code[i]);
    text_free(&key);
    return built;
}

void build_provider_module(const Platform *platform, const Kernel *kernel, Text *code) {
    const Gpu *gpu = platform->state;
    Text key = {0};
    bool built = gpu->runtime->link != NULL && kernel->takes_steps && is_ptx(&kernel->code);
    if (built) {
        start_key(platform, &key);
        text_append(&key, kernel->code.bytes, kernel->code.size);
        built = cache_get(&key, code) || link_and_keep(platform, &kernel->code, 1, &key, code);
    }
    if (!built) // loading it will say what is wrong
        text_append(code, kernel->code.bytes, kernel->code.size);
    text_free(&key);
}
