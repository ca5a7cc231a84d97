#include "tools/history/results_file.h"

#include <string.h>

#include "conformance/results/results_json.h"
#include "support/files.h"
#include "support/json.h"
#include "support/text_lines.h"

enum { SIZE_LIMIT = 1 << 30 };

// Just past the bracket that closes the one at `at`, or NULL.
static const char *past_closing(const char *at) {
    static const signed char DEPTH[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    for (int depth = 0; *at != '\0'; at++) {
        if (*at == '"')
            for (at++; *at != '"'; at += *at == '\\' && at[1] != '\0' ? 2 : 1)
                if (*at == '\0')
                    return NULL;
        depth += DEPTH[(unsigned char)*at];
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

// Within a text, a quote would have a backslash before it.
static size_t bulky_key_size(const char *at) {
    static const char *const KEYS[] = {
        "\"binades\":",   "\"grid\":",  "\"cases\":",           "\"comparisons\":",
        "\"histogram\":", "\"worst\":", "\"first_violation\":", "\"fault_examples\":",
        "\"faults\":",    "\"bound\":", "\"spread\":"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (at[1] == KEYS[i][1] && starts_with(at, KEYS[i]))
            return strlen(KEYS[i]) + strspn(at + strlen(KEYS[i]), " ");
    return 0;
}

static void empty_the_bulk(Text *text) {
    char *kept = text->bytes;
    const char *from = text->bytes;
    for (const char *at = from; (at = strchr(at, '"')) != NULL; at++) {
        size_t size = at > text->bytes && at[-1] != '\\' ? bulky_key_size(at) : 0;
        const char *end =
            size > 0 && (at[size] == '[' || at[size] == '{') ? past_closing(at + size) : NULL;
        if (end == NULL)
            continue;
        size_t before = (size_t)(at + size + 1 - from);
        kept = (char *)memmove(kept, from, before) + before;
        from = at = end - 1;
    }
    size_t rest = (size_t)(text->bytes + text->size - from);
    text->size = (size_t)((char *)memmove(kept, from, rest) + rest - text->bytes);
}

// An outline has lost lines, so Jansson's count of them is not the file's.
static bool explain_syntax(const json_error_t *cause, ReadDepth depth, Error *error) {
    error_set(error, ERROR_USAGE, "it is damaged, or not JSON (%s)%s", excerpt_of(cause->text).text,
              json_error_code(cause) == json_error_invalid_utf8 ? ": save the file as UTF-8" : "");
    return depth != READ_OUTLINE && fail_in_line(error, NULL, (uint64_t)cause->line);
}

bool read_results(const char *path, ReadDepth depth, Results *results, Error *error) {
    Text text = {0};
    *results = (Results){0};
    if (!read_text_file(path, SIZE_LIMIT, &text, error)) {
        text_free(&text);
        return false;
    }
    if (depth == READ_OUTLINE)
        empty_the_bulk(&text);
    json_error_t cause;
    json_t *document = json_loadb(text.bytes, text.size, 0, &cause);
    text_free(&text);
    bool ok = document != NULL
                  ? results_from_json(document, depth == READ_WHOLE ? PARSE_WHOLE : PARSE_OUTLINE,
                                      results, error)
                  : explain_syntax(&cause, depth, error);
    json_decref(document);
    if (!ok)
        results_free(results);
    return ok || fail(error, error->kind, "%s: %s", path, error->message);
}
