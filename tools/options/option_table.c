#include "tools/options/option_table.h"

#include <string.h>

#include "conformance/oracle/numbers.h"
#include "conformance/request/provider_choice.h"
#include "conformance/request/request_options.h"

static bool add_providers(Options *options, const char *list, Error *error) {
    return choose_providers(&options->request, list, error);
}

static bool add_format(Options *options, const char *name, Error *error) {
    FormatId format = FORMAT_F32;
    if (!format_named(name, &format))
        return fail(error, ERROR_USAGE, "unknown format '%s'; see 'ulpscope list formats'", name);
    options->formats |= 1U << format;
    return true;
}

static bool add_exclusion(Options *options, const char *pattern, Error *error) {
    return *pattern == '\0' || text_list_include(&options->excluded, pattern) != NOT_LISTED ||
           fail_for_memory(error);
}

static bool add_target(Options *options, const char *name, Error *error) {
    for (int i = 0; i < MAX_TARGETS_NAMED; i++)
        if (options->targets[i] == NULL || same_text(options->targets[i], name)) {
            options->targets[i] = name;
            return true;
        }
    return fail(error, ERROR_USAGE, "more than %d targets", MAX_TARGETS_NAMED);
}

static bool set_fresh(Options *options, const char *value, Error *error) {
    options->request.fresh_count = AS_MANY_AS_RANDOM;
    return same_text(value, "same") || parse_count_between(value, 0, 1ULL << INPUT_LIMIT_LOG2,
                                                           &options->request.fresh_count, error);
}

static bool set_fresh_seed(Options *options, const char *value, Error *error) {
    options->has_fresh_seed = true;
    return parse_count_between(value, 0, ~0ULL, &options->request.fresh_seed, error);
}

static bool set_search_count(Options *options, const char *value, Error *error) {
    return parse_count_between(value, 1, 1ULL << INPUT_LIMIT_LOG2, &options->request.search.count,
                               error);
}

static bool set_device(Options *options, const char *value, Error *error) {
    u64 device = 0;
    options->all_devices = same_text(value, "all") &&
                           (options->command == COMMAND_RUN || options->command == COMMAND_SEARCH);
    options->has_device = !options->all_devices;
    bool valid = options->all_devices || parse_count_between(value, 0, 1023, &device, error);
    options->request.device = (int)device;
    return valid;
}

static bool set_workers(Options *options, const char *value, Error *error) {
    return parse_count_between(value, 1, MOST_WORKERS, &options->workers, error);
}

static bool set_shard(Options *options, const char *value, Error *error) {
    Request *request = &options->request;
    const char *slash = strchr(value, '/');
    char index[64];
    if (request->shard_count > 0)
        return fail(error, ERROR_USAGE, "given twice");
    if (slash == NULL || !PRINT_TO(index, "%.*s", (int)(slash - value), value) ||
        !parse_count(index, &request->shard) || !parse_count(slash + 1, &request->shard_count) ||
        request->shard < 1 || request->shard > request->shard_count ||
        request->shard_count > 1ULL << 62)
        return fail(error, ERROR_USAGE,
                    "expected I/N, with I from 1 to N and N at most 2^62, not '%s'", value);
    request->shard--;
    return true;
}

static bool set_timeout(Options *options, const char *value, Error *error) {
    return (parse_real(value, &options->timeout) && options->timeout > 0) ||
           fail(error, ERROR_USAGE, "expected a positive number of seconds, not '%s'", value);
}

enum {
    RUN = 1 << COMMAND_RUN,
    EVAL = 1 << COMMAND_EVAL,
    SEARCH = 1 << COMMAND_SEARCH,
    LIST = 1 << COMMAND_LIST,
    DOCTOR = 1 << COMMAND_DOCTOR,
    BUILD = 1 << COMMAND_BUILD_KERNELS,
    GENERATE = 1 << COMMAND_GENERATE,
    DIFF = 1 << COMMAND_DIFF,
    REPORT = 1 << COMMAND_REPORT,
    REPRODUCE = 1 << COMMAND_REPRODUCE,
    NIGHTLY = 1 << COMMAND_NIGHTLY,
    ARRAYS = 1 << COMMAND_ARRAYS,
    MERGE = 1 << COMMAND_MERGE,
    REPORTING = RUN | SEARCH | MERGE | DIFF | REPORT,
    JUDGING = RUN | EVAL | SEARCH,
    CHOOSING = RUN | GENERATE,
};

#define IN_REQUEST OPTION_IN_REQUEST, NULL, 0
#define FIELD(name) OPTION_FIELD, NULL, offsetof(Options, name)
#define VALUES(name) OPTION_VALUES, NULL, offsetof(Options, name)
#define OWN_CODE OPTION_OWN_CODE, NULL, 0
#define APPLY(function) OPTION_APPLIED, function, 0
#define EACH(function) OPTION_LIST, function, 0

const OptionRow OPTION_TABLE[] = {
    {"--provider", "NAME[:PLATFORM],...", JUDGING | BUILD,
     "who is tested, a pattern, or all (default: system); in full, LABEL=NAME:PLATFORM@PATH",
     APPLY(add_providers)},
    {"--test-configs", "...", JUDGING, "another name for --provider", APPLY(add_providers)},
    {"--library", "[LABEL=]FILE", JUDGING, "test a shared library or a static archive", OWN_CODE},
    {"--source", "[LABEL=]FILE", JUDGING, "test a scalar function in a .c, .cu, .hip or .cl file",
     OWN_CODE},
    {"--module", "[LABEL=]FILE", JUDGING, "test a kernel in PTX, a cubin or an AMD code object",
     OWN_CODE},
    {"--outputs", "[LABEL=]FILE", RUN, "judge the results recorded for --inputs", OWN_CODE},
    {"--symbol", "[LABEL=]NAME", JUDGING,
     "the file's name for the function; {} stands for the usual one", VALUES(symbols)},
    {"--cflags", "[LABEL=]FLAGS", JUDGING, "for the compiler of --source", VALUES(cflags)},
    {"--vector", "[LABEL=]WIDTH", JUDGING,
     "its functions take vectors: sse, avx, avx2 or avx512; add ,alone or ,mixed", VALUES(vectors)},
    {"--platform", "PLATFORM", JUDGING, "cpu, cuda, amdgpu or opencl, for those that name none",
     FIELD(request.own_code.platform)},
    {"--self-test", NULL, DOCTOR, "also test ulpscope itself on each platform, in under a minute",
     FIELD(self_test)},
    {"--platform", "PLATFORM", DOCTOR, "the only one for --self-test, which must be present",
     FIELD(request.own_code.platform)},
    {"--no-errno", NULL, JUDGING, "your code never sets errno", IN_REQUEST},
    {"--keep-mode", NULL, JUDGING, "call it in the floating-point mode that loading it sets",
     FIELD(request.own_code.keep_mode)},
    {"--native-bf16", NULL, JUDGING, "it takes __bf16, not bits in a uint16_t", IN_REQUEST},
    {"--f16-bits", NULL, JUDGING, "it passes binary16 in a uint16_t, not as _Float16", IN_REQUEST},
    {"--llvm-source", "DIR", JUDGING | DOCTOR | BUILD, "take llvm-libm from this checkout",
     FIELD(request.llvm_source)},
    {"--rocm", "DIR", JUDGING | DOCTOR | BUILD, "take hip-math's bitcode from this ROCm",
     FIELD(request.rocm)},
    {"--got", "VALUE", EVAL, "judge this result, in place of a provider's", FIELD(got)},
    {"--format", "FORMAT,...", RUN | SEARCH | LIST, "only functions of these formats",
     EACH(add_format)},
    {"--exclude", "FUNCTION,...", RUN | SEARCH | BUILD,
     "leave these out: names, patterns such as '[jy]n*', or after-aefb963", EACH(add_exclusion)},
    {"--define", "DEFINITION", JUDGING | LIST | GENERATE,
     "a function of your own, as 'g(x) = exp(-x^2/2)'; in every format: g, gf, g_bf16", IN_REQUEST},
    {"--suite", "llvm", RUN | EVAL, "the tests of LLVM's GPU suite, with their tolerances",
     FIELD(suite)},
    {"--exhaustive", NULL, CHOOSING, "every input (default, up to 2^32 of them)", IN_REQUEST},
    {"--random", "N", CHOOSING, "N random inputs, as 1000, 1e9 or 2^30", IN_REQUEST},
    {"--edges", NULL, CHOOSING, "special values, thresholds and their neighbours", IN_REQUEST},
    {"--no-narrow", NULL, RUN, "a default sample gets no inputs for narrow regions", IN_REQUEST},
    {"--no-search", NULL, RUN, "a default sample of binary64 ends with no search", IN_REQUEST},
    {"--hard", NULL, CHOOSING, "inputs that are hard to round; with --exhaustive, all of them",
     IN_REQUEST},
    {"--hard-depth", "K", CHOOSING, "hard cases within 2^-K ulp of a boundary (default: 32)",
     IN_REQUEST},
    {"--hard-count", "N", CHOOSING,
     "about N hard cases (default: 2048 at depth 32, and more at 20)", IN_REQUEST},
    {"--no-hard", NULL, RUN, "a claim of correct rounding gets no hard cases", IN_REQUEST},
    {"--rounding", "MODE,...", GENERATE,
     "the modes in which --hard seeks its cases (default: nearest)", IN_REQUEST},
    {"--platform", "PLATFORM", GENERATE, "cpu (default), cuda or amdgpu: where --hard seeks them",
     FIELD(request.own_code.platform)},
    {"--inputs", "FILE", CHOOSING,
     "the cases in a text, .npy or raw file, or in the tests of glibc, libc-test, Arm or NumPy",
     IN_REQUEST},
    {"--mirror", NULL, CHOOSING, "also the cases of --inputs with the other signs", IN_REQUEST},
    {"--raw", NULL, CHOOSING, "files are packed binary values (default for .bin and .raw)",
     IN_REQUEST},
    {"--quick", NULL, CHOOSING, "edges and 2^20 random inputs", IN_REQUEST},
    {"--budget", "N", CHOOSING, "every input if they are at most N, else edges and N random ones",
     IN_REQUEST},
    {"--fresh", "N|same", RUN, "more random inputs for a sample, tallied apart", APPLY(set_fresh)},
    {"--fresh-seed", "S", RUN, "their seed", APPLY(set_fresh_seed)},
    {"--search", "N", RUN, "also N evaluations of a search, tallied with the fresh inputs",
     APPLY(set_search_count)},
    {"--time", "T", SEARCH, "for each function, as 500ms, 10s (default), 5m or 2h", IN_REQUEST},
    {"--budget", "N", SEARCH, "evaluations for each function: the same in every run",
     APPLY(set_search_count)},
    {"--expeditions", "N", RUN | SEARCH, "share a search's budget among N that can run apart",
     IN_REQUEST},
    {"--method", "METHOD", RUN | SEARCH,
     "of a search: gather (default with a budget) or grow (stronger)", IN_REQUEST},
    {"--from", "RESULTS", SEARCH, "also start from the worst and failing inputs of this file",
     FIELD(replay)},
    {"--replay", "RESULTS", RUN, "a sample also gets the worst and failing inputs of this file",
     FIELD(replay)},
    {"--range", "LO:HI", CHOOSING | SEARCH,
     "inclusive, once for each argument (default: every encoding)", IN_REQUEST},
    {"--seed", "S", CHOOSING | SEARCH, "of the random inputs (default: 42)", IN_REQUEST},
    {"--raw-seed", "[S]", CHOOSING, "draw the very stream of LLVM's suite", IN_REQUEST},
    {"--distribution", "KIND", CHOOSING, "focused (default), bits (default with --range) or value",
     IN_REQUEST},
    {"--profile", "NAME|FILE", JUDGING, "the rules (default: opencl)", IN_REQUEST},
    {"--max-ulp", "E", JUDGING, "one bound in ulps for all functions, in place of a profile",
     IN_REQUEST},
    {"--max-abs", "E", JUDGING, "likewise, for |result - exact|", IN_REQUEST},
    {"--max-rel", "E", JUDGING, "likewise, for |result - exact| / |exact|", IN_REQUEST},
    {"--max-norm-ulp", "E", JUDGING, "likewise, in ulps of the larger part of a complex result",
     IN_REQUEST},
    {"--rtol", "R", JUDGING, "with --atol: one bound of A + R |exact| for all functions",
     IN_REQUEST},
    {"--atol", "A", JUDGING, "with --rtol; the one that is not given is 0", IN_REQUEST},
    {"--require-bound", NULL, JUDGING | MERGE | NIGHTLY,
     "status 3 if the profile leaves a result unrated", IN_REQUEST},
    {"--rounding", "MODE,...", JUDGING,
     "nearest (default), up, down, zero, all or ties-away; that is only for conversions",
     IN_REQUEST},
    {"--ftz", NULL, JUDGING, "accept flushed subnormals, as OpenCL allows", IN_REQUEST},
    {"--overflow", "nan|saturate", JUDGING,
     "of a conversion, or in a format without infinity (default: nan)", IN_REQUEST},
    {"--check", "KIND,...", JUDGING,
     "also check these: range, monotonic, symmetry, nan, flags or errno; the last two on the CPU",
     IN_REQUEST},
    {"--tininess", "before|after", JUDGING,
     "check flags, with underflow held to one rule: tiny before rounding, or after", IN_REQUEST},
    {"--oracle", "screened|mpfr", JUDGING, "mpfr skips the screen: slow, with the same result",
     IN_REQUEST},
    {"--threads", "N", JUDGING | BUILD | GENERATE, "default: one for each core", IN_REQUEST},
    {"--device", "N|all", RUN | SEARCH, "which GPU, from 0; or all of them together",
     APPLY(set_device)},
    {"--device", "N", EVAL | DOCTOR | GENERATE, "which GPU, from 0", APPLY(set_device)},
    {"--workers", "N", RUN, "processes that take a function each (default: 1, but for frameworks)",
     APPLY(set_workers)},
    {"--shard", "I/N", RUN | SEARCH, "only the Ith of N parts, from 1, for merge to join",
     APPLY(set_shard)},
    {"--checkpoint", "FILE", RUN | SEARCH, "keep what is done there, and go on from it",
     FIELD(checkpoint)},
    {"--timeout", "SECONDS", JUDGING, "give up on a function that makes no progress (default: 300)",
     APPLY(set_timeout)},
    {"--target", "TARGET,...", BUILD,
     "nvptx; for llvm-libm also gfx90a and the like, for hip-math cpu", EACH(add_target)},
    {"--output", "DIR", BUILD, "default: where the program looks for them", FIELD(output)},
    {"--output", "FILE", GENERATE, "a .npy file, a raw .bin, or text; - is standard output",
     FIELD(output)},
    {"--keep-going", NULL, RUN | SEARCH,
     "a provider whose file is bad gets errors, and the others run", FIELD(request.keeps_going)},
    {"--known-failures", "FILE", REPORTING | EVAL | NIGHTLY, "the failures that are not to count",
     FIELD(known_path)},
    {"--write-known-failures", "FILE", JUDGING | MERGE | REPORT | NIGHTLY,
     "add lines that excuse these failures, and no others", FIELD(write_known_path)},
    {"--table", NULL, REPORT, "print the table and the details, as the run did", FIELD(table)},
    {"--baseline", "RESULTS", REPORT, "also show what changed since this run", FIELD(baseline)},
    {"--provider", "NAME[:PLATFORM]", REPRODUCE, "whose failures (default: the first that has any)",
     FIELD(reproduced_provider)},
    {"--as", "PROJECT", REPRODUCE,
     "print lines for its own tests: glibc, core-math, llvm-libc or numpy", FIELD(project)},
    {"--strict", NULL, DIFF, "changed output bits fail too", FIELD(strict)},
    {"--accept", NULL, NIGHTLY, "run nothing, and make the latest run the baseline", FIELD(accept)},
    {"--summary", NULL, JUDGING | MERGE,
     "print only the short answer: what to fix first, and the score", FIELD(summary)},
    {"--summary", NULL, NIGHTLY, "print only the headline, the counts and the paths",
     FIELD(summary)},
    {"--speed", NULL, RUN | SEARCH | NIGHTLY, "also time each provider alone, on realistic inputs",
     FIELD(speed)},
    {"--html", "DIR", REPORTING, "write a static site", FIELD(reports.html)},
    {"--markdown", "FILE", REPORTING, "write a summary for a pull request; - is standard output",
     FIELD(reports.markdown)},
    {"--csv", "FILE", REPORTING, "write a line for each result", FIELD(reports.csv)},
    {"--junit", "FILE", REPORTING, "write JUnit XML", FIELD(reports.junit)},
    {"--title", "TEXT", REPORTING, "of those reports", FIELD(reports.title)},
    {"--check", "exact|allclose|relative|near|steps|whole", ARRAYS,
     "default: exact, or what the tolerances imply", FIELD(arrays.check)},
    {"--rtol", "R", ARRAYS, "for allclose (default: 1e-5)", FIELD(arrays.rtol)},
    {"--atol", "A", ARRAYS, "for allclose (default: 1e-8)", FIELD(arrays.atol)},
    {"--tol", "T", ARRAYS, "for relative, near and steps", FIELD(arrays.tol)},
    {"--steps", "N", ARRAYS, "the same as --check steps --tol N", FIELD(arrays.steps)},
    {"--equal-nan", NULL, ARRAYS, "a NaN matches a NaN, and an infinity the same infinity",
     FIELD(arrays.equal_nan)},
    {"--equal-inf", NULL, ARRAYS, "only the latter", FIELD(arrays.equal_inf)},
    {"--bitwise", NULL, ARRAYS, "for exact: bit for bit", FIELD(arrays.bitwise)},
    {"--quick", NULL, ARRAYS, "stop at the first mismatch", FIELD(arrays.quick)},
    {"--type", "TYPE[,TYPE]", ARRAYS,
     "of raw and text files, and of bits in a .npy file; or one for each", FIELD(arrays.type)},
    {"--shape", "N,...", ARRAYS, "of raw and text files", FIELD(arrays.shape)},
    {"--raw", NULL, ARRAYS, "files are packed binary values (default for .bin and .raw)",
     FIELD(arrays.raw)},
    {"--json", "FILE", JUDGING | MERGE | LIST | DOCTOR | DIFF | ARRAYS,
     "also write JSON; with -, only that, to standard output", FIELD(json_path)},
    {"--help", NULL, ~0U, "this text", FIELD(help)},
    {0},
};

const OptionRow *find_option(const char *word, size_t length, CommandId command) {
    for (const OptionRow *row = OPTION_TABLE; row->name != NULL; row++)
        if (strlen(row->name) == length && strncmp(row->name, word, length) == 0 &&
            (row->commands >> command & 1) != 0)
            return row;
    return NULL;
}
