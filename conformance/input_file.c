#include "conformance/input_file.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/input_readers.h"
#include "conformance/npy.h"
#include "support/text.h"

static bool has_magic(InputStream *stream, const char *magic) {
    return stream_has(stream, strlen(magic)) &&
           memcmp(stream_bytes(stream), magic, strlen(magic)) == 0;
}

static bool read_any(InputStream *stream, Signature signature, InputFile *file, Error *error) {
    static const char *const COMPRESSED[] = {"\x1f\x8b", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd", "BZh9"};
    if (has_magic(stream, NPY_MAGIC))
        return read_npy_inputs(stream, signature, file, error);
    if (has_magic(stream, "PK\3\4") || has_magic(stream, "PK\5\6"))
        return fail(error, ERROR_USAGE,
                    "a zip archive, such as .npz or .xlsx: save one array with numpy.save, or the "
                    "sheet as CSV");
    for (size_t i = 0; i < COUNT_OF(COMPRESSED); i++)
        if (has_magic(stream, COMPRESSED[i]))
            return fail(error, ERROR_USAGE, "a compressed file: unpack it first");
    return read_text_inputs(stream, signature, file, error);
}

bool read_input_file(const char *path, Signature signature, InputFile *file, Error *error) {
    InputStream stream;
    *file = (InputFile){0};
    bool ok = stream_open(&stream, path, error);
    if (ok) {
        ok = read_any(&stream, signature, file, error);
        // If the stream broke off, that is the cause of whatever the reader found.
        ok = stream_check(&stream, error) && ok;
        stream_close(&stream);
    }
    if (!ok) {
        free(file->inputs);
        *file = (InputFile){0};
        error_set(error, error->kind, "%s: %s", path, error->message);
    }
    return ok;
}
