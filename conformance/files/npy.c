// The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }
#include "conformance/files/npy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "device_code/functions/function.h"

#define WANTED_TYPES "save a plain array of numbers, such as float32 or float64"

enum { VERSION_AT = 6, LENGTH_AT = 8, LEAST_SIZE = 12 };

typedef struct {
    const u8 *at, *end;
} HeaderText;

static void skip_space(HeaderText *unread) {
    while (unread->at < unread->end && *unread->at != '\0' && strchr(" \t\r\n", *unread->at))
        unread->at++;
}

static bool take(HeaderText *unread, const char *token) {
    size_t length = strlen(token);
    skip_space(unread);
    if ((size_t)(unread->end - unread->at) < length || memcmp(unread->at, token, length) != 0)
        return false;
    unread->at += length;
    return true;
}

static bool take_string(HeaderText *unread, char *text, size_t size) {
    if (!take(unread, "'") && !take(unread, "\""))
        return false;
    u8 quote = unread->at[-1];
    for (size_t length = 0; length < size && unread->at < unread->end; length++) {
        u8 c = *unread->at++;
        text[length] = (char)(c == quote ? 0 : c);
        if (c == quote || c < ' ' || c > '~')
            return c == quote;
    }
    return false;
}

// Saturates, so that count_elements() finds the overflow.
static bool take_length(HeaderText *unread, u64 *length) {
    skip_space(unread);
    const u8 *start = unread->at;
    for (*length = 0; unread->at < unread->end && *unread->at >= '0' && *unread->at <= '9';) {
        u64 digit = *unread->at++ - '0';
        *length = *length > (UINT64_MAX - digit) / 10 ? UINT64_MAX : 10 * *length + digit;
    }
    bool found = unread->at != start;
    take(unread, "L"); // from Python 2
    return found;
}

static bool take_shape(HeaderText *unread, NpyHeader *header) {
    if (!take(unread, "("))
        return false;
    while (!take(unread, ")")) {
        if (header->dimensions == NPY_MAX_DIMENSIONS ||
            !take_length(unread, &header->shape[header->dimensions]))
            return false;
        header->dimensions++;
        if (!take(unread, ","))
            return take(unread, ")");
    }
    return true;
}

static bool damaged(const char *part, Error *error) {
    return fail(error, ERROR_USAGE, "the .npy header is damaged: cannot read its %s", part);
}

static bool parse_dtype(HeaderText *unread, NpyHeader *header, Error *error) {
    if (take(unread, "["))
        return fail(error, ERROR_USAGE, "the dtype is structured: " WANTED_TYPES);
    if (!take_string(unread, header->dtype, sizeof header->dtype))
        return damaged("descr", error);
    const char *type = header->dtype + (strspn(header->dtype, "<>|=") > 0);
    if (*type == 'O')
        return fail(error, ERROR_USAGE, "the array holds Python objects: " WANTED_TYPES);
    if (!list_has("f1 f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1 c8 c16 V1 V2", type))
        return fail(error, ERROR_USAGE, "cannot read the dtype '%s': " WANTED_TYPES, header->dtype);
    header->kind = type[0];
    header->item_size = (int)strtol(type + 1, NULL, 10);
    header->big_endian = header->dtype[0] == '>';
    return true;
}

static bool parse_dictionary(HeaderText *unread, NpyHeader *header, Error *error) {
    bool has_dtype = false, has_order = false, has_shape = false;
    if (!take(unread, "{"))
        return damaged("dictionary", error);
    for (bool comma = true; !take(unread, "}"); comma = take(unread, ",")) {
        char key[16] = "";
        if (!comma || !take_string(unread, key, sizeof key) || !take(unread, ":"))
            return damaged("dictionary", error);
        if (same_text(key, "descr") && !has_dtype) {
            if (!(has_dtype = parse_dtype(unread, header, error)))
                return false;
        } else if (same_text(key, "fortran_order") && !has_order) {
            header->fortran_order = take(unread, "True");
            if (!(has_order = header->fortran_order || take(unread, "False")))
                return damaged(key, error);
        } else if (same_text(key, "shape") && !has_shape) {
            if (!(has_shape = take_shape(unread, header)))
                return damaged(key, error);
        } else {
            return damaged("dictionary", error);
        }
    }
    skip_space(unread);
    if (unread->at != unread->end)
        return damaged("padding", error);
    if (!has_dtype || !has_order)
        return damaged(has_dtype ? "fortran_order" : "descr", error);
    return has_shape || damaged("shape", error);
}

static bool count_elements(NpyHeader *header, Error *error) {
    header->count = 1;
    for (int i = 0; i < header->dimensions; i++)
        if (__builtin_mul_overflow(header->count, header->shape[i], &header->count) ||
            header->count > INT64_MAX / 16)
            return fail(error, ERROR_USAGE, "the shape in the .npy header is too large to be true");
    return true;
}

bool parse_npy_header(const u8 *bytes, size_t size, NpyHeader *header, Error *error) {
    *header = (NpyHeader){0};
    if (size < VERSION_AT || memcmp(bytes, NPY_MAGIC, VERSION_AT) != 0)
        return fail(error, ERROR_USAGE, "not a .npy file");
    if (size < LEAST_SIZE)
        return fail(error, ERROR_USAGE, "truncated: the file ends within the .npy header");
    int major = bytes[VERSION_AT], minor = bytes[VERSION_AT + 1];
    if (major < 1 || major > 3 || minor != 0)
        return fail(error, ERROR_USAGE, "cannot read .npy version %d.%d, only 1.0, 2.0 and 3.0",
                    major, minor);
    size_t start = LENGTH_AT + (major == 1 ? 2 : 4), length = 0;
    for (size_t i = start; i > LENGTH_AT; i--)
        length = length << 8 | bytes[i - 1];
    if (length > NPY_MAX_HEADER - start)
        return fail(error, ERROR_USAGE, "the .npy header claims %zu bytes; the limit is %d KiB",
                    length, NPY_MAX_HEADER >> 10);
    header->data_offset = start + length;
    if (header->data_offset > size)
        return fail(error, ERROR_USAGE, "truncated: the file ends within the .npy header");
    HeaderText unread = {bytes + start, bytes + header->data_offset};
    return parse_dictionary(&unread, header, error) && count_elements(header, error);
}

// A first parse of the least that a header has fails, but finds where the header ends.
bool read_npy_header(FILE *file, NpyHeader *header, Error *error) {
    u8 *bytes = malloc(NPY_MAX_HEADER);
    if (bytes == NULL)
        return fail_for_memory(error);
    size_t size = fread(bytes, 1, LEAST_SIZE, file);
    if (!parse_npy_header(bytes, size, header, error) && header->data_offset > size)
        size += fread(bytes + size, 1, header->data_offset - size, file);
    bool ok = ferror(file) ? fail(error, ERROR_USAGE, "cannot read it: %s", strerror(errno))
                           : parse_npy_header(bytes, size, header, error);
    free(bytes);
    return ok;
}

void note_integer_array(const NpyHeader *header, FormatId format, bool as_bits, ReadNotes *notes) {
    if (format == FORMAT_I32 || strchr("iu", header->kind) == NULL)
        return;
    PRINT_TO(notes->interpretation, "%sint%d is ambiguous for %s, and was read as %s",
             header->kind == 'u' ? "u" : "", 8 * header->item_size, format_name(format),
             as_bits
                 ? "bit patterns, not numbers; save numbers as floats"
                 : "numbers, not bit patterns; save bit patterns with tofile(), as a .bin file");
}

u64 npy_load(const NpyHeader *header, const u8 *item) {
    u64 bits = 0;
    for (int i = 0; i < header->item_size; i++)
        bits = bits << 8 | item[header->big_endian ? i : header->item_size - 1 - i];
    return bits;
}

bool npy_holds_encodings(const NpyHeader *header, FormatId format) {
    if (8 * header->item_size != format_of(format).bits)
        return false;
    if (format == FORMAT_I32)
        return header->kind == 'i';
    if (format == FORMAT_F16 || format == FORMAT_F32 || format == FORMAT_F64)
        return header->kind == 'f';
    // ml_dtypes saves float8_e5m2, and no other type, as f1.
    return header->kind == 'V' || header->kind == 'u' ||
           (header->kind == 'f' && format == FORMAT_E5M2);
}

u64 npy_c_index(const NpyHeader *header, u64 position) {
    if (!header->fortran_order)
        return position;
    u64 index = 0;
    for (int i = 0; i < header->dimensions; i++) {
        index = index * header->shape[i] + position % header->shape[i];
        position /= header->shape[i];
    }
    return index;
}
