#include <math.h>
#include <string.h>

#include "conformance/oracle/reference.h"
#include "conformance/results/row_key.h"
#include "conformance/results/row_text.h"
#include "support/json.h"

static Label rounded_up_text(double value) {
    Label label;
    MPFR_DECL_INIT(number, 53);
    mpfr_set_d(number, value, MPFR_RNDN);
    mpfr_snprintf(label.text, sizeof label.text, value < 1e4 ? "%.3RUf" : "%.2RUe", number);
    return label;
}

Label untyped_ulp_text(const json_t *ulp) {
    return json_is_number(ulp) ? rounded_up_text(json_number_value(ulp)) : (Label){"inf"};
}

static double excess_part(const json_t *example, const char *key) {
    return json_number_value(json_object_get(json_object_get(example, "excess"), key));
}

Label untyped_example_ulp_text(const json_t *example) {
    Label label = untyped_ulp_text(json_object_get(example, "ulp"));
    double by = excess_part(example, "by");
    if (by >= 1e-300)
        PRINT_TO(label.text, "%g + %.1e", excess_part(example, "over"), by);
    else if (json_object_get(example, "excess") != NULL)
        PRINT_TO(label.text, "%s %g", by > 0 ? "just over" : "exactly",
                 excess_part(example, "over"));
    return label;
}

// Errors that agree to 2^-18 ulp count as equal, so the worst input can be a correct result just
// under a bound while a wrong one lies just over it.
Label untyped_max_ulp_text(const json_t *row) {
    const json_t *examples[] = {json_object_get(row, "worst"), untyped_first_failure(row)};
    if (!json_is_object(examples[0]))
        return (Label){"-"};
    double largest = json_number_value(json_object_get(row, "max_ulp"));
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (excess_part(examples[i], "by") > 0 && largest <= excess_part(examples[i], "over"))
            largest = nextafter(excess_part(examples[i], "over"), INFINITY);
    return rounded_up_text(largest);
}

Label untyped_joined_text(const json_t *texts, const char *separator) {
    Label label = {""};
    for (size_t i = 0; i < json_array_size(texts); i++) {
        size_t used = strlen(label.text);
        const char *text = json_string_value(json_array_get(texts, i));
        print_to(label.text + used, sizeof label.text - used, "%s%s", i > 0 ? separator : "",
                 text != NULL ? text : "");
    }
    return label;
}

Label untyped_arguments_text(const json_t *example) {
    return untyped_joined_text(json_object_get(example, "args"), ", ");
}

Label untyped_exact_arguments_text(const json_t *example) {
    const json_t *exact = json_object_get(example, "exact_args");
    return exact != NULL ? untyped_joined_text(exact, ", ") : untyped_arguments_text(example);
}

Label untyped_class_text(const json_t *example) {
    static const char *const SIDES[] = {"missing", "spurious"};
    Text text = {0};
    text_print(&text, "%s", json_text(example, "class"));
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        const json_t *names = json_object_get(json_object_get(example, "signals"), SIDES[side]);
        for (size_t i = 0; i < json_array_size(names); i++)
            text_print(&text, "; %s %s", json_string_value(json_array_get(names, i)), SIDES[side]);
    }
    Label label;
    PRINT_TO(label.text, "%s", text_string(&text));
    text_free(&text);
    return label;
}

Label untyped_finding_text(const json_t *example) {
    const char *class = json_text(example, "class");
    bool of_exceptions = ends_with(class, "-flag") || ends_with(class, "-errno");
    bool is_fault = *class != '\0' && !list_has("numeric correct", class);
    bool has_error = json_object_get(example, "ulp") != NULL &&
                     (!is_fault || (of_exceptions && json_count_at(example, "steps") > 0));
    Label label;
    PRINT_TO(label.text, "%s%s%s%s", has_error ? untyped_example_ulp_text(example).text : "",
             has_error ? " ulp" : "", has_error && is_fault ? "; " : "",
             is_fault ? untyped_class_text(example).text : "");
    return label;
}

Label untyped_example_text(const json_t *row, const json_t *example) {
    const char *was = json_text(example, "was");
    bool only_past = json_object_get(example, "got") == NULL && *was != '\0';
    const char *got = only_past ? was : json_text(example, "got");
    const char *correct = json_text(example, "correct");
    Text text = {0};
    text_print(&text, "%s(%s)", json_text(row, "function"),
               untyped_exact_arguments_text(example).text);
    if (only_past)
        text_print(&text, " used to give %s", got);
    else if (json_object_get(example, "got") != NULL)
        text_print(&text, " gave %s", *got != '\0' ? got : "nothing");
    if (*correct != '\0' && !same_text(got, correct))
        text_print(&text, ", not %s", correct);
    if (*untyped_finding_text(example).text != '\0')
        text_print(&text, " (%s)", untyped_finding_text(example).text);
    if (*was != '\0' && !only_past)
        text_print(&text, "; it was %s", was);
    Label label;
    PRINT_TO(label.text, "%s", text_string(&text));
    text_free(&text);
    return label;
}

const json_t *untyped_first_failure(const json_t *row) {
    const json_t *value = json_object_get(row, "first_wrong_value");
    return value != NULL ? value : json_object_get(row, "first_violation");
}

static bool exceeds(const json_t *example, const json_t *bound, const char *unit) {
    return json_is_number(json_object_get(bound, unit)) &&
           json_number_value(json_object_get(example, unit)) >
               json_number_value(json_object_get(bound, unit));
}

const json_t *untyped_failing_example(const json_t *row) {
    const json_t *worst = json_object_get(row, "worst");
    const json_t *bound = json_object_get(row, "bound");
    bool fails = json_object_get(worst, "excess") != NULL || exceeds(worst, bound, "ulp") ||
                 exceeds(worst, bound, "steps");
    return fails && untyped_first_failure(row) != NULL ? worst : untyped_first_failure(row);
}

void untyped_write_failure(Text *text, const json_t *row, CountStyle *style) {
    const json_t *bound = json_object_get(row, "bound");
    text_print(text, "fails on %s of %s inputs", style(json_count_at(row, "violations")).text,
               style(json_count_at(row, "inputs")).text);
    if (*json_text(bound, "text") != '\0')
        text_print(text, " (%s: %s)",
                   *json_text(bound, "profile") != '\0' ? json_text(bound, "profile") : "bound",
                   json_text(bound, "text"));
}

void untyped_write_failure_kinds(Text *text, const json_t *row, CountStyle *style) {
    u64 wrong_values = json_count_at(row, "wrong_values");
    if (wrong_values > 0)
        text_print(text, "; %s wrong value%s", style(wrong_values).text,
                   wrong_values > 1 ? "s" : "");
    const char *fault = NULL;
    const json_t *count = NULL;
    json_t *faults = json_object_get(row, "faults");
    json_object_foreach(faults, fault, count) {
        if (json_count_at(faults, fault) > 0)
            text_print(text, "; %s %s", style(json_count_at(faults, fault)).text, fault);
    }
}

bool untyped_is_partly_rated(const json_t *row) {
    return json_count_at(row, "rated") > 0 &&
           json_count_at(row, "rated") < json_count_at(row, "inputs");
}

bool untyped_lacks_a_bound(const json_t *row) {
    return same_text(json_text(row, "verdict"), "unrated") || untyped_is_partly_rated(row);
}

void untyped_write_unjudged(Text *text, const json_t *row, CountStyle *style) {
    if (untyped_is_partly_rated(row))
        text_print(
            text, "only %s of %s inputs have a bound, and the errors of the others were not judged",
            style(json_count_at(row, "rated")).text, style(json_count_at(row, "inputs")).text);
    else if (same_text(json_text(row, "verdict"), "unrated") &&
             json_is_object(json_object_get(row, "worst")))
        text_print(text, "the profile gives no bound, so its error of %s ulp was not judged",
                   untyped_max_ulp_text(row).text);
    else if (same_text(json_text(row, "verdict"), "unrated"))
        text_print(text, "the profile gives no bound, so its errors were not judged");
}

static const char *const KEY_FIELDS[] = {"function", "variant", "rounding", "platform", "provider"};

void untyped_row_key(const json_t *row, Text *key) {
    for (size_t i = 0; i < COUNT_OF(KEY_FIELDS); i++)
        text_print(key, "%s%s", i > 0 ? " " : "", json_text(row, KEY_FIELDS[i]));
}

bool untyped_is_same_row(const json_t *row, const json_t *other) {
    for (size_t i = 0; i < COUNT_OF(KEY_FIELDS); i++)
        if (!same_text(json_text(row, KEY_FIELDS[i]), json_text(other, KEY_FIELDS[i])))
            return false;
    return true;
}

json_t *rows_by_key(const json_t *rows) {
    json_t *index = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        Text key = {0};
        untyped_row_key(json_array_get(rows, i), &key);
        json_object_set(index, text_string(&key), json_array_get(rows, i));
        text_free(&key);
    }
    return index;
}

bool untyped_row_is_error(const json_t *row) {
    return same_text(json_text(row, "verdict"), "error");
}
