#include "tests/harness/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.h"
#include "tests/harness/harness.h"

const Outcome *run_words(const char *program, const char *const *words) {
    static Outcome outcome;
    static Text out;
    static Text err;
    Path paths[3];
    PRINT_TO(paths[0], "%s", program != NULL ? program : built_file("../ulpscope"));
    Command command = {0};
    COMMAND_ADD(&command, paths[0]);
    command_add_all(&command, words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        PRINT_TO(paths[stream], "%s.%d", scratch_file("stream"), stream);
        posix_spawn_file_actions_addopen(&actions, stream, paths[stream],
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    }
    pid_t child = 0;
    int status = 0;
    ck_assert_int_eq(
        posix_spawnp(&child, paths[0], &actions, NULL, (char **)command.words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    waitpid(child, &status, 0);

    json_decref(outcome.json);
    text_free(&out);
    text_free(&err);
    Error error;
    CHECK_OK(read_file(paths[STDOUT_FILENO], 1 << 28, &out, &error) &&
             read_file(paths[STDERR_FILENO], 1 << 28, &err, &error));
    outcome = (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, out.bytes, err.bytes,
                        json_loads(out.bytes, 0, NULL)};
    CHECK(strstr(err.bytes, "runtime error") == NULL && strstr(err.bytes, "LeakSanitizer") == NULL,
          "%.3000s", err.bytes);
    return &outcome;
}

json_t *result_row(const Outcome *outcome, size_t index) {
    json_t *row = json_array_get(json_object_get(outcome->json, "results"), index);
    CHECK(row != NULL, "no row %zu:\n%.1500s\n%.1500s", index, outcome->err, outcome->out);
    return row;
}

const char *first_argument(const json_t *row, const char *example) {
    const char *text = json_string_value(
        json_array_get(json_object_get(json_object_get(row, example), "args"), 0));
    return text != NULL ? text : "";
}

json_t *comparable_rows(const Outcome *outcome) {
    result_row(outcome, 0);
    json_t *rows = json_deep_copy(json_object_get(outcome->json, "results"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_object_del(json_array_get(rows, i), "seconds");
        json_object_del(json_array_get(rows, i), "mpfr_calls");
    }
    return rows;
}
