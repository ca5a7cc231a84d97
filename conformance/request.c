#include "conformance/request.h"

#include <fnmatch.h>
#include <string.h>

#include "conformance/numbers.h"
#include "conformance/roster.h"

static void add_function(Request *request, const Function *function) {
    for (int i = 0; i < request->function_count; i++)
        if (request->functions[i] == function)
            return;
    request->functions[request->function_count++] = function;
}

static bool matches(const char *word, const Function *function) {
    return same_text(word, "all") || fnmatch(word, function->name, 0) == 0 ||
           fnmatch(word, function->symbol, 0) == 0;
}

bool choose_functions(Request *request, const char *word, u32 formats, bool *literal,
                      Error *error) {
    *literal = !same_text(word, "all") && strpbrk(word, "*?[") == NULL;
    const Function *other_format = NULL;
    bool found = false;
    for (const Function *function = all_functions(); function < all_functions() + FUNCTION_COUNT;
         function++) {
        if (!matches(word, function))
            continue;
        bool wanted = (formats >> function->format & 1) != 0;
        if (wanted)
            add_function(request, function);
        else
            other_format = function;
        found |= wanted;
    }
    if (found)
        return true;
    if (other_format != NULL && *literal)
        return fail(error, ERROR_USAGE, "%s is an %s function, which --format leaves out", word,
                    format_name(other_format->format));
    return fail(error, ERROR_USAGE, "%s '%s'%s; see 'ulpscope list functions'",
                *literal ? "unknown function" : "no function matches", word,
                other_format != NULL ? " in that format" : "");
}

bool parse_input(const Request *request, const Function *function, Input *input, Error *error) {
    const Signature *signature = &function->signature;
    *input = (Input){{0}};
    if (request->argument_count != signature->arity)
        return fail(error, ERROR_USAGE, "%s takes %d argument%s, not %d", function->symbol,
                    signature->arity, signature->arity == 1 ? "" : "s", request->argument_count);
    for (int i = 0; i < signature->arity; i++)
        if (!parse_value(signature->arguments[i], request->arguments[i], &input->bits[i], NULL,
                         error))
            return false;
    return true;
}

bool check_request(const Request *request, Error *error) {
    for (int i = 0; i < request->provider_count; i++)
        if (!check_provider_name(request->providers[i], error))
            return false;
    for (int i = 0; i < request->function_count; i++) {
        Input input;
        InputPlan plan = {0};
        bool sound = request->argument_count > 0
                         ? parse_input(request, request->functions[i], &input, error)
                         : plan_inputs(&request->inputs, request->functions[i], &plan, error);
        input_plan_free(&plan);
        if (!sound)
            return false;
    }
    return true;
}

Task task_for(const Request *request, const Function *function, Rounding rounding) {
    return (Task){function->signature, rounding,
                  profile_rule(&request->profile, function, rounding, NULL)};
}
