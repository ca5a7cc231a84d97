#include "generators/random.h"
#include "tests/harness/harness.h"
#include "tools/supervisor/index_set.h"

// Against a bit for each of the last 64 indices that there are.
TEST(it_agrees_with_a_mask_and_survives_json) {
    const Count base = MOST_INPUTS - 64;
    IndexSet set = {0};
    u64 mask = 0;
    u64 state = 1;
    for (int turn = 0; turn < 3000; turn++) {
        u32 first = (u32)(random_next(&state) % 64);
        u32 size = (u32)count_min(random_next(&state) % 9, 64 - first);
        bool adds = random_next(&state) >> 63;
        u64 bits = ((1ULL << size) - 1) << first;
        (adds ? index_set_add
              : index_set_remove)(&set, (IndexInterval){base + first, base + first + size});
        mask = adds ? mask | bits : mask & ~bits;
        json_t *json = index_set_json(&set);
        IndexSet again = {0};
        CHECK(index_set_read(&again, json, (IndexInterval){base, MOST_INPUTS}), "turn %d", turn);
        CHECK(index_set_size(&again) == (Count)__builtin_popcountll(mask) &&
                  json_array_size(json) == (size_t)__builtin_popcountll(mask & ~(mask << 1)) &&
                  (mask == 0 ||
                   index_set_lowest(&again).first == base + (Count)__builtin_ctzll(mask)),
              "turn %d", turn);
        json_decref(json);
        index_set_clear(&again);
    }
    index_set_clear(&set);
}
