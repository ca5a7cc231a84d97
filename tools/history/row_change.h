// How one row changed between two runs. Only inputs that both runs tried can make it better or
// worse: the fixed ones, and those that the old run found and the new one replayed.
#pragma once

#include "conformance/results/row.h"

// The gravest first.
typedef enum {
    CHANGE_WORSE,
    CHANGE_MISSING,
    CHANGE_NEW,
    CHANGE_FOUND,
    CHANGE_CHANGED,
    CHANGE_INCOMPARABLE,
    CHANGE_BETTER,
    CHANGE_SAME,
    CHANGE_KIND_COUNT
} ChangeKind;

typedef struct {
    ChangeKind kind;
    const char *why;           // NULL only for CHANGE_SAME
    const RowExample *example; // optional
} RowChange;

// Either row may be NULL. The answer points into `arena`, and into the rows.
RowChange row_change(Arena *arena, const Row *old, const Row *new);

const char *change_name(ChangeKind kind);
