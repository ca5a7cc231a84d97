#include "support/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"

json_t *json_any_text(const char *text) {
    json_t *value = json_string(text);
    char *copy = value == NULL ? strdup(text) : NULL;
    if (copy == NULL)
        return value;
    for (char *at = copy; *at != '\0'; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    value = json_string(copy);
    free(copy);
    return value;
}

void json_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_any_text(text));
}

const char *json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

json_t *json_count(uint64_t count) {
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_sprintf("%" PRIu64, count);
}

uint64_t json_count_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_is_string(value))
        return strtoull(json_string_value(value), NULL, 10);
    return (uint64_t)json_integer_value(value);
}

bool json_has_text(const json_t *array, const char *text) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *element = json_string_value(json_array_get(array, i));
        if (element != NULL && same_text(element, text))
            return true;
    }
    return false;
}

static int append_to_text(const char *bytes, size_t size, void *text) {
    text_append(text, bytes, size);
    return 0;
}

bool json_write_file(const json_t *value, const char *path, Error *error) {
    Text text = {0};
    bool written = json_dump_callback(value, append_to_text, &text, JSON_INDENT(2)) == 0;
    text_print(&text, "\n");
    if (!written || text.failed)
        written = fail_for_memory(error);
    else if (!same_text(path, "-"))
        written = write_file(path, text.bytes, text.size, error);
    else if (fputs(text.bytes, stdout) < 0 || fflush(stdout) != 0)
        written = fail(error, ERROR_FAILED, "cannot write to standard output");
    text_free(&text);
    return written;
}
