#include "tools/cli/nightly_config.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "conformance/oracle/numbers.h"
#include "support/json.h"
#include "support/text_lines.h"
#include "tools/options/command_line.h"
#include "tools/options/option_table.h"

enum { SIZE_LIMIT = 1 << 20 };

static const char OWN_KEYS[] = "history site baseline known-failures title";
static const char NOT_FOR_NIGHTLY[] =
    "json html markdown csv junit outputs replay fresh-seed keep-going shard checkpoint help";
static const char LIST_KEYS[] = "functions provider format rounding check";

static const char *canonical_key(char *key, const char *value) {
    static const char *const ALIASES[][2] = {{"function", "functions"},
                                             {"providers", "provider"},
                                             {"formats", "format"},
                                             {"input-budget", "budget"},
                                             {"roundings", "rounding"}};
    for (char *at = key; *at != '\0'; at++)
        *at = *at == '_' || *at == ' ' ? '-' : (char)tolower((unsigned char)*at);
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (same_text(key, ALIASES[i][0]))
            return ALIASES[i][1];
    u64 count = 0;
    return same_text(key, "inputs") && parse_count(value, &count) ? "budget" : key;
}

static char *unquoted(char *value) {
    size_t length = strlen(value);
    if (length < 2 || strchr("\"'", *value) == NULL ||
        strchr(value + 1, *value) != value + length - 1)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

// Each is tried by itself, so that an error can name its line.
static bool add_option(json_t *words, const char *key, const char *value, Error *error) {
    static Options trial;
    Text word = {0};
    text_print(&word, "--%s", key);
    const OptionRow *row = find_option(text_string(&word), word.size, COMMAND_RUN);
    bool is_switch = row != NULL && row->value_name == NULL;
    bool sound = (row != NULL && !list_has(NOT_FOR_NIGHTLY, key)) ||
                 fail(error, ERROR_USAGE, "unknown key '%s'", key);
    if (sound && is_switch && !list_has("yes no true false on off", value))
        sound = fail(error, ERROR_USAGE, "%s is yes or no, not '%s'", key, value);
    if (!is_switch)
        text_print(&word, "=%s", value);
    if (sound) {
        sound = parse_options(&trial, (char *[]){"ulpscope", "run", word.bytes, NULL}, error);
        options_free(&trial);
    }
    if (sound && !(is_switch && list_has("no false off", value)))
        json_array_append_new(words, json_string_nocheck(text_string(&word)));
    text_free(&word);
    return sound;
}

// A provider's label or path may have spaces, and its path commas.
static bool add_list(json_t *words, const char *key, char *list, Error *error) {
    if (same_text(key, "provider") && strpbrk(list, "=@") != NULL) {
        list[strlen(list) - ends_with(list, ",")] = '\0';
        return add_option(words, key, list, error);
    }
    char *rest = NULL;
    for (char *word = strtok_r(list, ", \t", &rest); word != NULL;
         word = strtok_r(NULL, ", \t", &rest))
        if (same_text(key, "functions") && *word == '-')
            return fail(error, ERROR_USAGE, "'%s' is no function", word);
        else if (same_text(key, "functions"))
            json_array_append_new(words, json_string_nocheck(unquoted(word)));
        else if (!add_option(words, key, unquoted(word), error))
            return false;
    return true;
}

static bool add_setting(json_t *config, const char *key, char *value, Error *error) {
    json_t *words = json_object_get(config, "run");
    if (list_has(LIST_KEYS, key)) {
        json_t *lists = json_object_get(config, "lists"); // whether each has had a value
        if (*value != '\0' || json_object_get(lists, key) == NULL)
            json_object_set_new(lists, key, json_boolean(*value != '\0'));
        return add_list(words, key, value, error);
    }
    if (*value == '\0')
        return fail(error, ERROR_USAGE, "%s has no value", key);
    if (json_object_get(config, key) != NULL && !list_has("run lists", key))
        return fail(error, ERROR_USAGE, "%s is given twice", key);
    if (list_has(OWN_KEYS, key) || list_has("fresh budget seed", key))
        json_object_set_new(config, key, json_string_nocheck(value));
    return list_has(OWN_KEYS, key) || add_option(words, key, value, error);
}

static void cut_comment(char *line) {
    char quote = '\0';
    char before = ' ';
    for (; *line != '\0'; before = *line++) {
        bool starts_word = isspace((unsigned char)before);
        if (quote == '\0' && starts_word && strchr("#;", *line) != NULL)
            break;
        if (*line == quote)
            quote = '\0';
        else if (quote == '\0' && (starts_word || before == '=') && strchr("\"'", *line) != NULL)
            quote = *line;
    }
    *line = '\0';
}

// A line that is indented further than the key before it goes on with that key's list.
static bool parse_line(json_t *config, char *line, const char **key, size_t *key_indent,
                       Error *error) {
    cut_comment(line);
    size_t indent = strspn(line, " \t");
    line = trim(line);
    if (*line == '\0')
        return true;
    if (indent > *key_indent && list_has(LIST_KEYS, *key))
        return add_setting(config, *key, line, error);
    if (*line == '[')
        return same_text(line, "[nightly]") ||
               fail(error, ERROR_USAGE, "the only section is [nightly], not %s", line);
    char *value = strchr(line, '=');
    if (value == NULL)
        return fail(error, ERROR_USAGE, "expected KEY = VALUE, not '%s'", line);
    *value = '\0';
    value = unquoted(trim(value + 1));
    *key = canonical_key(trim(line), value);
    *key_indent = indent;
    return add_setting(config, *key, value, error);
}

json_t *read_nightly_config(const char *path, Error *error) {
    Text text = {0};
    json_t *config = json_pack("{s:[], s:{}}", "run", "lists");
    bool sound = read_text_file(path, SIZE_LIMIT, &text, error);
    const char *key = "";
    size_t key_indent = 0;
    char *rest = text.bytes;
    for (int number = 1; sound && rest != NULL; number++)
        sound = parse_line(config, next_line(&rest), &key, &key_indent, error) ||
                fail_in_line(error, path, (uint64_t)number);
    text_free(&text);
    const json_t *has_value = NULL;
    json_object_foreach(json_object_get(config, "lists"), key, has_value) {
        if (sound && json_is_false(has_value))
            fprintf(stderr, "note: %s: %s has no value, so the default holds\n", path, key);
    }
    if (sound)
        return config;
    json_decref(config);
    return NULL;
}
