// Conformance from C: a caller's function is a provider like any other, with no worker between.
#include <stdlib.h>
#include <string.h>

#include "conformance/library/caller_code.h"
#include "conformance/library/summary.h"
#include "conformance/oracle/numbers.h"
#include "conformance/profiles/checks.h"
#include "conformance/request/request_check.h"
#include "conformance/request/request_options.h"
#include "conformance/results/conditions.h"
#include "conformance/results/copy.h"
#include "conformance/results/merge.h"
#include "conformance/results/results_json.h"
#include "conformance/results/row_text.h"
#include "conformance/run/runner.h"
#include "providers/platforms/call_queue.h"

struct ulpscope_run {
    Request request;
    Results results; // empty unless the last call ran
    Text notes, summary, json;
    // Of the present call:
    CallerCode code;
    const ulpscope_device *device;
    CrashState *crash_state;
    int job_count;
};

static void forget_last_call(ulpscope_run *run) {
    text_free(&run->summary);
    text_free(&run->json);
    results_free(&run->results);
    caller_code_free(&run->code);
    free(run->crash_state);
}

void ulpscope_run_free(ulpscope_run *run) {
    if (run == NULL)
        return;
    request_free(&run->request);
    forget_last_call(run);
    text_free(&run->notes);
    free(run);
}

// A pass must not be taken for one of a check that the function lacks.
static void note_unchecked_properties(const Request *request, Text *notes) {
    for (int property = 0; property < PROPERTY_COUNT; property++)
        for (int mode = 0; mode < NAMED_ROUNDING_COUNT; mode++) {
            const Function *function = request->cases[0].function;
            PropertyRule rule = task_for(request, function, (Rounding)mode).rule.properties;
            if (!request->roundings[mode] ||
                ((rule.asked & ~rule.applied) >> (FIRST_PROPERTY + property) & 1) == 0)
                continue;
            text_print(notes, "note: --check %s does not apply to %s%s%s\n",
                       PROPERTY_NAMES[property], function->symbol,
                       mode == ROUND_NEAREST ? "" : ", rounding ",
                       mode == ROUND_NEAREST ? "" : rounding_name((Rounding)mode));
            if (mode == ROUND_NEAREST)
                break;
        }
}

typedef struct {
    bool searches, evaluates;
    const char *const *arguments;
    int argument_count;
} Purpose;

static bool set_purpose(Request *request, Purpose purpose, Error *error) {
    request->searches = purpose.searches;
    if (purpose.evaluates && (purpose.argument_count < 1 || purpose.argument_count > MAX_ARITY))
        return fail(error, ERROR_USAGE, "a function has 1 to %d arguments, not %d", MAX_ARITY,
                    purpose.argument_count);
    for (int i = 0; i < purpose.argument_count; i++) {
        if (purpose.arguments == NULL || purpose.arguments[i] == NULL)
            return fail(error, ERROR_USAGE, "an argument is NULL");
        request->arguments[request->argument_count++] =
            request_keep(request, purpose.arguments[i], strlen(purpose.arguments[i]));
    }
    return true;
}

static ulpscope_status new_run(const char *function, const char *options, Purpose purpose,
                               ulpscope_run **run, ulpscope_message *message) {
    Error error;
    CallerState callers = library_enter();
    ulpscope_run *made = calloc(1, sizeof *made);
    bool ok = (run != NULL || fail(&error, ERROR_USAGE, "there is no place for the run")) &&
              (made != NULL || fail_for_memory(&error)) &&
              set_purpose(&made->request, purpose, &error) &&
              start_request(&made->request, function, options, &error) &&
              check_request(&made->request, &made->notes, &error);
    if (ok)
        note_unchecked_properties(&made->request, &made->notes);
    if (ok && message != NULL)
        PRINT_TO(message->text, "%s", text_string(&made->notes));
    if (!ok)
        ulpscope_run_free(made);
    if (run != NULL)
        *run = ok ? made : NULL;
    library_leave(&callers);
    return ok ? ULPSCOPE_PASS : status_of_error(&error, message);
}

ulpscope_status ulpscope_run_new(const char *function, const char *options, ulpscope_run **run,
                                 ulpscope_message *message) {
    return new_run(function, options, (Purpose){0}, run, message);
}

ulpscope_status ulpscope_search_new(const char *function, const char *options, ulpscope_run **run,
                                    ulpscope_message *message) {
    return new_run(function, options, (Purpose){.searches = true}, run, message);
}

ulpscope_status ulpscope_eval_new(const char *function, const char *const *arguments,
                                  int argument_count, const char *options, ulpscope_run **run,
                                  ulpscope_message *message) {
    return new_run(function, options, (Purpose){false, true, arguments, argument_count}, run,
                   message);
}

int ulpscope_is_option(const char *name) { return name != NULL && is_request_option(name); }

int ulpscope_run_signature(const ulpscope_run *run, int number, ulpscope_signature *signature) {
    if (run == NULL || number < 0 || number >= run->request.case_count)
        return 0;
    if (signature != NULL)
        *signature = public_signature(run->request.cases[number].function);
    return 1;
}

static void ignore_begin(void *context, const Rows *rows) { (void)context, (void)rows; }
static void ignore_slow(void *context, const char *why, double seconds) {
    (void)context, (void)why, (void)seconds;
}

static void note_progress(void *context, double share) {
    const ulpscope_run *run = context;
    if (run->code.queue != NULL)
        *call_queue_progress(run->code.queue) = (run->crash_state->at.job + share) / run->job_count;
}

static void keep_rows(void *context, const Results *results, Reach reach) {
    (void)reach;
    results_append(&((ulpscope_run *)context)->results, results);
}

static bool run_jobs(ulpscope_run *run, ProviderSet *provider_set, Error *error) {
    Listener listener = {ignore_begin, note_progress, ignore_slow, keep_rows, .context = run};
    Results *results = &run->results;
    Runner runner;
    runner_open(&runner, &run->request, provider_set, run->crash_state, &listener);
    runner.is_unsupervised = true;
    run->job_count = runner.schedule.job_count;
    runner_compile_ahead(&runner);
    bool done = true;
    for (int job = 0; done && job < run->job_count; job++) {
        crash_state_start(run->crash_state, job);
        done = runner_run_chunk(&runner, WHOLE_JOB(job), error);
    }
    if (run->crash_state->halts)
        return fail(error, ERROR_FAILED, "it was cancelled");
    results->is_evaluation = run->request.argument_count > 0;
    done = done && (!results->arena.failed || fail_for_memory(error));
    FOR_EACH (row, results->rows)
        done = done && (results->is_evaluation || finish_row(&results->arena, row, true, error));
    return done;
}

static bool check_all_ran(const Request *request, const Rows *rows, Error *error) {
    FOR_EACH (row, *rows)
        if (request->requires_bound && lacks_a_bound(row))
            return fail(error, ERROR_FAILED,
                        "a bound is required, and the profile leaves inputs without one");
    FOR_EACH (row, *rows)
        if (!row_has_run(row))
            return fail(error, ERROR_FAILED, "%s", row->reason);
    return rows->count > 0 || fail_for_memory(error);
}

static bool measure(ulpscope_run *run, PlatformId platform, Error *error) {
    const ProviderKind kind = caller_kind(&run->code, platform);
    const TextList *names = &run->code.names;
    Results *results = &run->results;
    ProviderSet *provider_set = calloc(1, sizeof *provider_set);
    if (provider_set == NULL)
        return fail_for_memory(error);
    bool done = true;
    for (size_t i = 0; done && (i == 0 || i < names->count); i++) {
        ProviderOptions options = run->request.own_code;
        options.label = names->count > 0 ? names->texts[i] : NULL;
        done = provider_set_open_one(provider_set, &kind, &options, CALLERS_DEVICE, error);
    }
    done = done && run_jobs(run, provider_set, error) &&
           check_all_ran(&run->request, &results->rows, error) &&
           provider_set_describe(provider_set, results, error);
    if (done) {
        Texts words = request_rule_words(&results->arena, &run->request, NULL);
        results->environment.rule_options = ARENA_COPY(&results->arena, &words);
        results_write_text(&run->json, results);
    }
    provider_set_close(provider_set);
    free(provider_set);
    return done;
}

static bool measure_in_context(ulpscope_run *run, Error *error) {
    const CallerCode *code = &run->code;
    const ulpscope_device *device = run->device;
    GpuDevice before;
    if (run->crash_state == NULL)
        return fail_for_memory(error);
    if (code->function == NULL && code->callback == NULL && code->queue == NULL)
        return fail(error, ERROR_USAGE, "the code to test is NULL");
    if (code->callback != NULL && run->request.case_count > 1)
        return fail(error, ERROR_USAGE, "a callback gives one result: name one, such as %s",
                    run->request.cases[0].function->name);
    if (device == NULL)
        return measure(run, PLATFORM_CPU, error);
    int status = caller_device_enter(&device->caller, &before);
    if (status != 0)
        return fail(error, ERROR_FAILED, "cannot enter the device: %s",
                    device->caller.runtime->describe(status));
    bool done = measure(run, device->caller.platform, error);
    caller_device_leave(&device->caller, &before);
    return done;
}

static void begin_call(ulpscope_run *run, CallerCode code, const ulpscope_device *device) {
    forget_last_call(run);
    run->code = code;
    run->code.batch_size = (u32)run->request.batching.size;
    run->device = device;
    run->crash_state = calloc(1, sizeof *run->crash_state);
}

static ulpscope_status carry_out(ulpscope_run *run) {
    CallerState callers = library_enter();
    Error error;
    bool done = measure_in_context(run, &error);
    if (!done) {
        results_free(&run->results);
        text_print(&run->summary, "%s could not run: %s", run->request.cases[0].function->symbol,
                   error.message);
    }
    bool fails = false;
    bool is_open = false;
    FOR_EACH (row, run->results.rows) {
        text_print(&run->summary, "%s", row > run->results.rows.items ? "\n" : "");
        if (run->code.names.count > 1)
            text_print(&run->summary, "%s: ", row->provider);
        write_row_summary(&run->summary, row);
        fails |= row_verdict(row) == VERDICT_FAIL;
        is_open |= is_undecided(row);
    }
    if (run->notes.size > 0) // without its last line end
        text_print(&run->summary, "\n%.*s", (int)run->notes.size - 1, run->notes.bytes);
    library_leave(&callers);
    return !done     ? status_of_error(&error, NULL)
           : fails   ? ULPSCOPE_FAIL
           : is_open ? ULPSCOPE_NOT_RUN
                     : ULPSCOPE_PASS;
}

static ulpscope_status run_code(ulpscope_run *run, CallerCode code, const ulpscope_device *device) {
    if (run == NULL)
        return ULPSCOPE_WRONG_CALL;
    begin_call(run, code, device);
    return carry_out(run);
}

ulpscope_status ulpscope_run_function(ulpscope_run *run, ulpscope_function function) {
    return run_code(run, (CallerCode){.function = function}, NULL);
}

ulpscope_status ulpscope_run_callback(ulpscope_run *run, ulpscope_device *device,
                                      ulpscope_callback callback, void *context) {
    return run_code(
        run,
        (CallerCode){.callback = callback, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER},
        device);
}

static int carry_out_for_queue(void *run, CallQueue *queue) {
    (void)queue;
    return (int)carry_out(run);
}

static bool start_calls(ulpscope_run *run, const ulpscope_device *device,
                        const ulpscope_provider *providers, int count, Error *error) {
    int modes = 0;
    for (int mode = 0; mode < NAMED_ROUNDING_COUNT; mode++)
        modes += run->request.roundings[mode];
    if (modes > 1)
        return fail(error, ERROR_USAGE, "an operator rounds in its own way: name one mode");
    if (run->request.checks.checked_exceptions != 0)
        return fail(error, ERROR_USAGE,
                    "an operator on arrays has no exception flags or errno to check");
    if (device == NULL && run->request.batching.size > 1 << MOST_HOST_BATCH_LOG2)
        return fail(error, ERROR_USAGE, "on the host, --batch is at most 2^%d",
                    MOST_HOST_BATCH_LOG2);
    begin_call(run, (CallerCode){0}, device);
    if (!name_providers(&run->code, providers, count, error))
        return false;
    run->code.queue = run->crash_state != NULL ? call_queue_new(&run->crash_state->halts) : NULL;
    return (run->code.queue != NULL || fail_for_memory(error)) &&
           call_queue_start(run->code.queue, carry_out_for_queue, run, error);
}

ulpscope_status ulpscope_run_start(ulpscope_run *run, ulpscope_device *device,
                                   const ulpscope_provider *providers, int provider_count,
                                   ulpscope_calls **calls, ulpscope_message *message) {
    Error error;
    if (message != NULL)
        message->text[0] = '\0';
    bool ok = ((run != NULL && calls != NULL) ||
               fail(&error, ERROR_USAGE, "the run, or the place for its calls, is NULL")) &&
              start_calls(run, device, providers, provider_count, &error);
    if (calls != NULL)
        *calls = ok ? run->code.queue : NULL;
    return ok ? ULPSCOPE_PASS : status_of_error(&error, message);
}

const char *ulpscope_run_summary(const ulpscope_run *run) {
    return run != NULL ? text_string(&run->summary) : "the run is NULL";
}
const char *ulpscope_run_json(const ulpscope_run *run) {
    return run != NULL ? text_string(&run->json) : "";
}

// Over all rows. Without any, the error is a NaN.
static Measures total(const ulpscope_run *run) {
    Rows rows = run != NULL ? run->results.rows : (Rows){0};
    Measures sum = {.max_ulp = rows.count > 0 ? 0 : NOT_A_NUMBER};
    FOR_EACH (row, rows) {
        const RowExample *only = row->evaluation;
        Measures own = only == NULL
                           ? row->measures
                           : (Measures){.inputs = 1,
                                        .misrounded = !only->steps.known || only->steps.value > 0,
                                        .violations = row_verdict(row) == VERDICT_FAIL,
                                        .max_ulp = only->ulp.value};
        sum.inputs += own.inputs;
        sum.misrounded += own.misrounded;
        sum.violations += own.violations;
        sum.max_ulp = own.max_ulp > sum.max_ulp ? own.max_ulp : sum.max_ulp;
    }
    return sum;
}

double ulpscope_run_max_ulp(const ulpscope_run *run) { return total(run).max_ulp; }

double ulpscope_run_share_of_bound(const ulpscope_run *run) {
    double largest = NOT_A_NUMBER;
    Rows rows = run != NULL ? run->results.rows : (Rows){0};
    FOR_EACH (row, rows) {
        const RowExample *worst =
            row->evaluation != NULL ? row->evaluation : row->measures.worst_against_bound;
        if (worst != NULL && worst->share.known && !(worst->share.value <= largest))
            largest = worst->share.value;
    }
    return largest;
}

uint64_t ulpscope_run_inputs(const ulpscope_run *run) { return (u64)total(run).inputs; }
uint64_t ulpscope_run_misrounded(const ulpscope_run *run) { return (u64)total(run).misrounded; }
uint64_t ulpscope_run_violations(const ulpscope_run *run) { return (u64)total(run).violations; }
