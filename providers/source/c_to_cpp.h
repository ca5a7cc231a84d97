// Rewrites a C program as C++ with the same meaning, since NVRTC and hipRTC take no C.
//
// Only what one function needs is written, so the system's headers, a main() and code for other
// formats do no harm. Every name gets RENAMED before it. So none is a keyword or one of the
// compiler's own, and no call finds an overload. Each file becomes a namespace, and extern "C"
// links them.
//
// What is not rewritten is left for the compiler to refuse. What it would accept with another
// meaning, such as long double, makes its function call LACKS and a token's number, which nothing
// defines.
#pragma once

#include "providers/source/c_objects.h"

#define C_NAMESPACE "ulpscope_c::file0" // of the file under test
#define LACKS "ulpscope_lacks_"

typedef struct {
    int first_lack;               // the first token in a function that has a lack_at(); or 0
    const char *approximate_call; // a function that it calls, if c_library_approximates(); or NULL
} Rewriting;

Rewriting c_to_cpp(const CProgram *program, const bool *needed, const CObjects *objects,
                   Text *text);

// What a GPU lacks for a token that LACKS names: "inline assembly".
const char *lack_at(const CProgram *program, int at);
