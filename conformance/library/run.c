// Conformance from C: a caller's function is a provider like any other, with no worker between.
#include <stdlib.h>
#include <string.h>

#include "conformance/library/caller_code.h"
#include "conformance/library/summary.h"
#include "conformance/request/request_check.h"
#include "conformance/request/request_options.h"
#include "conformance/results/join.h"
#include "conformance/results/row_text.h"
#include "conformance/results/rows.h"
#include "conformance/run/runner.h"
#include "support/json.h"

struct ulpscope_run {
    Request request;
    json_t *rows; // NULL unless the last call ran
    Text notes, summary, json;
};

void ulpscope_run_free(ulpscope_run *run) {
    if (run == NULL)
        return;
    request_free(&run->request);
    json_decref(run->rows);
    text_free(&run->notes);
    text_free(&run->summary);
    text_free(&run->json);
    free(run);
}

bool start_request(Request *request, const char *function, const char *options, Error *error) {
    bool literal = false;
    request_start(request);
    return (function != NULL || fail(error, ERROR_USAGE, "the function's name is NULL")) &&
           request_set_all(request, options != NULL ? options : "", error) &&
           choose_functions(request, function, ~0U, &literal, error) &&
           (literal ||
            fail(error, ERROR_USAGE, "'%s' is not the name of one function", function)) &&
           request_finalize(request, false, error);
}

ulpscope_status ulpscope_run_new(const char *function, const char *options, ulpscope_run **run,
                                 ulpscope_message *message) {
    Error error;
    CallerState callers = library_enter();
    ulpscope_run *made = calloc(1, sizeof *made);
    bool sound = (run != NULL || fail(&error, ERROR_USAGE, "there is no place for the run")) &&
                 (made != NULL || fail_for_memory(&error)) &&
                 start_request(&made->request, function, options, &error) &&
                 check_request(&made->request, &made->notes, &error);
    if (sound && message != NULL)
        PRINT_TO(message->text, "%s", text_string(&made->notes));
    if (!sound)
        ulpscope_run_free(made);
    if (run != NULL)
        *run = sound ? made : NULL;
    library_leave(&callers);
    return sound ? ULPSCOPE_PASS : status_of_error(&error, message);
}

static void ignore_begin(void *context, json_t *rows) { (void)context, (void)rows; }
static void ignore_progress(void *context, double share) { (void)context, (void)share; }
static void ignore_slow(void *context, const char *why, double seconds) {
    (void)context, (void)why, (void)seconds;
}

static void keep_rows(void *all, json_t *rows, json_t *comparisons, Reach reach) {
    (void)comparisons, (void)reach;
    json_array_extend(all, rows);
}

static bool run_steps(const Request *request, ProviderSet *provider_set, CrashState *crash_state,
                      json_t *rows, Error *error) {
    Listener listener = {ignore_begin, ignore_progress, ignore_slow, keep_rows, rows};
    Runner runner;
    runner_open(&runner, request, provider_set, crash_state, &listener);
    runner_compile_ahead(&runner);
    for (int step = 0; step < runner.schedule.step_count; step++) {
        crash_state_start(crash_state, step);
        if (!runner_run_chunk(&runner, WHOLE_STEP(step), error))
            return false;
    }
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_array_set_new(rows, i, finish_row(json_array_get(rows, i), true, error)) != 0)
            return false;
    return true;
}

static bool check_all_ran(const Request *request, const json_t *rows, Error *error) {
    for (size_t i = 0; i < json_array_size(rows) && request->requires_bound; i++)
        if (lacks_a_bound(json_array_get(rows, i)))
            return fail(error, ERROR_FAILED,
                        "a bound is required, and the profile leaves inputs without one");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (*json_text(json_array_get(rows, i), "reason") != '\0')
            return fail(error, ERROR_FAILED, "%s", json_text(json_array_get(rows, i), "reason"));
    return json_array_size(rows) > 0 || fail_for_memory(error);
}

static bool measure(ulpscope_run *run, const ProviderKind *kind, json_t *rows, Error *error) {
    ProviderSet *provider_set = calloc(1, sizeof *provider_set);
    CrashState *crash_state = calloc(1, sizeof *crash_state);
    bool done = (provider_set != NULL && crash_state != NULL) || fail_for_memory(error);
    if (done) {
        done = provider_set_open_one(provider_set, kind, &run->request.own_code, CALLERS_DEVICE,
                                     error) &&
               run_steps(&run->request, provider_set, crash_state, rows, error) &&
               check_all_ran(&run->request, rows, error);
        json_t *document =
            json_pack("{s:s, s:i, s:o, s:O}", "format", RESULTS_FORMAT, "version", RESULTS_VERSION,
                      "environment", provider_set_environment(provider_set), "results", rows);
        if (done)
            json_write_text(&run->json, document, true);
        json_decref(document);
        provider_set_close(provider_set);
    }
    free(crash_state);
    free(provider_set);
    return done;
}

static bool measure_in_context(ulpscope_run *run, CallerCode *code, const ulpscope_device *device,
                               json_t *rows, Error *error) {
    ProviderKind kind = caller_kind(code, device != NULL ? device->caller.platform : PLATFORM_CPU);
    GpuDevice before;
    if (code->function == NULL && code->callback == NULL)
        return fail(error, ERROR_USAGE, "the code to test is NULL");
    if (code->callback != NULL && run->request.case_count > 1)
        return fail(error, ERROR_USAGE, "a callback gives one result: name one, such as %s",
                    run->request.cases[0].function->name);
    if (device == NULL)
        return measure(run, &kind, rows, error);
    int status = caller_device_enter(&device->caller, &before);
    if (status != 0)
        return fail(error, ERROR_FAILED, "cannot enter the device: %s",
                    device->caller.runtime->describe(status));
    bool done = measure(run, &kind, rows, error);
    caller_device_leave(&device->caller, &before);
    return done;
}

static ulpscope_status run_code(ulpscope_run *run, CallerCode *code,
                                const ulpscope_device *device) {
    if (run == NULL)
        return ULPSCOPE_WRONG_CALL;
    CallerState callers = library_enter();
    Error error;
    json_t *rows = json_array();
    text_free(&run->summary);
    text_free(&run->json);
    json_decref(run->rows);
    bool done = measure_in_context(run, code, device, rows, &error);
    run->rows = done ? json_incref(rows) : NULL;
    if (!done)
        text_print(&run->summary, "%s could not run: %s", run->request.cases[0].function->symbol,
                   error.message);
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        text_print(&run->summary, "%s", i > 0 ? "\n" : "");
        write_row_summary(&run->summary, json_array_get(rows, i));
    }
    if (run->notes.size > 0) // without its last line end
        text_print(&run->summary, "\n%.*s", (int)run->notes.size - 1, run->notes.bytes);
    json_decref(rows);
    library_leave(&callers);
    return !done                              ? status_of_error(&error, NULL)
           : ulpscope_run_violations(run) > 0 ? ULPSCOPE_FAIL
                                              : ULPSCOPE_PASS;
}

ulpscope_status ulpscope_run_function(ulpscope_run *run, ulpscope_function function) {
    return run_code(run, &(CallerCode){.function = function}, NULL);
}

ulpscope_status ulpscope_run_callback(ulpscope_run *run, ulpscope_device *device,
                                      ulpscope_callback callback, void *context) {
    return run_code(
        run,
        &(CallerCode){.callback = callback, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER},
        device);
}

const char *ulpscope_run_summary(const ulpscope_run *run) {
    return run != NULL ? text_string(&run->summary) : "the run is NULL";
}
const char *ulpscope_run_json(const ulpscope_run *run) {
    return run != NULL ? text_string(&run->json) : "";
}

double ulpscope_run_max_ulp(const ulpscope_run *run) {
    double largest = run != NULL && run->rows != NULL ? 0 : NOT_A_NUMBER;
    for (size_t i = 0; run != NULL && i < json_array_size(run->rows); i++) {
        double ulp = json_number_value(json_object_get(json_array_get(run->rows, i), "max_ulp"));
        largest = ulp > largest ? ulp : largest;
    }
    return largest;
}

static uint64_t total(const ulpscope_run *run, const char *key) {
    uint64_t sum = 0;
    for (size_t i = 0; run != NULL && i < json_array_size(run->rows); i++)
        sum += json_count_at(json_array_get(run->rows, i), key);
    return sum;
}

uint64_t ulpscope_run_inputs(const ulpscope_run *run) { return total(run, "inputs"); }
uint64_t ulpscope_run_misrounded(const ulpscope_run *run) { return total(run, "misrounded"); }
uint64_t ulpscope_run_violations(const ulpscope_run *run) { return total(run, "violations"); }
