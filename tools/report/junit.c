// JUnit XML, within the schema of Jenkins's xUnit plugin (junit-10.xsd): a suite for each provider.
// GitLab shows only a case's classname, name and inner text, so those say everything.
#include "support/json.h"
#include "tools/report/escape.h"
#include "tools/report/notices.h"

typedef enum { PASSED, FAILURE, BROKEN, SKIPPED, OUTCOME_KINDS } CaseOutcome;

typedef struct {
    Text cases;
    size_t counts[OUTCOME_KINDS];
    double seconds;
} Suite;

static size_t case_count(const Suite *suite) {
    return suite->counts[PASSED] + suite->counts[FAILURE] + suite->counts[BROKEN] +
           suite->counts[SKIPPED];
}

static CaseOutcome outcome_of(const json_t *row, const json_t *regression) {
    RowStatus status = row_status(row);
    if (status == ROW_ERROR)
        return BROKEN;
    if (regression != NULL || status == ROW_FAIL ||
        (status == ROW_MISSING && !is_known_failure(row)))
        return FAILURE;
    return status == ROW_PASS ? PASSED : SKIPPED;
}

static void write_message(Text *message, const json_t *row, const json_t *regression) {
    if (*fidelity_mark(row) != '\0')
        text_print(message, "[%s] ", fidelity_mark(row));
    if (regression != NULL)
        text_print(message, "regression: %s; ", json_text(regression, "why"));
    Text reason = {0};
    write_reason(&reason, row);
    text_print(message, "%s", row_status_name(row_status(row)));
    if (reason.size > 0 && !same_text(text_string(&reason), json_text(regression, "why")))
        text_print(message, ": %s", text_string(&reason));
    text_free(&reason);
    if (is_known_failure(row))
        text_print(message, "; %s: %s",
                   row_status(row) == ROW_PASS ? "no longer a known failure" : "known",
                   json_text(row, "known_failure"));
}

static void add_example(Text *out, const ReportModel *model, const json_t *row,
                        const json_t *example) {
    if (!json_is_object(example))
        return;
    Text command = {0};
    write_example_replay(&command, model, row, example);
    markup(out, "%s\n    %s\n", example_text(row, example).text, text_string(&command));
    text_free(&command);
}

static void add_details(Text *out, const ReportModel *model, const json_t *row,
                        const json_t *regression) {
    if (has_figures(row))
        markup(out, "max ulp %s%s over %s inputs; bound: %s\n", largest_text(row).text,
               spread_text(row).text, grouped_text(json_count_at(row, "inputs")).text,
               json_text(json_object_get(row, "bound"), "text"));
    const json_t *shown = json_object_get(regression, "example");
    add_example(out, model, row, shown);
    if (!json_equal(json_object_get(shown, "args"), json_object_get(telling_example(row), "args")))
        add_example(out, model, row, telling_example(row));
    if (*fidelity_mark(row) != '\0')
        markup(out, "%s\n", NOT_ON_AMD_HARDWARE);
}

// GitLab drops a case whose name it has seen, so `names` counts them.
static void add_case(Suite *suite, const ReportModel *model, const json_t *row, json_t *names) {
    static const char *const ELEMENTS[] = {"system-out", "failure", "error", "skipped"};
    const json_t *regression = regression_of(model, row);
    CaseOutcome outcome = outcome_of(row, regression);
    double seconds = figure_of(json_object_get(row, "seconds"));
    seconds = seconds < 1e9 ? seconds : 0;
    suite->counts[outcome]++;
    suite->seconds += seconds;

    Text name = {0};
    markup(&name, "classname=\"ulpscope.%s\" name=\"%s", provider_label(row).text,
           test_label(row).text);
    if (*fidelity_mark(row) != '\0')
        markup(&name, " [%s]", fidelity_mark(row));
    json_int_t uses = json_integer_value(json_object_get(names, text_string(&name))) + 1;
    json_object_set_new(names, text_string(&name), json_integer(uses));
    if (uses > 1)
        markup(&name, " (%d)", (int)uses);
    Text *out = &suite->cases;
    text_print(out, "    <testcase %s\" time=\"%.3f\">\n", text_string(&name), seconds);
    text_free(&name);

    Text message = {0};
    write_message(&message, row, regression);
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
           case_count(suite), element, text, text, element);
}

static void close_suite(Suite *all, Suite *suite, const ReportModel *model, const char *name) {
    const char *date = json_text(model->environment, "date");
    if (case_count(suite) == 0)
        return;
    markup(&all->cases,
           "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
           "skipped=\"%zu\" time=\"%.3f\"",
           name, case_count(suite), suite->counts[FAILURE], suite->counts[BROKEN],
           suite->counts[SKIPPED], suite->seconds);
    if (ends_with(date_text(date).text, " UTC"))
        markup(&all->cases, " timestamp=\"%s\"", date);
    text_print(&all->cases, ">\n%s  </testsuite>\n", text_string(&suite->cases));
    for (int i = 0; i < OUTCOME_KINDS; i++)
        all->counts[i] += suite->counts[i];
    all->seconds += suite->seconds;
    all->cases.failed |= suite->cases.failed;
    text_free(&suite->cases);
}

bool write_junit(const Report *report, const char *path, Error *error) {
    ReportModel model;
    if (!report_model_init(&model, report, error))
        return false;
    Suite all = {0};
    json_t *names = json_object();
    for (size_t provider = 0; provider < json_array_size(model.providers); provider++) {
        Suite suite = {0};
        for (size_t i = 0; i < json_array_size(model.rows); i++)
            if (provider_place(&model, json_array_get(model.rows, i)) == provider)
                add_case(&suite, &model, json_array_get(model.rows, i), names);
        close_suite(&all, &suite, &model,
                    provider_label(json_array_get(model.providers, provider)).text);
    }
    json_decref(names);
    Suite problems = {0};
    for (size_t i = 0; i < json_array_size(report->problems); i++) {
        const char *text = json_string_value(json_array_get(report->problems, i));
        add_problem(&problems, text != NULL ? text : "?");
    }
    if (model.counts[ROW_SKIPPED] == json_array_size(model.rows))
        add_problem(&problems, "nothing was measured");
    close_suite(&all, &problems, &model, "report");

    Text out = {.failed = all.cases.failed};
    markup(&out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<testsuites name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
           title_of(&model), case_count(&all), all.counts[FAILURE], all.counts[BROKEN],
           all.seconds);
    text_print(&out, "%s</testsuites>\n", text_string(&all.cases));
    text_free(&all.cases);
    report_model_free(&model);
    return deliver(&out, path, error);
}
