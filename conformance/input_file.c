#include "conformance/input_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "conformance/array_file.h"
#include "conformance/input_npy.h"
#include "conformance/numbers.h"
#include "conformance/text_cell.h"
#include "conformance/text_table.h"

typedef struct {
    Signature signature;
    Input input; // of the present row
    Text inputs;
} Cases;

static bool take_argument(TextTable *table, char *cell, u64 column, Error *error) {
    Cases *cases = table->context;
    FormatId format = cases->signature.arguments[column];
    u64 *bits = &cases->input.bits[column];
    bool rounded = false;
    if (!parse_cell(format, cell, table->line, bits, &rounded, table->notes, error))
        return false;
    if (rounded)
        COUNT_OCCURRENCE(table->notes->rounded, "line %" PRIu64 ": %s became %s", table->line,
                         excerpt_of(cell).text, value_text(format, *bits).text);
    if (column + 1 == table->columns)
        text_append(&cases->inputs, &cases->input, sizeof cases->input);
    return check_case_count(table->rows + 1, error) &&
           (!cases->inputs.failed || fail_for_memory(error));
}

// Lines that plainly start a number: counting them takes far less time than reading them.
static u64 least_case_count(FILE *stream, off_t size) {
    u8 block[1 << 14];
    u64 count = 0;
    bool at_start = true;
    if (size < 2 * MAX_INPUT_CASES)
        return 0;
    for (off_t offset = 0; count <= MAX_INPUT_CASES && offset < size;) {
        ssize_t got = pread(fileno(stream), block, sizeof block, offset);
        if (got <= 0)
            break;
        for (ssize_t i = 0; i < got; i++) {
            count += at_start && block[i] >= '0' && block[i] <= '9';
            at_start = block[i] == '\n' || (at_start && (block[i] == '-' || block[i] == ' '));
        }
        offset += got;
    }
    return count;
}

static bool read_text_inputs(FILE *stream, Signature signature, const char *reason, InputFile *file,
                             Error *error) {
    char arguments[48];
    PRINT_TO(arguments, "the function takes %d argument%s", signature.arity,
             signature.arity == 1 ? "" : "s");
    Cases cases = {.signature = signature};
    TextTable table = {.handle = take_argument,
                       .context = &cases,
                       .notes = &file->notes,
                       .columns = (u64)signature.arity,
                       .reason = reason != NULL ? reason : arguments,
                       .pairs_are_decimals = signature.arity == 1};
    bool ok = read_table(&table, stream, MAX_INPUT_BYTES, error);
    file->inputs = (Input *)cases.inputs.bytes;
    file->count = table.rows;
    return ok && (table.rows > 0 ||
                  fail(error, ERROR_USAGE, "no cases: %s",
                       table.title_count > 0 ? "no line starts with a number"
                                             : "the file is empty, or has only comments"));
}

static bool read_any(FILE *stream, Signature signature, const char *reason, InputFile *file,
                     Error *error) {
    struct stat status;
    off_t size = fstat(fileno(stream), &status) == 0 ? status.st_size : 0;
    bool is_npy = false;
    if (size > MAX_INPUT_BYTES)
        return fail(error, ERROR_USAGE, "larger than the limit of %d MiB: split the file",
                    MAX_INPUT_BYTES >> 20);
    if (!check_file_start(stream, &is_npy, error))
        return false;
    return is_npy ? read_npy_inputs(stream, signature, file, error)
                  : check_case_count(least_case_count(stream, size), error) &&
                        read_text_inputs(stream, signature, reason, file, error);
}

bool read_input_file(const char *path, Signature signature, const char *reason, InputFile *file,
                     Error *error) {
    FILE *stream = fopen(path, "rbe");
    *file = (InputFile){0};
    if (stream == NULL)
        return fail(error, ERROR_USAGE, "%s: cannot read it: %s", path, strerror(errno));
    bool ok = read_any(stream, signature, reason, file, error);
    fclose(stream);
    if (ok)
        return true;
    free(file->inputs);
    *file = (InputFile){0};
    return fail(error, error->kind, "%s: %s", path, error->message);
}
