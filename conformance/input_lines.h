// Lines of text, whatever the encoding and the line ends, and the cells of a line.
#pragma once

#include "conformance/input_stream.h"

enum { MAX_LINE = 1 << 16, MAX_CELLS = 8 };

typedef struct {
    InputStream *stream;
    enum { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } encoding;
    bool after_cr, ended;
    u64 number;          // of the line in `text`, from 1
    char text[MAX_LINE]; // UTF-8, with typographic spaces, minus signs and quotes made plain
} Lines;

void lines_start(Lines *lines, InputStream *stream);

// Sets `ended` with the last line, which may be empty.
bool lines_next(Lines *lines, Error *error);

typedef struct {
    char separator; // ' ' for any white space
    int indent;     // empty cells before the first; those after the last are ignored
    int count;
    char *text[MAX_CELLS]; // the first ones, without quotes or space around them
} Cells;

// The separator that the line itself suggests, or 0 if it has none.
char guess_separator(const char *line);

// Cuts the line in place.
Cells split_cells(char *line, char separator);
