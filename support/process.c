#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"
#include "support/new_file.h"

void command_add_all(Command *command, const char *const *words) {
    for (; *words != NULL; words++, command->count++)
        if (command->count < MAX_COMMAND_WORDS)
            command->words[command->count] = *words;
}

#define BLANKS " \t\r\n"

// Returns where the word ends, or NULL if a quote is left open.
static const char *read_word(const char *at, Text *words) {
    char quote = '\0';
    for (; *at != '\0' && (quote != '\0' || strchr(BLANKS, *at) == NULL); at++) {
        bool escapes = at[0] == '\\' && at[1] != '\0' && quote != '\'' &&
                       (quote == '\0' || strchr("\"\\$`", at[1]) != NULL);
        if (escapes)
            text_append(words, ++at, 1);
        else if (*at == quote)
            quote = '\0';
        else if (quote == '\0' && (*at == '"' || *at == '\''))
            quote = *at;
        else
            text_append(words, at, 1);
    }
    text_append(words, "", 1);
    return quote == '\0' ? at : NULL;
}

bool command_add_line(Command *command, const char *line, Text *words, Error *error) {
    int count = 0;
    for (const char *at = line; *(at += strspn(at, BLANKS)) != '\0'; count++)
        if ((at = read_word(at, words)) == NULL)
            return fail(error, ERROR_USAGE, "a quote is not closed in: %s", line);
    if (count > MAX_LINE_WORDS)
        return fail(error, ERROR_USAGE, "%d words, and the limit is %d", count, MAX_LINE_WORDS);
    if (words->failed)
        return fail_for_memory(error);
    for (size_t at = 0; at < words->size; at += strlen(words->bytes + at) + 1)
        COMMAND_ADD(command, words->bytes + at);
    return true;
}

void print_words(const char *const *words, Text *line) {
    for (const char *const *word = words; *word != NULL; word++) {
        const char *quote = **word == '\0' || strpbrk(*word, BLANKS "'\"\\") != NULL ? "'" : "";
        text_print(line, "%s%s", word > words ? " " : "", quote);
        for (const char *at = *word; *at != '\0'; at++)
            text_print(line, *at == '\'' ? "'\\'%c" : "%c", *at);
        text_print(line, "%s", quote);
    }
}

static bool keep_output(const Text *output, Path path) {
    Error ignored;
    print_to(path, sizeof(Path), "%s/ulpscope-XXXXXX.log",
             setting("TMPDIR") != NULL ? setting("TMPDIR") : "/tmp");
    int file = mkostemps(path, (int)strlen(".log"), O_CLOEXEC);
    return file >= 0 && close(file) == 0 && write_file(path, output->bytes, output->size, &ignored);
}

void error_with_output(Error *error, const char *program, const Text *output) {
    // Callers add to the message, so it leaves them room.
    enum { SHOWN = sizeof error->message - 1024 };
    const char *text = text_string(output);
    size_t size = strlen(text);
    while (size > 0 && text[size - 1] == '\n')
        size--;
    if (size <= SHOWN) {
        error_set(error, ERROR_FAILED, "%s failed:\n%.*s", program, (int)size, text);
        return;
    }
    const char *line_end = memrchr(text, '\n', SHOWN);
    int shown = line_end != NULL ? (int)(line_end - text) : SHOWN;
    Path path;
    bool kept = keep_output(output, path);
    error_set(error, ERROR_FAILED, "%s failed:\n%.*s\n[%zu more bytes are not shown%s%s]", program,
              shown, text, size - (size_t)shown, kept ? ". All of it is in " : "",
              kept ? path : "");
}

static int start(const Command *command, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    int cause =
        posix_spawnp(child, command->words[0], &actions, NULL, (char **)command->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool command_run(const Command *command, Text *output, Error *error) {
    const char *program = command->words[0];
    if (command->count > MAX_COMMAND_WORDS)
        return fail(error, ERROR_FAILED, "over %d arguments for %s", MAX_COMMAND_WORDS, program);
    int channel[2];
    if (pipe2(channel, O_CLOEXEC) != 0)
        return fail(error, ERROR_FAILED, "cannot run %s: %s", program, strerror(errno));
    pid_t child = 0;
    int cause = start(command, channel[1], &child);
    close(channel[1]);
    Text printed = {0};
    char chunk[4096];
    for (ssize_t got; (got = read(channel[0], chunk, sizeof chunk)) != 0;) {
        if (got < 0 && errno != EINTR)
            break;
        text_append(&printed, chunk, got > 0 ? (size_t)got : 0);
    }
    close(channel[0]);
    int status = -1;
    while (cause == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (cause == 0 && WIFSIGNALED(status))
        text_print(&printed, "It was stopped by a signal: %s", strsignal(WTERMSIG(status)));
    if (cause != 0)
        error_set(error, ERROR_UNAVAILABLE, "cannot run %s: %s", program, strerror(cause));
    else if (status != 0)
        error_with_output(error, program, &printed);
    else if (output != NULL)
        text_append(output, printed.bytes, printed.size);
    text_free(&printed);
    return cause == 0 && status == 0;
}
