// A set of indices, as stretches in rising order.
#pragma once

#include <jansson.h>

#include "support/count.h"
#include "support/text.h"

typedef struct {
    Count first, end;
} Stretch;

// Start from {0}. After a failed allocation `stretches.failed` stays set.
typedef struct {
    Text stretches;
} IndexSet;

void index_set_add(IndexSet *set, Stretch stretch);
void index_set_remove(IndexSet *set, Stretch stretch);
void index_set_clear(IndexSet *set);

Count index_set_size(const IndexSet *set);

// Empty if the set is.
Stretch index_set_lowest(const IndexSet *set);

// [[first, end], ...]
json_t *index_set_json(const IndexSet *set);

// Adds them. False unless they rise, and lie within `bounds`.
bool index_set_read(IndexSet *set, const json_t *json, Stretch bounds);
