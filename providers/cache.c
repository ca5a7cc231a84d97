#include "providers/cache.h"

#include <string.h>

#include "generators/portable.h"

enum { ENTRY_LIMIT = 256 << 20 };

// An entry is the key, the value, and a checksum of both. The key is compared whole, so the hash
// has only to spread file names and notice damage.

bool cache_folder(Path folder) {
    if (setting("ULPSCOPE_CACHE") != NULL)
        return print_to(folder, sizeof(Path), "%s", setting("ULPSCOPE_CACHE"));
    if (setting("XDG_CACHE_HOME") != NULL)
        return print_to(folder, sizeof(Path), "%s/ulpscope", setting("XDG_CACHE_HOME"));
    return setting("HOME") != NULL &&
           print_to(folder, sizeof(Path), "%s/.cache/ulpscope", setting("HOME"));
}

static bool entry_path(const Text *key, Path folder, Path path) {
    return !key->failed && cache_folder(folder) &&
           print_to(path, sizeof(Path), "%s/%016llx", folder,
                    (unsigned long long)text_checksum(key->bytes, key->size));
}

bool cache_get(const Text *key, Text *value) {
    Path folder;
    Path path;
    Text entry = {0};
    Error ignored;
    u64 stored = 0;
    size_t value_at = key->size + 1;
    bool found = entry_path(key, folder, path) && read_file(path, ENTRY_LIMIT, &entry, &ignored) &&
                 entry.size >= value_at + sizeof stored &&
                 memcmp(entry.bytes, key->bytes, value_at) == 0;
    if (found) {
        size_t end = entry.size - sizeof stored;
        memcpy(&stored, entry.bytes + end, sizeof stored);
        found = stored == text_checksum(entry.bytes, end);
        if (found)
            text_append(value, entry.bytes + value_at, end - value_at);
    }
    text_free(&entry);
    return found && !value->failed;
}

void cache_put(const Text *key, const Text *value) {
    Path folder;
    Path path;
    Error ignored;
    if (value->failed || !entry_path(key, folder, path) || !make_folders(folder, &ignored))
        return;
    Text entry = {0};
    text_append(&entry, key->bytes, key->size + 1);
    text_append(&entry, value->bytes, value->size);
    u64 sum = text_checksum(entry.bytes, entry.size);
    text_append(&entry, &sum, sizeof sum);
    if (!entry.failed)
        write_file(path, entry.bytes, entry.size, &ignored);
    text_free(&entry);
}
