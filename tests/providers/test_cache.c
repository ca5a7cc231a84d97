#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "providers/cache.h"
#include "tests/harness/harness.h"

static Text text_of(const char *string) { return (Text){(char *)string, strlen(string), 0, false}; }

static bool cached_is(const char *key, const char *expected) {
    Text value = {0};
    Text key_text = text_of(key);
    bool same = cache_get(&key_text, &value) && same_text(value.bytes, expected);
    text_free(&value);
    return same;
}

static void put(const char *key, const char *value) {
    Text key_text = text_of(key);
    Text value_text = text_of(value);
    cache_put(&key_text, &value_text);
}

TEST(a_damaged_entry_is_a_miss) {
    setenv("ULPSCOPE_CACHE", scratch_file("a/b"), 1);
    put("key", "value");
    ck_assert(cached_is("key", "value"));
    ck_assert(!cached_is("other key", "value"));
    glob_t files;
    ck_assert_int_eq(glob(scratch_file("a/b/*"), 0, NULL, &files), 0);
    Text entry = {0};
    Text key = text_of("key");
    Error error;
    CHECK_OK(read_file(files.gl_pathv[0], 1 << 20, &entry, &error));
    for (size_t at = 0; at < entry.size; at++) {
        Text value = {0};
        CHECK_OK(write_file(files.gl_pathv[0], entry.bytes, at, &error));
        CHECK(!cache_get(&key, &value), "cut at %zu", at);
        entry.bytes[at] ^= 1;
        CHECK_OK(write_file(files.gl_pathv[0], entry.bytes, entry.size, &error));
        CHECK(!cache_get(&key, &value), "changed at %zu", at);
        entry.bytes[at] ^= 1;
    }
    put("key", "again");
    ck_assert(cached_is("key", "again"));
    text_free(&entry);
    globfree(&files);
}

TEST(a_cache_that_cannot_be_written_is_only_empty) {
    setenv("ULPSCOPE_CACHE", write_scratch("a file", ""), 1);
    put("key", "value");
    ck_assert(!cached_is("key", "value"));
}
