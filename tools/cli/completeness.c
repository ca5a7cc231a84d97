#include "tools/cli/completeness.h"

#include "conformance/results/row_key.h"
#include "conformance/results/row_text.h"
#include "tools/results/labels.h"

typedef bool RowTest(const Row *row, const void *wanted);

static bool any_row(const Row *row, const void *wanted) { return (void)row, (void)wanted, true; }

static bool is_of_function(const Row *row, const void *name) {
    const Function *function = function_named(row->function);
    return function != NULL &&
           (same_text(function->name, name) || same_text(function->symbol, name));
}

static bool is_of_provider(const Row *row, const void *label) {
    return same_text(provider_label(row).text, label);
}

// Says so, with the reason, if all such rows were skipped.
static bool ran_nothing(const Rows *rows, RowTest *test, const void *wanted, const char *name,
                        TextList *gaps) {
    const char *reason = "no provider can run here; see 'ulpscope doctor'";
    for (size_t i = rows->count; i-- > 0;) {
        const Row *row = &rows->items[i];
        if (!test(row, wanted))
            continue;
        if (row_verdict(row) != VERDICT_SKIPPED)
            return false;
        reason = row->reason;
    }
    Text gap = {0};
    text_print(&gap, "nothing ran%s%s: %s", *name != '\0' ? " for " : "", name, reason);
    text_list_add(gaps, text_string(&gap));
    text_free(&gap);
    return true;
}

static bool bound_is_missing(const Rows *rows, TextList *gaps) {
    const Row *first = NULL;
    size_t count = 0;
    FOR_EACH (row, *rows)
        if (lacks_a_bound(row) && count++ == 0)
            first = row;
    if (count == 0)
        return false;
    Text gap = {0};
    text_print(&gap, "--require-bound: the profile gives no bound for %s%s",
               is_partly_rated(first) ? "some inputs of " : "", test_label(first).text);
    if (count > 1)
        text_print(&gap, ", and %zu more result%s", count - 1, count > 2 ? "s" : "");
    text_list_add(gaps, text_string(&gap));
    text_free(&gap);
    return true;
}

bool ran_everything(const Options *options, const Gathered *gathered, TextList *gaps) {
    const Rows *rows = &gathered->results.rows;
    if (ran_nothing(rows, any_row, NULL, "", gaps))
        return false;
    bool incomplete = options->request.requires_bound && bound_is_missing(rows, gaps);
    for (int i = 0; i < options->literal_count; i++)
        incomplete |= ran_nothing(rows, is_of_function, options->literal_functions[i],
                                  options->literal_functions[i], gaps);
    FOR_EACH (wanted, gathered->providers) {
        Label label = wanted_label(wanted);
        if (wanted->literal)
            incomplete |= ran_nothing(rows, is_of_provider, label.text, label.text, gaps);
    }
    FOR_EACH (row, *rows)
        incomplete |= row_is_error(row);
    return !incomplete;
}
