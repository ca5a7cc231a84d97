#include "tools/supervisor/python_worker.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "conformance/request/provider_choice.h"
#include "conformance/sweep/crash_state.h"
#include "providers/platforms/gpu/gpu.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/python/python.h"
#include "tools/options/options.h"
#include "tools/supervisor/interruption.h"

// With -c, Python would look in the current folder first, where a user's numpy.py may lie.
#define SCRIPT(call) "import sys; sys.path[:] = filter(None, sys.path)\n" call
#define NO_PACKAGE "no package"

const char *ulpscope_worker_build(void) {
    static char build[64];
    PRINT_TO(build, "%s-%016llx-%zx;", ULPSCOPE_VERSION, (unsigned long long)wrapper_checksum(),
             sizeof(CrashState));
    return build;
}

bool probe_python(const char *interpreter, Text *frameworks, Error *error) {
    Command command = {0};
    Text output = {0};
    COMMAND_ADD(&command, interpreter, "-c",
                SCRIPT("try: from ulpscope.providers import describe\n"
                       "except ImportError: print('" NO_PACKAGE "')\n"
                       "else: describe()"));
    bool ran = command_run(&command, &output, error);
    const char *build = ulpscope_worker_build(), *found = strstr(text_string(&output), build);
    if (ran && found != NULL)
        text_print(frameworks, "%.*s", (int)strcspn(found + strlen(build), "\n"),
                   found + strlen(build));
    else if (ran)
        error_set(error, ERROR_UNAVAILABLE,
                  "%s %s. Install it there, with pip install in ulpscope's source folder; or set "
                  "ULPSCOPE_PYTHON to another interpreter",
                  interpreter,
                  strstr(text_string(&output), NO_PACKAGE) != NULL ||
                          strchr(text_string(&output), ';') == NULL // which ends any build's name
                      ? "does not have ulpscope's package"
                      : "has ulpscope's package, but of another build than this program");
    else
        error->kind = ERROR_UNAVAILABLE;
    text_free(&output);
    return ran && found != NULL;
}

// Returns only if it fails. The interpreter starts as a worker does: with the channel open, and
// with interruptions held back until worker_main() catches them.
static void replace_process(const char *interpreter, char **worker_argv, int channel,
                            Error *error) {
    Arena arena = {0};
    Texts words = {0};
    const char *const start[] = {
        interpreter, "-c", SCRIPT("from ulpscope.providers import work; work()"), interpreter};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        LIST_ADD(&arena, words, start[i]);
    do
        LIST_ADD(&arena, words, *worker_argv);
    while (*worker_argv++ != NULL);
    sigset_t blocked = interrupting_signals(), before;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    fcntl(channel, F_SETFD, 0);
    if (!arena.failed)
        execvp(interpreter, (char **)words.items);
    error_set(error, ERROR_FAILED, "cannot start %s: %s", interpreter, strerror(errno));
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    arena_free(&arena);
}

void become_python_if_needed(const Request *request, char **worker_argv, int channel) {
    for (int i = 0; !runs_in_python() && i < request->provider_count; i++) {
        const ProviderKind *kind =
            first_kind_of(&(ProviderOptions){.name = request->providers[i].name});
        if (kind == NULL || kind->framework == NULL)
            continue;
        const char *interpreter = interpreter_for(&request->providers[i]);
        Text frameworks = {0};
        Error error;
        if (probe_python(interpreter, &frameworks, &error))
            replace_process(interpreter, worker_argv, channel, &error);
        text_free(&frameworks);
        set_python_host(NULL, &error);
        return;
    }
}

// The machine's, or less in a container that has a limit.
static u64 host_memory(void) {
    char text[32] = "";
    read_file_start("/sys/fs/cgroup/memory.max", text, sizeof text - 1);
    u64 limit = strtoull(text, NULL, 10);
    u64 whole = (u64)sysconf(_SC_PHYS_PAGES) * (u64)sysconf(_SC_PAGESIZE);
    return limit > 0 && limit < whole ? limit : whole;
}

int workers_for_frameworks(const Schedule *schedule) {
    enum { JOBS_FOR_EACH = 4 }; // which take about as long to compile as a worker takes to start
    const u64 memory_for_each = 5ULL << 30; // on the host, and as much on the GPU
    const ProviderSet *set = schedule->provider_set;
    for (const ProviderSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        const Provider *provider = &slot->provider;
        if (!slot->usable || provider->kind->framework == NULL ||
            provider->platform == PLATFORM_CPU)
            continue;
        GpuDevice device;
        const GpuRuntime *runtime = gpu_runtime_of(&set->platforms[provider->platform], &device);
        size_t on_gpu = 0;
        if (runtime->enter(&device) != 0 || runtime->free_memory(&on_gpu) != 0)
            return 1;
        Count count = count_min(schedule->request->threads, schedule->job_count / JOBS_FOR_EACH);
        count = count_min(count, count_min(host_memory(), on_gpu) / memory_for_each);
        return (int)count_max(count_min(count, MOST_WORKERS), 1);
    }
    return 1;
}
