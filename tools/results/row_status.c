#include "tools/results/row_status.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "support/json.h"

bool is_known_failure(const json_t *row) {
    return json_is_string(json_object_get(row, "known_failure"));
}

RowStatus row_status(const json_t *row) {
    const char *verdict = json_text(row, "verdict");
    const json_t *complete = json_object_get(row, "complete");
    if (same_text(verdict, "skipped"))
        return ROW_SKIPPED;
    if (same_text(verdict, "missing"))
        return ROW_MISSING;
    if (!list_has("pass unrated partial fail", verdict))
        return ROW_ERROR;
    if (same_text(verdict, "fail") || json_count_at(row, "violations") > 0)
        return is_known_failure(row) ? ROW_KNOWN : ROW_FAIL;
    if (same_text(verdict, "partial") || (complete != NULL && !json_is_true(complete)))
        return ROW_PARTIAL;
    if (!json_is_number(json_object_get(row, "max_ulp")))
        return ROW_ERROR;
    return same_text(verdict, "pass") ? ROW_PASS : ROW_UNRATED;
}

const char *row_status_name(RowStatus status) {
    static const char *const NAMES[ROW_COUNT] = {"skipped",       "pass",    "unrated", "partial",
                                                 "known failure", "missing", "error",   "fail"};
    return NAMES[status];
}

bool has_figures(const json_t *row) {
    RowStatus status = row_status(row);
    return status != ROW_SKIPPED && status != ROW_MISSING && status != ROW_ERROR &&
           json_is_number(json_object_get(row, "max_ulp"));
}

u64 fault_count(const json_t *row) {
    u64 total = 0;
    const char *fault = NULL;
    const json_t *count = NULL;
    json_t *faults = json_object_get(row, "faults");
    json_object_foreach(faults, fault, count) { total += json_count_at(faults, fault); }
    return total;
}

const char *fidelity_mark(const json_t *row) {
    const char *fidelity = json_text(row, "fidelity");
    if (json_object_get(row, "spread") != NULL)
        return "modelled";
    return same_text(fidelity, "native") ? "" : fidelity;
}

bool may_fail(const json_t *row) {
    const char *side = NULL;
    const json_t *end = NULL;
    json_object_foreach(json_object_get(row, "spread"), side, end) {
        if (same_text(json_text(end, "verdict"), "fail"))
            return row_status(row) == ROW_PASS;
    }
    return false;
}

// Files of the first release have only the text.
double bound_in(const json_t *row, const char *unit) {
    const json_t *bound = json_object_get(row, "bound");
    if (json_is_number(json_object_get(bound, unit)))
        return json_number_value(json_object_get(bound, unit));
    const char *text = json_text(bound, "text");
    if (same_text(text, "correctly rounded") && same_text(unit, "ulp"))
        return same_text(json_text(row, "rounding"), "nearest") ? 0.5 : 1;
    char *end = NULL;
    double value = strtod(text, &end);
    return end > text && *end == ' ' && same_text(end + 1, unit) && value <= DBL_MAX ? value : -1;
}

double figure_of(const json_t *number) {
    return json_number_value(number) > 0 ? json_number_value(number) : 0;
}

double bound_used(const json_t *row) {
    bool in_ulps = bound_in(row, "ulp") >= 0;
    const char *key = in_ulps ? "max_ulp" : "max_steps";
    double bound = bound_in(row, in_ulps ? "ulp" : "steps");
    if (bound < 0 || !has_figures(row))
        return -1;
    double most = in_ulps ? figure_of(json_object_get(row, key)) : (double)json_count_at(row, key);
    const char *side = NULL;
    const json_t *end = NULL;
    json_object_foreach(json_object_get(row, "spread"), side, end) {
        double value = figure_of(json_object_get(end, key));
        most = value > most ? value : most;
    }
    return most == 0 ? 0 : bound > 0 && most / bound < DBL_MAX ? most / bound : DBL_MAX;
}

Label figure_text(double ulp) {
    json_t *number = json_real(ulp);
    Label label = ulp_text(number);
    json_decref(number);
    return label;
}

Label largest_text(const json_t *row) {
    return has_figures(row) && !json_is_null(json_object_get(row, "worst"))
               ? json_is_object(json_object_get(row, "worst"))
                     ? max_ulp_text(row)
                     : ulp_text(json_object_get(row, "max_ulp"))
               : (Label){"none"};
}

void write_reason(Text *reason, const json_t *row) {
    RowStatus status = row_status(row);
    if (status == ROW_FAIL || status == ROW_KNOWN) {
        write_failure(reason, row, grouped_text);
        write_failure_kinds(reason, row, grouped_text);
    } else if (status == ROW_PARTIAL) {
        text_print(reason, "only a part of the inputs ran");
    } else if (may_fail(row)) {
        text_print(reason, "it passes as modelled, but fails at an end of its spread");
    } else if (*json_text(row, "reason") != '\0') {
        text_print(reason, "%s", json_text(row, "reason"));
    } else if (status == ROW_ERROR) {
        text_print(reason, "the row has no usable result");
    } else {
        write_unjudged(reason, row, grouped_text);
    }
}

const json_t *telling_example(const json_t *row) {
    const json_t *examples[] = {json_object_get(row, "fatal_input"), first_failure(row),
                                json_object_get(row, "worst")};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (json_is_object(examples[i]))
            return examples[i];
    return NULL;
}

Label date_text(const char *date) {
    Label label;
    if (strlen(date) == strlen("2026-12-25T14:47:09Z") && date[10] == 'T' && date[19] == 'Z')
        PRINT_TO(label.text, "%.10s %.5s UTC", date, date + 11);
    else
        PRINT_TO(label.text, "%.40s", date);
    return label;
}
