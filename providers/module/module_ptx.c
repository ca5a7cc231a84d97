// The kernels of PTX: .entry name(.param .u64 a, ...) .maxntid 256, 1, 1 { ... }
#include <ctype.h>
#include <stdlib.h>

#include "providers/module/module_file.h"

static const char *end_of(const char *text, const char *closing) {
    const char *end = strstr(text, closing);
    return end != NULL ? end + strlen(closing) : text + strlen(text);
}

// Leaves out comments and strings, and makes every run of white space one space.
static void tidy(const char *at, Text *out) {
    while (*at != '\0') {
        const char *next = at[0] == '/' && at[1] == '/'   ? end_of(at, "\n")
                           : at[0] == '/' && at[1] == '*' ? end_of(at + 2, "*/")
                           : *at == '"'                   ? end_of(at + 1, "\"")
                           : isspace((unsigned char)*at)  ? at + 1
                                                          : at;
        if (next == at)
            text_append(out, at++, 1);
        else if (out->size > 0 && out->bytes[out->size - 1] != ' ')
            text_append(out, " ", 1);
        at = next > at ? next : at;
    }
}

static const char *within(const char *start, const char *end, const char *word) {
    return memmem(start, (size_t)(end - start), word, strlen(word));
}

static Parameter read_parameter(const char *start, const char *end) {
    Parameter parameter = {
        within(start, end, ".ptr") != NULL ? PARAMETER_POINTER : PARAMETER_UNKNOWN, 0};
    for (const char *at = start; at < end && parameter.size == 0; at++)
        if (at[0] == '.' && at[1] != '\0' && strchr("busf", at[1]) != NULL &&
            isdigit((unsigned char)at[2])) {
            parameter.size = strtoul(at + 2, NULL, 10) / 8;
            parameter.kind = at[1] == 'f' ? PARAMETER_OTHER : parameter.kind;
        }
    if (within(start, end, "[") != NULL || within(start, end, ".shared") != NULL)
        parameter.kind = PARAMETER_OTHER;
    return parameter;
}

// The product of the numbers after the directive; 0 without it.
static u64 read_threads(const char *start, const char *end, const char *directive) {
    const char *at = within(start, end, directive);
    if (at == NULL)
        return 0;
    u64 threads = 1;
    char *next = (char *)at + strlen(directive) - 1;
    do {
        threads *= strtoul(next + 1, &next, 0);
        next += *next == ' ';
    } while (*next == ',');
    return threads;
}

static void read_entry(const char *name, ModuleFile *module) {
    const char *body = name + strcspn(name, "{;");
    const char *list = within(name, body, "(");
    ModuleKernel kernel = {.most_threads = read_threads(name, body, ".maxntid "),
                           .required_threads = read_threads(name, body, ".reqntid ")};
    for (const char *at = list; at != NULL && (at = within(at, body, ".param")) != NULL; at++)
        kernel_add_parameter(&kernel, read_parameter(at, at + strcspn(at, ",)")));
    if (*body == '{') // and so not a declaration
        module_add_kernel(module, kernel, name, strcspn(name, " ({"));
}

static bool check_whole(const char *text, Error *error) {
    if (!starts_with(text, ".version "))
        return fail(error, ERROR_USAGE, "is not PTX, a cubin, a fatbin or an AMD code object");
    long depth = 0;
    const char *last_end = text;
    for (const char *at = text; *at != '\0'; at++) {
        depth += (*at == '{') - (*at == '}');
        last_end = *at == '}' || *at == ';' ? at : last_end;
    }
    if (depth != 0 || strstr(last_end, ".entry") != NULL || strstr(last_end, ".func") != NULL)
        return fail_as_damaged(error, "a function has no end");
    return strstr(text, ".address_size 64") != NULL ||
           fail(error, ERROR_USAGE, "lacks .address_size 64");
}

bool read_ptx(const char *text, ModuleFile *module, Error *error) {
    static const char ENTRY[] = ".entry ";
    Text tidied = {0};
    tidy(text, &tidied);
    const char *at = text_string(&tidied);
    bool whole = check_whole(at, error);
    while (whole && (at = strstr(at, ENTRY)) != NULL)
        read_entry(at += strlen(ENTRY), module);
    text_free(&tidied);
    return whole;
}
