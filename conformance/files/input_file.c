#include "conformance/files/input_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "conformance/files/array_file.h"
#include "conformance/files/input_npy.h"
#include "conformance/files/text_cell.h"
#include "conformance/files/text_table.h"

typedef struct {
    Signature signature;
    Input input; // of the present row
    Text inputs;
} Cases;

static bool take_argument(TextTable *table, char *cell, u64 column, Error *error) {
    Cases *cases = table->context;
    bool rounded = false;
    if (!parse_cell(cases->signature.arguments[column], cell, table->line,
                    &cases->input.bits[column], &rounded, table->notes, error))
        return false;
    if (column + 1 == table->columns)
        text_append(&cases->inputs, &cases->input, sizeof cases->input);
    return check_case_count(table->rows + 1, error) &&
           (!cases->inputs.failed || fail_for_memory(error));
}

static bool read_text_inputs(FILE *stream, Signature signature, const char *reason, InputFile *file,
                             Error *error) {
    Cases cases = {.signature = signature};
    TextTable table = {.handle = take_argument,
                       .context = &cases,
                       .notes = &file->notes,
                       .columns = (u64)signature.arity,
                       .pairs_are_decimals = signature.arity == 1};
    if (reason != NULL)
        PRINT_TO(table.reason, "%s", reason);
    else
        PRINT_TO(table.reason, "the function takes %d argument%s", signature.arity,
                 signature.arity == 1 ? "" : "s");
    bool ok = read_table(&table, stream, MAX_INPUT_BYTES, error);
    file->inputs = (Input *)cases.inputs.bytes;
    file->count = table.rows;
    return ok &&
           (table.rows > 0 || fail(error, ERROR_USAGE, "no cases: %s",
                                   table.titles > 0 ? "no line starts with a number"
                                                    : "the file is empty, or has only comments"));
}

static bool read_any(FILE *stream, Signature signature, const char *reason, InputFile *file,
                     Error *error) {
    struct stat status;
    bool is_npy = false;
    if (fstat(fileno(stream), &status) == 0 && status.st_size > MAX_INPUT_BYTES)
        return fail(error, ERROR_USAGE, "larger than the limit of %d MiB: split the file",
                    MAX_INPUT_BYTES >> 20);
    if (!check_file_start(stream, &is_npy, error))
        return false;
    return is_npy ? read_npy_inputs(stream, signature, file, error)
                  : read_text_inputs(stream, signature, reason, file, error);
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
