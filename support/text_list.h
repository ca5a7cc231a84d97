// A list of strings that it owns, in the order of their arrival, with a hash table to find one.
// It serves as a set too, and as the keys of a map whose values are an array beside it.
#pragma once

#include "support/text.h"

#define NOT_LISTED SIZE_MAX

// Start from {0}. After a failed allocation `failed` stays set, as in a Text.
typedef struct {
    char **texts; // ends with NULL, unless the list is empty
    size_t count;
    uint32_t *slots; // 1 + the place of a text, or 0; there are 2 * capacity
    size_t capacity;
    bool failed;
} TextList;

// These give the text's place, or NOT_LISTED for want of memory. The second adds it only if the
// list lacks it.
size_t text_list_add(TextList *list, const char *text);
size_t text_list_include(TextList *list, const char *text);

// The first place that has it, or NOT_LISTED.
size_t text_list_find(const TextList *list, const char *text);

static inline bool text_list_has(const TextList *list, const char *text) {
    return text_list_find(list, text) != NOT_LISTED;
}

void text_list_free(TextList *list);
