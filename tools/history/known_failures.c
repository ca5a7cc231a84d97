#include "tools/history/known_failures.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/oracle/numbers.h"
#include "device_code/functions/function.h"
#include "support/files.h"
#include "support/json.h"
#include "support/text_lines.h"
#include "tools/history/failure_classes.h"
#include "tools/results/labels.h"
#include "tools/results/ranking.h"

enum { SIZE_LIMIT = 1 << 20 };

// A word ends at white space, or if it starts with a quote, at the next. NULL at a comment.
static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, " \t");
    *rest = word;
    if (*word == '\0' || *word == '#')
        return NULL;
    char quote[] = {*word, '\0'};
    bool quoted = *word == '"' || *word == '\'';
    word += quoted;
    char *end = word + strcspn(word, quoted ? quote : " \t");
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static bool matches(const char *pattern, const char *text) {
    return same_text(pattern, text) || fnmatch(pattern, text, 0) == 0;
}

static bool names_a_function(const char *pattern) {
    char name[128];
    PRINT_TO(name, "%.*s", (int)strcspn(pattern, "/"), pattern);
    for (int i = 0; i < FUNCTION_COUNT; i++)
        if (matches(name, all_functions()[i].name) || matches(name, all_functions()[i].symbol))
            return true;
    return false;
}

static bool is_fault_name(const char *word) {
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        if (same_text(word, class_name((ResultClass)fault)))
            return true;
    return false;
}

static bool parse_detail(json_t *entry, const char *word, Error *error) {
    double ulp = 0;
    u64 count = 0;
    if (list_has("nearest up down zero all", word))
        json_set_text(entry, "rounding", word);
    else if (is_fault_name(word))
        json_object_set_new(json_object_get(entry, "classes"), word, json_true());
    else if (starts_with(word, "max-ulp=") && parse_real(word + strlen("max-ulp="), &ulp) &&
             ulp >= 0 && ulp < INFINITE)
        json_object_set_new(entry, "max_ulp", json_real(ulp));
    else if (starts_with(word, "violations=") && parse_count(word + strlen("violations="), &count))
        json_object_set_new(entry, "violations", json_count(count));
    else
        return fail(error, ERROR_USAGE,
                    "expected a rounding mode, a class of fault, max-ulp=E, violations=N or # and "
                    "a comment, not '%s'",
                    word);
    return true;
}

static bool parse_line(char *line, json_t *entry, Error *error) {
    const char *function = next_word(&line);
    const char *provider = next_word(&line);
    if (function == NULL)
        return true;
    if (provider == NULL)
        return fail(error, ERROR_USAGE, "expected a function and a provider, as in 'cbrt system'");
    if (!names_a_function(function))
        return fail(error, ERROR_USAGE, "no function is called '%s'", function);
    json_set_text(entry, "function", function);
    json_set_text(entry, "provider", provider);
    json_set_text(entry, "rounding", "nearest");
    for (const char *word; (word = next_word(&line)) != NULL;)
        if (!parse_detail(entry, word, error))
            return false;
    json_set_text(entry, "comment", trim(line + (*line == '#')));
    return true;
}

json_t *read_known_failures(const char *path, Error *error) {
    Text text = {0};
    json_t *entries = json_array();
    bool sound = read_text_file(path, SIZE_LIMIT, &text, error);
    char *rest = text.bytes;
    for (int number = 1; sound && rest != NULL; number++) {
        json_t *entry = json_pack("{s:i, s:{}}", "line", number, "classes");
        sound = parse_line(next_line(&rest), entry, error) ||
                fail_in_line(error, path, (uint64_t)number);
        if (json_object_get(entry, "function") != NULL)
            json_array_append(entries, entry);
        json_decref(entry);
    }
    text_free(&text);
    if (sound)
        return entries;
    json_decref(entries);
    return NULL;
}

static bool covers(const json_t *entry, const json_t *row) {
    const char *name = json_text(entry, "function");
    const char *provider = json_text(entry, "provider");
    const Function *function = function_named(json_text(row, "function"));
    char with_variant[256];
    PRINT_TO(with_variant, "%s/%s", json_text(row, "function"), json_text(row, "variant"));
    return (matches(name, json_text(row, "function")) ||
            (function != NULL && matches(name, function->symbol)) ||
            (strchr(name, '/') != NULL && matches(name, with_variant))) &&
           (matches(provider, json_text(row, "provider")) ||
            matches(provider, provider_label(row).text)) &&
           (same_text(json_text(entry, "rounding"), "all") ||
            same_text(json_text(entry, "rounding"), json_text(row, "rounding")));
}

static bool fails(const json_t *row) {
    return same_text(json_text(row, "verdict"), "fail") || json_count_at(row, "violations") > 0;
}

// What of the row is past the entry's limits, or NULL. max_ulp does not see faults, so beside it
// each class must be named.
static const char *past_limits(const json_t *entry, const json_t *row) {
    const json_t *ulp = json_object_get(entry, "max_ulp");
    if (ulp != NULL && json_number_value(json_object_get(row, "max_ulp")) > json_number_value(ulp))
        return "max-ulp";
    if (json_object_get(entry, "violations") != NULL &&
        json_count_at(row, "violations") > json_count_at(entry, "violations"))
        return "violations";
    for (int fault = 0; ulp != NULL && fault < FAULT_COUNT; fault++) {
        const char *name = class_name((ResultClass)fault);
        if (json_count_at(json_object_get(row, "faults"), name) > 0 &&
            json_object_get(json_object_get(entry, "classes"), name) == NULL)
            return name;
    }
    return NULL;
}

// A row that is past one entry's limits is excused by no other.
static void mark_failure(const json_t *entry, json_t *row, json_t *notes) {
    const char *past = past_limits(entry, row);
    if (past != NULL) {
        json_array_append_new(
            notes,
            json_sprintf("%s of %s is past the limits on line %d of the known failures, by %s",
                         test_label(row).text, provider_label(row).text,
                         (int)json_count_at(entry, "line"), past));
        json_object_set_new(row, "known_limits", json_false());
        json_object_del(row, "known_failure");
    }
    if (json_is_false(json_object_get(row, "known_limits")))
        return;
    json_object_set(row, "known_failure", json_object_get(entry, "comment"));
    if (json_object_get(entry, "max_ulp") != NULL || json_object_get(entry, "violations") != NULL)
        json_object_set_new(row, "known_limits", json_true());
}

static void mark_rows(const json_t *entry, json_t *rows, json_t *notes) {
    json_t *covered = json_array();
    bool still_fails = false;
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach(rows, i, row) {
        if (covers(entry, row)) {
            json_array_append(covered, row);
            still_fails |= fails(row);
        }
    }
    json_array_foreach(covered, i, row) {
        if (fails(row))
            mark_failure(entry, row, notes);
        else if (!still_fails && was_measured(row) &&
                 !same_text(json_text(row, "verdict"), "partial"))
            json_object_set(row, "known_failure", json_object_get(entry, "comment"));
    }
    if (json_array_size(covered) == 0)
        json_array_append_new(
            notes, json_sprintf("line %d of the known failures, %s of %s, matches no result",
                                (int)json_count_at(entry, "line"), json_text(entry, "function"),
                                json_text(entry, "provider")));
    json_decref(covered);
}

// Lines that name classes, and no max-ulp, excuse together the classes that they name.
static void hold_to_classes(const json_t *entries, json_t *row, json_t *notes) {
    json_t *listed = json_object();
    bool only_classes = true;
    int line = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        json_t *classes = json_object_get(entry, "classes");
        if (!covers(entry, row))
            continue;
        only_classes &= json_object_size(classes) > 0 && json_object_get(entry, "max_ulp") == NULL;
        json_object_update(listed, classes);
        line = (int)json_count_at(entry, "line");
    }
    const char *other = only_classes ? unlisted_class(listed, row) : NULL;
    json_decref(listed);
    if (other == NULL)
        return;
    json_array_append_new(
        notes, json_sprintf("%s of %s is not excused by line %d of the known failures: it also has "
                            "%s%s",
                            test_label(row).text, provider_label(row).text, line, other,
                            same_text(other, "numeric") ? " errors, which only max-ulp=E excuses"
                                                        : ", which the line does not name"));
    json_object_del(row, "known_failure");
    json_object_del(row, "known_limits");
}

void mark_known_failures(const json_t *entries, json_t *rows, json_t *notes) {
    for (size_t i = 0; i < json_array_size(rows); i++) { // only this file excuses a row
        json_object_del(json_array_get(rows, i), "known_failure");
        json_object_del(json_array_get(rows, i), "known_limits");
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        mark_rows(json_array_get(entries, i), rows, notes);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (fails(row) && !is_unknown_failure(row))
            hold_to_classes(entries, row, notes);
    }
}

bool is_unknown_failure(const json_t *row) {
    return fails(row) && json_object_get(row, "known_failure") == NULL;
}

bool passes_though_listed(const json_t *row) {
    return !fails(row) && json_object_get(row, "known_failure") != NULL;
}
