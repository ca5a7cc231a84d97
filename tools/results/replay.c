#include "tools/results/replay.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "support/json.h"
#include "tools/results/labels.h"

void write_shell_word(Text *text, const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.,:/=@%";
    if (*word != '\0' && word[strspn(word, PLAIN)] == '\0') {
        text_print(text, "%s", word);
        return;
    }
    text_print(text, "'");
    for (; *word != '\0'; word++)
        if (*word == '\'')
            text_print(text, "'\\''");
        else
            text_append(text, word, 1);
    text_print(text, "'");
}

static void add_word(Text *command, const char *word) {
    text_print(command, " ");
    write_shell_word(command, word != NULL ? word : "");
}

static void add_words(Text *command, const json_t *words) {
    for (size_t i = 0; i < json_array_size(words); i++)
        add_word(command, json_string_value(json_array_get(words, i)));
}

const json_t *provider_of_row(const json_t *environment, const json_t *row) {
    const json_t *providers = json_object_get(environment, "providers");
    const json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(providers); i++) {
        const json_t *provider = json_array_get(providers, i);
        if (same_text(json_text(provider, "provider"), json_text(row, "provider")) &&
            same_text(json_text(provider, "platform"), json_text(row, "platform")) &&
            (found == NULL ||
             json_equal(json_object_get(provider, "joined"), json_object_get(row, "joined"))))
            found = provider;
    }
    return found;
}

void forget_current_folder(json_t *environment) {
    Path here;
    size_t i = 0;
    json_t *provider = NULL;
    json_array_foreach(json_object_get(environment, "providers"), i, provider) {
        if (getcwd(here, sizeof here) != NULL && same_text(json_text(provider, "folder"), here))
            json_object_del(provider, "folder");
    }
}

// `env` gives the program the run's folder and variables, and leaves the user's shell as it is.
static void write_program(Text *command, const char *program, const json_t *provider) {
    const char *folder = json_text(provider, "folder");
    const json_t *variables = json_object_get(provider, "variables");
    Path absolute;
    if (*folder == '\0' && json_array_size(variables) == 0) {
        write_shell_word(command, program);
        return;
    }
    text_print(command, "env");
    if (*folder != '\0') {
        add_word(command, "-C");
        add_word(command, folder);
    }
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const char *assignment = json_string_value(json_array_get(variables, i));
        if (assignment != NULL && isupper((unsigned char)*assignment) &&
            strchr(assignment, '=') != NULL) // any other word would be taken for the program
            add_word(command, assignment);
    }
    bool moves = *folder != '\0' && strchr(program, '/') != NULL;
    add_word(command, moves && realpath(program, absolute) != NULL ? absolute : program);
}

void write_replay(Text *command, const char *program, const json_t *environment, const json_t *row,
                  const json_t *example) {
    const json_t *provider = provider_of_row(environment, row);
    write_program(command, program, provider);
    add_word(command, "eval");
    add_word(command, json_text(row, "function"));
    add_words(command,
              json_object_get(example, json_object_get(example, "exact_args") != NULL ? "exact_args"
                                                                                      : "args"));
    if (same_text(json_text(provider, "kind"), "outputs")) {
        add_word(command, "--got");
        add_word(command, json_text(example, *json_text(example, "got") != '\0' ? "got" : "was"));
    } else if (json_object_get(provider, "options") != NULL) {
        add_words(command, json_object_get(provider, "options"));
    } else if (json_is_true(json_object_get(row, "own_code"))) {
        add_word(command, "--library");
        add_word(command, json_text(provider, "file"));
    } else {
        add_word(command, "--provider");
        add_word(command, provider_label(row).text);
    }
    add_words(
        command,
        json_object_get(json_object_get(provider, "rule_options") != NULL ? provider : environment,
                        "rule_options"));
    if (!same_text(json_text(row, "rounding"), "nearest")) {
        add_word(command, "--rounding");
        add_word(command, json_text(row, "rounding"));
    }
}
