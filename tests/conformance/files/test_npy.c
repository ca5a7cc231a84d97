#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/files/input_file.h"
#include "conformance/files/npy.h"
#include "tests/harness/harness.h"

typedef struct {
    const char *dtype, *shape;
    int count;
    u64 items[6];
    bool fortran_order;
} Array;

static Text npy_file(const Array *array, int version) {
    char header[200];
    PRINT_TO(header, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }  \n", array->dtype,
             array->fortran_order ? "True" : "False", array->shape);
    u8 start[6] = {(u8)version, 0, (u8)strlen(header)};
    Text text = {0};
    text_print(&text, NPY_MAGIC);
    text_append(&text, start, version == 1 ? 4 : 6);
    text_print(&text, "%s", header);
    int size = array->dtype[3] - '0';
    for (int i = 0; i < array->count * size; i++) {
        int place = array->dtype[1] == '>' ? size - 1 - i % size : i % size;
        u8 byte = (u8)(array->items[i / size] >> 8 * place);
        text_append(&text, &byte, 1);
    }
    return text;
}

static bool read_array(const Text *text, int arity, FormatId format, InputFile *file,
                       Error *error) {
    FILE *out = fopen(scratch_file("array"), "wb");
    CHECK(out != NULL && fwrite(text->bytes, 1, text->size, out) == text->size && fclose(out) == 0,
          "cannot write");
    Signature signature = {arity, {format, format, format}, format};
    return read_input_file(scratch_file("array"), signature, NULL, file, error);
}

static const struct {
    Array array;
    int arity;
    FormatId format;
    u64 bits[6];
    const char *rounded;
} ACCEPTED[] = {
    {{"'<f4'", "(2,)", 2, {0x7fa00001, 1}, false}, 1, FORMAT_F32, {0x7fa00001, 1}, ""},
    {{"'>f8'", "()", 1, {0xfff0000000000001}, false}, 1, FORMAT_F64, {0xfff0000000000001}, ""},
    {{"'<f2'", "(3, 2)", 6, {1, 3, 5, 2, 4, 6}, true}, 2, FORMAT_F16, {1, 2, 3, 4, 5, 6}, ""},
    {{"'>f2'", "(2, 1, 3)", 6, {1, 4, 2, 5, 3, 6}, true}, 1, FORMAT_F16, {1, 2, 3, 4, 5, 6}, ""},
    {{"'<f2'", "(1L, 2L)", 2, {0x3c00, 0xfe00}, false}, 2, FORMAT_BF16, {0x3f80, 0xffc0}, ""},
    {{"'<V2'", "(1,)", 1, {0x7f81}, false}, 1, FORMAT_BF16, {0x7f81}, ""},
    {{"'<u2'", "(1,)", 1, {2}, false}, 1, FORMAT_BF16, {2}, ""},
    {{"'<u2'", "(1,)", 1, {2}, false}, 1, FORMAT_F16, {0x4000}, ""},
    {{"'|V1'", "(1,)", 1, {0x7f}, false}, 1, FORMAT_E4M3, {0x7f}, ""},
    {{"'<f1'", "(1,)", 1, {0x7d}, false}, 1, FORMAT_E5M2, {0x7d}, ""},
    {{"'|i1'", "(2,)", 2, {0x80, 3}, false}, 1, FORMAT_I32, {0xffffff80, 3}, ""},
    {{"'<f4'", "(1,)", 1, {0xcf000000}, false}, 1, FORMAT_I32, {0x80000000}, ""},
    {{"'<i8'", "(1,)", 1, {1ULL << 63}, false}, 1, FORMAT_F32, {0xdf000000}, ""},
    {{"'<f8'", "(1, 2)", 2, {0, 0x3fb999999999999a}, false},
     2,
     FORMAT_F32,
     {0, 0x3dcccccd},
     "element [0, 1]: 0x1.999999999999ap-4 became 0x1.99999ap-4"},
    // Through a double this would be a tie, and go down.
    {{"'<u8'", "(1,)", 1, {0x8000008000000001}, false},
     1,
     FORMAT_F32,
     {0x5f000001},
     "element [0]: 9223372586610589697 became 0x1.000002p+63"},
};

LOOP_TEST(arrays_give_the_right_bits, 3 * COUNT_OF(ACCEPTED)) {
    InputFile file;
    Error error;
    int row = _i / 3, arity = ACCEPTED[row].arity, count = ACCEPTED[row].array.count;
    Text text = npy_file(&ACCEPTED[row].array, 1 + _i % 3);
    CHECK_OK(read_array(&text, arity, ACCEPTED[row].format, &file, &error));
    ck_assert_uint_eq(file.count, count / arity);
    for (int i = 0; i < count; i++)
        ck_assert_uint_eq(file.inputs[i / arity].bits[i % arity], ACCEPTED[row].bits[i]);
    ck_assert_uint_eq(file.inputs[0].bits[2], 0);
    ck_assert_str_eq(file.notes.rounded.first, ACCEPTED[row].rounded);
    ck_assert_uint_eq(file.notes.rounded.count, *ACCEPTED[row].rounded != '\0');
    free(file.inputs);
    text_free(&text);
}

static const struct {
    Array array;
    int arity;
    FormatId format;
    const char *message;
} REFUSED[] = {
    {{"'<f4'", "(3,)", 2, {0}, false}, 1, FORMAT_F32, "truncated"},
    {{"'<f4'", "(1,)", 2, {0}, false}, 1, FORMAT_F32, "more data"},
    {{"'<f4'", "(0, 2)", 0, {0}, false}, 2, FORMAT_F32, "no cases"},
    {{"'<f4'", "(2, 3)", 6, {0}, false}, 2, FORMAT_F32, "shape is (2, 3)"},
    {{"'<f4'", "(-1,)", 0, {0}, false}, 1, FORMAT_F32, "damaged"},
    {{"'<f4'", "(8388609,)", 0, {0}, false}, 1, FORMAT_F32, "2^23"},
    {{"'<f4'", "(4294967296, 4294967296)", 0, {0}, false}, 1, FORMAT_F32, "too large"},
    {{"'<f4'", "(18446744073709551617,)", 1, {0}, false}, 1, FORMAT_F32, "too large"},
    {{"[('x', '<f4')]", "(1,)", 0, {0}, false}, 1, FORMAT_F32, "structured"},
    {{"'|O'", "(1,)", 0, {0}, false}, 1, FORMAT_F32, "objects"},
    {{"'<c8'", "(1,)", 1, {0}, false}, 1, FORMAT_F32, "'<c8'"},
    {{"'<V2'", "(1,)", 1, {0}, false}, 1, FORMAT_F16, "raw encodings"},
    {{"'<f2'", "(1,)", 1, {0x3e00}, false}, 1, FORMAT_I32, "[0]: 0x1.8p+0 is not an integer"},
    {{"'<u4'", "(1,)", 1, {1U << 31}, false}, 1, FORMAT_I32, "2147483648 is not an integer"},
    {{"'<f2'", "(1,)", 1, {0x7c00}, false}, 1, FORMAT_E4M3, "no infinity"},
};

LOOP_TEST(bad_arrays_are_refused_with_the_cause, COUNT_OF(REFUSED)) {
    InputFile file;
    Error error;
    Text text = npy_file(&REFUSED[_i].array, 1);
    ck_assert(!read_array(&text, REFUSED[_i].arity, REFUSED[_i].format, &file, &error));
    CHECK_CONTAINS(error.message, REFUSED[_i].message);
    ck_assert(error.kind == ERROR_USAGE && file.inputs == NULL);
    text_free(&text);
}

TEST(mutated_arrays_are_read_or_refused) {
    static const char BYTES[] = "0129(),:'{} <>fiuVT\xff";
    u64 state = 4;
    for (int turn = 0; turn < 3000; turn++) {
        InputFile file;
        Error error;
        size_t row = (size_t)turn % COUNT_OF(ACCEPTED);
        Text text = npy_file(&ACCEPTED[row].array, 1 + (int)(random_next(&state) % 3));
        size_t place = random_next(&state) % text.size;
        if (turn % 4 == 0)
            text.size = place;
        else
            text.bytes[place] = BYTES[random_next(&state) % sizeof BYTES];
        FormatId format = (FormatId)(random_next(&state) % FORMAT_COUNT);
        bool ok = read_array(&text, ACCEPTED[row].arity, format, &file, &error);
        CHECK(ok ? file.count > 0 && turn % 4 != 0 : error.kind == ERROR_USAGE, "turn %d", turn);
        free(file.inputs);
        text_free(&text);
    }
}
