#include "support/sort.h"

#include <stdlib.h>

typedef struct {
    uint64_t key;
    size_t index; // of its item
} Entry;

// A stable pass of a radix sort.
static void sort_by_byte(const Entry *from, size_t count, int shift, Entry *to) {
    size_t places[256] = {0};
    for (size_t i = 0; i < count; i++)
        places[from[i].key >> shift & 0xff]++;
    for (size_t byte = 0, next = 0; byte < 256; byte++) {
        next += places[byte];
        places[byte] = next - places[byte];
    }
    for (size_t i = 0; i < count; i++)
        to[places[from[i].key >> shift & 0xff]++] = from[i];
}

// Each cycle of the permutation is followed once, so no second list is needed.
static void put_in_order(char *items, size_t count, size_t size, Entry *order, void *spare) {
    for (size_t start = 0; start < count; start++) {
        if (order[start].index == start)
            continue;
        memcpy(spare, items + start * size, size);
        for (size_t to = start; order[to].index != to;) {
            size_t from = order[to].index;
            memcpy(items + to * size, from == start ? spare : items + from * size, size);
            order[to].index = to;
            to = from;
        }
    }
}

bool sort_by_words(void *items, size_t count, size_t size, int words, SortWord *word_of,
                   const void *context) {
    Entry *room = malloc(2 * count * sizeof *room + size);
    if (room == NULL)
        return false;
    Entry *order = room;
    for (size_t i = 0; i < count; i++)
        order[i].index = i;
    for (int word = words; word-- > 0;) {
        uint64_t varying = 0;
        for (size_t i = 0; i < count; i++) {
            order[i].key = word_of((char *)items + order[i].index * size, word, context);
            varying |= order[i].key ^ order[0].key;
        }
        for (int shift = 0; shift < 64; shift += 8)
            if ((varying >> shift & 0xff) != 0) {
                Entry *other = order == room ? room + count : room;
                sort_by_byte(order, count, shift, other);
                order = other;
            }
    }
    put_in_order(items, count, size, order, room + 2 * count);
    free(room);
    return true;
}
