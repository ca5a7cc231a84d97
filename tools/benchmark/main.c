#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/results/results_json.h"
#include "support/process.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

const char *const BINARY32_SUITE[] = {
    "acosf",  "acoshf", "asinf",   "asinhf", "atanf",  "atanhf", "cbrtf", "cosf",   "coshf",
    "cospif", "erff",   "expf",    "exp10f", "exp2f",  "expm1f", "logf",  "log10f", "log1pf",
    "log2f",  "sinf",   "sincosf", "sinhf",  "sinpif", "tanf",   "tanhf", NULL};

void give_up(const Error *error) {
    fprintf(stderr, "ulpscope-benchmark: %s\n", error->message);
    exit(3);
}

Provider open_or_give_up(const ProviderKind *kind) {
    static const ProviderOptions NONE;
    Provider provider;
    Error error;
    if (!provider_open(&provider, kind, &NONE, 0, &error))
        give_up(&error);
    return provider;
}

void *address_or_give_up(Provider *provider, const Function *function) {
    Kernel kernel = {0};
    Error error;
    if (!provider_kernel(provider, function, ROUND_NEAREST, "", &kernel, &error))
        give_up(&error);
    return kernel.address;
}

Results load_results(FILE *file) {
    Results results;
    Error error;
    json_t *document = file != NULL ? json_loadf(file, 0, NULL) : NULL;
    if (document == NULL)
        give_up(&(Error){.message = "a run did not finish"});
    if (!results_from_json(document, PARSE_WHOLE, &results, &error))
        give_up(&error);
    json_decref(document);
    return results;
}

// A child's peak memory starts from its parent's, so these runs come before this process grows.
Timing time_command(const char *const *words, bool prints_json) {
    Path folder;
    Path program;
    Command command = {0};
    int channel[2];
    if (!program_folder(folder) || !PRINT_TO(program, "%s/ulpscope", folder) || pipe(channel) != 0)
        give_up(&(Error){.message = "cannot start ulpscope"});
    COMMAND_ADD(&command, program);
    command_add_all(&command, words);
    double start = seconds_now();
    pid_t child = fork();
    if (child == 0) {
        dup2(channel[1], STDOUT_FILENO);
        execv(program, (char **)command.words);
        _exit(127);
    }
    close(channel[1]);
    FILE *output = fdopen(channel[0], "r");
    Results results = prints_json ? load_results(output) : (Results){0};
    while (output != NULL && !feof(output) && !ferror(output))
        fgetc(output);
    int status = 0;
    struct rusage usage;
    if (output == NULL || wait4(child, &status, 0, &usage) != child || !WIFEXITED(status) ||
        WEXITSTATUS(status) > 1)
        give_up(&(Error){.message = "a run did not finish"});
    Timing timing = {results, seconds_now() - start,
                     (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                         1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
                     (double)usage.ru_maxrss / 1024};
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

double row_seconds(const Timing *timing, size_t row) {
    return timing->results.rows.items[row].seconds;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } PARTS[] = {{"cpu", benchmark_cpu},       {"oracle", benchmark_oracle},
                 {"sweeps", benchmark_sweeps}, {"gpu", benchmark_gpu},
                 {"pairs", benchmark_pairs},   {"history", benchmark_history},
                 {"arrays", benchmark_arrays}, {"search", benchmark_search}};
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; argc == 2 && i < COUNT_OF(PARTS); i++)
        if (same_text(argv[1], PARTS[i].name)) {
            PARTS[i].run();
            return 0;
        }
    fprintf(stderr,
            "usage: ulpscope-benchmark cpu|oracle|sweeps|gpu|pairs|history|arrays|search\n");
    return 2;
}
