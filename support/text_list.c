#include "support/text_list.h"

#include <stdlib.h>
#include <string.h>

// The slot that has the text, or else the empty one where it belongs. At least half are empty.
static uint32_t *slot_of(const TextList *list, const char *text) {
    size_t mask = 2 * list->capacity - 1;
    size_t at = text_checksum(text, strlen(text)) >> 32 & mask;
    while (list->slots[at] != 0 && !same_text(list->texts[list->slots[at] - 1], text))
        at = (at + 1) & mask;
    return &list->slots[at];
}

static void enter(const TextList *list, size_t place) {
    uint32_t *slot = slot_of(list, list->texts[place]);
    if (*slot == 0)
        *slot = (uint32_t)place + 1;
}

static bool grow(TextList *list) {
    size_t capacity = list->capacity > 0 ? 2 * list->capacity : 8;
    uint32_t *slots = calloc(2 * capacity, sizeof *slots);
    char **texts = slots != NULL
                       ? (char **)realloc((void *)list->texts, (capacity + 1) * sizeof *texts)
                       : NULL;
    if (texts == NULL) {
        free(slots);
        return false;
    }
    free(list->slots);
    *list = (TextList){texts, list->count, slots, capacity, list->failed};
    for (size_t place = 0; place < list->count; place++)
        enter(list, place);
    return true;
}

size_t text_list_add(TextList *list, const char *text) {
    char *copy = strdup(text);
    if (copy == NULL || (list->count == list->capacity && !grow(list))) {
        free(copy);
        list->failed = true;
        return NOT_LISTED;
    }
    list->texts[list->count] = copy;
    list->texts[list->count + 1] = NULL;
    enter(list, list->count);
    return list->count++;
}

size_t text_list_include(TextList *list, const char *text) {
    size_t place = text_list_find(list, text);
    return place != NOT_LISTED ? place : text_list_add(list, text);
}

size_t text_list_find(const TextList *list, const char *text) {
    uint32_t slot = list->count > 0 ? *slot_of(list, text) : 0;
    return slot != 0 ? slot - 1 : NOT_LISTED;
}

void text_list_free(TextList *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->texts[i]);
    free((void *)list->texts);
    free(list->slots);
    *list = (TextList){0};
}
