#include "providers/platforms/loader/fork_guard.h"

#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

// The kernel clears this page in a child. pthread_atfork would miss a fork by a library that was
// loaded with a C library of its own.
static volatile int *is_original;

void guard_against_forks(void) {
    int *page =
        mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED || madvise(page, sizeof *page, MADV_WIPEONFORK) != 0)
        return;
    *page = 1;
    is_original = page;
}

void exit_if_forked(void) {
    if (is_original != NULL && *is_original == 0)
        _exit(0);
}
