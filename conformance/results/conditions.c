#include "conformance/results/conditions.h"

#include "conformance/inputs/search_plan.h"
#include "conformance/oracle/numbers.h"
#include "providers/base/kernel_checksum.h"
#include "support/json.h"

json_t *bound_json(const Request *request, const Function *function, Rounding rounding) {
    const Profile *profile = &request->profile;
    RuleText text;
    Rule rule = profile_rule(profile, function, rounding, &text);
    json_t *json = json_pack("{s:o, s:o, s:o, s:o}", "text", json_any_text(text.text), "profile",
                             json_any_text(profile->name), "source", json_any_text(profile->source),
                             "version", json_any_text(profile->version));

    const Clause *only =
        rule.clause_count == 1 && rule.clauses[0].everywhere && rule.clauses[0].slope == 0
            ? rule.clauses
            : NULL;
    if (only != NULL && (only->metric == METRIC_ULP || only->metric == METRIC_STEPS))
        json_object_set_new(json, only->metric == METRIC_ULP ? "ulp" : "steps",
                            json_real(only->limit));
    if (only != NULL && only->metric >= METRIC_CORRECTLY_ROUNDED)
        json_object_set_new(
            json, "ulp",
            json_real(only->metric == METRIC_FAITHFUL || rounding != ROUND_NEAREST ? 1 : 0.5));
    if (request->ftz || profile->policy.ftz)
        json_object_set_new(json, "ftz", json_true());
    Format format = format_of(function->signature.result);
    if (format.kind == KIND_FINITE || format.kind == KIND_FINITE_NO_ZERO)
        json_set_text(json, "overflow", request->saturates ? "saturate" : "nan");
    return json;
}

// Tells apart lists, and the edges or the focus of two releases. A long part is sampled.
static json_t *fingerprint_of(const InputPart *part, Signature signature) {
    u64 stride = part->generator.kind == GENERATE_LISTED ? 1 : (u64)(part->count >> 10) | 1;
    u64 hash = 0;
    for (u64 index = 0; index < part->count; index += stride) {
        Input input = generate_input(&part->generator, signature, index);
        for (int i = 0; i < signature.arity; i++)
            hash = splitmix64(hash ^ input.bits[i]);
    }
    return json_sprintf("%016llx", (unsigned long long)hash);
}

static json_t *ranges_json(Signature signature, const InputPlan *plan) {
    json_t *ranges = json_array();
    for (int i = 0; i < signature.arity; i++) {
        FormatId format = signature.arguments[i];
        const IndexedRange *range = &plan->ranges[i];
        json_array_append_new(
            ranges,
            json_pack(
                "[s, s]", value_text(format, range_encoding(format_of(format), range, 0)).text,
                value_text(format, range_encoding(format_of(format), range, range->last_index))
                    .text));
    }
    return ranges;
}

json_t *generators_json(const Function *function, const InputPlan *plan, InputSet tally) {
    json_t *parts = json_array();
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        GeneratorKind kind = part->generator.kind;
        if (tally != INPUT_SET_COUNT && tally != part->tally)
            continue;
        json_t *json =
            json_pack("{s:s, s:o}", "kind", part->name, "inputs", json_count(part->count));
        if (part->search != NULL && part->search->seconds > 0)
            json_object_set_new(json, "time", json_real(part->search->seconds));
        else if (part->search != NULL)
            json_object_set_new(json, "expeditions", json_count(part->restarts));
        if (part->search != NULL)
            json_object_set_new(json, "seed", json_count(part->seed));
        else if (kind == GENERATE_RANDOM || kind == GENERATE_BOXED)
            json_object_update_new(json,
                                   json_pack("{s:s, s:o, s:b}", "distribution",
                                             distribution_name(plan->distribution), "seed",
                                             json_count(part->seed), "raw_seed", part->raw_seed));
        if (same_text(part->name, "file"))
            json_object_set_new(json, "rounded", json_count(plan->notes.rounded.count));
        if (plan->has_ranges)
            json_object_set_new(json, "ranges", ranges_json(function->signature, plan));
        if (kind != GENERATE_EXHAUSTIVE && part->search == NULL)
            json_object_set_new(json, "fingerprint", fingerprint_of(part, function->signature));
        json_array_append_new(parts, json);
    }
    return parts;
}

static json_t *seeds_fingerprint(const InputPlan *plan) {
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if (part->search != NULL && part->search->seconds == 0)
            return json_sprintf("%016llx", (unsigned long long)text_checksum(
                                               (const char *)part->search->seeds,
                                               part->search->seed_count * sizeof(Input)));
    return NULL;
}

// Code is WRAPPER:CHECKSUM, and is compared only where the wrapper is the same. Nothing else tells
// one state of a folder from another, so its code always is.
static json_t *code_json(const Provider *provider, const Kernel *kernel) {
    bool always = is_folder(json_text(provider->facts, "file")) || kernel->source_checksum != 0;
    return json_sprintf("%016llx:%016llx", always ? ~0ULL : (unsigned long long)wrapper_checksum(),
                        (unsigned long long)kernel_checksum(kernel));
}

void rows_set_part(json_t *rows, const Request *request, const Step *step, const InputPlan *plan) {
    const Job *job = &step->job;
    for (int i = 0; i < compared_count(job); i++) {
        json_t *part = json_pack("{s:b}", "rated",
                                 json_count_at(json_array_get(rows, (size_t)i), "rated") > 0);
        json_object_set_new(json_array_get(rows, (size_t)i), "part", part);
        if (!request->is_divided)
            continue;
        json_object_set_new(part, "seeds", seeds_fingerprint(plan));
        json_object_set_new(part, "code", code_json(step->providers[i], &job->kernels[i]));
    }
}
