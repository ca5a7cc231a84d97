#include "tools/cli/spool.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/supervisor/interruption.h"

enum { SIZE_LIMIT = 512 << 20 };

static bool copy_file(const char *from, const char *to, Error *error) {
    FILE *source = fopen(from, "rbe");
    FILE *copy = fopen(to, "wbe");
    char chunk[1 << 16];
    size_t total = 0;
    bool copied = source != NULL && copy != NULL;
    while (copied && total <= SIZE_LIMIT && !feof(source)) {
        size_t got = fread(chunk, 1, sizeof chunk, source);
        copied = !ferror(source) && fwrite(chunk, 1, got, copy) == got;
        total += got;
    }
    if (source != NULL)
        fclose(source);
    if ((copy != NULL && fclose(copy) != 0) || !copied)
        return fail(error, ERROR_USAGE, "cannot copy %s to %s", from, to);
    return total <= SIZE_LIMIT || fail(error, ERROR_USAGE, "%s is larger than the limit of %d MiB",
                                       from, SIZE_LIMIT >> 20);
}

static const Spool *volatile in_use;

// For a signal that ends the program: a copy may be large.
static void remove_copies_and_end(int number) {
    for (int i = 0; in_use != NULL && i < in_use->count; i++)
        unlink(in_use->copies[i]);
    if (in_use != NULL)
        rmdir(in_use->folder);
    signal(number, SIG_DFL);
    raise(number);
}

bool spool_if_pipe(Spool *spool, char **argv, const char **path, Error *error) {
    struct stat status;
    if (*path == NULL || stat(*path, &status) != 0 || S_ISREG(status.st_mode) ||
        S_ISDIR(status.st_mode))
        return true;
    if (spool->count == MOST_SPOOLED)
        return fail(error, ERROR_USAGE, "more than %d pipes", MOST_SPOOLED);
    if (spool->folder[0] == '\0' && !make_scratch(spool->folder, error))
        return false;
    in_use = spool;
    handle_interruptions(remove_copies_and_end);
    while (*argv + strlen(*argv) != *path + strlen(*path))
        argv++;
    int prefix = (int)(*path - *argv); // as in --inputs=
    char *word = spool->words[spool->count];
    print_to(word, sizeof *spool->words, "%.*s%s/%d-%s", prefix, *argv, spool->folder, spool->count,
             base_name(*path));
    spool->copies[spool->count++] = word + prefix;
    bool copied = copy_file(*path, word + prefix, error);
    *argv = word;
    *path = word + prefix;
    return copied;
}

void spool_free(Spool *spool) {
    in_use = NULL;
    if (spool->folder[0] != '\0')
        remove_scratch(spool->folder);
}
