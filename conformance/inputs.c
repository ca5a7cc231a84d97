#include "conformance/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/numbers.h"
#include "support/text.h"

// An end beyond the range of a format without infinity stops at its largest value.
static bool parse_end(FormatId format, const char *text, u64 *bits, Error *error) {
    Format layout = format_of(format);
    double value = 0;
    if (!parse_real(text, &value))
        return fail(error, ERROR_USAGE, "'%s' is not a number", text);
    double largest =
        format == FORMAT_I32 ? INT32_MAX : format_value(layout, format_largest(layout));
    if (layout.kind != KIND_IEEE && double_abs(value) > largest) {
        *bits = format_encode(layout, value < 0,
                              format_largest(layout) - (format == FORMAT_I32 && value > 0));
        return true;
    }
    bool symbolic = strchr(text, '^') != NULL || ends_with(text, "pi");
    return parse_value(format, symbolic ? value_text(FORMAT_F64, double_bits(value)).text : text,
                       bits, NULL, error);
}

static bool parse_range(FormatId format, const char *text, IndexedRange *range, Error *error) {
    const char *colon = strchr(text, ':');
    char low_text[256];
    if (colon == NULL || !PRINT_TO(low_text, "%.*s", (int)(colon - text), text))
        return fail(error, ERROR_USAGE, "--range needs LO:HI, not '%s'", text);
    u64 low = 0;
    u64 high = 0;
    if (!parse_end(format, low_text, &low, error) || !parse_end(format, colon + 1, &high, error))
        return fail(error, ERROR_USAGE, "--range %s: %s", text, error->message);
    if (position_of(format_of(format), low) > position_of(format_of(format), high))
        return fail(error, ERROR_USAGE, "--range %s is empty: LO is above HI", text);
    *range = range_between(format_of(format), low, high);
    return true;
}

static bool choose_ranges(const InputRequest *request, const Function *function, InputPlan *plan,
                          Error *error) {
    const Signature *signature = &function->signature;
    if (request->range_count != 0 && request->range_count != signature->arity)
        return fail(error, ERROR_USAGE,
                    "%s has %d argument%s: give --range once for each, or not at all",
                    function->name, signature->arity, signature->arity == 1 ? "" : "s");
    for (int i = 0; i < signature->arity; i++) {
        plan->ranges[i] = range_of_all(format_of(signature->arguments[i]));
        if (request->range_count != 0 &&
            !parse_range(signature->arguments[i], request->ranges[i], &plan->ranges[i], error))
            return false;
    }
    return true;
}

// Saturates.
static u64 count_combinations(const InputPlan *plan, int arity) {
    u64 count = 1;
    for (int i = 0; i < arity; i++)
        if (plan->ranges[i].last_index == ~0ULL ||
            __builtin_mul_overflow(count, plan->ranges[i].last_index + 1, &count))
            return ~0ULL;
    return count;
}

static Generator *add_part(InputPlan *plan, const char *name, GeneratorKind kind, u64 count) {
    InputPart *part = &plan->parts[plan->part_count++];
    *part = (InputPart){name, {.kind = kind}, count};
    memcpy(part->generator.ranges, plan->ranges, sizeof plan->ranges);
    plan->count += count;
    return &part->generator;
}

bool plan_inputs(const InputRequest *request, const Function *function, InputPlan *plan,
                 Error *error) {
    *plan = (InputPlan){0};
    if (!choose_ranges(request, function, plan, error))
        return false;
    u64 combinations = count_combinations(plan, function->signature.arity);
    bool exhaustive = request->exhaustive;
    u64 random_count =
        request->random_count == 0 && request->quick ? 1 << 20 : request->random_count;
    if (!exhaustive && random_count == 0) {
        exhaustive = combinations <= 1ULL << 32;
        random_count = exhaustive ? 0 : 1 << 28;
    }
    if (exhaustive && combinations > 1ULL << INPUT_LIMIT_LOG2)
        return fail(error, ERROR_USAGE,
                    "%s has more than 2^%d inputs, too many for --exhaustive: narrow --range, or "
                    "use --random",
                    function->name, INPUT_LIMIT_LOG2);
    if (random_count > 1ULL << INPUT_LIMIT_LOG2)
        return fail(error, ERROR_USAGE, "--random is limited to 2^%d inputs", INPUT_LIMIT_LOG2);
    if (exhaustive)
        add_part(plan, "exhaustive", GENERATE_EXHAUSTIVE, combinations);
    if (random_count > 0)
        add_part(plan, "random", GENERATE_RANDOM, random_count)->key = random_key(request->seed);
    return true;
}

void input_plan_free(InputPlan *plan) {
    for (int i = 0; i < plan->part_count; i++)
        free((void *)plan->parts[i].generator.listed);
    plan->part_count = 0;
}
