// A pipe can be read only once, but the program and each of its workers read the files that options
// name. So a pipe is first copied to a file, which takes its place on the command line.
#pragma once

#include "support/files.h"

enum { MOST_SPOOLED = 36 };

// Start from {0}.
typedef struct {
    Path folder;
    int count;
    char words[MOST_SPOOLED][sizeof(Path) + 32];
    const char *copies[MOST_SPOOLED]; // the path within each word
} Spool;

// *path is an option's value within `argv`, or NULL.
bool spool_if_pipe(Spool *spool, char **argv, const char **path, Error *error);
void spool_free(Spool *spool);
