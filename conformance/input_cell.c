#include "conformance/input_cell.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "conformance/numbers.h"
#include "providers/function.h"
#include "support/text.h"

#define DIGITS "0123456789"

static const char *skip_sign(const char *text) { return text + (*text == '-' || *text == '+'); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool has_decimal_comma(const char *cell) {
    const char *digits = skip_sign(cell);
    const char *comma = digits + strspn(digits, DIGITS);
    return comma != digits && *comma == ',' && is_digit(comma[1]) &&
           strpbrk(comma + 1, ".,xX") == NULL;
}

static void sight(Sighting *first, const char *cell, u64 line) {
    if (first->line == 0) {
        first->line = line;
        PRINT_TO(first->text, "%s", cell);
    }
}

void note_cell(CommaEvidence *evidence, const char *cell, bool bare, u64 line) {
    const char *digits = skip_sign(cell);
    size_t whole = strspn(digits, DIGITS);
    const char *mark = digits + whole;
    bool thousands = whole >= 1 && whole <= 3 && *digits != '0' && *mark != '\0' &&
                     strspn(mark + 1, DIGITS) == 3 && mark[4] == '\0';
    if (*mark == '.') {
        sight(&evidence->point, cell, line);
        if (thousands)
            sight(&evidence->thousands_point, cell, line);
    }
    if (*mark != ',') {
        evidence->one_column = true;
        return;
    }
    sight(&evidence->comma, cell, line);
    if (thousands)
        sight(&evidence->thousands_comma, cell, line);
    else
        evidence->comma_is_decimal = true;
    if (bare)
        sight(&evidence->bare_comma, cell, line);
    // Nobody writes the integers -0 or 05, unless all columns are padded with zeros.
    bool padded = whole > 1 && *digits == '0';
    if (!bare || (starts_with(cell, "-0,") && mark[1] != '0') ||
        (mark[1] == '0' && is_digit(mark[2]) && !padded))
        evidence->one_column = true;
}

static bool ambiguous(const Sighting *cell, const char *doubt, const char *fix, Error *error) {
    return fail(error, ERROR_USAGE, "line %" PRIu64 ": '%s' is ambiguous: %s; %s", cell->line,
                cell->text, doubt, fix);
}

bool check_commas(const CommaEvidence *evidence, Error *error) {
    bool points = evidence->point.line != 0;
    if (evidence->thousands_comma.line != 0 && (points || !evidence->comma_is_decimal))
        return ambiguous(&evidence->thousands_comma, "the comma may mark decimals or thousands",
                         "write a decimal point, or leave the comma out", error);
    if (evidence->bare_comma.line != 0 && (points || !evidence->one_column))
        return ambiguous(&evidence->bare_comma,
                         "it may be a decimal or two columns, and the function takes 1 argument",
                         points ? "write a decimal point, as other lines do"
                                : "write a decimal point, or start the file with the line sep=;",
                         error);
    if (evidence->thousands_point.line != 0 && evidence->comma.line != 0)
        return ambiguous(&evidence->thousands_point,
                         "in a file with decimal commas the point may mark thousands",
                         "use one decimal mark throughout, and none for thousands", error);
    return true;
}

// CORE-MATH's spellings.
static bool parse_nan_kind(FormatId id, const char *cell, u64 *bits, Error *error) {
    Format format = format_of(id);
    bool signalling = tolower((unsigned char)*skip_sign(cell)) == 's';
    if (format.kind == KIND_INTEGER || (signalling && format.kind != KIND_IEEE))
        return fail(error, ERROR_USAGE, "%s has no '%s'", format_name(id), cell);
    *bits = format_nan(format) - (signalling ? format_least_normal(format) / 4 : 0);
    *bits |= *cell == '-' ? format_sign_bit(format) : 0;
    return true;
}

// Such as 0x3f800000, which C reads as a whole number but is more often meant as 1.0f.
static bool resembles_encoding(FormatId format, const char *cell) {
    size_t digits = (size_t)format_of(format).bits / 4;
    return format != FORMAT_I32 && strlen(cell) == 2 + digits && strncasecmp(cell, "0x", 2) == 0 &&
           strspn(cell + 2, DIGITS "abcdefABCDEF") == digits;
}

bool parse_cell(FormatId format, char *cell, u64 *bits, bool *rounded, Error *error) {
    *rounded = false;
    if (strcasecmp(skip_sign(cell), "snan") == 0 || strcasecmp(skip_sign(cell), "qnan") == 0)
        return parse_nan_kind(format, cell, bits, error);
    if (resembles_encoding(format, cell))
        return fail(error, ERROR_USAGE,
                    "'%s' is ambiguous: it may be an encoding or a whole number; write the value "
                    "as a hex float (%sp0 is the whole number)",
                    cell, cell);
    char *comma = strchr(cell, ',');
    if (comma == NULL)
        return parse_value(format, cell, bits, rounded, error);
    if (!has_decimal_comma(cell))
        return fail(error, ERROR_USAGE,
                    "'%.80s' is not a number: use one kind of separator between values, and none "
                    "for thousands",
                    cell);
    *comma = '.';
    bool ok = parse_value(format, cell, bits, rounded, error);
    *comma = ',';
    return ok || fail(error, ERROR_USAGE, "%s (written '%.80s')", error->message, cell);
}

bool resembles_number(const char *cell) {
    char word[32] = "";
    size_t length = 0;
    while (*cell != '\0' && *cell != ' ' && !isalnum((unsigned char)*cell))
        cell++;
    for (; length < sizeof word - 1 && strchr(" \t,;])\"'", cell[length]) == NULL; length++)
        word[length] = (char)tolower((unsigned char)cell[length]);
    if (is_digit(*word) || starts_with(word, "nan:") || starts_with(word, "nan("))
        return true;
    if ((cell[length] != ' ' || !isalpha((unsigned char)cell[length + 1])) &&
        (starts_with(word, "infin") ||
         list_has("inf inff nan nanf nann nanq nans snan qnan na n/a null none pi", word)))
        return true;
    // A slip in the first keys (O.5, x1.8p3, Ox1p3, l.5), as against a name (x1, f32).
    size_t letters = strcspn(word, DIGITS ".");
    const char *mark = word + letters + strspn(word + letters, DIGITS);
    return letters <= 2 && (*mark == '.' || *mark == 'p') && is_digit(*skip_sign(mark + 1));
}
