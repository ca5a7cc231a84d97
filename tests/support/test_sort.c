#include <stdlib.h>

#include "generators/random.h"
#include "support/sort.h"
#include "tests/harness/harness.h"

// Two words of key, and the item's first place.
typedef struct {
    u64 words[3];
} Item;

static uint64_t word_of(const void *item, int word, const void *context) {
    (void)context;
    return ((const Item *)item)->words[word];
}

static int compare_items(const void *first, const void *second) {
    int order = 0;
    for (int word = 0; word < 3 && order == 0; word++)
        order =
            compare_u64(&((const Item *)first)->words[word], &((const Item *)second)->words[word]);
    return order;
}

// The masks leave some bytes alike in all keys, and many keys equal.
TEST(sorting_by_words_is_a_stable_sort) {
    enum { MOST = 300 };
    u64 state = 1;
    for (size_t count = 0; count <= MOST; count += 1 + count / 8) {
        Item items[MOST];
        Item expected[MOST];
        u64 masks[] = {0x8000010000000300ULL, count % 2 == 0 ? 0x10001 : UINT64_MAX};
        for (size_t i = 0; i < count; i++) {
            for (int word = 0; word < 2; word++)
                items[i].words[word] = random_next(&state) & masks[word];
            items[i].words[2] = i;
            expected[i] = items[i];
        }
        ck_assert(sort_by_words(items, count, sizeof *items, 2, word_of, NULL));
        qsort(expected, count, sizeof *expected, compare_items);
        CHECK(memcmp(items, expected, count * sizeof *items) == 0, "%zu items", count);
    }
}
