#include "conformance/request/found_inputs.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/inputs/edges.h"
#include "conformance/oracle/numbers.h"
#include "support/json.h"

double found_ulp(const json_t *found) {
    const json_t *ulp = json_array_get(found, FOUND_ULP);
    return json_is_number(ulp) ? json_number_value(ulp) : INFINITE;
}

// Only a first violation is known to be one. Any other may be, if there are any.
static void add_example(json_t *all, const json_t *example, bool violation) {
    const json_t *exact = json_object_get(example, "exact_args");
    const json_t *arguments = exact != NULL ? exact : json_object_get(example, "args");
    Text key = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *argument = json_string_value(json_array_get(arguments, i));
        text_print(&key, "%s%s", i > 0 ? " " : "", argument != NULL ? argument : "");
    }
    if (key.size > 0 && json_object_get(all, key.bytes) == NULL)
        json_object_set_new(all, key.bytes,
                            json_pack("[s, O?, O?, b]", key.bytes, json_object_get(example, "got"),
                                      json_object_get(example, "ulp"), violation));
    text_free(&key);
}

static void add_examples(json_t *all, const json_t *tally) {
    bool may_violate = json_count_at(tally, "violations") > 0;
    add_example(all, json_object_get(tally, "first_violation"), true);
    add_example(all, json_object_get(tally, "worst"), may_violate);
    const char *fault = NULL;
    const json_t *examples = NULL;
    json_object_foreach(json_object_get(tally, "fault_examples"), fault, examples) {
        for (size_t i = 0; i < json_array_size(examples); i++)
            add_example(all, json_array_get(examples, i), may_violate);
    }
}

static bool matters_less(const json_t *found, const json_t *other) {
    bool violation = json_is_true(json_array_get(found, FOUND_VIOLATION));
    if (violation != json_is_true(json_array_get(other, FOUND_VIOLATION)))
        return !violation;
    return found_ulp(found) <= found_ulp(other); // of equals, the later
}

static void drop_the_least(json_t *all) {
    const char *least = NULL;
    const json_t *least_found = NULL;
    const char *key = NULL;
    const json_t *found = NULL;
    json_object_foreach(all, key, found) {
        if (least == NULL || matters_less(found, least_found)) {
            least = key;
            least_found = found;
        }
    }
    json_object_del(all, least);
}

json_t *found_inputs_of(const json_t *row) {
    json_t *all = json_object();
    json_t *tallies = json_object_get(row, "tallies");
    const json_t *cases = json_object_get(json_object_get(tallies, "replay"), "cases");
    for (size_t i = 0; i < json_array_size(cases) && i < MOST_FOUND_INPUTS; i++) {
        json_t *found = json_array_get(cases, i);
        json_object_set(all, json_string_value(json_array_get(found, FOUND_ARGUMENTS)), found);
    }
    const char *name = NULL;
    const json_t *tally = NULL;
    json_object_foreach(tallies, name, tally) { add_examples(all, tally); }
    add_examples(all, row);
    for (size_t i = 0; i < json_array_size(json_object_get(row, "peaks")) && tallies == NULL; i++)
        add_example(all, json_array_get(json_object_get(row, "peaks"), i),
                    json_count_at(row, "violations") > 0);
    add_example(all, json_object_get(row, "fatal_input"), true);
    while (json_object_size(all) > MOST_FOUND_INPUTS)
        drop_the_least(all);
    return all;
}

bool parse_found_input(const Function *function, const char *arguments, Input *input) {
    char copy[256];
    char *rest = copy;
    Error ignored;
    *input = (Input){{0}};
    bool parsed = PRINT_TO(copy, "%s", arguments);
    for (int i = 0; parsed && i < function->signature.arity; i++)
        parsed = rest != NULL && parse_value(function->signature.arguments[i], strsep(&rest, " "),
                                             &input->bits[i], NULL, &ignored);
    return parsed && rest == NULL && check_feasible(function, input, &ignored);
}

void list_found_inputs(const json_t *rows, const Case *wanted, const IndexedRange *ranges,
                       Text *inputs) {
    json_t *all = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (same_text(json_text(row, "function"), wanted->function->name) &&
            same_text(json_text(row, "variant"), wanted->variant != NULL ? wanted->variant : ""))
            json_object_update_new(all, found_inputs_of(row));
    }
    const char *arguments = NULL;
    const json_t *found = NULL;
    json_object_foreach(all, arguments, found) {
        Input input;
        if (parse_found_input(wanted->function, arguments, &input) &&
            input_is_within(wanted->function, ranges, &input))
            text_append(inputs, &input, sizeof input);
    }
    json_decref(all);
}
