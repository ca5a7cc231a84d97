#include "tools/cli/completeness.h"

#include "conformance/results/row_key.h"
#include "conformance/results/row_text.h"
#include "support/json.h"
#include "tools/results/labels.h"
#include "tools/results/untyped.h"

typedef bool RowTest(const json_t *row, const void *wanted);

static bool any_row(const json_t *row, const void *wanted) { return (void)row, (void)wanted, true; }

static bool is_of_function(const json_t *row, const void *name) {
    const Function *function = function_named(json_text(row, "function"));
    return function != NULL &&
           (same_text(function->name, name) || same_text(function->symbol, name));
}

static bool is_of_provider(const json_t *row, const void *slot) {
    return same_text(provider_label(row).text, provider_label(slot).text);
}

// Says so, with the reason, if all such rows were skipped.
static bool ran_nothing(const json_t *rows, RowTest *test, const void *wanted, const char *name,
                        json_t *gaps) {
    const char *reason = "no provider can run here; see 'ulpscope doctor'";
    for (size_t i = json_array_size(rows); i-- > 0;) {
        const json_t *row = json_array_get(rows, i);
        if (!test(row, wanted))
            continue;
        if (!same_text(json_text(row, "verdict"), "skipped"))
            return false;
        reason = json_text(row, "reason");
    }
    Text gap = {0};
    text_print(&gap, "nothing ran%s%s: %s", *name != '\0' ? " for " : "", name, reason);
    json_array_append_new(gaps, json_any_text(text_string(&gap)));
    text_free(&gap);
    return true;
}

static bool bound_is_missing(const json_t *rows, json_t *gaps) {
    const json_t *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (lacks_a_bound(json_array_get(rows, i)) && count++ == 0)
            first = json_array_get(rows, i);
    if (count == 0)
        return false;
    Text gap = {0};
    text_print(&gap, "--require-bound: the profile gives no bound for %s%s",
               is_partly_rated(first) ? "some inputs of " : "", test_label(first).text);
    if (count > 1)
        text_print(&gap, ", and %zu more result%s", count - 1, count > 2 ? "s" : "");
    json_array_append_new(gaps, json_any_text(text_string(&gap)));
    text_free(&gap);
    return true;
}

bool ran_everything(const Options *options, const Gathered *gathered, json_t *gaps) {
    const json_t *rows = gathered->rows;
    if (ran_nothing(rows, any_row, NULL, "", gaps))
        return false;
    bool incomplete = options->request.requires_bound && bound_is_missing(rows, gaps);
    for (int i = 0; i < options->literal_count; i++)
        incomplete |= ran_nothing(rows, is_of_function, options->literal_functions[i],
                                  options->literal_functions[i], gaps);
    for (size_t i = 0; i < json_array_size(gathered->slots); i++) {
        const json_t *slot = json_array_get(gathered->slots, i);
        if (json_is_true(json_object_get(slot, "literal")))
            incomplete |= ran_nothing(rows, is_of_provider, slot, provider_label(slot).text, gaps);
    }
    for (size_t i = 0; i < json_array_size(rows); i++)
        incomplete |= row_is_error(json_array_get(rows, i));
    return !incomplete;
}
