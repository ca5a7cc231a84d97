// The first values of a C program's static objects, as the host's compiler works them out.
//
// NVRTC has no designators, and takes fewer expressions for constants than gcc does. So an
// initialiser that is more than a list of numbers is never translated: the host's compiler builds
// the file, and the object's bytes go to the GPU. Both lay a type out alike.
#pragma once

#include "providers/source/c_program.h"
#include "support/process.h"

typedef struct {
    int name; // the token, in its definition
    const unsigned char *bytes;
    size_t size;
} CObject;

// Start from {0}, and free the arena.
typedef struct {
    Arena arena;
    LIST_OF(CObject);
} CObjects;

// Finds those of the needed entities, within functions too. One that holds an address is left out,
// since that means nothing on a GPU. `compiler` is a command that lacks only its files.
bool c_objects_find(const CProgram *program, const bool *needed, const Command *compiler,
                    CObjects *objects, Error *error);

// NULL if it is not among them.
const CObject *c_object_named(const CObjects *objects, int name);

// Whether the token is a floating constant with a suffix other than f, as 1.0L is.
bool is_wide_number(const CToken *token);
