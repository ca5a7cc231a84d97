// RFC 4180, with one line for each row of the results and for each that went missing.
#include <ctype.h>
#include <string.h>

#include "support/json.h"
#include "tools/report/escape.h"
#include "tools/report/notices.h"

#define COLUMNS                                                                                 \
    "function,variant,rounding,provider,platform,fidelity,verdict,complete,best,profile,bound," \
    "bound_ulp,bound_steps,inputs,misrounded,violations,faults,max_ulp,max_steps,"              \
    "pushed_low_max_ulp,pushed_high_max_ulp,worst_args,worst_got,worst_correct,"                \
    "first_violation_args,checksum,seconds,change,regression,known_failure,reason,replay,date"

// Spreadsheets also take the full-width forms of = + - @.
static bool starts_formula(const char *text) {
    static const char *const STARTS[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    while (isspace((unsigned char)*text) || *text == '"')
        text++;
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (starts_with(text, STARTS[i]))
            return true;
    return false;
}

// An apostrophe goes before whatever could start a formula. That holds after a semicolon too,
// where a spreadsheet in many locales starts a new cell.
static void add_text(Text *out, const char *text) {
    const char *quote = strpbrk(text, ",\";") != NULL ? "\"" : "";
    text_print(out, "%s%s", quote, starts_formula(text) || *text == '\'' ? "'" : "");
    while (*text != '\0') {
        char character = *text;
        if (isspace((unsigned char)character) || character == '"') {
            text_print(out, character == '"' ? "\"\"" : " ");
            text++;
        } else {
            append_character(out, &text);
        }
        if (character == ';' && starts_formula(text))
            text_print(out, "'");
    }
    text_print(out, "%s,", quote);
}

// A count from 2^63 on is a string of digits.
static void add_number(Text *out, const json_t *number) {
    const char *digits = json_string_value(number);
    if (json_is_number(number))
        json_write_text(out, number, false);
    else if (digits != NULL && digits[strspn(digits, "0123456789")] == '\0')
        text_print(out, "%s", digits);
    text_print(out, ",");
}

static void add_bound(Text *out, const json_t *row, const char *unit) {
    json_t *bound = bound_in(row, unit) >= 0 ? json_real(bound_in(row, unit)) : NULL;
    add_number(out, bound);
    json_decref(bound);
}

static void add_flag(Text *out, bool flag) { text_print(out, flag ? "true," : "false,"); }

static void add_figures(Text *out, const json_t *row) {
    const json_t *spread = json_object_get(row, "spread");
    const json_t *worst = json_object_get(row, "worst");
    add_number(out, json_object_get(row, "inputs"));
    add_number(out, json_object_get(row, "misrounded"));
    add_number(out, json_object_get(row, "violations"));
    if (json_is_object(json_object_get(row, "faults")))
        text_print(out, "%llu", (unsigned long long)fault_count(row));
    text_print(out, ",");
    add_number(out, json_is_null(worst) ? NULL : json_object_get(row, "max_ulp"));
    add_number(out, json_is_null(worst) ? NULL : json_object_get(row, "max_steps"));
    add_number(out, json_object_get(json_object_get(spread, "low"), "max_ulp"));
    add_number(out, json_object_get(json_object_get(spread, "high"), "max_ulp"));
    add_text(out, joined_text(json_object_get(worst, "args"), " ").text);
    add_text(out, json_text(worst, "got"));
    add_text(out, json_text(worst, "correct"));
    const json_t *first = json_object_get(row, "first_violation");
    add_text(out, joined_text(json_object_get(first, "args"), " ").text);
    // With 0x, since a spreadsheet would take 1234e567 for a number.
    Label checksum = {""};
    if (*json_text(row, "checksum") != '\0')
        PRINT_TO(checksum.text, "0x%s", json_text(row, "checksum"));
    add_text(out, checksum.text);
    add_number(out, json_object_get(row, "seconds"));
}

static void add_line(Text *out, const ReportModel *model, const json_t *row) {
    static const char *const NAMES[] = {"function", "variant", "rounding", "provider", "platform"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        add_text(out, json_text(row, NAMES[i]));
    RowStatus status = row_status(row);
    add_text(out, *fidelity_mark(row) != '\0' ? fidelity_mark(row) : json_text(row, "fidelity"));
    add_text(out, row_status_name(status == ROW_KNOWN ? ROW_FAIL : status));
    add_flag(out, json_is_true(json_object_get(row, "complete")));
    const Test *test = test_of(model, row);
    add_flag(out, test != NULL && is_marked_best(test, row));
    add_text(out, json_text(json_object_get(row, "bound"), "profile"));
    add_text(out, json_text(json_object_get(row, "bound"), "text"));
    add_bound(out, row, "ulp");
    add_bound(out, row, "steps");
    add_figures(out, row);
    add_text(out, json_text(change_of(model, row), "change"));
    add_flag(out, regression_of(model, row) != NULL);
    const char *comment = json_text(row, "known_failure");
    add_text(out, is_known_failure(row) && *comment == '\0' ? "known" : comment);
    Text texts[2] = {{0}};
    write_reason(&texts[0], row);
    write_example_replay(&texts[1], model, row, telling_example(row));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        add_text(out, text_string(&texts[i]));
        text_free(&texts[i]);
    }
    add_text(out, json_text(model->environment, "date"));
    out->size -= !out->failed; // the last comma
    text_print(out, "\r\n");
}

bool write_csv(const Report *report, const char *path, Error *error) {
    ReportModel model;
    if (!report_model_init(&model, report, error))
        return false;
    Text out = {0};
    text_print(&out, COLUMNS "\r\n");
    for (size_t i = 0; i < json_array_size(model.rows); i++)
        add_line(&out, &model, json_array_get(model.rows, i));
    report_model_free(&model);
    return deliver(&out, path, error);
}
