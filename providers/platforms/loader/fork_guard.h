// Code under test may fork, and return in both processes. The copy must not go on to judge or
// report.
#pragma once

// Marks this process as the original. Until then, exit_if_forked() does nothing.
void guard_against_forks(void);

// It costs one load, so it can follow every block of calls.
void exit_if_forked(void);
