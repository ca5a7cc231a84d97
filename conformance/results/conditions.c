#include "conformance/results/conditions.h"

#include "conformance/inputs/search_plan.h"
#include "conformance/oracle/numbers.h"
#include "conformance/results/copy.h"
#include "providers/platforms/gpu/kernel_source.h"

const char *checksum_text(Arena *arena, u64 checksum) {
    return arena_print(arena, "%016llx", (unsigned long long)checksum);
}

RowBound describe_bound(Arena *arena, const Request *request, const Function *function,
                        Rounding rounding) {
    const Profile *profile = &request->profile;
    RuleText text;
    Rule rule = profile_rule(profile, function, rounding, &text);
    RowBound bound = {.text = text_as_written(arena, text.text),
                      .profile = text_as_written(arena, profile->name),
                      .source = text_as_written(arena, profile->source),
                      .version = text_as_written(arena, profile->version),
                      .ftz = request->ftz || profile->policy.ftz,
                      .tininess = tininess_name(&request->checks)};
    const Clause *only = rule.clause_count == 1 && rule.clauses[0].everywhere &&
                                 rule.clauses[0].slope == 0 && !rule.clauses[0].of_norm
                             ? rule.clauses
                             : NULL;
    if (only != NULL && only->metric == METRIC_ULP)
        bound.ulp = KNOWN(MaybeReal, only->limit);
    if (only != NULL && only->metric == METRIC_STEPS)
        bound.steps = KNOWN(MaybeReal, only->limit);
    if (only != NULL && only->metric >= METRIC_CORRECTLY_ROUNDED)
        bound.ulp =
            KNOWN(MaybeReal, only->metric == METRIC_FAITHFUL ||
                                     (rounding != ROUND_NEAREST && rounding != ROUND_TIES_AWAY)
                                 ? 1
                                 : 0.5);
    Format format = format_of(function->signature.result);
    if (format.kind == KIND_FINITE || format.kind == KIND_FINITE_NO_ZERO ||
        format.kind == KIND_EXPONENT ||
        (is_conversion(function) && saturates_under(request, function) && !format.saturates))
        bound.overflow = saturates_under(request, function) ? "saturate" : "nan";
    return bound;
}

// Tells apart lists, and the edges or the focus of two releases. A long part is sampled.
static u64 fingerprint_of(const InputPart *part, Signature signature) {
    Count count = part->tally == INPUTS_NARROW ? FIRST_NARROW_INPUTS : part->count;
    u64 stride = part->generator.kind == GENERATE_LISTED ? 1 : (u64)(part->count >> 10) | 1;
    u64 hash = 0;
    for (u64 index = 0; index < count; index += stride) {
        Input input = generate_input(&part->generator, signature, index);
        for (int i = 0; i < signature.arity; i++)
            hash = splitmix64(hash ^ input.bits[i]) + input.bits[MAX_ARITY + i];
    }
    return hash;
}

static const char *end_text(Arena *arena, FormatId format, const IndexedRange *range,
                            bool is_high) {
    return arena_text(arena, value_text(format, range_end(format_of(format), range, is_high)).text);
}

static void describe_hard_cases(Arena *arena, const HardPlan *plan, RowGenerator *shown) {
    shown->inputs = plan->found;
    shown->depth = KNOWN(MaybeCount, (Count)plan->request.depth);
    shown->scanned = KNOWN(MaybeCount, hard_plan_scanned(plan));
    shown->fingerprint = checksum_text(arena, plan->checksum);
    if (plan->mode == HARD_SAMPLED)
        shown->seed = KNOWN(MaybeCount, plan->request.seed);
    else
        shown->to_scan = KNOWN(MaybeCount, plan->total);
}

static RowGenerator describe_part(Arena *arena, Signature signature, const InputPlan *plan,
                                  const InputPart *part) {
    GeneratorKind kind = part->generator.kind;
    RowGenerator shown = {.kind = part->name, .inputs = part->count};
    if (part->hard != NULL) {
        describe_hard_cases(arena, part->hard, &shown);
    } else if (part->search != NULL && part->search->seconds > 0) {
        shown.time = KNOWN(MaybeReal, part->search->seconds);
    } else if (part->search != NULL) {
        shown.restarts = KNOWN(MaybeCount, part->restarts);
    } else if (kind == GENERATE_RANDOM || kind == GENERATE_BOXED) {
        shown.distribution = distribution_name(plan->distribution);
        shown.raw_seed = KNOWN(MaybeFlag, part->raw_seed);
    }
    if (part->search != NULL && part->search->method != METHOD_GATHER)
        shown.method = method_name(part->search->method);
    if (part->search != NULL || shown.distribution != NULL || part->tally == INPUTS_NARROW)
        shown.seed = KNOWN(MaybeCount, part->seed);
    if (same_text(part->name, "file"))
        shown.rounded = KNOWN(MaybeCount, plan->notes.rounded.count);
    for (int i = 0; plan->has_ranges && i < signature.arity; i++) {
        const IndexedRange *range = &plan->ranges[i];
        LIST_ADD(arena, shown.ranges,
                 {end_text(arena, signature.arguments[i], range, false),
                  end_text(arena, signature.arguments[i], range, true)});
    }
    if (kind != GENERATE_EXHAUSTIVE && part->search == NULL && part->hard == NULL)
        shown.fingerprint = checksum_text(arena, fingerprint_of(part, signature));
    return shown;
}

RowGenerators describe_generators(Arena *arena, const Function *function, const InputPlan *plan,
                                  InputSet tally) {
    RowGenerators generators = {0};
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if (tally == INPUT_SET_COUNT || tally == part->tally)
            LIST_ADD(arena, generators, describe_part(arena, function->signature, plan, part));
    return generators;
}

// Stored shards have it, so each seed counts as at least three words, whatever an Input's size.
static u64 seeds_checksum(const SearchPlan *plan) {
    size_t words = plan->signature.arity > 3 ? (size_t)plan->signature.arity : 3;
    Text bytes = {0};
    for (u64 i = 0; i < plan->seed_count; i++)
        text_append(&bytes, plan->seeds[i].bits, words * sizeof(u64));
    u64 checksum = text_checksum(bytes.bytes, bytes.size);
    text_free(&bytes);
    return checksum;
}

static const char *seeds_fingerprint(Arena *arena, const InputPlan *plan) {
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if (part->search != NULL && part->search->seconds == 0)
            return checksum_text(arena, seeds_checksum(part->search));
    return NULL;
}

// Code is WRAPPER:CHECKSUM, and is compared only where the wrapper is the same. Nothing else tells
// one state of a folder from another, so its code always is.
static const char *code_text(Arena *arena, const Provider *provider, const Kernel *kernel) {
    bool always = is_folder(text_map_get(provider->facts, "file")) || kernel->source_checksum != 0;
    return arena_print(arena, "%s:%s", checksum_text(arena, always ? ~0ULL : wrapper_checksum()),
                       checksum_text(arena, kernel_checksum(kernel)));
}

void row_set_part(Arena *arena, Row *row, const Request *request, const Provider *provider,
                  const Kernel *kernel, const InputPlan *plan) {
    RowPart part = {.rated = KNOWN(MaybeFlag, row->measures.rated.value > 0)};
    if (request->is_divided) {
        part.seeds = seeds_fingerprint(arena, plan);
        part.code = code_text(arena, provider, kernel);
    }
    row->part = ARENA_COPY(arena, &part);
}

Texts request_rule_words(Arena *arena, const Request *request, const char *suite) {
    CountText batch = count_digits(request->batching.size);
    Text checks = {0};
    write_checks(&checks, &request->checks);
    const char *const given[][2] = {// a value of NULL leaves the option out, and "" is for a switch
                                    {"--suite", suite},
                                    {"--check", checks.size > 0 ? text_string(&checks) : NULL},
                                    {"--tininess", tininess_name(&request->checks)},
                                    {"--ftz", request->ftz ? "" : NULL},
                                    {"--overflow", request->saturates ? "saturate" : NULL},
                                    {"--no-tails", request->batching.no_tails ? "" : NULL},
                                    {"--batch", request->batching.size > 0 ? batch.text : NULL},
                                    {"--profile", request->profile_name}};
    Texts words = {0};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        for (int j = 0; j < 2 && given[i][1] != NULL && *given[i][j] != '\0'; j++)
            LIST_ADD(arena, words, text_as_written(arena, given[i][j]));
    for (int i = 0; i < BOUND_OPTION_COUNT; i++)
        if (request->limits[i] != NULL) {
            LIST_ADD(arena, words, BOUND_OPTIONS[i]);
            LIST_ADD(arena, words, text_as_written(arena, request->limits[i]));
        }
    text_free(&checks);
    return words;
}
