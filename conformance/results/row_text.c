#include "conformance/results/row_text.h"

#include <math.h>
#include <string.h>

#include "conformance/oracle/reference.h"
#include "support/json.h"

Label digits_text(u64 count) {
    Label label;
    PRINT_TO(label.text, "%llu", (unsigned long long)count);
    return label;
}

Label grouped_text(u64 count) {
    Label digits = digits_text(count);
    Label label = {""};
    for (size_t from = 0, to = 0, length = strlen(digits.text); from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            label.text[to++] = ',';
        label.text[to++] = digits.text[from];
    }
    return label;
}

static Label rounded_up_text(double value) {
    Label label;
    MPFR_DECL_INIT(number, 53);
    mpfr_set_d(number, value, MPFR_RNDN);
    mpfr_snprintf(label.text, sizeof label.text, value < 1e4 ? "%.3RUf" : "%.2RUe", number);
    return label;
}

Label ulp_text(const json_t *ulp) {
    return json_is_number(ulp) ? rounded_up_text(json_number_value(ulp)) : (Label){"inf"};
}

static double excess_part(const json_t *example, const char *key) {
    return json_number_value(json_object_get(json_object_get(example, "excess"), key));
}

Label example_ulp_text(const json_t *example) {
    Label label = ulp_text(json_object_get(example, "ulp"));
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
Label max_ulp_text(const json_t *row) {
    const json_t *examples[] = {json_object_get(row, "worst"), first_failure(row)};
    if (!json_is_object(examples[0]))
        return (Label){"-"};
    double largest = json_number_value(json_object_get(row, "max_ulp"));
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (excess_part(examples[i], "by") > 0 && largest <= excess_part(examples[i], "over"))
            largest = nextafter(excess_part(examples[i], "over"), INFINITY);
    return rounded_up_text(largest);
}

Label joined_text(const json_t *texts, const char *separator) {
    Label label = {""};
    for (size_t i = 0; i < json_array_size(texts); i++) {
        size_t used = strlen(label.text);
        const char *text = json_string_value(json_array_get(texts, i));
        print_to(label.text + used, sizeof label.text - used, "%s%s", i > 0 ? separator : "",
                 text != NULL ? text : "");
    }
    return label;
}

Label arguments_text(const json_t *example) {
    return joined_text(json_object_get(example, "args"), ", ");
}

Label exact_arguments_text(const json_t *example) {
    const json_t *exact = json_object_get(example, "exact_args");
    return exact != NULL ? joined_text(exact, ", ") : arguments_text(example);
}

Label class_text(const json_t *example) {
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

Label finding_text(const json_t *example) {
    const char *class = json_text(example, "class");
    bool of_exceptions = ends_with(class, "-flag") || ends_with(class, "-errno");
    bool is_fault = *class != '\0' && !list_has("numeric correct", class);
    bool has_error = json_object_get(example, "ulp") != NULL &&
                     (!is_fault || (of_exceptions && json_count_at(example, "steps") > 0));
    Label label;
    PRINT_TO(label.text, "%s%s%s%s", has_error ? example_ulp_text(example).text : "",
             has_error ? " ulp" : "", has_error && is_fault ? "; " : "",
             is_fault ? class_text(example).text : "");
    return label;
}

Label example_text(const json_t *row, const json_t *example) {
    const char *was = json_text(example, "was");
    bool only_past = json_object_get(example, "got") == NULL && *was != '\0';
    const char *got = only_past ? was : json_text(example, "got");
    const char *correct = json_text(example, "correct");
    Text text = {0};
    text_print(&text, "%s(%s)", json_text(row, "function"), exact_arguments_text(example).text);
    if (only_past)
        text_print(&text, " used to give %s", got);
    else if (json_object_get(example, "got") != NULL)
        text_print(&text, " gave %s", *got != '\0' ? got : "nothing");
    if (*correct != '\0' && !same_text(got, correct))
        text_print(&text, ", not %s", correct);
    if (*finding_text(example).text != '\0')
        text_print(&text, " (%s)", finding_text(example).text);
    if (*was != '\0' && !only_past)
        text_print(&text, "; it was %s", was);
    Label label;
    PRINT_TO(label.text, "%s", text_string(&text));
    text_free(&text);
    return label;
}

const json_t *first_failure(const json_t *row) {
    const json_t *value = json_object_get(row, "first_wrong_value");
    return value != NULL ? value : json_object_get(row, "first_violation");
}

static bool exceeds(const json_t *example, const json_t *bound, const char *unit) {
    return json_is_number(json_object_get(bound, unit)) &&
           json_number_value(json_object_get(example, unit)) >
               json_number_value(json_object_get(bound, unit));
}

const json_t *failing_example(const json_t *row) {
    const json_t *worst = json_object_get(row, "worst");
    const json_t *bound = json_object_get(row, "bound");
    bool fails = json_object_get(worst, "excess") != NULL || exceeds(worst, bound, "ulp") ||
                 exceeds(worst, bound, "steps");
    return fails && first_failure(row) != NULL ? worst : first_failure(row);
}

void write_failure(Text *text, const json_t *row, CountStyle *style) {
    const json_t *bound = json_object_get(row, "bound");
    text_print(text, "fails on %s of %s inputs", style(json_count_at(row, "violations")).text,
               style(json_count_at(row, "inputs")).text);
    if (*json_text(bound, "text") != '\0')
        text_print(text, " (%s: %s)",
                   *json_text(bound, "profile") != '\0' ? json_text(bound, "profile") : "bound",
                   json_text(bound, "text"));
}

void write_failure_kinds(Text *text, const json_t *row, CountStyle *style) {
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

bool is_partly_rated(const json_t *row) {
    return json_count_at(row, "rated") > 0 &&
           json_count_at(row, "rated") < json_count_at(row, "inputs");
}

bool lacks_a_bound(const json_t *row) {
    return same_text(json_text(row, "verdict"), "unrated") || is_partly_rated(row);
}

void write_unjudged(Text *text, const json_t *row, CountStyle *style) {
    if (is_partly_rated(row))
        text_print(
            text, "only %s of %s inputs have a bound, and the errors of the others were not judged",
            style(json_count_at(row, "rated")).text, style(json_count_at(row, "inputs")).text);
    else if (same_text(json_text(row, "verdict"), "unrated") &&
             json_is_object(json_object_get(row, "worst")))
        text_print(text, "the profile gives no bound, so its error of %s ulp was not judged",
                   max_ulp_text(row).text);
    else if (same_text(json_text(row, "verdict"), "unrated"))
        text_print(text, "the profile gives no bound, so its errors were not judged");
}
