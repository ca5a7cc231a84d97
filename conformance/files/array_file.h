// A .npy or raw file whose values can be used where they lie, so that its size is no limit.
#pragma once

#include "conformance/files/npy.h"

enum { RAW_SAMPLE = 1024 }; // the bytes that note_if_text() looks at

typedef struct {
    const u8 *bytes; // all of the file, mapped
    size_t size;
    bool is_npy;
    NpyHeader header;
    const u8 *data; // past the header
    size_t data_size;
} ArrayFile;

// Little-endian encodings and nothing else: by `forced`, or the ending .bin or .raw.
bool is_raw_file(const char *path, bool forced);

// Of a file or a pipe that is not raw, and is left as it was: says whether it is .npy or else text,
// and refuses an archive.
bool check_file_start(FILE *file, bool *is_npy, Error *error);

// Notes a file that is read as raw, but starts as text does.
void note_if_text(const u8 *bytes, size_t size, ReadNotes *notes);

// False, with nothing to close, if it is not a regular file with something in it.
bool array_file_open(ArrayFile *file, const char *path);
void array_file_close(ArrayFile *file);

bool npy_is_whole(const ArrayFile *file);

// Whether a .npy file is whole, and its elements are packed as this host's, in C order.
bool npy_is_direct(const ArrayFile *file);

// How many whole records of `record_size` bytes a raw file has.
bool count_raw_records(const ArrayFile *file, const char *path, size_t record_size, u64 *count,
                       Error *error);
