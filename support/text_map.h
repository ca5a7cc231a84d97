// Strings by name, in the order in which the names first came. The map owns copies of both.
#pragma once

#include "support/text_list.h"

// Start from {0}. After a failed allocation `names.failed` stays set.
typedef struct {
    TextList names;
    char **values; // at the places of their names
} TextMap;

// Replaces any earlier value.
void text_map_set(TextMap *map, const char *name, const char *value);

// "" if there is none.
const char *text_map_get(const TextMap *map, const char *name);

void text_map_free(TextMap *map);
