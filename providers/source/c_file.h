// A .c file that is to run on a GPU: the text that the CPU's compiler sees of it, and its build for
// the CPU, which the GPU's is held against.
#pragma once

#include "providers/source/c_to_cpp.h"
#include "providers/source/source.h"

typedef struct CFile CFile;

// NULL for want of memory. What keeps the file from being read or built is told when it matters.
// The CPU's build goes on in a thread of its own.
CFile *c_file_open(Provider *provider, const SourceFile *file);
void c_file_close(CFile *c_file);

// The functions that it defines for the CPU, as scan_definitions() lists them; NULL if it has no
// text for the CPU.
const char *c_file_definitions(const CFile *c_file);

// Whether it names a GPU compiler's macros or keywords, and so has code of its own for a GPU.
bool c_file_knows_gpus(const CFile *c_file);

// Adds the flags for the GPU's compiler: for the file as it is written, or once it is rewritten.
void c_file_add_flags(const CFile *c_file, bool is_rewritten, Command *flags);

// Appends what `symbol` needs, as C++.
bool c_file_rewrite(const CFile *c_file, const char *symbol, Text *text, Rewriting *rewriting,
                    Error *error);

// Turns the compiler's refusal of that text into its cause, and the way out. True if the cause is
// one that the compiler would pass over in the file as it is written.
bool c_file_explain(const CFile *c_file, const Rewriting *rewriting, Error *error);

// Says what the GPU's build of the function must have in common with the CPU's, and waits for that.
// Fails if there is none, and fills `build` all the same.
bool c_file_describe(CFile *c_file, const Function *function, const Rewriting *rewriting,
                     GpuBuild *build, Error *error);

// Whether it is a usual flag of gcc and clang that the GPU's compiler would refuse, as -O2 is.
bool is_cpu_compilers_flag(PlatformId platform, const char *flag);
