// The `eval` command that shows one input of a results file again.
#pragma once

#include <jansson.h>

#include "support/text.h"

// Quoted so that a shell takes it as one word.
void write_shell_word(Text *text, const char *word);

// The entry of environment.providers that a row is from, or NULL.
const json_t *provider_of_row(const json_t *environment, const json_t *row);

// For commands that are only printed, and so will be run from the current folder.
void forget_current_folder(json_t *environment);

// `example` has "args". `program` is how the user calls ulpscope.
void write_replay(Text *command, const char *program, const json_t *environment, const json_t *row,
                  const json_t *example);
