// What every command goes through.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "conformance/oracle/reference.h"
#include "providers/platforms/gpu/rtc_job.h"
#include "support/json.h"
#include "support/new_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/review.h"
#include "tools/report/report.h"
#include "tools/supervisor/worker.h"

static bool output_was_closed;

static void open_nothing_as(int stream, int mode) {
    int nothing = open("/dev/null", mode);
    if (nothing >= 0 && nothing != stream) {
        dup2(nothing, stream);
        close(nothing);
    }
}

// Writing to a standard output that was closed still fails.
void reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) {
            open_nothing_as(stream, stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
            output_was_closed |= stream == STDOUT_FILENO;
        }
}

static int count_files_named(const Options *options, const char *name) {
    const char *const paths[] = {options->json_path, options->reports.markdown,
                                 options->reports.csv, options->reports.junit,
                                 options->write_known_path};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        count += paths[i] != NULL && same_text(paths[i], name);
    return count;
}

bool prints_text(const Options *options) { return count_files_named(options, "-") == 0; }

void print_notes(Text *notes) {
    fputs(text_string(notes), stderr);
    text_free(notes);
}

static bool can_write(const char *path, Error *error) {
    return path == NULL || same_text(path, "-") || check_writable(path, error);
}

// Before the work, rather than after it.
static bool check_files(Options *options, Error *error) {
    if (count_files_named(options, "-") > 1)
        return fail(error, ERROR_USAGE, "only one file can go to standard output");
    if (!open_known_failures(options->known_path, options->write_known_path, &options->known,
                             error))
        return false;
    if (options->write_known_path != NULL && options->request.shard_count > 0)
        return fail(error, ERROR_USAGE,
                    "a shard has only some of the failures: give --write-known-failures to merge");
    const ReportPaths *reports = &options->reports;
    if (reports->title != NULL && reports->html == NULL && reports->markdown == NULL &&
        reports->junit == NULL && (options->command != COMMAND_REPORT || reports->csv != NULL))
        fprintf(stderr, "note: --title is not used without --html, --markdown or --junit\n");
    // The site's folder is made first, so that paths within it can be resolved.
    if (reports->html != NULL && !check_site_folder(reports->html, error))
        return fail(error, ERROR_USAGE, "%s", error->message);
    return can_write(reports->markdown, error) && can_write(reports->csv, error) &&
           can_write(reports->junit, error) && check_nothing_is_overwritten(options, error) &&
           can_write(options->json_path, error);
}

Status finish_with_json(const Options *options, json_t *document, Status status) {
    Error error;
    if (options->json_path != NULL && !json_write_file(document, options->json_path, &error)) {
        status = complain(&error);
        if (prints_text(options)) // the results must not be lost with the file
            json_write_file(document, "-", &error);
    }
    json_decref(document);
    return status;
}

static Status dispatch(Options *options, char **argv, const struct Ranks *ranks) {
    Error error;
    if (!parse_options(options, argv, &error))
        return complain(&error);
    options->ranks = ranks;
    bool writes_files = prints_text(options) &&
                        (options->json_path != NULL || names_a_report(&options->reports) ||
                         options->write_known_path != NULL || options->command == COMMAND_NIGHTLY);
    if (writes_files) // which a reader that stops early, such as head, must not cost
        signal(SIGPIPE, SIG_IGN);
    if (writes_files && output_was_closed && count_files_named(options, "/dev/stdout") == 0)
        open_nothing_as(STDOUT_FILENO, O_WRONLY); // the files are the answer
    if (options->help) {
        print_help(options->command);
        return STATUS_PASSED;
    }
    if (!check_files(options, &error))
        return complain(&error);
    switch (options->command) {
    case COMMAND_GENERATE: return command_generate(options);
    case COMMAND_MERGE: return command_merge(options);
    case COMMAND_DIFF: return command_diff(options);
    case COMMAND_REPORT: return command_report(options);
    case COMMAND_REPRODUCE: return command_reproduce(options);
    case COMMAND_NIGHTLY: return command_nightly(options);
    case COMMAND_ARRAYS: return command_arrays(options);
    case COMMAND_LIST: return command_list(options);
    case COMMAND_DOCTOR: return command_doctor(options);
    case COMMAND_BUILD_KERNELS: return command_build_kernels(options);
    default: return command_judge(options);
    }
}

int program_main(int argc, char **argv, const struct Ranks *ranks) {
    reserve_standard_streams();
    if (argc == 3 && same_text(argv[1], "help")) {
        static char help[] = "--help";
        argv[1] = argv[2];
        argv[2] = help;
    }
    if (argc < 2 || list_has("--help -h help", argv[1])) {
        print_help(COMMAND_COUNT);
        return argc < 2 ? STATUS_WRONG_CALL : STATUS_PASSED;
    }
    if (same_text(argv[1], "--version")) {
        printf("ulpscope %s (MPFR %s)\n", ULPSCOPE_VERSION, mpfr_get_version());
        return STATUS_PASSED;
    }
    if (same_text(argv[1], COMPILER_FLAG))
        return compiler_main(argv) ? STATUS_PASSED : STATUS_NOT_RUN;
    allow_compiler_processes();
    if (same_text(argv[1], WORKER_FLAG))
        return worker_main(argv);
    signal(SIGXFSZ, SIG_IGN); // so that a limit on the size of files is an error like a full disk
    static Options options;
    Status status = dispatch(&options, argv, ranks);
    options_free(&options);
    remove_spooled_files();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "ulpscope: cannot write to standard output\n");
        return STATUS_NOT_RUN;
    }
    return (int)status;
}
