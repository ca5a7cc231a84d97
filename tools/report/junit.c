// JUnit XML, within the schema of Jenkins's xUnit plugin (junit-10.xsd): a suite for each provider.
// GitLab shows only a case's classname, name and inner text, so those say everything.
#include "tools/report/escape.h"
#include "tools/report/report_model.h"

typedef enum { PASSED, FAILURE, BROKEN, SKIPPED, OUTCOME_KINDS } CaseOutcome;

typedef struct {
    Text cases;
    size_t total, counts[OUTCOME_KINDS];
    double seconds;
} Suite;

static CaseOutcome outcome_of(const Row *row, const Change *regression) {
    RowStatus status = row_status(row);
    if (status == ROW_ERROR)
        return BROKEN;
    if (regression != NULL || status == ROW_FAIL ||
        (status == ROW_MISSING && row->known_failure == NULL))
        return FAILURE;
    return status == ROW_PASS ? PASSED : SKIPPED;
}

static void write_message(Text *message, const ReportModel *model, const Row *row,
                          const Change *regression) {
    if (*fidelity_mark(row) != '\0')
        text_print(message, "[%s] ", fidelity_mark(row));
    if (regression != NULL)
        text_print(message, "regression: %s; ", regression->why);
    const char *reason = reason_of(model, row);
    text_print(message, "%s", row_status_name(row_status(row)));
    if (*reason != '\0' && (regression == NULL || !same_text(reason, regression->why)))
        text_print(message, ": %s", reason);
    if (row->known_failure != NULL)
        text_print(message, "; %s: %s",
                   row_status(row) == ROW_PASS ? "no longer a known failure" : "known",
                   row->known_failure);
}

static void add_example(Text *out, const ReportModel *model, const Row *row,
                        const RowExample *example) {
    if (example != NULL)
        markup(out, "%s\n    %s\n", example_text(row, example).text,
               replay_of(model, row, example));
}

static void add_details(Text *out, const ReportModel *model, const Row *row,
                        const Change *regression) {
    if (was_measured(row))
        markup(out, "max ulp %s%s%s over %s inputs; bound: %s\n",
               has_unmeasured_fault(row) ? "of the finite errors " : "",
               largest_text(&row->measures).text, spread_text(row).text,
               grouped_text(row->measures.inputs).text, row->bound.text);
    if (was_measured(row) && has_own_unit(row) && !has_unmeasured_fault(row))
        markup(out, "against its bound: %s\n", against_bound_text(worst_for_bound(row)).text);
    markup_if_any(out, COMPILED_FOR_GPU " %s\n", gpu_build_text(row, true).text);
    markup_if_any(out, "where: %s\n", places_of(model, row));
    const RowExample *shown = regression != NULL ? regression->example : NULL;
    add_example(out, model, row, shown);
    if (!have_same_arguments(shown, telling_example(row)))
        add_example(out, model, row, telling_example(row));
    if (*fidelity_mark(row) != '\0')
        markup(out, "%s\n", NOT_ON_AMD_HARDWARE);
}

// GitLab drops a case whose name it has seen, so a name that `names` has gets a number.
static void add_case(Suite *suite, const ReportModel *model, const Row *row, TextList *names) {
    static const char *const ELEMENTS[] = {"system-out", "failure", "error", "skipped"};
    const Change *regression = regression_of(model, row);
    CaseOutcome outcome = outcome_of(row, regression);
    suite->total++;
    suite->counts[outcome]++;
    suite->seconds += row->seconds;

    Text name = {0};
    markup(&name, "classname=\"ulpscope.%s\" name=\"%s", provider_label(row).text,
           test_label(row).text);
    markup_if_any(&name, " [%s]", fidelity_mark(row));
    size_t stem = name.size;
    for (int number = 2; !name.failed && text_list_has(names, name.bytes); number++) {
        name.size = stem;
        markup(&name, " (%d)", number);
    }
    text_list_add(names, text_string(&name));
    Text *out = &suite->cases;
    text_print(out, "    <testcase %s\" time=\"%.3f\">\n", text_string(&name), row->seconds);
    text_free(&name);

    Text message = {0};
    write_message(&message, model, row, regression);
    markup(out, "      <%s", ELEMENTS[outcome]);
    if (outcome != PASSED)
        markup(out, " type=\"%s\" message=\"%s\"",
               outcome == FAILURE && regression != NULL ? "regression"
                                                        : row_status_name(row_status(row)),
               text_string(&message));
    markup(out, ">%s\n", text_string(&message));
    text_free(&message);
    add_details(out, model, row, regression);
    markup(out, "</%s>\n    </testcase>\n", ELEMENTS[outcome]);
}

// A problem is an error, unless it is known to leave this run's results whole.
static void add_problem(Suite *suite, const char *text) {
    bool harmless = starts_with(text, "passed over ") || ends_with(text, ", matches no result");
    const char *element = harmless ? "skipped" : "error";
    suite->counts[harmless ? SKIPPED : BROKEN]++;
    markup(&suite->cases,
           "    <testcase classname=\"ulpscope.report\" name=\"problem %zu\" time=\"0.000\">\n"
           "      <%s type=\"problem\" message=\"%s\">%s</%s>\n    </testcase>\n",
           ++suite->total, element, text, text, element);
}

static void close_suite(Suite *all, Suite *suite, const ReportModel *model, const char *name) {
    const char *date = model->environment->date;
    if (suite->total == 0)
        return;
    markup(&all->cases,
           "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
           "skipped=\"%zu\" time=\"%.3f\"",
           name, suite->total, suite->counts[FAILURE], suite->counts[BROKEN],
           suite->counts[SKIPPED], suite->seconds);
    if (ends_with(date_text(date).text, " UTC"))
        markup(&all->cases, " timestamp=\"%s\"", date);
    text_print(&all->cases, ">\n%s  </testsuite>\n", text_string(&suite->cases));
    for (int i = 0; i < OUTCOME_KINDS; i++)
        all->counts[i] += suite->counts[i];
    all->total += suite->total;
    all->seconds += suite->seconds;
    all->cases.failed |= suite->cases.failed;
    text_free(&suite->cases);
}

static void add_suites(Text *out, const ReportModel *model) {
    const Report *report = model->report;
    Suite all = {0};
    TextList names = {0};
    for (size_t provider = 0; provider < model->providers.count; provider++) {
        Suite suite = {0};
        FOR_EACH (row, model->rows)
            if (provider_place(model, row) == provider)
                add_case(&suite, model, row, &names);
        close_suite(&all, &suite, model, provider_label(&model->providers.items[provider]).text);
    }
    text_list_free(&names);
    Suite problems = {0};
    for (size_t i = 0; i < report->problems.count; i++)
        add_problem(&problems, report->problems.texts[i]);
    if (model->counts[ROW_SKIPPED] == model->rows.count)
        add_problem(&problems, "nothing was measured");
    close_suite(&all, &problems, model, "report");

    out->failed |= all.cases.failed;
    markup(out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<testsuites name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
           model->title, all.total, all.counts[FAILURE], all.counts[BROKEN], all.seconds);
    text_print(out, "%s</testsuites>\n", text_string(&all.cases));
    text_free(&all.cases);
}

bool write_junit(const Report *report, const char *path, Error *error) {
    return write_report_file(report, add_suites, path, error);
}
