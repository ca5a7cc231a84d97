#include "tools/cli/columns.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_COLUMNS = 256 };

void columns_add_line(Columns *table, const char *const *cells, size_t count) {
    LIST_ADD(&table->arena, table->lines, {0});
    for (size_t i = 0; i < count; i++)
        columns_add(table, "%s", cells[i]);
}

void columns_add(Columns *table, const char *format, ...) {
    char cell[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell, sizeof cell, format, arguments);
    va_end(arguments);
    if (!table->arena.failed)
        LIST_ADD(&table->arena, table->lines.items[table->lines.count - 1],
                 arena_text(&table->arena, cell));
}

// In characters, not bytes.
static int width_of(const char *text) {
    int width = 0;
    for (; *text != '\0'; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void columns_print(const Columns *table, const char *alignment) {
    int widths[MAX_COLUMNS] = {0};
    FOR_EACH (line, table->lines) {
        for (size_t column = 0; column < line->count && column < MAX_COLUMNS; column++) {
            int width = width_of(line->items[column]);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    FOR_EACH (line, table->lines) {
        int owed = 0; // so that no line ends in spaces
        for (size_t column = 0; column < line->count; column++) {
            const char *text = line->items[column];
            int spare = column < MAX_COLUMNS ? widths[column] - width_of(text) : 0;
            bool right = column < strlen(alignment) && alignment[column] == 'r';
            if (*text != '\0')
                printf("%*s%s", owed + (right ? spare : 0), "", text);
            owed = (*text == '\0' ? owed + spare : right ? 0 : spare) + 2;
        }
        putchar('\n');
    }
}
