#include "conformance/text_cell.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "conformance/numbers.h"
#include "support/text_lines.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

static const char *skip_sign(const char *text) { return text + (*text == '-' || *text == '+'); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

// UTF-8 sorts as its code points do, so a range of characters is a range of strings. No plain form
// is longer than what it replaces.
static const struct {
    char first[4], last[4], plain[4];
} PLAIN_FORMS[] = {
    {"\v", "\f", " "},          {"\u00a0", "\u00a0", " "},  {"\u2000", "\u200a", " "},
    {"\u202f", "\u202f", " "},  {"\u3000", "\u3000", " "},  {"\u200b", "\u200f", ""},
    {"\ufeff", "\ufeff", ""},   {"\u2010", "\u2013", "-"},  {"\u2212", "\u2212", "-"},
    {"\u201c", "\u201e", "\""}, {"\u2028", "\u2028", "\n"}, {"\u221e", "\u221e", "inf"},
};

// Moves past a character that has one. A typographic space within 1 234 marks thousands, and is
// left so that it is refused.
static const char *take_plain_form(const char **at, bool after_digit) {
    for (size_t i = 0; i < COUNT_OF(PLAIN_FORMS); i++) {
        size_t length = strlen(PLAIN_FORMS[i].first);
        if (strncmp(*at, PLAIN_FORMS[i].first, length) < 0 ||
            strncmp(*at, PLAIN_FORMS[i].last, length) > 0)
            continue;
        if (after_digit && *PLAIN_FORMS[i].plain == ' ' && strspn(*at + length, DIGITS) == 3)
            break;
        *at += length;
        return PLAIN_FORMS[i].plain;
    }
    return NULL;
}

static bool is_usual(char c) { return (c >= ' ' && c <= '~') || c == '\t'; }

bool make_plain(char *text, Error *error) {
    char *out = text;
    while (is_usual(*out))
        out++;
    for (const char *at = out; *at != '\0';) {
        bool usual = is_usual(*at);
        const char *plain = usual ? NULL : take_plain_form(&at, out > text && is_digit(out[-1]));
        if (plain != NULL)
            out = mempcpy(out, plain, strlen(plain));
        else if (usual || (*at & 0x80) != 0)
            *out++ = *at++;
        else
            return fail(error, ERROR_USAGE, "binary data (byte 0x%02x): expected text or .npy",
                        (unsigned)*at);
    }
    *out = '\0';
    return true;
}

bool has_decimal_comma(const char *cell) {
    const char *digits = skip_sign(cell), *comma = digits;
    while (is_digit(*comma))
        comma++;
    return comma != digits && *comma == ',' && is_digit(comma[1]) &&
           strpbrk(comma + 1, ".,xX") == NULL;
}

bool may_mark_thousands(const char *cell, char mark) {
    const char *digits = skip_sign(cell), *at = digits;
    while (is_digit(*at))
        at++;
    return *at == mark && at > digits && at <= digits + 3 && *digits != '0' &&
           strnlen(at, 5) == 4 && strspn(at + 1, DIGITS) == 3;
}

// A name that C or Python has for a number.
static bool is_named_constant(const char *word) {
    const char *name = strrchr(word, '.') != NULL ? strrchr(word, '.') + 1 : word;
    bool limit =
        (starts_with(word, "flt") || starts_with(word, "dbl_") || starts_with(word, "int_")) &&
        (ends_with(word, "_max") || ends_with(word, "_min") || ends_with(word, "_epsilon"));
    return limit || starts_with(word, "huge_val") || list_has("inf nan pi", name) ||
           list_has("m_pi m_pi_2 m_pi_4 m_e m_ln2 m_ln10 m_sqrt2", word);
}

// A number in a call, as a program prints it: np.float32(1.5), tensor([2.]), float('inf').
// x(1) is a title.
static bool is_wrapped_number(const char *cell) {
    const char *inside = strchr(cell, '(');
    if (inside == NULL || memchr(cell, ' ', (size_t)(inside - cell)) != NULL)
        return false;
    inside += strspn(inside, "(['\"");
    char number[64];
    PRINT_TO(number, "%.*s", (int)strcspn(inside, ")]'\", "), inside);
    return is_number(number) &&
           (number[strspn(number, DIGITS)] != '\0' || strcasestr(cell, "float") != NULL ||
            starts_with(cell, "np.") || starts_with(cell, "tensor("));
}

bool resembles_value(const char *cell) {
    char word[32] = "";
    size_t length = 0;
    if (strcmp(cell, "\uff10") >= 0 && strcmp(cell, "\uff1a") < 0) // a full-width digit
        return true;
    while (*cell != '\0' && *cell != ' ' && !isalnum((unsigned char)*cell))
        cell++;
    for (; length < sizeof word - 1 && strchr(" \t,;])\"'", cell[length]) == NULL; length++)
        word[length] = (char)tolower((unsigned char)cell[length]);
    bool special = starts_with(word, "nan") || starts_with(word, "inf");
    if (is_digit(*word) || starts_with(word, "nan:") || starts_with(word, "nan(") ||
        (special && strchr("ij", word[length - 1]) != NULL) || // a complex number
        (length >= 8 && strspn(word, HEX_DIGITS) == length) || // bits, without their 0x
        is_wrapped_number(cell))
        return true;
    if ((cell[length] != ' ' || !isalpha((unsigned char)cell[length + 1])) &&
        (starts_with(word, "infin") || is_named_constant(word) ||
         list_has("inff nanf nann nanq nans snan qnan na n/a null none", word)))
        return true;
    // A slip in the first keys (O.5, x1.8p3, Ox1p3, l.5), as against a name (x1, f32).
    size_t letters = strcspn(word, DIGITS ".");
    const char *mark = word + letters + strspn(word + letters, DIGITS);
    return letters <= 2 && (*mark == '.' || *mark == 'p') && is_digit(*skip_sign(mark + 1));
}

typedef enum { NOT_BITS, MAYBE_BITS, FORM_OF_BITS } BitsLikeness;

// C reads 0x3f800000 as a whole number, but it is more often meant as 1.0f. Bits are also printed
// without their leading zeros, or without the 0x.
static BitsLikeness likeness_to_bits(FormatId format, const char *cell) {
    bool prefixed = cell[0] == '0' && (cell[1] == 'x' || cell[1] == 'X');
    const char *digits = cell + (prefixed ? 2 : 0);
    size_t length = 0, full = (size_t)format_of(format).bits / 4;
    while (isxdigit((unsigned char)digits[length]))
        length++;
    if (format == FORMAT_I32 || digits[length] != '\0')
        return NOT_BITS;
    if (prefixed && length == full)
        return FORM_OF_BITS;
    bool padded = length == full && full >= 4 && (*digits == '0' || strspn(digits, DIGITS) < full);
    return (prefixed || padded) && strspn(digits, "0") < length ? MAYBE_BITS : NOT_BITS;
}

bool parse_cell(FormatId format, const char *cell, u64 line, u64 *bits, bool *rounded,
                ReadNotes *notes, Error *error) {
    BitsLikeness likeness = likeness_to_bits(format, cell);
    if (likeness == FORM_OF_BITS)
        return fail(error, ERROR_USAGE,
                    "'%s' is ambiguous: it may be an encoding or a whole number; write the value "
                    "as a hex float (%sp0 is the whole number)",
                    cell, cell);
    if (!parse_value(format, cell, bits, rounded, error))
        return false;
    if (likeness == MAYBE_BITS)
        COUNT_OCCURRENCE(notes->maybe_bits, "line %" PRIu64 ": %s was read as %s", line,
                         excerpt_of(cell).text, value_text(format, *bits).text);
    return true;
}

static bool parse_plain_argument(FormatId format, char *cell, u64 *bits, Text *notes,
                                 Error *error) {
    bool rounded = false;
    if (may_mark_thousands(cell, ','))
        return fail(error, ERROR_USAGE, "'%s' is ambiguous: " THOUSANDS_COMMA, cell);
    if (has_decimal_comma(cell))
        *strchr(cell, ',') = '.';
    if (!parse_value(format, cell, bits, &rounded, error))
        return false;
    if (notes != NULL && likeness_to_bits(format, cell) != NOT_BITS)
        text_print(notes, "note: %s is ambiguous, and was read as a number, not as a bit pattern\n",
                   cell);
    if (notes != NULL && rounded)
        text_print(notes, "note: %s was rounded to %s\n", cell, value_text(format, *bits).text);
    return true;
}

bool parse_argument(FormatId format, const char *word, u64 *bits, Text *notes, Error *error) {
    char *cell = strdup(word);
    bool ok = cell != NULL ? make_plain(cell, error) &&
                                 parse_plain_argument(format, trim(cell), bits, notes, error)
                           : fail_for_memory(error);
    free(cell);
    return ok;
}
