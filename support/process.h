// Runs other programs. No shell is involved, so arguments stay data.
#pragma once

#include "support/error.h"
#include "support/text.h"

enum { MAX_COMMAND_WORDS = 128 };

// Start from {0}. It points to its words, which must outlive it.
typedef struct {
    const char *words[MAX_COMMAND_WORDS + 1];
    unsigned count;
} Command;

void command_add_all(Command *command, const char *const *words);
#define COMMAND_ADD(command, ...) command_add_all(command, (const char *const[]){__VA_ARGS__, NULL})

// Appends what it prints to `output`, if that is not NULL. A failure's message holds the same text.
bool command_run(const Command *command, Text *output, Error *error);
