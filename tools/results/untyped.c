#include "tools/results/untyped.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"

Label provider_label(const json_t *row) {
    Label label;
    const char *platform = json_text(row, "platform");
    PRINT_TO(label.text, "%s%s%s", json_text(row, "provider"), *platform ? ":" : "", platform);
    for (char *at = label.text; *at != '\0'; at++)
        if ((unsigned char)*at < ' ' || *at == 127)
            *at = '?';
    return label;
}

Label spread_text(const json_t *row) {
    const json_t *least = json_object_get(row, "max_ulp");
    const json_t *most = least;
    const char *side = NULL;
    const json_t *end = NULL;
    Label label = {""};
    json_object_foreach(json_object_get(row, "spread"), side, end) {
        const json_t *ulp = json_object_get(end, "max_ulp");
        least = json_number_value(ulp) < json_number_value(least) ? ulp : least;
        most = json_number_value(ulp) > json_number_value(most) ? ulp : most;
        PRINT_TO(label.text, " (%s to %s)", ulp_text(least).text, ulp_text(most).text);
    }
    return label;
}

Label test_label(const json_t *row) {
    const char *variant = json_text(row, "variant");
    const char *rounding =
        same_text(json_text(row, "rounding"), "nearest") ? "" : json_text(row, "rounding");
    Label label;
    PRINT_TO(label.text, "%s%s%s%s%s", json_text(row, "function"), *variant != '\0' ? "/" : "",
             variant, *rounding != '\0' ? " " : "", rounding);
    return label;
}

Label steps_text(const json_t *row, const char *key) {
    Label label = {"-"};
    u64 steps = json_count_at(row, key);
    if (!json_is_null(json_object_get(row, key)))
        PRINT_TO(label.text, steps < 100000 ? "%.0f" : "%.0e", (double)steps);
    return label;
}

bool is_same_test(const json_t *row, const json_t *other) {
    static const char *const KEYS[] = {"function", "variant", "rounding"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (!same_text(json_text(row, KEYS[i]), json_text(other, KEYS[i])))
            return false;
    return true;
}

bool was_measured(const json_t *row) { return json_object_get(row, "max_ulp") != NULL; }

static double most_in_spread(const json_t *row, const char *key) {
    double most = json_number_value(json_object_get(row, key));
    const char *side = NULL;
    const json_t *end = NULL;
    json_object_foreach(json_object_get(row, "spread"), side, end) {
        double value = json_number_value(json_object_get(end, key));
        most = value > most ? value : most;
    }
    return most;
}

static double cautious_ulp(const json_t *row) { return most_in_spread(row, "max_ulp"); }

enum { CRITERIA = 4 };

static void score(const json_t *row, double marks[CRITERIA]) {
    const char *name = NULL;
    const json_t *count = NULL;
    marks[0] = most_in_spread(row, "violations") > 0;
    marks[1] = 0;
    json_object_foreach(json_object_get(row, "faults"), name, count) {
        marks[1] += json_number_value(count);
    }
    marks[2] = -double_floor(-1000 * cautious_ulp(row));
    marks[3] = most_in_spread(row, "misrounded");
}

static bool is_better(const json_t *row, const json_t *other) {
    double ours[CRITERIA];
    double theirs[CRITERIA];
    score(row, ours);
    score(other, theirs);
    for (int i = 0; i < CRITERIA; i++)
        if (ours[i] != theirs[i])
            return ours[i] < theirs[i];
    return false;
}

bool is_best(const json_t *row, const json_t *rows) {
    bool has_rival = false;
    for (size_t i = 0; i < json_array_size(rows) && was_measured(row); i++) {
        const json_t *other = json_array_get(rows, i);
        if (other == row || !is_same_test(row, other) || !was_measured(other))
            continue;
        if (is_better(other, row))
            return false;
        has_rival = true;
    }
    return has_rival;
}

static void add_word(Text *command, const char *word) {
    text_print(command, " ");
    write_shell_word(command, word != NULL ? word : "");
}

static void add_words(Text *command, const json_t *words) {
    for (size_t i = 0; i < json_array_size(words); i++)
        add_word(command, json_string_value(json_array_get(words, i)));
}

static const json_t *provider_of_row(const json_t *environment, const json_t *row) {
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
