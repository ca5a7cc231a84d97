#include "tools/options/command_line.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "conformance/files/input_file.h"
#include "conformance/files/text_cell.h"
#include "conformance/request/named_suite.h"
#include "conformance/request/provider_choice.h"
#include "conformance/request/request_check.h"
#include "conformance/request/request_options.h"
#include "conformance/results/conditions.h"
#include "support/assert.h"
#include "tools/history/results_file.h"
#include "tools/options/option_table.h"

static const struct {
    const char *name, *operands, *summary;
} COMMANDS[COMMAND_COUNT] = {
    {"run", "FUNCTION...", "measure and judge functions: names, patterns such as 'log*', or all"},
    {"eval", "FUNCTION ARG...", "judge one input"},
    {"search", "FUNCTION...", "hunt for the largest error among too many inputs to sweep"},
    {"merge", "SHARD.json...", "join the results of all the shards of a run or a search"},
    {"generate", "FUNCTION --output FILE", "write inputs to a file, to record outputs elsewhere"},
    {"diff", "OLD.json NEW.json", "what got worse, better, new or missing"},
    {"report", "RESULTS...",
     "a site, Markdown, CSV or JUnit XML from results files, or a folder of them"},
    {"reproduce", "RESULTS.json [FUNCTION...]",
     "print a program that shows the failures without ulpscope"},
    {"nightly", "CONFIG", "run, store, diff and report, in one step"},
    {"arrays", "EXPECTED ACTUAL", "compare two arrays: .npy, raw or text"},
    {"list", "[functions|formats|providers|profiles|PROFILE]",
     "what there is; or a profile's text, to copy and edit"},
    {"doctor", "", "what works on this machine, and what to do about the rest"},
    {"build-kernels", "[FUNCTION]...",
     "compile the kernels of llvm-libm or hip-math ahead, for machines without clang"},
};

void print_help(CommandId command) {
    if (command == COMMAND_COUNT) {
        printf("ulpscope measures the accuracy of math libraries, on GPUs and CPUs, against "
               "MPFR.\n\nusage: ulpscope COMMAND [OPTION]...\n\n");
        for (int i = 0; i < COMMAND_COUNT; i++)
            printf("  %-15s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
        printf("\nexample: ulpscope run logf sincosf --provider llvm-libm,system\n'ulpscope "
               "COMMAND --help' lists its options.\n");
    } else {
        const char *operands = COMMANDS[command].operands;
        printf("usage: ulpscope %s %s%s[OPTION]...\n%s\n\n", COMMANDS[command].name, operands,
               *operands != '\0' ? " " : "", COMMANDS[command].summary);
        for (const OptionRow *row = OPTION_TABLE; row->name != NULL; row++)
            if (row->commands >> command & 1)
                printf("  %s %-*s %s\n", row->name, 30 - (int)strlen(row->name),
                       row->value_name != NULL ? row->value_name : "", row->help);
    }
    printf("\nexit status: 0 passed, 1 a violation, regression or mismatch, 2 a wrong call, 3 "
           "not run\n");
}

Status complain(const Error *error) {
    fprintf(stderr, "ulpscope: %s\n", error->message);
    return error->kind == ERROR_USAGE ? STATUS_WRONG_CALL : STATUS_NOT_RUN;
}

static bool apply_value(Options *options, const OptionRow *row, const char *value, Error *error) {
    if (row->kind == OPTION_OWN_CODE)
        return choose_own_code(&options->request, row->name + strlen("--"), value, error);
    if (row->kind == OPTION_APPLIED)
        return row->apply(options, value, error);
    if (row->kind == OPTION_VALUES) {
        Values *values = (Values *)((char *)options + row->field);
        if (values->count == (int)COUNT_OF(values->values))
            return fail(error, ERROR_USAGE, "given too often");
        values->values[values->count++] = value;
        return true;
    }
    assert(value != NULL); // every list has a value_name
    for (char *rest = request_keep(&options->request, value, strlen(value)); rest != NULL;)
        if (!row->apply(options, trim(strsep(&rest, ",")), error))
            return false;
    return true;
}

// Takes --name VALUE or --name=VALUE, and moves *at past it.
static bool parse_option(Options *options, char ***at, Error *error) {
    const char *word = same_text(**at, "-h") ? "--help" : **at;
    size_t length = strcspn(word, "=");
    const OptionRow *row = find_option(word, length, options->command);
    const char *command = options->argv[1];
    if (row == NULL)
        return fail(error, ERROR_USAGE, "%s has no option %.*s; see 'ulpscope %s --help'", command,
                    (int)length, word, command);
    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    const char *next =
        (*at)[1] != NULL && row->value_name != NULL && value == NULL ? (*at)[1] : NULL;
    bool is_seed = same_text(row->name, "--raw-seed"); // whose value is optional
    if (next != NULL && (is_seed ? isdigit((unsigned char)*next) != 0
                                 : !starts_with(next, "--") || same_text(row->name, "--cflags")))
        value = *++*at;
    void *field = (char *)options + row->field;
    if (row->value_name == NULL && row->kind == OPTION_FIELD)
        return (*(bool *)field = value == NULL) ||
               fail(error, ERROR_USAGE, "%s takes no value", row->name);
    if (value == NULL && options->command == COMMAND_ARRAYS && same_text(row->name, "--json"))
        value = "-";
    if (row->value_name != NULL && (value == NULL ? !is_seed : *value == '\0'))
        return fail(error, ERROR_USAGE, "%s needs a value: %s %s", row->name, row->name,
                    row->value_name);
    if (row->kind == OPTION_IN_REQUEST)
        return request_set(&options->request, row->name, value, error);
    if (row->kind != OPTION_FIELD)
        return apply_value(options, row, value, error) ||
               fail(error, error->kind, "%s: %s", row->name, error->message);
    if (*(const char **)field != NULL)
        return fail(error, ERROR_USAGE, "%s is given twice", row->name);
    *(const char **)field = value;
    return true;
}

bool parse_options(Options *options, char **argv, Error *error) {
    memset(options, 0, sizeof *options);
    options->argv = argv;
    options->timeout = 300;
    request_start(&options->request);
    while (options->command < COMMAND_COUNT && !same_text(COMMANDS[options->command].name, argv[1]))
        options->command++;
    if (options->command == COMMAND_COUNT)
        return fail(error, ERROR_USAGE, "unknown command '%s'; see 'ulpscope --help'", argv[1]);

    bool only_words = false;
    for (char **at = argv + 2; *at != NULL; at++) {
        // One dash starts a negative number, not an option.
        bool is_word = only_words || !(starts_with(*at, "--") || same_text(*at, "-h"));
        if (is_word && options->word_count == MAX_WORDS)
            return fail(error, ERROR_USAGE, "more than %d functions or files are named", MAX_WORDS);
        if (is_word)
            options->words[options->word_count++] = *at;
        else if (same_text(*at, "--"))
            only_words = true;
        else if (!parse_option(options, &at, error))
            return false;
    }
    return true;
}

void options_free(Options *options) {
    arena_free(&options->known.arena);
    text_list_free(&options->excluded);
    results_free(&options->replayed);
    request_free(&options->request);
}

static void add_part(Request *request, const char *part) {
    if ((unsigned)request->argument_count < MAX_ARITY)
        request->arguments[request->argument_count] = part;
    request->argument_count++;
}

// A complex function also takes both parts in one word. With a word for each complex argument, a
// real one has the imaginary part 0. Too many are refused later, by their count.
static void add_argument(Request *request, const char *word, int words) {
    const Function *function = request->cases[0].function;
    Text cells = {0};
    if (is_complex(function) && split_complex_numbers(word, 1, &cells)) {
        request->out_of_memory |= cells.failed;
        char *parts = request_keep(request, text_string(&cells), cells.size);
        while (parts != NULL && *parts != '\0')
            add_part(request, strsep(&parts, " "));
    } else {
        add_part(request, word);
        if (is_complex(function) && 2 * words == function->signature.arity)
            add_part(request, "0");
    }
    text_free(&cells);
}

static bool take_words(Options *options, Error *error) {
    Request *request = &options->request;
    bool eval = options->command == COMMAND_EVAL;
    if (options->word_count < 1 + eval && (eval || options->suite == NULL))
        return fail(error, ERROR_USAGE, "%s needs a function%s, as in 'ulpscope %s logf%s'",
                    options->argv[1], eval ? " and its arguments" : "", options->argv[1],
                    eval ? " 0.5" : "");
    if (eval && options->word_count > 1 + MAX_ARITY)
        return fail(error, ERROR_USAGE, "no function has more than %d arguments", MAX_ARITY);
    for (int i = 0; i < options->word_count; i++) {
        bool literal = false;
        if (eval && i > 0)
            add_argument(request, options->words[i], options->word_count - 1);
        else if (!choose_functions(request, options->words[i], wanted_formats(options), &literal,
                                   error))
            return false;
        if (literal)
            options->literal_functions[options->literal_count++] = options->words[i];
    }
    return true;
}

// A function that was named and then excluded is no longer one that must run.
static bool apply_exclusions(Options *options, Error *error) {
    Request *request = &options->request;
    const TextList *excluded = &options->excluded;
    for (size_t i = 0; i < excluded->count; i++)
        if (!has_chosen(request, excluded->texts[i]))
            options->idle_exclusion = excluded->texts[i];
    int kept = 0;
    bool was_chosen[MAX_WORDS] = {false};
    for (int i = 0; i < options->literal_count; i++)
        was_chosen[i] = has_chosen(request, options->literal_functions[i]);
    for (size_t i = 0; i < excluded->count; i++)
        if (!exclude_functions(request, excluded->texts[i], error))
            return fail(error, error->kind, "--exclude: %s", error->message);
    for (int i = 0; i < options->literal_count; i++)
        if (!was_chosen[i] || has_chosen(request, options->literal_functions[i]))
            options->literal_functions[kept++] = options->literal_functions[i];
    options->literal_count = kept;
    return true;
}

// With another suite's file, a pattern means the functions that it has. If that leaves none,
// reading it for the first says why.
static void drop_functions_without_cases(Options *options) {
    Request *request = &options->request;
    bool offered[MAX_FUNCTIONS];
    if (request->inputs.file == NULL || options->literal_count == options->word_count ||
        !survey_suite_file(request->inputs.file, offered))
        return;
    int kept = 0;
    for (const Case *wanted = request->cases; wanted < request->cases + request->case_count;
         wanted++) {
        bool keeps = offered[wanted->function->index];
        for (int i = 0; i < options->literal_count; i++)
            keeps |= same_text(options->literal_functions[i], wanted->function->symbol) ||
                     same_text(options->literal_functions[i], wanted->function->name);
        if (keeps)
            request->cases[kept++] = *wanted;
    }
    request->without_cases = kept > 0 ? request->case_count - kept : 0;
    request->case_count -= request->without_cases;
}

static bool check_combination(const Options *options, Error *error) {
    const Request *request = &options->request;
    if ((request->fresh_count > 0 || (request->search.count > 0 && !request->searches)) &&
        !options->has_fresh_seed)
        return fail(error, ERROR_USAGE, "--fresh and --search need a --fresh-seed");
    if (options->got != NULL && request->provider_count > 0)
        return fail(error, ERROR_USAGE,
                    "--got stands in place of a provider: leave out --provider and your own code");
    if (options->got != NULL && request->case_count > 1)
        return fail(error, ERROR_USAGE, "--got is one result: name one, such as %s",
                    request->cases[0].function->name);
    return true;
}

static bool has_rules_of_suite(const Options *options) {
    return options->suite != NULL && options->request.profile_name == NULL &&
           first_bound_option(options->request.limits) == NULL;
}

static bool is_for_one_function(const Options *options) {
    const Request *request = &options->request;
    bool is_one = options->got != NULL || options->command == COMMAND_GENERATE;
    for (int i = 0; i < options->symbols.count; i++)
        is_one |= strstr(options->symbols.values[i], "{}") == NULL;
    for (int i = 0; i < request->provider_count; i++)
        is_one |= same_text(request->providers[i].name, "outputs");
    return is_one;
}

bool complete_request(Options *options, Error *error) {
    Request *request = &options->request;
    bool own_rules = has_rules_of_suite(options);
    request->searches = options->command == COMMAND_SEARCH;
    request->may_be_vast = options->checkpoint != NULL || options->ranks != NULL;
    request->is_divided = request->may_be_vast || request->shard_count > 0 || options->all_devices;
    if (options->workers > 0 && (options->all_devices || options->ranks != NULL))
        return fail(error, ERROR_USAGE, "leave out --workers: %s has one worker",
                    options->all_devices ? "with --device all, each GPU" : "each rank");
    if (!take_words(options, error) ||
        (options->suite != NULL &&
         !load_named_suite(request, options->suite, wanted_formats(options),
                           own_rules ? &request->profile : NULL, error)) ||
        !apply_exclusions(options, error))
        return false;
    if (is_for_one_function(options))
        leave_out_incidental(request);
    if (!finalize_search(request, error) || !check_combination(options, error) ||
        !complete_providers(options, error))
        return false;
    drop_functions_without_cases(options);
    request->replayed = options->replay != NULL ? &options->replayed.rows : NULL;
    if (options->replay != NULL &&
        !read_results(options->replay, READ_WHOLE, &options->replayed, error))
        return fail(error, ERROR_USAGE, "%s", error->message);
    if (!request_finalize(request, own_rules, error))
        return false;
    leave_out_unsuited(request);
    return options->got == NULL || check_needs_no_calls(&request->checks, "--got", error);
}

Texts rule_words(Arena *arena, const Options *options) {
    return request_rule_words(arena, &options->request,
                              has_rules_of_suite(options) ? options->suite : NULL);
}
