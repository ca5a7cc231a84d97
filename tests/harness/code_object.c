#include "tests/harness/code_object.h"

#include <stdlib.h>
#include <string.h>

#include "support/new_file.h"
#include "support/process.h"
#include "tests/harness/harness.h"

CodeObject read_code_object(const Text *code, const char *target) {
    Path reader;
    if (!find_program("llvm-readelf-22", reader) && !find_program("llvm-readelf", reader))
        skip_test(NEED_PACKAGE, "there is no llvm-readelf (Debian: llvm-22)");
    CodeObject object = {{0}};
    Command command = {0};
    Error error;
    COMMAND_ADD(&command, reader, "--notes", "--dyn-syms", scratch_file("module.hsaco"));
    CHECK_OK(write_file(scratch_file("module.hsaco"), code->bytes, code->size, &error));
    CHECK_OK(command_run(&command, &object.notes, &error));
    char processor[96]; // it follows the triple, whose spelling depends on clang's release
    PRINT_TO(processor, "-%s", target);
    const char *triple = strstr(object.notes.bytes, "amdhsa.target:");
    CHECK(triple != NULL && strstr(triple, processor) != NULL, "not for %s", target);
    for (const char *at = object.notes.bytes; (at = strstr(at, " UND ")) != NULL; at++)
        CHECK(at[strspn(at, " UND")] == '\n', "undefined: %.60s", at);
    return object;
}

static long field_before(const char *start, const char *end, const char *key) {
    const char *last = NULL;
    for (const char *at = start; (at = strstr(at, key)) != NULL && at < end; at++)
        last = at;
    return last != NULL ? strtol(last + strlen(key), NULL, 10) : -1;
}

// The keys are sorted, so a kernel's .args come before its .symbol.
void check_kernel_arguments(const CodeObject *object, const char *kernel, const char *expected) {
    char symbol[128];
    PRINT_TO(symbol, " %s.kd\n", kernel);
    const char *end = strstr(strstr(object->notes.bytes, "amdhsa.kernels"), symbol);
    CHECK(end != NULL, "no kernel %s", kernel);
    const char *start = end;
    while (!starts_with(start, ".args:"))
        start--;
    Text found = {0};
    for (const char *kind = start; (kind = strstr(kind, ".value_kind:")) != NULL && kind < end;
         kind++) {
        const char *value = kind + strlen(".value_kind:");
        value += strspn(value, " ");
        if (starts_with(value, "global_buffer"))
            text_print(&found, "pointer@%ld ", field_before(start, kind, ".offset:"));
        else if (!starts_with(value, "hidden_"))
            text_print(&found, "%ld@%ld ", field_before(start, kind, ".size:"),
                       field_before(start, kind, ".offset:"));
    }
    CHECK(same_text(text_string(&found), expected), "%s takes %s, not %s", kernel,
          text_string(&found), expected);
    text_free(&found);
}
