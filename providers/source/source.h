// --source: a file of the user's with plain scalar functions. It is preprocessed or compiled afresh
// in every run, so a change to the file, its headers or whatever its flags name cannot be missed.
#pragma once

#include "providers/base/prototype.h"
#include "providers/base/provider.h"
#include "providers/source/tokens.h"
#include "providers/toolchain/clang.h"

enum { SOURCE_LIMIT = 64 << 20 };

// The start of the state of each platform's provider.
typedef struct {
    Path path; // as the user gave it, but never taken for an option
    Path scratch;
    Text contents;
    Command flags;
    Text flag_words;
    Text definitions; // see scan_definitions()
    bool is_unsure;   // they were looked for without a preprocessor
} SourceFile;

bool source_file_open(SourceFile *file, Provider *provider, Error *error);
void source_file_close(SourceFile *file);

// Fails with ERROR_ABSENT unless the file defines the function's symbol.
bool source_file_defines(const SourceFile *file, const Provider *provider, const Function *function,
                         char symbol[SYMBOL_SIZE], Error *error);

// The symbol without its namespaces.
const char *unqualified(const char *symbol);

// Whether a row of that platform is meant by the file's ending.
bool source_suits(const char *path, PlatformId platform);

// Notes what tells one build of it from another, whatever we wrap it in: its text after
// preprocessing, and its flags. Paths are left out.
void source_note_checksum(Provider *provider, const SourceFile *file, const char *preprocessed);

// Appends the names of the functions that it defines to `names`, with ", " between. In a
// preprocessor's output, what system headers define is left out.
void scan_definitions(const char *code, Text *names);

// The two halves of opening a provider of CPU_SOURCE_KINDS. The first runs no code under test.
bool cpu_source_build(Provider *provider, Error *error);
bool cpu_source_load(Provider *provider, Error *error);

// Whether this one of the user's flags for the CPU is a file to link.
bool is_other_input(const Command *flags, unsigned at);

// The CPU's command for one file, without what the user's flags add to the link. `path` may be
// NULL.
Command command_for_file(const Command *compiler, const Command *flags, const char *path);
