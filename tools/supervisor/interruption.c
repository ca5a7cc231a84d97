#include "tools/supervisor/interruption.h"

#include "support/text.h"

static volatile sig_atomic_t interrupted;

static void note_interruption(int number) {
    (void)number;
    interrupted = 1;
}

static void catch_signal(int number, void (*handler)(int)) {
    struct sigaction action = {0};
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

sigset_t interrupting_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaddset(&set, SIGNALS[i]);
    return set;
}

void handle_interruptions(void (*handler)(int number)) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        catch_signal(SIGNALS[i], handler);
}

void catch_interruptions(void) {
    handle_interruptions(note_interruption);
    sigset_t set = interrupting_signals();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

bool was_interrupted(void) { return interrupted != 0; }
