// The bytes of an input file, read once from front to back, so that a pipe will do.
#pragma once

#include <stdio.h>

#include "generators/portable.h"
#include "support/error.h"

enum { MAX_INPUT_CASES = 1 << 23, MAX_INPUT_BYTES = 512 << 20, STREAM_WINDOW = 1 << 17 };

typedef struct {
    FILE *file;
    u8 *window;       // STREAM_WINDOW bytes
    size_t next, end; // the bytes of the window that are still to be taken
    u64 total;        // read so far
    u64 size;         // 0 if it is not a regular file
    int failure;      // an errno
} InputStream;

bool stream_open(InputStream *stream, const char *path, Error *error);
void stream_close(InputStream *stream);

// Reads on, and says how many bytes are ready.
size_t stream_refill(InputStream *stream);

// Whether there are `size` more bytes; if so, they are at stream_bytes(). Add to `next` to take
// them.
static inline bool stream_has(InputStream *stream, size_t size) {
    return stream->end - stream->next >= size || stream_refill(stream) >= size;
}

static inline const u8 *stream_bytes(const InputStream *stream) {
    return stream->window + stream->next;
}

// A read error and the size limit look like the end of the file until this is asked.
bool stream_check(const InputStream *stream, Error *error);

bool check_case_count(u64 count, Error *error);
