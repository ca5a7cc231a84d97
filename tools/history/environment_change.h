// What differs between two runs' environments: libraries, compilers, drivers, devices and rules.
#pragma once

#include "conformance/results/results.h"

typedef struct {
    const char *what, *old, *new;
} FactChange;

typedef struct {
    LIST_OF(FactChange);
} FactChanges;

FactChanges environment_changes(Arena *arena, const Environment *old, const Environment *new);
