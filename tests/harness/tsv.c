#include "tests/harness/tsv.h"

#include <string.h>

#include "tests/harness/harness.h"

json_t *read_tsv(const char *name) {
    enum { MAX_COLUMNS = 32 };
    Path path;
    Text contents = {0};
    Error error;
    PRINT_TO(path, "tests/data/%s.tsv", name);
    CHECK_OK(read_file(source_file(path), 1 << 20, &contents, &error));
    json_t *rows = json_array();
    const char *columns[MAX_COLUMNS] = {NULL};
    for (char *rest = contents.bytes, *line; (line = strsep(&rest, "\n")) != NULL;) {
        if (*line == '#' || *line == '\0')
            continue;
        json_t *row = columns[0] != NULL ? json_object() : NULL;
        for (int i = 0; line != NULL && i < MAX_COLUMNS; i++) {
            const char *cell = strsep(&line, "\t");
            if (row == NULL)
                columns[i] = cell;
            else
                json_object_set_new(row, columns[i], json_string(cell));
        }
        json_array_append_new(rows, row);
    }
    text_free(&contents);
    return rows;
}
