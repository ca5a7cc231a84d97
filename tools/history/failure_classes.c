// A row counts its faults by class, and its violations as a whole. The two need not add up: a
// profile may forgive a fault of the value, and one input may have a wrong value and a wrong flag.
#include "tools/history/failure_classes.h"

#include "conformance/oracle/numbers.h"
#include "device_code/rules/measure.h"
#include "support/json.h"

typedef struct {
    Count listed, all;
    const char *unlisted; // the first such class that has a fault
} FaultCounts;

static FaultCounts count_faults(const json_t *listed, const json_t *row, int first, int end) {
    FaultCounts counts = {0};
    for (int fault = first; fault < end; fault++) {
        const char *name = class_name((ResultClass)fault);
        Count count = json_wide_count_at(json_object_get(row, "faults"), name);
        counts.all += count;
        if (json_object_get(listed, name) != NULL)
            counts.listed += count;
        else if (count > 0 && counts.unlisted == NULL)
            counts.unlisted = name;
    }
    return counts;
}

static double max_ulp_of(const json_t *row) {
    return json_number_value(json_object_get(row, "max_ulp"));
}

static bool worst_error_fails(const json_t *row) {
    const json_t *limit = json_object_get(json_object_get(row, "bound"), "ulp");
    return limit != NULL && max_ulp_of(row) > json_number_value(limit) &&
           same_text(json_text(json_object_get(row, "worst"), "class"), "numeric");
}

// max_ulp may be below the true maximum by one step of the ranking's grid, a relative 2^-18.
static bool all_errors_pass(const json_t *row, Count value_faults) {
    const json_t *bound = json_object_get(row, "bound");
    const json_t *ulp = json_object_get(bound, "ulp");
    const json_t *steps = json_object_get(bound, "steps");
    return json_wide_count_at(row, "misrounded") ==
               value_faults + json_wide_count_at(row, "flushed") ||
           same_text(json_text(bound, "text"), "none") ||
           (ulp != NULL &&
            max_ulp_of(row) + 0x1p-18 * (max_ulp_of(row) + 1) <= json_number_value(ulp)) ||
           (steps != NULL && (double)json_count_at(row, "max_steps") <= json_number_value(steps));
}

const char *unlisted_class(const json_t *listed, const json_t *row) {
    FaultCounts values = count_faults(listed, row, 0, CLASS_MISSING_FLAG);
    FaultCounts exceptions = count_faults(listed, row, CLASS_MISSING_FLAG, FAULT_COUNT);
    if (exceptions.unlisted != NULL) // no profile forgives one
        return exceptions.unlisted;
    // Where the violations of the value are counted apart, only they are left to explain.
    bool apart = json_object_get(row, "wrong_values") != NULL;
    Count violations = json_wide_count_at(row, apart ? "wrong_values" : "violations");
    const char *first =
        json_text(json_object_get(row, apart ? "first_wrong_value" : "first_violation"), "class");
    exceptions.listed = apart ? 0 : exceptions.listed;
    if (violations == 0)
        return NULL;
    if (*first != '\0' && json_object_get(listed, first) == NULL)
        return first;
    // If the listed faults of the value are as many as the violations, any others were forgiven.
    if (exceptions.listed == 0 && violations == values.listed)
        return worst_error_fails(row) ? "numeric" : NULL;
    if (values.unlisted != NULL)
        return values.unlisted;
    return violations <= values.listed + exceptions.listed && all_errors_pass(row, values.all)
               ? NULL
               : "numeric";
}
