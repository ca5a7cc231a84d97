#include "tools/supervisor/worker_process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/supervisor/interruption.h"
#include "tools/supervisor/worker.h"

// What code under test prints goes to standard error, which leaves standard output to the results.
// Ctrl-C reaches every process of the job, so it is blocked until the worker can catch it.
static int spawn(char **argv, int channel, pid_t *worker) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, WORKER_CHANNEL);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    sigset_t blocked = interrupting_signals();
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawn(worker, "/proc/self/exe", &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool spawn_worker(char **argv, int crash_state_id, int local_index, pid_t *worker, int *channel,
                  Error *error) {
    size_t count = 0;
    while (argv[count] != NULL)
        count++;
    char **words = (char **)calloc(count + 4, sizeof *words);
    int ends[2] = {-1, -1};
    int cause = words == NULL                                                   ? ENOMEM
                : socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ? errno
                                                                                : 0;
    char crash_state_word[16];
    char index_word[16];
    if (words != NULL && cause == 0) {
        PRINT_TO(crash_state_word, "%d", crash_state_id);
        PRINT_TO(index_word, "%d", local_index);
        memcpy((void *)words,
               (const void *)(char *[]){argv[0], WORKER_FLAG, crash_state_word, index_word},
               4 * sizeof *words);
        memcpy((void *)(words + 4), (const void *)(argv + 1), (count - 1) * sizeof *words);
        signal(SIGCHLD, SIG_DFL);
        cause = spawn(words, ends[1], worker);
        close(ends[1]);
        if (cause != 0)
            close(ends[0]);
    }
    free((void *)words);
    *channel = cause == 0 ? ends[0] : -1;
    return cause == 0 || fail(error, ERROR_FAILED, "cannot start a worker: %s", strerror(cause));
}

int reap_worker(pid_t worker, bool may_wait) {
    int status = 0;
    for (int waited_ms = 0; may_wait && waited_ms < 10000; waited_ms++) {
        if (waitpid(worker, &status, WNOHANG) != 0)
            return status;
        usleep(1000);
    }
    kill(worker, SIGKILL);
    waitpid(worker, &status, 0);
    return status;
}

void explain_end(int status, Error *error) {
    if (WIFSIGNALED(status))
        error_set(error, ERROR_FAILED, "it crashed: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == WORKER_CHANNEL_CLOSED)
        error_set(error, ERROR_FAILED, "it closed files that were not its own");
    else
        error_set(error, ERROR_FAILED, "it ended the process, with status %d", WEXITSTATUS(status));
}
