#include "conformance/library/summary.h"

#include "conformance/results/row_text.h"
#include "support/json.h"

void write_row_summary(Text *text, const json_t *row) {
    const json_t *bound = json_object_get(row, "bound");
    const json_t *first = first_failure(row);
    const json_t *worst = json_object_get(row, "worst");
    const char *rounding = json_text(row, "rounding");
    text_print(text, "%s", json_text(row, "function"));
    if (!same_text(rounding, "nearest"))
        text_print(text, ", rounding %s,", rounding);
    text_print(text, " ");
    if (first != NULL) {
        write_failure(text, row, digits_text);
        write_failure_kinds(text, row, digits_text);
        text_print(text, "; first: %s", example_text(row, first).text);
    } else {
        bool passes = same_text(json_text(row, "verdict"), "pass");
        text_print(text, "%s %s inputs (%s: %s)%s",
                   passes ? "passes on" : "has no bound, and no fault on",
                   digits_text(json_count_at(row, "inputs")).text, json_text(bound, "profile"),
                   json_text(bound, "text"), !passes || is_partly_rated(row) ? "; " : "");
        write_unjudged(text, row, digits_text);
    }
    if (json_is_object(worst) && !json_equal(worst, first))
        text_print(text, "; largest error: %s", example_text(row, worst).text);
}
