#include "conformance/inputs/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/files/input_file.h"
#include "conformance/inputs/edges.h"
#include "conformance/inputs/focus.h"
#include "conformance/inputs/range_text.h"
#include "device_code/functions/definitions.h"
#include "device_code/rules/verdict.h"
#include "providers/platforms/cpu/cpu.h"
#include "support/assert.h"

bool check_feasible(const Function *function, const Input *input, Error *error) {
    for (int i = 0; i < function->signature.arity; i++) {
        FormatId format = function->signature.arguments[i];
        if (input->bits[i] > format_all_bits(format_of(format)))
            return fail(error, ERROR_USAGE, "%s has no NaN, and lies in the low %d bits of a byte",
                        format_name(format), format_width(format_of(format)));
    }
    return !has_order(function) ||
           format_magnitude(format_of(FORMAT_I32), input->bits[0]) <= ORDER_LIMIT ||
           fail(error, ERROR_USAGE,
                "the order of %s is limited to -%d..%d: beyond that MPFR takes seconds for one "
                "input",
                function->name, ORDER_LIMIT, ORDER_LIMIT);
}

enum { DEFAULT_WIDTH = 130 }; // of fromfp: past that of any integer type, and binary32's range

// LLVM's suite draws no NaN.
static IndexedRange default_range(const InputRequest *request, const Function *function,
                                  int argument) {
    Format format = format_of(function->signature.arguments[argument]);
    if (has_order(function) && argument == 0)
        return range_between(format, format_encode(format, true, DEFAULT_ORDER), DEFAULT_ORDER);
    if (has_width(function) && argument > 0)
        return range_between(format, 0, argument == 1 ? INT_TIES_EVEN : DEFAULT_WIDTH);
    if (request->raw_seed && format.kind != KIND_INTEGER)
        return range_of_positions(0, position_of(format, line_top_magnitude(format)));
    return range_of_all(format);
}

static bool choose_ranges(const InputRequest *request, const Function *function, InputPlan *plan,
                          Error *error) {
    const Signature *signature = &function->signature;
    if (request->range_count != 0 && request->range_count != signature->arity)
        return fail(error, ERROR_USAGE,
                    "%s has %d argument%s: give --range once for each, or not at all",
                    function->name, signature->arity, signature->arity == 1 ? "" : "s");
    for (int i = 0; i < signature->arity; i++) {
        plan->ranges[i] = default_range(request, function, i);
        if (request->range_count != 0 &&
            !parse_range(signature->arguments[i], request->ranges[i], &plan->ranges[i], error))
            return false;
    }
    Format first = format_of(signature->arguments[0]);
    Input low = {{range_encoding(first, plan->ranges, 0)}};
    Input high = {{range_encoding(first, plan->ranges, plan->ranges[0].last_index)}};
    return check_feasible(function, &low, error) && check_feasible(function, &high, error);
}

Count count_combinations(const InputPlan *plan, Signature signature) {
    Count count = 1;
    for (int i = 0; i < signature.arity; i++)
        if (__builtin_mul_overflow(
                count,
                count_min(range_span(format_of(signature.arguments[i]), &plan->ranges[i]),
                          MOST_INPUTS) +
                    1,
                &count) ||
            count > MOST_INPUTS)
            return MOST_INPUTS + 1;
    return count;
}

static InputPart *add_part(InputPlan *plan, const char *name, GeneratorKind kind, Count count) {
    InputPart *part = &plan->parts[plan->part_count++];
    *part = (InputPart){.name = name, .generator = {.kind = kind}, .count = count};
    memcpy(part->generator.ranges, plan->ranges, sizeof plan->ranges);
    plan->count += count;
    return part;
}

// How many cases the file has, if they can be used where they lie; otherwise 0.
static bool count_packed(const InputRequest *request, Signature signature, ArrayFile *file,
                         u64 *count, Error *error) {
    *count = 0;
    if (!array_file_open(file, request->file))
        return true;
    if (!file->is_npy)
        return !is_raw_file(request->file, request->raw) ||
               count_raw_records(file, request->file, packed_input_size(signature), count, error);
    if (signature.arity % 2 == 0)
        npy_split_complex(&file->header);
    bool direct = npy_is_direct(file) && npy_has_cases_of(&file->header, signature.arity);
    for (int i = 0; i < signature.arity; i++)
        direct = direct && npy_holds_encodings(&file->header, signature.arguments[i]);
    *count = direct ? file->header.count / (u64)signature.arity : 0;
    return true;
}

static bool unpack(const InputPlan *plan, Signature signature, InputFile *file, Error *error) {
    assert(plan->mapped.data != NULL);
    Generator generator = {.kind = GENERATE_LISTED, .packed = plan->mapped.data};
    file->inputs = malloc(file->count * sizeof *file->inputs);
    for (u64 i = 0; file->inputs != NULL && i < file->count; i++)
        file->inputs[i] = generate_input(&generator, signature, i);
    return file->inputs != NULL || fail_for_memory(error);
}

static bool add_file(const InputRequest *request, const Function *function, InputPlan *plan,
                     Error *error) {
    InputFile file = {0};
    bool counted = count_packed(request, function->signature, &plan->mapped, &file.count, error);
    if (file.count > 0 && !plan->mapped.is_npy)
        note_if_text(plan->mapped.bytes, plan->mapped.size, &file.notes);
    else if (file.count > 0)
        note_integer_array(&plan->mapped.header, function->format, true, &file.notes);
    plan->notes = file.notes;
    bool as_they_are = request->range_count == 0 && !request->mirrors;
    // Many are used where they lie. A copy would be up to 64 times as large.
    if (counted && file.count > (as_they_are ? 1 << 16 : MAX_INPUT_CASES)) {
        Generator *generator = &add_part(plan, "file", GENERATE_LISTED, file.count)->generator;
        generator->packed = plan->mapped.data;
        bool ok = as_they_are ||
                  fail(error, ERROR_USAGE, "%s: %s at most 2^23 cases of a file", request->file,
                       request->mirrors ? "--mirror takes" : "--range chooses among");
        for (u64 i = 0;
             ok && i < file.count &&
             (has_order(function) || format_of(function->format).kind == KIND_ALL_FINITE);
             i++)
            ok = check_feasible(
                function, (Input[]){generate_input(generator, function->signature, i)}, error);
        return ok;
    }
    if (!counted || !(file.count > 0 ? unpack(plan, function->signature, &file, error)
                                     : read_function_inputs(request->file, function, ORDER_LIMIT,
                                                            &file, error)))
        return fail(error, error->kind, "%s (read for %s)", error->message, function->name);
    u64 given = file.count, kept = 0;
    if (request->mirrors && !add_mirrors(&file, function->signature, error)) {
        free(file.inputs);
        return fail(error, error->kind, "%s with --mirror: %s", request->file, error->message);
    }
    plan->mirror_count = file.count - given;
    bool feasible = true;
    for (u64 i = 0; i < file.count && feasible; i++)
        if (request->range_count == 0 || input_is_within(function, plan->ranges, &file.inputs[i])) {
            feasible = check_feasible(function, &file.inputs[i], error);
            file.inputs[kept++] = file.inputs[i];
        }
    add_part(plan, "file", GENERATE_LISTED, kept)->generator.listed = file.inputs;
    plan->notes = file.notes;
    plan->outside_count = file.count - kept;
    return feasible &&
           (kept > 0 || fail(error, ERROR_USAGE, "no case of %s is within --range", request->file));
}

void write_input_notes(const InputRequest *request, const Function *function, const InputPlan *plan,
                       Text *notes) {
    for (int i = 0; i < request->range_count; i++)
        note_if_outside(function->signature.arguments[i], request->ranges[i], &plan->ranges[i],
                        notes);
    write_read_notes(&plan->notes, request->file, format_name(function->format), notes);
    if (request->mirrors && request->file != NULL)
        text_print(notes, "note: --mirror adds %llu to the cases of %s\n",
                   (unsigned long long)plan->mirror_count, request->file);
    if (plan->outside_count > 0)
        text_print(notes, "note: --range leaves out %llu of the cases of %s\n",
                   (unsigned long long)plan->outside_count, request->file);
}

// A formula's screen may decide what its reference leaves open, which would give other inputs.
static const CpuScreen *screen_to_plan(const InputRequest *request, const Function *function) {
    return request->mpfr_only || formula_of(function) != NULL ? NULL : best_cpu_screen(function);
}

static bool add_edges(const InputRequest *request, const Function *function, InputPlan *plan,
                      Error *error) {
    Text inputs = {0};
    list_edges_with(screen_to_plan(request, function), function, plan->ranges, &inputs);
    InputPart *part = add_part(plan, "edges", GENERATE_LISTED, inputs.size / sizeof(Input));
    part->generator.listed = (Input *)inputs.bytes;
    return !inputs.failed || fail_for_memory(error);
}

static bool add_random(const InputRequest *request, const Function *function, u64 count,
                       InputPlan *plan, Error *error) {
    plan->distribution = request->distribution;
    if (plan->distribution == DISTRIBUTION_DEFAULT)
        plan->distribution = request->range_count > 0 || request->raw_seed ? DISTRIBUTION_BITS
                                                                           : DISTRIBUTION_FOCUSED;
    bool boxed = plan->distribution != DISTRIBUTION_BITS;
    InputPart *part = add_part(plan, "random", boxed ? GENERATE_BOXED : GENERATE_RANDOM, count);
    part->generator.key = request->raw_seed ? request->seed : random_key(request->seed);
    part->generator.whole_second = request->whole_second;
    part->seed = request->seed;
    part->raw_seed = request->raw_seed;
    if (!boxed)
        return true;
    Box *boxes = arena_copy(&plan->arena, NULL, BOX_COUNT * sizeof *boxes);
    part->generator.boxes = boxes;
    if (boxes == NULL)
        return fail_for_memory(error);
    if (plan->distribution == DISTRIBUTION_VALUE)
        boxes_by_value(function, plan->ranges, boxes);
    else
        boxes_in_focus(screen_to_plan(request, function), function, plan->ranges, boxes);
    return true;
}

bool inputs_are_named(const InputRequest *request) {
    return request->exhaustive || request->edges || request->quick || request->random_count > 0 ||
           request->file != NULL || (request->hard && request->budget == 0);
}

HardRequest hard_request_of(const InputRequest *request, bool midpoints) {
    return (HardRequest){.depth = request->hard_depth > 0 ? (int)request->hard_depth
                                                          : DEFAULT_HARD_DEPTH,
                         .count = request->hard_count,
                         .exhaustive = request->exhaustive,
                         .constructs = true,
                         .midpoints = midpoints,
                         .seed = request->seed};
}

bool check_inputs(const InputRequest *request, const Function *function, InputPlan *plan,
                  Error *error) {
    *plan = (InputPlan){.has_ranges = request->range_count > 0};
    if (!choose_ranges(request, function, plan, error))
        return false;
    Count room =
        request->edges || request->quick || request->random_count > 0 || request->file != NULL
            ? MOST_INPUTS / 2 // for the other parts too
            : MOST_INPUTS;
    Count combinations = count_combinations(plan, function->signature);
    HardRequest hard = hard_request_of(request, true);
    if (request->hard && !check_hard_request(&hard, function, combinations, error))
        return false;
    if (request->exhaustive && !request->hard && combinations > room)
        return fail(error, ERROR_USAGE,
                    "%s has more than 2^%s inputs, too many for --exhaustive%s: narrow --range, or "
                    "use --random",
                    function->name, room == MOST_INPUTS ? "64" : "63",
                    room == MOST_INPUTS ? "" : " with other inputs");
    if (request->random_count > 1ULL << INPUT_LIMIT_LOG2)
        return fail(error, ERROR_USAGE, "--random is limited to 2^%d inputs", INPUT_LIMIT_LOG2);
    return request->file == NULL || add_file(request, function, plan, error);
}

u64 affordable_count(const Function *function, u64 count) {
    enum { LEAST = 1 << 12 };
    int slow = is_complex(function) + has_extended(function->signature);
    return slow > 0 && count > LEAST ? (u64)count_max(count >> (slow == 1 ? 10 : 12), LEAST)
                                     : count;
}

u64 requested_count(const InputRequest *request, const Function *function, u64 count) {
    return request->is_for_all && count != AS_MANY_AS_RANDOM ? affordable_count(function, count)
                                                             : count;
}

bool plan_inputs(const InputRequest *request, const Function *function, InputPlan *plan,
                 Error *error) {
    if (!check_inputs(request, function, plan, error))
        return false;
    Count combinations = count_combinations(plan, function->signature);
    bool named = inputs_are_named(request);
    bool exhaustive =
        named ? request->exhaustive && !request->hard
              : combinations <=
                    affordable_count(function, request->budget > 0 ? request->budget : 1ULL << 32);
    bool sampled = request->quick || (!named && !exhaustive);
    u64 random_count = request->random_count > 0 || !sampled
                           ? requested_count(request, function, request->random_count)
                           : affordable_count(function, request->quick        ? 1 << 20
                                                        : request->budget > 0 ? request->budget
                                                                              : 1 << 28);
    bool edges_are_hard = request->hard && is_conversion(function) && !exhaustive;
    if ((request->edges || sampled || edges_are_hard) && !add_edges(request, function, plan, error))
        return false;
    if (exhaustive)
        add_part(plan, "exhaustive", GENERATE_EXHAUSTIVE, combinations);
    return random_count == 0 || add_random(request, function, random_count, plan, error);
}

void plan_add_fresh(InputPlan *plan, u64 count, u64 seed) {
    InputPart *part = &plan->parts[plan->part_count];
    count = count == AS_MANY_AS_RANDOM ? (u64)part[-1].count : count;
    *part = (InputPart){"fresh", part[-1].generator, count, INPUTS_FRESH, .seed = seed};
    part->generator.key = random_key(seed);
    plan->part_count++;
    plan->count += count;
}

// The key differs from that of the random inputs, which have the same seed.
bool plan_add_narrow(InputPlan *plan, const Function *function, u64 count, u64 seed,
                     NarrowWork work, Error *error) {
    work.first -= (u64)count_min(work.first, plan->count);
    work.end -= (u64)count_min(work.end, plan->count);
    u8 *packed = arena_copy(&plan->arena, NULL, count * packed_input_size(function->signature));
    if (packed == NULL || !pack_narrow_inputs(function, plan->ranges, splitmix64(random_key(seed)),
                                              count, work, packed))
        return fail_for_memory(error);
    InputPart *part = add_part(plan, "narrow", GENERATE_LISTED, count);
    part->generator.packed = packed;
    part->tally = INPUTS_NARROW;
    part->seed = seed;
    return true;
}

static KnownInputs known_inputs_of(const InputPlan *plan) {
    KnownInputs known = {0};
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if (same_text(part->name, "edges")) {
            known.edges = part->generator.listed;
            known.edge_count = (u64)part->count;
        } else if (same_text(part->name, "random") && plan->distribution == DISTRIBUTION_FOCUSED) {
            known.focus = part->generator.boxes;
        }
    return known;
}

// With a time, the count is only room for indices, however many ranks share it.
bool plan_add_search(InputPlan *plan, const Function *function, SearchBudget budget, u64 seed,
                     const Text *found, Error *error) {
    u64 count = budget.seconds > 0 ? 1ULL << 62 : budget.count;
    InputPart *part = add_part(plan, "search", GENERATE_BOXED, count);
    part->seed = seed;
    part->restarts = budget.seconds > 0    ? 1
                     : budget.restarts > 0 ? budget.restarts
                                           : default_restart_count(count);
    part->search = search_plan_new(&plan->arena, function, plan->ranges, count / part->restarts,
                                   budget.seconds, found, known_inputs_of(plan));
    if (part->search == NULL)
        return fail_for_memory(error);
    part->search->method = has_extended_argument(function->signature) ? METHOD_GROW
                           : budget.method != METHOD_USUAL ? budget.method
                                                           : usual_method(budget.seconds);
    part->search->least_probe = budget.least_probe;
    part->search->most_slow_probes = budget.most_slow_probes;
    part->generator.key = random_key(seed);
    part->generator.boxes = part->search->focus;
    return true;
}

void plan_add_replay(InputPlan *plan, Input *inputs, u64 count) {
    InputPart *part = add_part(plan, "replay", GENERATE_LISTED, count);
    part->generator.listed = inputs;
    part->tally = INPUTS_REPLAY;
}

// Its generator, which only the audit draws from, gives ordinary inputs of the same ranges.
bool plan_add_hard(InputPlan *plan, const Function *function, const HardRequest *request,
                   Error *error) {
    HardPlan *hard = hard_plan_new(request, function, plan->ranges,
                                   count_combinations(plan, function->signature));
    if (hard == NULL)
        return fail_for_memory(error);
    InputPart *part =
        add_part(plan, "hard", GENERATE_RANDOM, (Count)hard->portions * PORTION_INDICES);
    part->hard = hard;
    part->tally = plan->parts[0].hard != NULL ? INPUTS_FIXED : INPUTS_HARD;
    return plan->count <= MOST_INPUTS ||
           fail(error, ERROR_USAGE, "%s has too many inputs for hard cases too", function->name);
}

void input_plan_free(InputPlan *plan) {
    for (int i = 0; i < plan->part_count; i++) {
        free((void *)plan->parts[i].generator.listed);
        free(plan->parts[i].hard);
    }
    arena_free(&plan->arena);
    plan->part_count = 0;
    array_file_close(&plan->mapped);
}

bool plan_is_timed(const InputPlan *plan) {
    return plan->part_count > 0 && plan->parts[0].search != NULL &&
           plan->parts[0].search->seconds > 0;
}

Input plan_input(const InputPlan *plan, Signature signature, u64 index) {
    const InputPart *part = plan->parts;
    while (index >= part->count)
        index -= (u64)part++->count;
    return generate_input(&part->generator, signature, index);
}

const char *input_set_name(InputSet set) {
    static const char *const NAMES[INPUT_SET_COUNT] = {"fixed",  "fresh",  "replay",
                                                       "narrow", "search", "hard"};
    return NAMES[set];
}

const char *distribution_name(Distribution distribution) {
    static const char *const NAMES[DISTRIBUTION_COUNT] = {"default", "bits", "value", "focused"};
    return NAMES[distribution];
}
