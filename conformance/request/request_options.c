#include "conformance/request/request_options.h"

#include <stddef.h>
#include <string.h>

#include "conformance/oracle/numbers.h"
#include "support/process.h"
#include "support/threads.h"

void request_start(Request *request) {
    request->threads = available_cores();
    request->inputs.seed = DEFAULT_SEED;
}

static bool add_rounding(Request *request, const char *name, Error *error) {
    bool known = false;
    for (int mode = 0; mode < NAMED_ROUNDING_COUNT; mode++)
        if ((same_text(name, "all") && mode < ROUNDING_COUNT) ||
            same_text(name, rounding_name((Rounding)mode)))
            known = request->roundings[mode] = true;
    return known || fail(error, ERROR_USAGE,
                         "expected nearest, up, down, zero, all or ties-away, not '%s'", name);
}

static bool ask_check(Request *request, const char *name, Error *error) {
    return add_named_check(&request->checks, name, error);
}

static bool ask_tininess(Request *request, const char *name, Error *error) {
    return set_tininess(&request->checks, name, error);
}

static bool add_definitions(Request *request, const char *text, Error *error) {
    return define_formulas(&request->definitions, text, error);
}

static bool add_range(Request *request, const char *value, Error *error) {
    InputRequest *inputs = &request->inputs;
    if (inputs->range_count == MAX_ARITY)
        return fail(error, ERROR_USAGE, "no function has more than %d arguments", MAX_ARITY);
    inputs->ranges[inputs->range_count++] = value;
    return true;
}

bool parse_count_between(const char *value, u64 low, u64 high, u64 *count, Error *error) {
    return (parse_count(value, count) && *count >= low && *count <= high) ||
           fail(error, ERROR_USAGE, "expected a whole number from %llu to %llu, not '%s'",
                (unsigned long long)low, (unsigned long long)high, value);
}

static bool set_seed(Request *request, const char *value, Error *error) {
    request->inputs.has_seed = true;
    return parse_count_between(value, 0, ~0ULL, &request->inputs.seed, error);
}

// The seed may follow, or come from --seed.
static bool set_raw_seed(Request *request, const char *value, Error *error) {
    request->inputs.raw_seed = true;
    return value == NULL || set_seed(request, value, error);
}

static bool set_distribution(Request *request, const char *value, Error *error) {
    for (Distribution kind = DISTRIBUTION_BITS; kind <= DISTRIBUTION_FOCUSED; kind++)
        if (same_text(value, distribution_name(kind))) {
            request->inputs.distribution = kind;
            return true;
        }
    return fail(error, ERROR_USAGE, "expected bits, value or focused, not '%s'", value);
}

static bool set_threads(Request *request, const char *value, Error *error) {
    u64 count = 0;
    bool valid = parse_count_between(value, 1, MAX_THREADS, &count, error);
    request->threads = (int)count;
    request->has_threads = true;
    return valid;
}

static bool set_hard_depth(Request *request, const char *value, Error *error) {
    request->inputs.hard = true;
    return parse_count_between(value, LEAST_HARD_DEPTH, MOST_HARD_DEPTH,
                               &request->inputs.hard_depth, error);
}

static bool set_hard_count(Request *request, const char *value, Error *error) {
    request->inputs.hard = true;
    return parse_count_between(value, 1, 1 << MOST_HARD_COUNT_LOG2, &request->inputs.hard_count,
                               error);
}

static bool set_search_time(Request *request, const char *value, Error *error) {
    static const struct {
        const char *name;
        double seconds;
    } UNITS[] = {{"ms", 1e-3}, {"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}, {"", 1}};
    size_t unit = 0;
    while (!ends_with(value, UNITS[unit].name))
        unit++;
    char number[64];
    double count = 0;
    bool valid = PRINT_TO(number, "%.*s", (int)(strlen(value) - strlen(UNITS[unit].name)), value) &&
                 parse_real(number, &count);
    double seconds = request->search.seconds = count * UNITS[unit].seconds;
    return (valid && seconds >= 1e-3 && seconds <= 7 * 86400) ||
           fail(error, ERROR_USAGE, "expected a time from 1ms to 168h, as 10s or 5m, not '%s'",
                value);
}

static bool set_restarts(Request *request, const char *value, Error *error) {
    return parse_count_between(value, 1, 1 << 24, &request->search.restarts, error);
}

static bool set_method(Request *request, const char *value, Error *error) {
    for (int method = METHOD_GATHER; method < METHOD_COUNT; method++)
        if (same_text(value, method_name((SearchMethod)method))) {
            request->search.method = (SearchMethod)method;
            return true;
        }
    return fail(error, ERROR_USAGE, "expected gather or grow, not '%s'", value);
}

static bool set_batch(Request *request, const char *value, Error *error) {
    return parse_count_between(value, 1, 1 << MOST_BATCH_LOG2, &request->batching.size, error);
}

typedef enum { SWITCH, EITHER, TEXT, INPUT_COUNT, APPLIED, APPLIED_TO_EACH } Handling;

typedef struct {
    const char *name;
    Handling handling;
    size_t field;
    bool (*apply)(Request *request, const char *value, Error *error);
    const char *off, *on; // the two values of EITHER
} Setting;

#define AT(member) .field = offsetof(Request, member)
static const Setting SETTINGS[] = {
    {"--exhaustive", SWITCH, AT(inputs.exhaustive)},
    {"--edges", SWITCH, AT(inputs.edges)},
    {"--quick", SWITCH, AT(inputs.quick)},
    {"--hard", SWITCH, AT(inputs.hard)},
    {"--no-hard", SWITCH, AT(inputs.no_hard)},
    {"--no-narrow", SWITCH, AT(inputs.no_narrow)},
    {"--no-search", SWITCH, AT(inputs.no_search)},
    {"--hard-depth", APPLIED, .apply = set_hard_depth},
    {"--hard-count", APPLIED, .apply = set_hard_count},
    {"--mirror", SWITCH, AT(inputs.mirrors)},
    {"--raw", SWITCH, AT(inputs.raw)},
    {"--ftz", SWITCH, AT(ftz)},
    {"--require-bound", SWITCH, AT(requires_bound)},
    {"--no-errno", SWITCH, AT(own_code.no_errno)},
    {"--native-bf16", SWITCH, AT(own_code.native_bf16)},
    {"--f16-bits", SWITCH, AT(own_code.f16_bits)},
    {"--inputs", TEXT, AT(inputs.file)},
    {"--profile", TEXT, AT(profile_name)},
    {"--max-ulp", TEXT, AT(limits[BOUND_MAX_ULP])},
    {"--max-norm-ulp", TEXT, AT(limits[BOUND_MAX_NORM_ULP])},
    {"--max-abs", TEXT, AT(limits[BOUND_MAX_ABS])},
    {"--max-rel", TEXT, AT(limits[BOUND_MAX_REL])},
    {"--atol", TEXT, AT(limits[BOUND_ATOL])},
    {"--rtol", TEXT, AT(limits[BOUND_RTOL])},
    {"--random", INPUT_COUNT, AT(inputs.random_count)},
    {"--budget", INPUT_COUNT, AT(inputs.budget)},
    {"--define", APPLIED, .apply = add_definitions},
    {"--range", APPLIED, .apply = add_range},
    {"--seed", APPLIED, .apply = set_seed},
    {"--raw-seed", APPLIED, .apply = set_raw_seed},
    {"--distribution", APPLIED, .apply = set_distribution},
    {"--overflow", EITHER, AT(saturates), .off = "nan", .on = "saturate"},
    {"--oracle", EITHER, AT(mpfr_only), .off = "screened", .on = "mpfr"},
    {"--threads", APPLIED, .apply = set_threads},
    {"--rounding", APPLIED_TO_EACH, .apply = add_rounding},
    {"--check", APPLIED_TO_EACH, .apply = ask_check},
    {"--tininess", APPLIED, .apply = ask_tininess},
    {"--time", APPLIED, .apply = set_search_time},
    {"--expeditions", APPLIED, .apply = set_restarts},
    {"--method", APPLIED, .apply = set_method},
    {"--batch", APPLIED, .apply = set_batch},
    {"--no-tails", SWITCH, AT(batching.no_tails)},
    {"--format", TEXT, AT(format_name)},
};

static const Setting *find_setting(const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        if (same_text(SETTINGS[i].name, name))
            return &SETTINGS[i];
    error_set(error, ERROR_USAGE, "'%s' is no option for inputs or rules", name);
    return NULL;
}

bool is_request_option(const char *name) { return find_setting(name, &(Error){0}) != NULL; }

bool request_set(Request *request, const char *name, const char *value, Error *error) {
    const Setting *setting = find_setting(name, error);
    if (setting == NULL)
        return false;
    void *field = (char *)request + setting->field;
    if (setting->handling == SWITCH)
        return (*(bool *)field = value == NULL) ||
               fail(error, ERROR_USAGE, "%s takes no value", name);
    if (value == NULL && setting->apply == set_raw_seed)
        return set_raw_seed(request, NULL, error);
    if (value == NULL || *value == '\0')
        return fail(error, ERROR_USAGE, "%s needs a value", name);
    if (setting->handling == TEXT && *(const char **)field != NULL)
        return fail(error, ERROR_USAGE, "%s is given twice", name);
    bool applied = true;
    if (setting->handling == TEXT)
        *(const char **)field = value;
    else if (setting->handling == EITHER)
        applied = (*(bool *)field = same_text(value, setting->on)) ||
                  same_text(value, setting->off) ||
                  fail(error, ERROR_USAGE, "expected %s or %s, not '%s'", setting->off, setting->on,
                       value);
    else if (setting->handling == INPUT_COUNT)
        applied = parse_count_between(value, 1, 1ULL << INPUT_LIMIT_LOG2, field, error);
    else if (setting->handling == APPLIED)
        applied = setting->apply(request, value, error);
    else
        for (char *rest = request_keep(request, value, strlen(value)); applied && rest != NULL;)
            applied = setting->apply(request, trim(strsep(&rest, ",")), error);
    return applied || fail(error, error->kind, "%s: %s", name, error->message);
}

bool request_set_all(Request *request, const char *line, Error *error) {
    Command words = {0};
    Text store = {0};
    bool ok = command_add_line(&words, line, &store, error);
    for (unsigned i = 0; ok && i < words.count; i++) {
        char *value = request_keep(request, words.words[i], strlen(words.words[i]));
        const char *name = strsep(&value, "=");
        const Setting *setting = find_setting(name, error);
        const char *next = i + 1 < words.count ? words.words[i + 1] : "--";
        if (setting != NULL && setting->handling != SWITCH && value == NULL &&
            !starts_with(next, "--")) {
            value = request_keep(request, next, strlen(next));
            i++;
        }
        ok = request_set(request, name, value, error);
    }
    text_free(&store);
    return ok && (!request->out_of_memory || fail_for_memory(error));
}

bool finalize_search(Request *request, Error *error) {
    enum { DEFAULT_SEARCH_SECONDS = 10 };
    if (request->searches && request->search.count == 0 && request->search.seconds == 0)
        request->search.seconds = DEFAULT_SEARCH_SECONDS;
    if (request->search.count > 0 && request->search.seconds > 0)
        return fail(error, ERROR_USAGE, "give --time or --budget, not both");
    if (request->search.restarts > request->search.count)
        return fail(error, ERROR_USAGE,
                    "--expeditions needs a budget of at least as many evaluations");
    if (request->search.method != METHOD_USUAL && !request->searches && request->search.count == 0)
        return fail(error, ERROR_USAGE, "--method is that of a search: give --search too");
    return true;
}

bool request_finalize(Request *request, bool has_rules, Error *error) {
    const char *bound = first_bound_option(request->limits);
    if (request->profile_name != NULL && bound != NULL)
        return fail(error, ERROR_USAGE, "give --profile or %s, not both", bound);
    if (request->inputs.raw_seed && request->inputs.distribution > DISTRIBUTION_BITS)
        return fail(error, ERROR_USAGE,
                    "--raw-seed gives LLVM's stream, which is --distribution bits");
    if (request->inputs.budget > 0 && inputs_are_named(&request->inputs))
        return fail(error, ERROR_USAGE,
                    "--budget chooses the inputs itself: leave out --exhaustive, --random, "
                    "--edges, --inputs and --quick");
    if (request->inputs.hard && request->inputs.no_hard)
        return fail(error, ERROR_USAGE, "give --hard or --no-hard, not both");
    if (request->inputs.hard_count > 0 && request->inputs.exhaustive)
        return fail(error, ERROR_USAGE,
                    "--hard --exhaustive takes every hard case: leave out --hard-count");
    if (memchr(request->roundings, true, sizeof request->roundings) == NULL)
        request->roundings[ROUND_NEAREST] = true;
    const char *name = request->profile_name != NULL ? request->profile_name : "opencl";
    if (!has_rules && !(bound != NULL ? profile_of_bound(&request->profile, request->limits, error)
                                      : profile_load(&request->profile, name, error)))
        return false;
    Rule checks = {0};
    add_checks_of(&checks, &request->profile.policy);
    add_checks_of(&checks, &request->checks);
    request->checks = checks;
    return true;
}
