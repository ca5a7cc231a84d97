// The number in one cell of a text file.
//
// "1,5" may be two columns and "1,234" may be a thousand and more. Both are read as decimals, and
// check_commas() refuses the file at the end unless its other cells have settled the doubt.
#pragma once

#include "generators/format.h"
#include "support/error.h"

typedef struct {
    u64 line; // 0 if there is none
    char text[48];
} Sighting;

// The first cell of each kind. Start from {0}.
typedef struct {
    Sighting comma, point;
    Sighting bare_comma;                       // which could as well part two columns
    Sighting thousands_comma, thousands_point; // 1,234 and 1.234
    bool one_column, comma_is_decimal;         // what some cell has proved
} CommaEvidence;

// `bare` says that neither quotes nor another separator show that this is one cell.
void note_cell(CommaEvidence *evidence, const char *cell, bool bare, u64 line);
bool check_commas(const CommaEvidence *evidence, Error *error);

bool has_decimal_comma(const char *cell);

// What parse_value() reads, and a decimal comma, snan and qnan. Leaves the cell as it was.
bool parse_cell(FormatId format, char *cell, u64 *bits, bool *rounded, Error *error);

// Whether the cell starts with a number, or a failed attempt at one, rather than with a word.
bool resembles_number(const char *cell);
