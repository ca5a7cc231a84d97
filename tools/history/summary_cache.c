#include "tools/history/summary_cache.h"

#include <sys/stat.h>

#include "support/files.h"
#include "support/json.h"
#include "support/new_file.h"
#include "tools/history/results_file.h"
#include "tools/results/trend.h"

enum { SUMMARY_VERSION = 1, SIZE_LIMIT = 64 << 20 };

// A summary is one line of JSON, and then that line's checksum.
static json_t *read_summary(const char *path) {
    Text text = {0};
    Error ignored;
    json_t *summary = NULL;
    enum { TAIL = 18 };
    if (is_file(path) && read_file(path, SIZE_LIMIT, &text, &ignored) && text.size > TAIL) {
        char tail[TAIL + 1];
        PRINT_TO(tail, "\n%016llx\n",
                 (unsigned long long)text_checksum(text.bytes, text.size - TAIL));
        if (same_text(tail, text.bytes + text.size - TAIL))
            summary = json_loadb(text.bytes, text.size - TAIL, 0, NULL);
    }
    text_free(&text);
    if (json_count_at(summary, "version") == SUMMARY_VERSION)
        return summary;
    json_decref(summary);
    return NULL;
}

static void write_summary(const json_t *summary, const char *folder, const char *path) {
    Text text = {0};
    Error ignored;
    json_write_text(&text, summary, false);
    text_print(&text, "\n%016llx\n", (unsigned long long)text_checksum(text.bytes, text.size));
    if (!text.failed && make_folders(folder, &ignored))
        write_file(path, text.bytes, text.size, &ignored);
    text_free(&text);
}

// A checkout or a CI cache changes the times of files, so then the contents decide.
json_t *summary_of_file(const char *path, bool keeps, Error *error) {
    Path folder;
    Path cached;
    PRINT_TO(folder, "%.*s" SUMMARY_FOLDER, (int)(base_name(path) - path), path);
    PRINT_TO(cached, "%s/%s.summary", folder, base_name(path));
    struct stat status = {0};
    char stamp[64];
    stat(path, &status);
    PRINT_TO(stamp, "%lld %lld.%09ld", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
             status.st_mtim.tv_nsec);
    json_t *summary = read_summary(cached);
    if (same_text(json_text(summary, "stamp"), stamp))
        return summary;
    FileChecksum checksum = file_checksum(path);
    if (summary == NULL || !same_text(json_text(summary, "checksum"), checksum.text)) {
        json_decref(summary);
        json_t *results = read_results(path, READ_OUTLINE, error);
        if (results == NULL)
            return NULL;
        summary = summary_of(results);
        json_decref(results);
    }
    json_object_update_new(summary, json_pack("{s:i, s:s, s:s}", "version", SUMMARY_VERSION,
                                              "stamp", stamp, "checksum", checksum.text));
    if (keeps)
        write_summary(summary, folder, cached);
    return summary;
}
