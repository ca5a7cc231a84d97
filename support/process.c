#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void command_add_all(Command *command, const char *const *words) {
    for (; *words != NULL; words++, command->count++)
        if (command->count < MAX_COMMAND_WORDS)
            command->words[command->count] = *words;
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
    if (cause != 0)
        error_set(error, ERROR_UNAVAILABLE, "cannot run %s: %s", program, strerror(cause));
    else if (status != 0)
        error_set(error, ERROR_FAILED, "%s failed:\n%s", program, text_string(&printed));
    else if (output != NULL)
        text_append(output, printed.bytes, printed.size);
    text_free(&printed);
    return cause == 0 && status == 0;
}
