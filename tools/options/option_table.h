// Every option: who takes it, its help, and what it does.
#pragma once

#include "tools/options/options.h"

typedef struct {
    const char *name;
    const char *value_name; // NULL for a switch
    u32 commands;           // a bit for each that takes it
    const char *help;
    // Without this, the value is kept as it is, or the switch set, at `field` in Options. Without
    // either, it goes to request_set().
    bool (*apply)(Options *options, const char *value, Error *error);
    size_t field;
} OptionRow;

// Ends with a row of NULLs.
extern const OptionRow OPTION_TABLE[];

// By the first `length` bytes of `word`; NULL if the command has no such option.
const OptionRow *find_option(const char *word, size_t length, CommandId command);
