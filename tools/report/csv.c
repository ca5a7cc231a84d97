// RFC 4180, with one line for each row of the results and for each that went missing.
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "support/json.h"
#include "tools/report/escape.h"
#include "tools/report/report_model.h"

#define COLUMNS                                                                                 \
    "function,variant,rounding,provider,platform,fidelity,verdict,complete,best,profile,bound," \
    "bound_ulp,bound_steps,inputs,misrounded,violations,faults,max_ulp,max_steps,"              \
    "pushed_low_max_ulp,pushed_high_max_ulp,worst_args,worst_got,worst_correct,"                \
    "first_violation_args,checksum,seconds,change,regression,known_failure,reason,replay,date," \
    "too_large,too_small,bound_share,bound_error,bound_unit,bound_worst_args"

// Only in a run that was timed.
#define SPEED_COLUMNS ",ns_per_call,spread_ns,latency_ns,latency_spread_ns,floor_ns,speed_remark"

// Only where a result is complex.
#define NORM_COLUMNS ",max_norm_ulp,norm_worst_args"

// Only where a C file was compiled for a GPU.
#define BUILD_COLUMNS ",gpu_build"

// Spreadsheets also take the full-width forms of = + - @.
static bool starts_formula(const char *text) {
    static const char *const STARTS[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text += strspn(text, " \t\n\v\f\r\"");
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

// Each of these leaves the field empty unless `known`.
static void add_count(Text *out, bool known, Count count) {
    text_print(out, "%s,", known ? count_digits(count).text : "");
}

static void add_real(Text *out, bool known, double value) {
    if (known)
        json_write_real(out, value);
    text_print(out, ",");
}

static void add_flag(Text *out, bool flag) { text_print(out, flag ? "true," : "false,"); }

static const RowExample NONE;

static const RowExample *or_none(const RowExample *example) {
    return example != NULL ? example : &NONE;
}

static void add_figures(Text *out, const Row *row) {
    const Measures *measures = &row->measures;
    const RowExample *worst = or_none(measures->worst);
    const RowExample *first = or_none(measures->first_violation);
    add_count(out, measures->verdict != VERDICT_MISSING, measures->inputs);
    add_count(out, was_measured(row), measures->misrounded);
    add_count(out, was_measured(row), measures->violations);
    add_count(out, was_measured(row), fault_count(row));
    add_real(out, worst != &NONE, measures->max_ulp);
    add_count(out, worst != &NONE, measures->max_steps);
    for (int side = 0; side < 2; side++)
        add_real(out, row->spread != NULL,
                 row->spread != NULL ? spread_end(row, side)->measures.max_ulp : 0);
    add_text(out, joined_text(&worst->args, " ").text);
    add_text(out, or_empty(worst->got));
    add_text(out, or_empty(worst->correct));
    add_text(out, joined_text(&first->args, " ").text);
    // With 0x, since a spreadsheet would take 1234e567 for a number.
    Label checksum = {""};
    if (measures->checksum != NULL)
        PRINT_TO(checksum.text, "0x%s", measures->checksum);
    add_text(out, checksum.text);
    add_real(out, was_measured(row), row->seconds);
}

// These came after release aefb963, and so are last.
static void add_against_bound(Text *out, const Measures *measures) {
    const RowExample *worst = or_none(measures->worst_against_bound);
    add_count(out, measures->too_large.known, measures->too_large.value);
    add_count(out, measures->too_small.known, measures->too_small.value);
    add_real(out, worst->share.known, fmin(worst->share.value, DBL_MAX));
    add_real(out, worst->error.known, fmin(worst->error.value, DBL_MAX));
    add_text(out, or_empty(worst->unit));
    add_text(out, joined_text(&worst->args, " ").text);
}

static void add_speed(Text *out, const Row *row) {
    RowSpeed speed = row->speed != NULL ? *row->speed : (RowSpeed){0};
    const MaybeReal times[] = {speed.ns_per_call, speed.spread_ns, speed.latency_ns,
                               speed.latency_spread_ns, speed.floor_ns};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        add_real(out, times[i].known, times[i].value);
    add_text(out, speed_remark(row).text);
}

static void add_by_norm(Text *out, const Row *row) {
    const RowExample *worst = or_none(row->measures.worst_by_norm);
    add_real(out, worst->error.known, fmin(worst->error.value, DBL_MAX));
    add_text(out, joined_text(&worst->args, " ").text);
}

static void add_line(Text *out, const ReportModel *model, const Row *row, bool is_timed,
                     bool has_norms, bool has_builds) {
    const char *const names[] = {row->function, row->variant, row->rounding, row->provider,
                                 row->platform};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_text(out, or_empty(names[i]));
    RowStatus status = row_status(row);
    add_text(out, *fidelity_mark(row) != '\0' ? fidelity_mark(row) : or_empty(row->fidelity));
    add_text(out, row_status_name(status == ROW_KNOWN ? ROW_FAIL : status));
    add_flag(out, row->complete);
    add_flag(out, is_marked_best(test_of(model, row), row));
    add_text(out, or_empty(row->bound.profile));
    add_text(out, or_empty(row->bound.text));
    add_real(out, bound_in_ulps(row) >= 0, bound_in_ulps(row));
    add_real(out, bound_in_steps(row) >= 0, bound_in_steps(row));
    add_figures(out, row);
    const Change *change = change_of(model, row);
    add_text(out, change != NULL ? change_name(change->kind) : "");
    add_flag(out, regression_of(model, row) != NULL);
    const char *comment = or_empty(row->known_failure);
    add_text(out, row->known_failure != NULL && *comment == '\0' ? "known" : comment);
    add_text(out, reason_of(model, row));
    add_text(out, replay_of(model, row, telling_example(row)));
    add_text(out, model->environment->date);
    add_against_bound(out, &row->measures);
    if (is_timed)
        add_speed(out, row);
    if (has_norms)
        add_by_norm(out, row);
    if (has_builds)
        add_text(out, gpu_build_text(row, true).text);
    out->size -= !out->failed; // the last comma
    text_print(out, "\r\n");
}

static void add_lines(Text *out, const ReportModel *model) {
    bool is_timed = was_timed(&model->rows);
    bool has_norms = false, has_builds = false;
    FOR_EACH (row, model->rows) {
        has_norms |= row->measures.worst_by_norm != NULL;
        has_builds |= row->gpu_build != NULL;
    }
    text_print(out, COLUMNS "%s%s%s\r\n", is_timed ? SPEED_COLUMNS : "",
               has_norms ? NORM_COLUMNS : "", has_builds ? BUILD_COLUMNS : "");
    FOR_EACH (row, model->rows)
        add_line(out, model, row, is_timed, has_norms, has_builds);
}

bool write_csv(const Report *report, const char *path, Error *error) {
    return write_report_file(report, add_lines, path, error);
}
