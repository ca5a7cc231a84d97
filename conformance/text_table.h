// Numbers in rows of text: the one reader of --inputs, --outputs and arrays. docs/inputs.md gives
// the forms that it reads.
//
// Titles may come before the first row, and are counted in the notes. After it, every line that is
// not empty or a comment must be a row. "1,5" may be two columns, and "1,234" a thousand and more:
// such cells are read as they come, and the file is refused at its end unless other cells have
// settled the doubt.
#pragma once

#include "conformance/read_notes.h"
#include "support/text_lines.h"

typedef struct {
    u64 line; // 0 if there is none
    Excerpt cell;
} Sighting;

// The first cell of each kind, and what the cells have proved.
typedef struct {
    Sighting comma, point;
    Sighting pair;                             // a whole line such as 1,5: one number, or two
    Sighting thousands_comma, thousands_point; // 1,234 and 1.234
    bool one_column, several_columns, comma_is_decimal;
} CommaEvidence;

typedef struct TextTable TextTable;

// Gets each cell in order, without quotes and with a point for a decimal comma, and may change it.
typedef bool CellHandler(TextTable *table, char *cell, u64 column, Error *error);

struct TextTable {
    // Set by the caller, with the rest zero:
    CellHandler *handle;
    void *context;
    ReadNotes *notes;
    // How many cells a row has, and why, for a message: "the function takes 2 arguments". With no
    // reason, the first row sets the number. Only its place then says what a cell
    // is, so a row of "" or an empty cell between tabs is a missing value.
    u64 columns;
    const char *reason;
    bool pairs_are_decimals; // a whole line such as 1,5 is one number
    CommaEvidence commas;    // what the caller knows already, to which the reader adds

    // Set by the reader:
    u64 line, rows;
    char declared_separator;
    u64 indent, tabs; // empty cells and tabs before the values of the first row
    bool one_column_header, two_column_header; // the last title is like "x", or like "x,y"
    u64 title_count, title_line, empty_line; // the last title, and the last row of "" among values
    Text title;
};

// A table without rows is no error here. `limit` is in bytes.
bool read_table(TextTable *table, FILE *file, size_t limit, Error *error);
