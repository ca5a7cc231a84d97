#include "conformance/input_lines.h"

#include <string.h>

#include "support/text.h"

enum { END = -1, HALF_A_CHARACTER = -2, DOS_END_MARK = 0x1a, REPLACEMENT = 0xfffd };

void lines_start(Lines *lines, InputStream *stream) {
    const u8 *mark = stream_has(stream, 2) ? stream_bytes(stream) : (const u8 *)"  ";
    lines->stream = stream;
    lines->encoding = ENCODING_UTF8;
    lines->after_cr = lines->ended = false;
    lines->number = 0;
    if (mark[0] == 0xff && mark[1] == 0xfe)
        lines->encoding = ENCODING_UTF16_LITTLE;
    if (mark[0] == 0xfe && mark[1] == 0xff)
        lines->encoding = ENCODING_UTF16_BIG;
}

static int next_utf16(InputStream *stream, bool big) {
    if (!stream_has(stream, 2))
        return stream_has(stream, 1) ? HALF_A_CHARACTER : END;
    const u8 *bytes = stream_bytes(stream);
    stream->next += 2;
    return bytes[!big] << 8 | bytes[big];
}

// A byte that is not UTF-8 is taken as Latin-1, as older Windows programs write.
static int next_utf8(InputStream *stream) {
    if (!stream_has(stream, 1))
        return END;
    int first = *stream_bytes(stream);
    int size = first < 0xc2 || first > 0xf4 ? 1 : 2 + (first >= 0xe0) + (first >= 0xf0);
    int code = first & (0x7f >> size);
    bool valid = size > 1 && stream_has(stream, (size_t)size);
    const u8 *bytes = stream_bytes(stream);
    for (int i = 1; valid && i < size; i++) {
        valid = (bytes[i] & 0xc0) == 0x80;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    valid = valid && code >= 0x80;
    stream->next += valid ? (size_t)size : 1;
    return valid ? code : first;
}

static const char *plain_form(int code) {
    if (code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000)
        return " ";
    if (code == 0x2212 || (code >= 0x2010 && code <= 0x2013))
        return "-";
    if (code == 0xfeff || (code >= 0x200b && code <= 0x200f)) // marks of no width
        return "";
    if (code >= 0x201c && code <= 0x201e)
        return "\"";
    return code == 0x221e ? "inf" : NULL;
}

// Writes at most 3 bytes. Only a message ever shows them, so rare characters need not survive.
static char *put_wide(char *out, int code) {
    const char *plain = plain_form(code);
    if (plain != NULL)
        return stpcpy(out, plain);
    if (code < 0xa0 || (code >= 0xd800 && code <= 0xdfff) || code > 0xffff)
        code = REPLACEMENT;
    if (code >= 0x800)
        *out++ = (char)(0xe0 | code >> 12);
    *out++ = (char)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3f) : 0xc0 | code >> 6);
    *out++ = (char)(0x80 | (code & 0x3f));
    return out;
}

bool lines_next(Lines *lines, Error *error) {
    char *out = lines->text;
    lines->number++;
    while (out < lines->text + MAX_LINE - 4) {
        int code = lines->encoding == ENCODING_UTF8
                       ? next_utf8(lines->stream)
                       : next_utf16(lines->stream, lines->encoding == ENCODING_UTF16_BIG);
        bool rest_of_crlf = lines->after_cr && code == '\n';
        lines->after_cr = code == '\r';
        if (rest_of_crlf)
            continue;
        if ((code >= ' ' && code < 0x7f) || code == '\t') {
            *out++ = (char)code;
        } else if (code == '\n' || code == '\r' || code == END || code == 0x2028 ||
                   (code == DOS_END_MARK && !stream_has(lines->stream, 1))) {
            *out = '\0';
            lines->ended = code == END;
            return true;
        } else if (code >= 0x80) {
            out = put_wide(out, code);
        } else if (code == '\f') {
            *out++ = ' ';
        } else if (code == HALF_A_CHARACTER) {
            return fail(error, ERROR_USAGE, "the file ends within a UTF-16 character");
        } else {
            return fail(error, ERROR_USAGE,
                        "binary data (byte 0x%02x): expected a .npy file, or text in UTF-8 or in "
                        "UTF-16 with a byte-order mark",
                        code);
        }
    }
    return fail(error, ERROR_USAGE, "longer than the limit of %d KiB: write one case to a line",
                MAX_LINE >> 10);
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

// A comma comes last, as it may be a decimal one; but not with a space beside it.
char guess_separator(const char *line) {
    bool quoted = false, comma = false, spaced_comma = false, blank = false;
    for (const char *c = line; *c != '\0'; c++) {
        quoted ^= *c == '"';
        if (quoted)
            continue;
        if (*c == ';' || *c == '|')
            return *c;
        comma |= *c == ',';
        spaced_comma |= *c == ',' && (is_blank(c[1]) || (c > line && is_blank(c[-1])));
        blank |= is_blank(*c);
    }
    if (blank && !spaced_comma)
        return ' ';
    return comma ? ',' : '\0';
}

static char *unquote(char *cell) {
    size_t length = strlen(cell);
    if (length < 2 || (*cell != '"' && *cell != '\'') || cell[length - 1] != *cell)
        return cell;
    cell[length - 1] = '\0';
    return trim(cell + 1);
}

Cells split_cells(char *line, char separator) {
    Cells cells = {.separator = separator};
    int seen = 0;
    for (bool more = true; more; line++) {
        char *cell = line;
        for (bool quoted = false; *line != '\0'; line++) {
            quoted ^= *line == '"';
            if (!quoted && (separator == ' ' ? is_blank(*line) : *line == separator))
                break;
        }
        more = *line != '\0';
        *line = '\0';
        if (*cell == '\0' && separator == ' ')
            continue;
        cell = unquote(trim(cell));
        if (*cell == '\0' && seen == 0) {
            cells.indent++;
            continue;
        }
        if (seen < MAX_CELLS)
            cells.text[seen] = cell;
        seen++;
        cells.count = *cell != '\0' ? seen : cells.count;
    }
    return cells;
}
