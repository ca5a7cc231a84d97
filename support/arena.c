#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Allocation {
    struct Allocation *previous;
    max_align_t bytes[];
} Allocation;

void arena_free(Arena *arena) {
    while (arena->last != NULL) {
        Allocation *last = arena->last;
        arena->last = last->previous;
        free(last);
    }
    arena->failed = false;
}

void arena_adopt(Arena *arena, Arena *other) {
    Allocation **end = &other->last;
    while (*end != NULL)
        end = &(*end)->previous;
    *end = arena->last;
    *arena = (Arena){other->last, arena->failed || other->failed};
    *other = (Arena){0};
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    Allocation *allocation = calloc(1, sizeof *allocation + size);
    if (allocation == NULL) {
        arena->failed = true;
        return NULL;
    }
    allocation->previous = arena->last;
    arena->last = allocation;
    return bytes != NULL ? memcpy(allocation->bytes, bytes, size) : allocation->bytes;
}

const char *arena_text(Arena *arena, const char *text) {
    const char *copy = text != NULL ? arena_copy(arena, text, strlen(text) + 1) : NULL;
    return copy == NULL && text != NULL ? "" : copy;
}

const char *arena_print(Arena *arena, const char *format, ...) {
    va_list arguments;
    char *text = NULL;
    va_start(arguments, format);
    bool printed = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    arena->failed |= !printed;
    if (!printed)
        return "";
    const char *copy = arena_text(arena, text);
    free(text);
    return copy;
}

void *arena_append(Arena *arena, void *items, size_t *count, size_t *capacity, const void *item,
                   size_t size) {
    if (*count >= *capacity) {
        void *larger = arena_copy(arena, NULL, (2 * *count + 1) * size);
        if (larger == NULL)
            return items;
        items = *count > 0 ? memcpy(larger, items, *count * size) : larger;
        *capacity = 2 * *count + 1;
    }
    memcpy((char *)items + (*count)++ * size, item, size);
    return items;
}
