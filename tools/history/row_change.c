#include "tools/history/row_change.h"

#include <stdarg.h>
#include <string.h>

#include "conformance/request/found_inputs.h"
#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/history/comparable.h"
#include "tools/history/locate.h"
#include "tools/results/labels.h"
#include "tools/results/ranking.h"

enum { OLD, NEW };

typedef struct {
    const json_t *rows[2], *fixed[2];
    json_t *found[2]; // the same inputs, with what each run gave
} Both;

static json_t *__attribute__((format(printf, 3, 4))) change(const char *kind, json_t *example,
                                                            const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *why = json_vsprintf(format, arguments);
    va_end(arguments);
    return json_pack("{s:s, s:o?, s:o*}", "change", kind, "why", why, "example", example);
}

static json_t *example_at(const json_t *tally, const char *key) {
    const json_t *example = json_object_get(tally, key);
    return json_is_object(example) ? json_deep_copy(example) : NULL;
}

static json_t *telling_example(const json_t *tally) {
    return example_at(tally, json_object_get(tally, "first_violation") != NULL ? "first_violation"
                                                                               : "worst");
}

// An example of the old run says what was, not what is.
static json_t *of_side(int side, json_t *example) {
    if (side == NEW || example == NULL)
        return example;
    json_t *past =
        json_pack("{s:O*, s:O*, s:O*, s:O*}", "args", json_object_get(example, "args"),
                  "exact_args", json_object_get(example, "exact_args"), "was",
                  json_object_get(example, "got"), "correct", json_object_get(example, "correct"));
    json_decref(example);
    return past;
}

static json_t *replayed_example(const Both *both, const char *arguments) {
    const json_t *now = json_object_get(both->found[NEW], arguments);
    json_t *words = json_array();
    for (const char *at = arguments; *at != '\0'; at += strspn(at, " ")) {
        json_array_append_new(words, json_stringn(at, strcspn(at, " ")));
        at += strcspn(at, " ");
    }
    return json_pack("{s:o, s:O?, s:O?, s:O?}", "args", words, "got",
                     json_array_get(now, FOUND_GOT), "ulp", json_array_get(now, FOUND_ULP), "was",
                     json_array_get(json_object_get(both->found[OLD], arguments), FOUND_GOT));
}

static bool violates(const json_t *found) {
    return json_is_true(json_array_get(found, FOUND_VIOLATION));
}

static bool output_changed(const Both *both, const char *arguments) {
    return !json_equal(json_array_get(json_object_get(both->found[OLD], arguments), FOUND_GOT),
                       json_array_get(json_object_get(both->found[NEW], arguments), FOUND_GOT));
}

// Each of these answers if `side` is the worse by its measure.
static const char *kind_of(int side) { return side == NEW ? "worse" : "better"; }

static json_t *by_count(const Both *both, int side, const json_t *counts[2], const char *key,
                        const char *name, json_t *example) {
    unsigned long long values[] = {json_count_at(counts[OLD], key),
                                   json_count_at(counts[NEW], key)};
    if (values[side] > values[!side])
        return change(kind_of(side), of_side(side, example), "%s went from %llu to %llu%s", name,
                      values[OLD], values[NEW],
                      where_it_changed(both->rows[OLD], both->rows[NEW], key).text);
    json_decref(example);
    return NULL;
}

static json_t *by_violations(const Both *both, int side) {
    const json_t *tallies[] = {both->fixed[OLD], both->fixed[NEW]};
    const json_t *first = json_object_get(tallies[side], "first_violation");
    bool same_first = json_equal(first, json_object_get(tallies[!side], "first_violation"));
    bool same_worst = json_equal(json_object_get(tallies[side], "worst"),
                                 json_object_get(tallies[!side], "worst"));
    return by_count(
        both, side, tallies, "violations", "violations",
        example_at(tallies[side], same_first && !same_worst ? "worst" : "first_violation"));
}

static json_t *by_replayed_violation(const Both *both, int side) {
    const char *arguments = NULL;
    const json_t *found = NULL;
    json_object_foreach(both->found[side], arguments, found) {
        const json_t *other = json_object_get(both->found[!side], arguments);
        if (!violates(found) || !output_changed(both, arguments))
            continue;
        if (!violates(other))
            return change(kind_of(side), replayed_example(both, arguments),
                          "an input that was found before now %s",
                          side == NEW ? "fails" : "passes");
        if (found_ulp(found) == INFINITE && found_ulp(other) < INFINITE)
            return change(kind_of(side), replayed_example(both, arguments),
                          "the error at an input that was found before is %s infinite",
                          side == NEW ? "now" : "no longer");
    }
    return NULL;
}

static json_t *by_faults(const Both *both, int side) {
    const json_t *faults[] = {json_object_get(both->fixed[OLD], "faults"),
                              json_object_get(both->fixed[NEW], "faults")};
    const char *name = NULL;
    const json_t *count = NULL;
    json_object_foreach((json_t *)faults[side], name, count) {
        const json_t *examples =
            json_object_get(json_object_get(both->fixed[side], "fault_examples"), name);
        json_t *found =
            by_count(both, side, faults, name, name, json_deep_copy(json_array_get(examples, 0)));
        if (found != NULL)
            return found;
    }
    return NULL;
}

// *where is the replayed input that has it, or NULL for the fixed inputs' worst. Where the other
// run crashed or had a fault, no error is a loss.
static double largest_error(const Both *both, int side, const char **where) {
    double largest = json_number_value(json_object_get(both->fixed[side], "max_ulp"));
    const char *arguments = NULL;
    const json_t *found = NULL;
    *where = NULL;
    json_object_foreach(both->found[side], arguments, found) {
        if (found_ulp(found) > largest && found_ulp(found) < INFINITE &&
            found_ulp(json_object_get(both->found[!side], arguments)) < INFINITE) {
            largest = found_ulp(found);
            *where = arguments;
        }
    }
    return largest;
}

// Errors within one step of the ranking's grid are a tie.
static bool exceeds(double error, double other) {
    return error - other > 0x1p-18 * (other > 1 ? other : 1);
}

// As in tables, unless more digits are needed to tell it from the other.
static Label error_text(double error, double other) {
    json_t *both = json_pack("[f, f]", error, other);
    Label label = ulp_text(json_array_get(both, 0));
    if (same_text(label.text, ulp_text(json_array_get(both, 1)).text))
        PRINT_TO(label.text, "%.7g", error);
    json_decref(both);
    return label;
}

static json_t *by_largest_error(const Both *both, int side) {
    const char *where[2];
    double errors[] = {largest_error(both, OLD, &where[OLD]),
                       largest_error(both, NEW, &where[NEW])};
    if (!exceeds(errors[side], errors[!side]))
        return NULL;
    json_t *example = where[side] != NULL ? replayed_example(both, where[side])
                                          : of_side(side, example_at(both->fixed[side], "worst"));
    return change(kind_of(side), example, "max ulp went from %s to %s",
                  error_text(errors[OLD], errors[NEW]).text,
                  error_text(errors[NEW], errors[OLD]).text);
}

static json_t *by_misrounded(const Both *both, int side) {
    const json_t *tallies[] = {both->fixed[OLD], both->fixed[NEW]};
    bool same_worst =
        json_equal(json_object_get(tallies[OLD], "worst"), json_object_get(tallies[NEW], "worst"));
    return by_count(both, side, tallies, "misrounded", "misrounded results",
                    same_worst ? NULL : example_at(tallies[side], "worst"));
}

static json_t *by_bits(const Both *both) {
    const char *arguments = NULL;
    const json_t *found = NULL;
    json_object_foreach(both->found[NEW], arguments, found) {
        if (output_changed(both, arguments))
            return change("changed", replayed_example(both, arguments),
                          "output bits changed, though the largest error did not");
    }
    if (!checksums_differ(both->fixed[OLD], both->fixed[NEW]))
        return NULL;
    return change("changed", NULL,
                  "output bits changed%s, though the largest error and the counts did not",
                  where_it_changed(both->rows[OLD], both->rows[NEW], "misrounded").text);
}

static json_t *by_luck(const json_t *old, const json_t *new) {
    double errors[] = {json_number_value(json_object_get(old, "max_ulp")),
                       json_number_value(json_object_get(new, "max_ulp"))};
    if (json_count_at(new, "violations") > 0 && json_count_at(old, "violations") == 0)
        return change("found", telling_example(new),
                      "it fails on an input that the old run never tried");
    const char *fault = NULL;
    const json_t *examples = NULL;
    json_object_foreach(json_object_get(new, "fault_examples"), fault, examples) {
        if (json_count_at(json_object_get(old, "faults"), fault) == 0)
            return change("found", json_deep_copy(json_array_get(examples, 0)),
                          "an input that the old run never tried has the fault %s", fault);
    }
    if (exceeds(errors[NEW], errors[OLD]))
        return change("found", example_at(new, "worst"),
                      "an input that the old run never tried has %s ulp, past the %s known",
                      error_text(errors[NEW], errors[OLD]).text,
                      error_text(errors[OLD], errors[NEW]).text);
    return NULL;
}

// An input that was found after the old run is held to what it gave then.
static void keep_common_inputs(Both *both) {
    const json_t *cases = json_object_get(
        json_object_get(json_object_get(both->rows[NEW], "tallies"), "replay"), "cases");
    json_t *known = found_inputs_of(both->rows[OLD]);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *now = json_array_get(cases, i);
        const char *arguments = json_string_value(json_array_get(now, FOUND_ARGUMENTS));
        json_t *before = json_object_get(known, arguments);
        if (json_object_set(both->found[OLD], arguments,
                            before != NULL ? before : json_array_get(now, FOUND_FIRST)) == 0)
            json_object_set(both->found[NEW], arguments, now);
    }
    json_decref(known);
}

// Worse by any of the graver measures is worse, whatever else is better.
static json_t *measured_change(const json_t *old, const json_t *new) {
    static json_t *(*const MEASURES[])(const Both *, int) = {by_violations, by_replayed_violation,
                                                             by_faults, by_largest_error};
    Both both = {{old, new}, {fixed_tally(old), fixed_tally(new)}, {json_object(), json_object()}};
    keep_common_inputs(&both);
    json_t *found = NULL;
    for (int side = NEW; side >= OLD; side--)
        for (size_t i = 0; found == NULL && i < COUNT_OF(MEASURES); i++)
            found = MEASURES[i](&both, side);
    for (int side = NEW; found == NULL && side >= OLD; side--)
        found = by_misrounded(&both, side);
    found = found != NULL ? found : by_bits(&both);
    found = found != NULL ? found : by_luck(old, new);
    json_decref(both.found[OLD]);
    json_decref(both.found[NEW]);
    return found;
}

// Whether it crashed on a sample's input that the old run did not get through.
static bool crashed_by_luck(const json_t *old, const json_t *new) {
    const json_t *fatal = json_object_get(new, "fatal_input");
    const json_t *exact = json_object_get(fatal, "exact_args");
    json_t *known = found_inputs_of(old);
    bool tried =
        json_object_get(
            known, joined_text(exact != NULL ? exact : json_object_get(fatal, "args"), " ").text) !=
        NULL;
    json_decref(known);
    return !tried && list_has("fresh replay", json_text(fatal, "tally"));
}

json_t *row_change(const json_t *old, const json_t *new) {
    json_t *found = NULL;
    if (was_measured(old) && json_object_get(new, "fatal_input") != NULL &&
        crashed_by_luck(old, new))
        found = change("found", example_at(new, "fatal_input"),
                       "on an input that the old run never tried, %s", json_text(new, "reason"));
    else if (was_measured(old) && !was_measured(new))
        found =
            change("missing",
                   json_object_get(new, "fatal_input") != NULL ? example_at(new, "fatal_input")
                                                               : of_side(OLD, telling_example(old)),
                   "%s%s",
                   new == NULL         ? "it was not run"
                   : row_is_error(new) ? "it could not run: "
                                       : "it was skipped: ",
                   json_text(new, "reason"));
    else if (!was_measured(old) && was_measured(new))
        found = change("new", telling_example(new), "its verdict is %s, with max ulp %s",
                       json_text(new, "verdict"), max_ulp_text(new).text);
    else if (was_measured(old) && why_incomparable(old, new) != NULL)
        found = change("incomparable", NULL, "not comparable: %s", why_incomparable(old, new));
    else if (was_measured(old))
        found = measured_change(old, new);
    return found != NULL ? found : json_pack("{s:s}", "change", "same");
}
