#include "tools/history/results_file.h"

#include <string.h>

#include "conformance/results/row_key.h"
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

static bool is_count(const json_t *value) {
    const char *digits = json_string_value(value);
    return digits != NULL ? *digits != '\0' && digits[strspn(digits, "0123456789")] == '\0'
                          : json_is_integer(value) && json_integer_value(value) >= 0;
}

// The first field that is missing or of the wrong type.
static const char *flaw_of_tally(const json_t *tally) {
    static const char *const COUNTS[] = {"inputs", "misrounded", "violations", "max_steps"};
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++)
        if (!is_count(json_object_get(tally, COUNTS[i])))
            return COUNTS[i];
    return json_is_number(json_object_get(tally, "max_ulp")) ? NULL : "max_ulp";
}

static const char *flaw_of(const json_t *row) {
    static const char *const TEXTS[] = {"function", "provider", "platform", "rounding", "verdict"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        if (*json_text(row, TEXTS[i]) == '\0')
            return TEXTS[i];
    const char *verdict = json_text(row, "verdict");
    if (list_has("skipped error", verdict))
        return json_object_get(row, "max_ulp") != NULL ? "verdict" : NULL;
    const char *flaw =
        list_has("pass fail unrated partial", verdict) ? flaw_of_tally(row) : "verdict";
    const char *name = NULL;
    const json_t *tally = NULL;
    json_object_foreach(json_object_get(row, "tallies"), name, tally) {
        flaw = flaw != NULL ? flaw : flaw_of_tally(tally);
    }
    return flaw;
}

static bool check_rows(const json_t *rows, Error *error) {
    json_t *seen = json_object();
    bool sound = json_is_array(rows) || fail(error, ERROR_USAGE, "it has no list of results");
    for (size_t i = 0; sound && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        Text key = {0};
        row_key(row, &key);
        if (flaw_of(row) != NULL)
            sound = fail(error, ERROR_USAGE, "result %zu has no valid \"%s\"", i + 1, flaw_of(row));
        else if (json_object_get(seen, text_string(&key)) != NULL)
            sound = fail(error, ERROR_USAGE, "it has two results for %s of %s",
                         json_text(row, "function"), json_text(row, "provider"));
        json_object_set_new(seen, text_string(&key), json_true());
        text_free(&key);
    }
    json_decref(seen);
    return sound;
}

static bool check_document(const json_t *document, Error *error) {
    const char *format = json_text(document, "format");
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (!same_text(format, RESULTS_FORMAT))
        return fail(error, ERROR_USAGE,
                    "it is not " RESULTS_FORMAT ", as 'ulpscope run --json' writes%s%.40s",
                    *format != '\0' ? ", but " : "", format);
    if (version > RESULTS_VERSION)
        return fail(error, ERROR_UNAVAILABLE,
                    "its format version is %lld, newer than the %d that this ulpscope reads. "
                    "Upgrade ulpscope",
                    version, RESULTS_VERSION);
    return version >= 1 ? check_rows(json_object_get(document, "results"), error)
                        : fail(error, ERROR_USAGE, "it has no valid \"version\"");
}

// An outline has lost lines, so Jansson's count of them is not the file's.
static bool explain_syntax(const json_error_t *cause, ReadDepth depth, Error *error) {
    error_set(error, ERROR_USAGE, "it is damaged, or not JSON (%s)%s", excerpt_of(cause->text).text,
              json_error_code(cause) == json_error_invalid_utf8 ? ": save the file as UTF-8" : "");
    return depth != READ_OUTLINE && fail_in_line(error, NULL, (uint64_t)cause->line);
}

json_t *read_results(const char *path, ReadDepth depth, Error *error) {
    Text text = {0};
    if (!read_text_file(path, SIZE_LIMIT, &text, error)) {
        text_free(&text);
        return NULL;
    }
    if (depth == READ_OUTLINE)
        empty_the_bulk(&text);
    json_error_t cause;
    json_t *document = json_loadb(text.bytes, text.size, 0, &cause);
    text_free(&text);
    if (document != NULL ? check_document(document, error) : explain_syntax(&cause, depth, error))
        return document;
    error_set(error, error->kind, "%s: %s", path, error->message);
    json_decref(document);
    return NULL;
}
