#include "tools/report/report_model.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/json.h"
#include "tools/results/ranking.h"

static const char *const ROW_KEY[] = {"function", "variant",  "rounding",
                                      "provider", "platform", NULL};
static const char *const TEST_KEY[] = {"function", "variant", "rounding", NULL};
static const char *const PROVIDER_KEY[] = {"provider", "platform", NULL};

// What `index` holds for the subject. If that is nothing, it now holds `value`, which it takes.
static json_t *look_up(json_t *index, const char *const *fields, const json_t *subject,
                       json_t *value) {
    Text key = {0};
    for (; *fields != NULL; fields++)
        text_print(&key, "%zu:%s", strlen(json_text(subject, *fields)),
                   json_text(subject, *fields));
    json_t *found = json_object_get(index, text_string(&key));
    if (found == NULL && !key.failed && json_object_set_nocheck(index, key.bytes, value) == 0)
        found = value;
    json_decref(value);
    text_free(&key);
    return found;
}

static void name_page(Test *test, const json_t *row, json_t *taken) {
    char stem[64];
    PRINT_TO(stem, "%s", test_label(row).text);
    for (char *at = stem; *at != '\0'; at++)
        *at = (char)(isalnum((unsigned char)*at) ? tolower(*at) : *at == '_' ? '_' : '-');
    json_int_t uses = json_integer_value(json_object_get(taken, stem)) + 1;
    json_object_set_new(taken, stem, json_integer(uses));
    if (uses == 1)
        PRINT_TO(test->page, "fn-%s.html", stem);
    else
        PRINT_TO(test->page, "fn-%s.%d.html", stem, (int)uses);
}

static bool add_row(ReportModel *model, json_t *row, json_t *taken) {
    size_t provider_count = json_array_size(model->providers);
    const json_t *provider = look_up(model->provider_places, PROVIDER_KEY, row,
                                     json_integer((json_int_t)provider_count));
    const json_t *place =
        look_up(model->test_places, TEST_KEY, row, json_integer((json_int_t)model->test_count));
    if (provider == NULL || place == NULL ||
        look_up(model->by_key, ROW_KEY, row, json_incref(row)) == NULL ||
        ((size_t)json_integer_value(provider) == provider_count &&
         json_array_append(model->providers, row) != 0))
        return false;
    Test *test = &model->tests[json_integer_value(place)];
    if (test->rows == NULL) {
        test->rows = json_array();
        test->comparisons = json_array();
        name_page(test, row, taken);
        model->test_count++;
    }
    model->counts[row_status(row)]++;
    model->off_hardware |= *fidelity_mark(row) != '\0';
    return json_array_append(test->rows, row) == 0 && json_array_append(model->rows, row) == 0;
}

static bool add_changes(ReportModel *model, const json_t *changes, json_t *index, json_t *taken) {
    bool added = true;
    for (size_t i = 0; added && i < json_array_size(changes); i++) {
        json_t *change = json_array_get(changes, i);
        added = look_up(index, ROW_KEY, change, json_incref(change)) != NULL;
        model->off_hardware |= *fidelity_mark(change) != '\0';
        if (!added || row_of(model, change) != NULL ||
            !(same_text(json_text(change, "change"), "missing") || says_regression(change)))
            continue;
        json_t *gone = json_copy(change);
        json_set_text(gone, "verdict", "missing");
        json_set_text(gone, "reason", json_text(change, "why"));
        added = gone != NULL && add_row(model, gone, taken);
        json_decref(gone);
    }
    return added;
}

bool report_model_init(ReportModel *model, const Report *report, Error *error) {
    const json_t *rows = json_object_get(report->results, "results");
    const json_t *changes = json_object_get(report->changes, "changes");
    const json_t *older = json_object_get(report->baseline_changes, "changes");
    size_t most = json_array_size(rows) + json_array_size(changes) + json_array_size(older);
    *model = (ReportModel){.report = report,
                           .environment = json_object_get(report->results, "environment"),
                           .rows = json_array(),
                           .providers = json_array(),
                           .tests = calloc(most + 1, sizeof(Test)),
                           .by_key = json_object(),
                           .test_places = json_object(),
                           .provider_places = json_object(),
                           .changes = json_object(),
                           .baseline_changes = json_object()};
    json_t *taken = json_object();
    bool made = model->tests != NULL && taken != NULL;
    for (size_t i = 0; made && i < json_array_size(rows); i++)
        made = add_row(model, json_array_get(rows, i), taken);
    made = made && add_changes(model, changes, model->changes, taken) &&
           add_changes(model, older, model->baseline_changes, taken);
    json_decref(taken);
    const json_t *comparisons = json_object_get(report->results, "comparisons");
    for (size_t i = 0; made && i < json_array_size(comparisons); i++) {
        const Test *test = test_of(model, json_array_get(comparisons, i));
        made = test == NULL ||
               json_array_append(test->comparisons, json_array_get(comparisons, i)) == 0;
    }
    if (!made)
        report_model_free(model);
    return made || fail_for_memory(error);
}

void report_model_free(ReportModel *model) {
    json_t *owned[] = {model->rows,
                       model->providers,
                       model->by_key,
                       model->test_places,
                       model->provider_places,
                       model->changes,
                       model->baseline_changes};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        json_decref(owned[i]);
    for (size_t i = 0; i < model->test_count; i++) {
        json_decref(model->tests[i].rows);
        json_decref(model->tests[i].comparisons);
    }
    free(model->tests);
    *model = (ReportModel){0};
}

const json_t *row_of(const ReportModel *model, const json_t *subject) {
    return look_up(model->by_key, ROW_KEY, subject, NULL);
}

const Test *test_of(const ReportModel *model, const json_t *subject) {
    const json_t *place = look_up(model->test_places, TEST_KEY, subject, NULL);
    return place != NULL ? &model->tests[json_integer_value(place)] : NULL;
}

const json_t *change_of(const ReportModel *model, const json_t *subject) {
    return look_up(model->changes, ROW_KEY, subject, NULL);
}

bool says_regression(const json_t *change) {
    const json_t *said = json_object_get(change, "regression");
    return json_is_boolean(said) ? json_is_true(said)
                                 : list_has("worse missing", json_text(change, "change"));
}

const json_t *regression_of(const ReportModel *model, const json_t *subject) {
    const json_t *change = change_of(model, subject);
    if (!says_regression(change))
        change = look_up(model->baseline_changes, ROW_KEY, subject, NULL);
    return says_regression(change) ? change : NULL;
}

size_t provider_place(const ReportModel *model, const json_t *subject) {
    return (size_t)json_integer_value(look_up(model->provider_places, PROVIDER_KEY, subject, NULL));
}

const json_t *row_at(const ReportModel *model, const Test *test, size_t provider) {
    const json_t *wanted = json_array_get(model->providers, provider);
    const json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(test->rows); i++) {
        const json_t *row = json_array_get(test->rows, i);
        if (same_text(json_text(row, "provider"), json_text(wanted, "provider")) &&
            same_text(json_text(row, "platform"), json_text(wanted, "platform")) &&
            (found == NULL || row_status(row) > row_status(found)))
            found = row;
    }
    return found;
}

const char *bound_of(const Test *test) {
    const char *shared = "";
    for (size_t i = 0; i < json_array_size(test->rows); i++) {
        const char *text =
            json_text(json_object_get(json_array_get(test->rows, i), "bound"), "text");
        if (*text != '\0' && *shared != '\0' && !same_text(text, shared))
            return "differs by provider";
        shared = *text != '\0' ? text : shared;
    }
    return shared;
}

bool is_marked_best(const Test *test, const json_t *row) {
    RowStatus status = row_status(row);
    return (status == ROW_PASS || status == ROW_UNRATED) && is_best(row, test->rows);
}

const char *title_of(const ReportModel *model) {
    const char *title = model->report->title;
    return title != NULL && *title != '\0' ? title : "Accuracy report";
}
