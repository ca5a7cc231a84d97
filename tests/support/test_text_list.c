// The list's hash table against a plain search.
#include "generators/random.h"
#include "support/text_map.h"
#include "tests/harness/harness.h"

static size_t searched(const TextList *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (same_text(list->texts[i], text))
            return i;
    return NOT_LISTED;
}

TEST(a_text_is_found_at_its_first_place) {
    TextList list = {0};
    for (u64 i = 0; i < 2000; i++) {
        char text[16];
        PRINT_TO(text, "%.0d", (int)(splitmix64(i) % 700)); // 0 gives the empty text
        size_t first = searched(&list, text);
        size_t end = list.count;
        ck_assert_uint_eq(text_list_find(&list, text), first);
        if (i % 2 == 0)
            ck_assert_uint_eq(text_list_add(&list, text), end);
        else
            ck_assert_uint_eq(text_list_include(&list, text), first != NOT_LISTED ? first : end);
        ck_assert(text_list_has(&list, text) && list.texts[list.count] == NULL);
    }
    text_list_free(&list);
}

TEST(a_map_keeps_the_first_place_and_the_last_value) {
    TextMap map = {0};
    text_map_set(&map, "version", "1");
    text_map_set(&map, "file", "a.so");
    text_map_set(&map, "version", "2");
    text_map_set(&map, "file", text_map_get(&map, "file"));
    ck_assert_uint_eq(map.names.count, 2);
    ck_assert_str_eq(map.values[0], "2");
    ck_assert_str_eq(text_map_get(&map, "file"), "a.so");
    ck_assert_str_eq(text_map_get(&map, "flags"), "");
    text_map_free(&map);
}
