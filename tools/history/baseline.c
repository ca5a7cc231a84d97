#include "tools/history/baseline.h"

#include "support/new_file.h"
#include "support/text_lines.h"

static void pointer_path(const char *folder, Path path) {
    print_to(path, sizeof(Path), "%s/.baseline", folder);
}

static void path_in(const char *folder, const char *name, Path path) {
    print_to(path, sizeof(Path), "%s%s%s", folder, ends_with(folder, "/") ? "" : "/",
             base_name(name));
}

const char *recorded_baseline(const History *history) {
    for (size_t i = history->runs.count; i-- > 0;) {
        const char *name = history->runs.items[i].summary.baseline;
        if (ends_with(name, ".json"))
            return name;
    }
    return "";
}

bool has_baseline_pointer(const char *folder) {
    Path pointer;
    pointer_path(folder, pointer);
    return is_file(pointer);
}

// A pointer that cannot be read leads to itself, which then fails as a baseline.
bool named_baseline(const History *history, const char *folder, Path path) {
    if (!has_baseline_pointer(folder)) {
        path_in(folder, recorded_baseline(history), path);
        return *recorded_baseline(history) != '\0';
    }
    Text name = {0};
    Error ignored;
    pointer_path(folder, path);
    if (read_text_file(path, sizeof(Path), &name, &ignored) && *trim(name.bytes) != '\0')
        path_in(folder, trim(name.bytes), path);
    text_free(&name);
    return true;
}

bool name_baseline(const char *folder, const char *path, Error *error) {
    Path pointer;
    Text name = {0};
    pointer_path(folder, pointer);
    text_print(&name, "%s\n", base_name(path));
    bool written = write_durable_file(pointer, &name, error);
    text_free(&name);
    return written;
}
