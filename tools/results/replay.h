// The `eval` command that shows one input of a results file again.
#pragma once

#include "conformance/results/results.h"
#include "support/text.h"

// Quoted so that a shell takes it as one word.
void write_shell_word(Text *text, const char *word);

// The entry of environment.providers that a row is from, or NULL.
const NamedFacts *provider_of_row(const Environment *environment, const Row *row);

// For commands that are only printed, and so will be run from the current folder.
void forget_current_folder(Environment *environment);

// `program` is how the user calls ulpscope.
void write_replay(Text *command, const char *program, const Environment *environment,
                  const Row *row, const RowExample *example);
