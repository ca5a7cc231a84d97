#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/results/results_json.h"
#include "providers/platforms/gpu/gpu.h"
#include "providers/registry.h"
#include "support/sort.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

const char *const BINARY32_SUITE[] = {
    "acosf",  "acoshf", "asinf",   "asinhf", "atanf",  "atanhf", "cbrtf", "cosf",   "coshf",
    "cospif", "erff",   "expf",    "exp10f", "exp2f",  "expm1f", "logf",  "log10f", "log1pf",
    "log2f",  "sinf",   "sincosf", "sinhf",  "sinpif", "tanf",   "tanhf", NULL};

const char *other_program;

_Noreturn void give_up(const char *why) {
    fprintf(stderr, "ulpscope-benchmark: %s\n", why);
    exit(3);
}

Provider open_or_give_up(const char *name, PlatformId platform) {
    Provider provider;
    Error error;
    require(provider_open(&provider, provider_kind_named(name, platform), &(ProviderOptions){0}, 0,
                          &error),
            error.message);
    return provider;
}

void *address_or_give_up(Provider *provider, const Function *function) {
    Kernel kernel = {0};
    Error error;
    require(provider_kernel(provider, function, ROUND_NEAREST, "", &kernel, &error), error.message);
    return kernel.address;
}

void cuda_must(int status) {
    require(status == 0, status != 0 ? CUDA_RUNTIME.describe(status) : "");
}

const char *cuda_target(void) {
    static GpuDevice device;
    Error error;
    require(*device.target != '\0' || CUDA_RUNTIME.open(0, &device, &error), error.message);
    cuda_must(CUDA_RUNTIME.enter(&device));
    return device.target;
}

Kernel load_on_cuda(Provider *provider, const Function *function) {
    Kernel kernel = {0};
    Error error;
    require(provider_kernel(provider, function, ROUND_NEAREST, cuda_target(), &kernel, &error),
            error.message);
    cuda_must(CUDA_RUNTIME.load_module(&kernel.module, kernel.code.bytes));
    cuda_must(CUDA_RUNTIME.find_kernel(&kernel.entry, kernel.module, kernel.name));
    text_free(&kernel.code);
    return kernel;
}

Results load_results(FILE *file) {
    Results results;
    Error error;
    json_t *document = file != NULL ? json_loadf(file, 0, NULL) : NULL;
    require(document != NULL, "a run did not finish");
    require(results_from_json(document, PARSE_WHOLE, &results, &error), error.message);
    json_decref(document);
    return results;
}

// A child's peak memory starts from its parent's, so these runs come before this process grows.
Timing time_command(const char *const *words, bool prints_json) {
    Path folder;
    FILE *output = tmpfile();
    require(program_folder(folder) && output != NULL, "cannot start ulpscope");
    const char *program = other_program != NULL ? other_program : PRINTED("%s/ulpscope", folder);
    Command command = {{program}, 1};
    command_add_all(&command, words);
    double start = seconds_now();
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        execv(program, (char **)command.words);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    require(wait4(child, &status, 0, &usage) == child && WIFEXITED(status) &&
                WEXITSTATUS(status) <= 1,
            "a run did not finish");
    Timing timing = {.wall_seconds = seconds_now() - start,
                     (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                         1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
                     (double)usage.ru_maxrss / 1024};
    require(fseek(output, 0, SEEK_SET) == 0, "its output cannot be read");
    if (prints_json)
        timing.results = load_results(output);
    fclose(output);
    return timing;
}

Timing time_run(const char *const *functions, const char *const *words) {
    Command command = {0};
    COMMAND_ADD(&command, "run", "--json", "-");
    command_add_all(&command, functions);
    command_add_all(&command, words);
    return time_command(command.words, true);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } PARTS[] = {{"cpu", benchmark_cpu},
                 {"outliers", benchmark_outliers},
                 {"oracle", benchmark_oracle},
                 {"sweeps", benchmark_sweeps},
                 {"pairs", benchmark_pairs},
                 {"history", benchmark_history},
                 {"arrays", benchmark_arrays},
                 {"search", benchmark_search},
                 {"hard", benchmark_hard},
                 {"hard-gpu", benchmark_hard_gpu},
                 {"llvm-method", benchmark_llvm_method}};
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; argc == 2 && i < COUNT_OF(PARTS); i++)
        if (same_text(argv[1], PARTS[i].name)) {
            PARTS[i].run();
            return 0;
        }
    fprintf(stderr,
            "usage: ulpscope-benchmark "
            "cpu|outliers|oracle|sweeps|pairs|history|arrays|search|hard|hard-gpu|llvm-method\n");
    return 2;
}
