// Text with one case to a line. Titles may come before the first case; after it, every line that
// is not empty or a comment must be a case, so that none is dropped in silence.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "conformance/input_cell.h"
#include "conformance/input_lines.h"
#include "conformance/input_readers.h"
#include "conformance/numbers.h"
#include "support/text.h"

#define WORD_ENDS " \t,;|\"="
#define TITLE_HINT "if this line is a title, start it with #"

typedef struct {
    Signature signature;
    InputFile *file;
    u64 capacity;
    char declared_separator;
    int indent; // of the first case
    CommaEvidence commas;
    u64 title_count;
    bool two_column_header;
    Sighting suspect; // the last title, if it may be a spoilt case
    Lines lines;
    char uncut[MAX_LINE];
} TextReader;

// What spreadsheets and old C libraries write in place of a number is not a comment.
static bool starts_comment(const char *line, const char *hash) {
    static const char *const FAULTS[] = {"#N/A",  "#NAME?", "#NUM!",  "#DIV/0!", "#VALUE!",
                                         "#REF!", "#NULL!", "#ZAHL!", "#WERT!"};
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        if (starts_with(hash, FAULTS[i]))
            return false;
    return hash == line || hash[-1] != '.' || !isupper((unsigned char)hash[1]); // 1.#INF
}

static char *without_comment(char *line) {
    char *hash = strchr(line, '#');
    if (hash != NULL && starts_comment(line, hash))
        *(hash == line + 1 && *line == '"' ? line : hash) = '\0';
    return trim(line);
}

// Excel's "sep=;".
static bool read_declaration(TextReader *reader, const char *line) {
    line += *line == '"';
    if (strncasecmp(line, "sep=", 4) != 0 || line[4] == '\0' || strchr(",;|", line[4]) == NULL)
        return false;
    reader->declared_separator = line[4];
    return true;
}

// Whether a title ends as a case does, like "abc,1" or "about 1.5". "Table 1" does so too, but is
// harmless unless it follows a header. Cuts the title up.
static bool may_be_spoilt_case(const TextReader *reader, char *title) {
    bool plain = reader->title_count == 1 && strpbrk(title, ",;|\t") == NULL;
    int since_number = MAX_ARITY;
    char *rest = NULL;
    for (char *word = strtok_r(title, WORD_ENDS, &rest); word != NULL;
         word = strtok_r(NULL, WORD_ENDS, &rest)) {
        double value = 0;
        bool whole = word[strspn(word, "0123456789")] == '\0';
        since_number = parse_real(word, &value) && !(plain && whole) ? 0 : since_number + 1;
    }
    return since_number < reader->signature.arity;
}

// `line` is a copy from before the cells were cut.
static bool is_title(TextReader *reader, const Cells *cells, char *line) {
    if (resembles_number(cells->text[0]) || *cells->text[0] == '#')
        return false;
    reader->title_count++;
    reader->two_column_header = cells->separator == ',' && cells->count == 2 &&
                                strchr(cells->text[0], ' ') == NULL &&
                                strchr(cells->text[1], ' ') == NULL;
    reader->commas.one_column =
        cells->count == 1 && list_has("x X input Input value Value", cells->text[0]);
    PRINT_TO(reader->suspect.text, "%s", line);
    reader->suspect.line = may_be_spoilt_case(reader, line) ? reader->lines.number : 0;
    return true;
}

static bool append(TextReader *reader, Input input, Error *error) {
    InputFile *file = reader->file;
    if (file->count == reader->capacity) {
        if (!check_case_count(file->count + 1, error))
            return false;
        reader->capacity = reader->capacity == 0 ? 256 : 2 * reader->capacity;
        Input *grown = realloc(file->inputs, reader->capacity * sizeof *grown);
        if (grown == NULL)
            return fail_for_memory(error);
        file->inputs = grown;
    }
    file->inputs[file->count++] = input;
    return true;
}

static bool read_case(TextReader *reader, const Cells *cells, bool bare, Error *error) {
    InputFile *file = reader->file;
    int arity = reader->signature.arity;
    Input input = {{0}};
    for (int i = 0; i < arity && i < cells->count; i++) {
        FormatId format = reader->signature.arguments[i];
        char *cell = cells->text[i];
        bool rounded = false;
        if (*cell == '\0')
            return fail(error, ERROR_USAGE, "column %d is empty", cells->indent + i + 1);
        if (!parse_cell(format, cell, &input.bits[i], &rounded, error))
            return false;
        note_cell(&reader->commas, cell, bare, reader->lines.number);
        if (rounded && file->rounded_count++ == 0)
            PRINT_TO(file->first_rounded, "line %" PRIu64 ": %.80s%s became %s",
                     reader->lines.number, cell, strlen(cell) > 80 ? "..." : "",
                     value_text(format, input.bits[i]).text);
    }
    if (cells->count != arity)
        return fail(error, ERROR_USAGE, "%d column%s, but the function takes %d argument%s",
                    cells->count, cells->count == 1 ? "" : "s", arity, arity == 1 ? "" : "s");
    if (file->count == 0)
        reader->indent = cells->indent;
    if (cells->indent != reader->indent)
        return fail(error, ERROR_USAGE, "starts in column %d, but the first case in column %d",
                    cells->indent + 1, reader->indent + 1);
    return append(reader, input, error);
}

static bool read_line(TextReader *reader, Error *error) {
    char *line = without_comment(reader->lines.text);
    bool first = reader->file->count == 0;
    if (line[strspn(line, " \t,;|")] == '\0' || (first && read_declaration(reader, line)))
        return true;
    char separator = reader->declared_separator;
    if (separator == '\0')
        separator = guess_separator(line);
    bool bare = reader->signature.arity == 1 && separator == ',' && !reader->two_column_header &&
                reader->declared_separator == '\0' && has_decimal_comma(line);
    if (first)
        PRINT_TO(reader->uncut, "%s", line);
    Cells cells = split_cells(line, bare ? '\0' : separator);
    if (cells.count == 0 || (first && is_title(reader, &cells, reader->uncut)) ||
        read_case(reader, &cells, bare, error))
        return true;
    if (first && cells.count > 1 && isalpha((unsigned char)*cells.text[1]) &&
        !resembles_number(cells.text[1]))
        error_set(error, error->kind, "%s; " TITLE_HINT, error->message);
    return false;
}

// Lines that plainly start a number: counting them takes far less time than reading them.
static u64 least_case_count(const InputStream *stream) {
    u8 block[1 << 14];
    u64 count = 0;
    bool at_start = true;
    if (stream->size < 2 * MAX_INPUT_CASES)
        return 0;
    for (off_t offset = 0; count <= MAX_INPUT_CASES && (u64)offset < stream->size;) {
        ssize_t size = pread(fileno(stream->file), block, sizeof block, offset);
        if (size <= 0)
            break;
        for (ssize_t i = 0; i < size; i++) {
            count += at_start && block[i] >= '0' && block[i] <= '9';
            at_start = block[i] == '\n' || (at_start && (block[i] == '-' || block[i] == ' '));
        }
        offset += size;
    }
    return count;
}

static bool read_lines(TextReader *reader, Error *error) {
    while (!reader->lines.ended) {
        if (!lines_next(&reader->lines, error) || !read_line(reader, error))
            return fail(error, error->kind, "line %" PRIu64 ": %s", reader->lines.number,
                        error->message);
        if (reader->file->count > 0 && reader->suspect.line != 0)
            return fail(error, ERROR_USAGE, "line %" PRIu64 ": '%s' is not a case; " TITLE_HINT,
                        reader->suspect.line, reader->suspect.text);
    }
    if (reader->file->count == 0)
        return fail(error, ERROR_USAGE, "no cases: %s",
                    reader->title_count > 0 ? "no line starts with a number"
                                            : "the file is empty, or has only comments");
    return check_commas(&reader->commas, error);
}

bool read_text_inputs(InputStream *stream, Signature signature, InputFile *file, Error *error) {
    if (!check_case_count(least_case_count(stream), error))
        return false;
    TextReader *reader = calloc(1, sizeof *reader);
    if (reader == NULL)
        return fail_for_memory(error);
    reader->signature = signature;
    reader->file = file;
    lines_start(&reader->lines, stream);
    bool ok = read_lines(reader, error);
    free(reader);
    return ok;
}
