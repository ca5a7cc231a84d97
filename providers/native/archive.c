#include "providers/native/archive.h"

#include <ar.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/loader/loader.h"
#include "providers/toolchain/cache.h"
#include "providers/toolchain/cache_key.h"
#include "support/new_file.h"
#include "support/process.h"

enum { SIZE_LIMIT = 64 << 20 };

bool is_archive(const char *path) {
    char magic[SARMAG];
    FILE *file = fopen(path, "rbe");
    bool found =
        file != NULL && fread(magic, SARMAG, 1, file) == 1 && memcmp(magic, ARMAG, SARMAG) == 0;
    if (file != NULL)
        fclose(file);
    return found;
}

// The first member, named "/", is a big-endian count, that many offsets, and then the names.
static bool read_index(const char *path, Text *index, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return fail(error, ERROR_USAGE, "cannot read %s", path);
    char magic[SARMAG];
    struct ar_hdr header;
    u32 count = 0;
    bool valid = fread(magic, SARMAG, 1, file) == 1 && memcmp(magic, ARMAG, SARMAG) == 0 &&
                 fread(&header, sizeof header, 1, file) == 1 &&
                 memcmp(header.ar_name, "/ ", 2) == 0 && memcmp(header.ar_fmag, ARFMAG, 2) == 0 &&
                 fread(&count, sizeof count, 1, file) == 1;
    long skipped = 4L * __builtin_bswap32(count);
    long size = valid ? strtol(header.ar_size, NULL, 10) - 4 - skipped : 0;
    char *names = size > 0 && size < SIZE_LIMIT ? malloc((size_t)size) : NULL;
    valid = names != NULL && fseek(file, skipped, SEEK_CUR) == 0 &&
            fread(names, (size_t)size, 1, file) == 1;
    if (valid)
        text_append(index, names, (size_t)size);
    free(names);
    fclose(file);
    return valid ||
           fail(error, ERROR_USAGE, "%s is not a static archive with a symbol index", path);
}

static const char *find_symbol(const Archive *archive, const char *text, bool whole) {
    const char *end = archive->index.bytes + archive->index.size;
    for (const char *name = archive->index.bytes; name < end; name += strlen(name) + 1)
        if (whole ? same_text(name, text) : strstr(name, text) != NULL)
            return name;
    return NULL;
}

const char *archive_symbol_with(const Archive *archive, const char *part) {
    return find_symbol(archive, part, false);
}

// The name goes into C source.
static bool is_plain_name(const char *name) {
    return *name != '\0' &&
           name[strspn(
               name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$")] == '\0';
}

static void write_table(const Archive *archive, const char *const *wanted, Text *source) {
    Text rows = {0};
    for (int i = 0; i < function_count(); i++)
        if (is_plain_name(wanted[i]) && find_symbol(archive, wanted[i], true) != NULL) {
            text_print(source, "void entry%d(void) __asm__(\"%s\");\n", i, wanted[i]);
            text_print(&rows, "[%d] = entry%d,\n", i, i);
        }
    text_print(source, "void (*const ulpscope_table[%d])(void) = {\n%s};\n", function_count(),
               text_string(&rows));
    text_free(&rows);
}

// --exclude-libs binds the archive's calls to its own functions, and not to the system's. A whole C
// library, such as musl, is linked with no other if it can be.
static bool link_table(const char *path, const Text *source, const char *scratch,
                       const char *output, Error *error) {
    Path source_path;
    Path compiler;
    PRINT_TO(source_path, "%s/table.c", scratch);
    if (!find_program("cc", compiler) && !find_program("gcc", compiler))
        return fail(error, ERROR_UNAVAILABLE,
                    "loading a static archive takes a C compiler. Install gcc");
    Command command = {0};
    COMMAND_ADD(&command, compiler, "-shared", "-fPIC", "-fno-builtin", "-Wl,--exclude-libs,ALL",
                "-Wl,-z,defs", "-o", output, source_path, path);
    Command alone = command;
    COMMAND_ADD(&alone, "-nostdlib", "-lgcc");
    COMMAND_ADD(&command, "-lm");
    return write_file(source_path, source->bytes, source->size, error) &&
           (command_run(&alone, NULL, error) || command_run(&command, NULL, error));
}

static bool build_library(const char *path, const Text *source, const char *scratch,
                          const char *output, Error *error) {
    Text key = {0};
    Text library = {0};
    key_add_file(&key, path);
    text_append(&key, source->bytes, source->size);
    bool built;
    if (cache_get(&key, &library)) {
        built = write_file(output, library.bytes, library.size, error);
    } else {
        built = link_table(path, source, scratch, output, error) &&
                read_file(output, SIZE_LIMIT, &library, error);
        if (built)
            cache_put(&key, &library);
    }
    text_free(&key);
    text_free(&library);
    return built;
}

bool archive_open(Archive *archive, const char *path, const char *const wanted[MAX_FUNCTIONS],
                  Error *error) {
    Path real;
    Path scratch;
    Path output;
    if (realpath(path, real) == NULL)
        return fail(error, ERROR_USAGE, "cannot read %s", path);
    if (!read_index(real, &archive->index, error) || !make_scratch(scratch, error))
        return false;
    Text source = {0};
    write_table(archive, wanted, &source);
    PRINT_TO(output, "%s/table.so", scratch);
    void *library = build_library(real, &source, scratch, output, error)
                        ? load_under_test(output, NULL, error)
                        : NULL;
    remove_scratch(scratch);
    text_free(&source);
    archive->addresses = library != NULL ? (void *const *)dlsym(library, "ulpscope_table") : NULL;
    return archive->addresses != NULL;
}

void archive_close(Archive *archive) { text_free(&archive->index); }
