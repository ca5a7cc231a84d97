// Memory that is freed all at once, and lists that grow in it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Start from {0}. After a failed allocation `failed` stays set, so that one check at the end is
// enough: the functions below then give NULL or "", and leave a list as it was.
typedef struct {
    struct Allocation *last;
    bool failed;
} Arena;

void arena_free(Arena *arena);

// Moves all of `other` into `arena`. Pointers stay valid.
void arena_adopt(Arena *arena, Arena *other);

// Zeros if `bytes` is NULL.
void *arena_copy(Arena *arena, const void *bytes, size_t size);
#define ARENA_COPY(arena, pointer) arena_copy(arena, pointer, sizeof *(pointer))

// NULL for NULL.
const char *arena_text(Arena *arena, const char *text);
const char *arena_print(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The members of a list. Start from {0}.
#define LIST_OF(Type) \
    Type *items;      \
    size_t count, capacity

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared
#define FOR_EACH(item, list)                             \
    for (__typeof__(*(list).items) *item = (list).items; \
         item != NULL && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// Appends a copy of a value. The items may move, so pointers to them go stale.
#define LIST_ADD(arena, list, ...)                                     \
    ((list).items = (__typeof__((list).items))arena_append(            \
         arena, (void *)(list).items, &(list).count, &(list).capacity, \
         (const void *)(__typeof__ (*(list).items)[]){__VA_ARGS__}, sizeof *(list).items))
void *arena_append(Arena *arena, void *items, size_t *count, size_t *capacity, const void *item,
                   size_t size);

typedef struct {
    LIST_OF(const char *);
} Texts;
