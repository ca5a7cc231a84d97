#include "conformance/input_stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool stream_open(InputStream *stream, const char *path, Error *error) {
    struct stat status;
    *stream = (InputStream){.window = malloc(STREAM_WINDOW)};
    if (stream->window == NULL)
        return fail_for_memory(error);
    stream->file = fopen(path, "rbe");
    if (stream->file == NULL || fstat(fileno(stream->file), &status) != 0)
        stream->failure = errno;
    else if (S_ISREG(status.st_mode))
        stream->size = (u64)status.st_size;
    if (stream_check(stream, error))
        return true;
    stream_close(stream);
    return false;
}

void stream_close(InputStream *stream) {
    if (stream->file != NULL)
        fclose(stream->file);
    free(stream->window);
    *stream = (InputStream){0};
}

size_t stream_refill(InputStream *stream) {
    size_t kept = stream->end - stream->next;
    if (stream->failure != 0 || stream->total > MAX_INPUT_BYTES || feof(stream->file))
        return kept;
    memmove(stream->window, stream->window + stream->next, kept);
    size_t added = fread(stream->window + kept, 1, STREAM_WINDOW - kept, stream->file);
    if (ferror(stream->file))
        stream->failure = errno != 0 ? errno : EIO;
    stream->total += added;
    stream->next = 0;
    stream->end = kept + added;
    return stream->end;
}

bool stream_check(const InputStream *stream, Error *error) {
    if (stream->failure != 0)
        return fail(error, ERROR_USAGE, "cannot read it: %s", strerror(stream->failure));
    return (stream->size <= MAX_INPUT_BYTES && stream->total <= MAX_INPUT_BYTES) ||
           fail(error, ERROR_USAGE, "larger than the limit of %d MiB: split the file",
                MAX_INPUT_BYTES >> 20);
}

bool check_case_count(u64 count, Error *error) {
    return count <= MAX_INPUT_CASES ||
           fail(error, ERROR_USAGE, "more than the limit of %d (2^23) cases: split the file",
                MAX_INPUT_CASES);
}
