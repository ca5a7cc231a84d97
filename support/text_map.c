#include "support/text_map.h"

#include <stdlib.h>
#include <string.h>

void text_map_set(TextMap *map, const char *name, const char *value) {
    size_t count = map->names.count;
    char **values = (char **)realloc((void *)map->values, (count + 1) * sizeof *values);
    map->values = values != NULL ? values : map->values;
    char *copy = values != NULL ? strdup(value) : NULL;
    size_t place = copy != NULL ? text_list_include(&map->names, name) : NOT_LISTED;
    if (place == NOT_LISTED) {
        free(copy);
        map->names.failed = true;
        return;
    }
    if (place < count)
        free(values[place]);
    values[place] = copy;
}

const char *text_map_get(const TextMap *map, const char *name) {
    size_t place = text_list_find(&map->names, name);
    return place != NOT_LISTED ? map->values[place] : "";
}

void text_map_free(TextMap *map) {
    for (size_t i = 0; i < map->names.count; i++)
        free(map->values[i]);
    free((void *)map->values);
    text_list_free(&map->names);
    map->values = NULL;
}
