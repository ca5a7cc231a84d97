#include "conformance/results/results_layout.h"

#include "conformance/results/results.h"
#include "support/json.h"

// In the macros for fields, T is the struct that they belong to.
#define NAMED(name, member, layout, use) {name, offsetof(T, member), layout, use}
#define FIELD(member, layout, use) NAMED(#member, member, layout, use)
#define PLACE(member, layout) NAMED(NULL, member, layout, REQUIRED)
#define REST NAMED(NULL, unknown_fields, &RAW_OBJECT, FIELD_REST)
#define OBJECT(...)                                                          \
    {                                                                        \
        AS_OBJECT, sizeof(T), .fields = (const Field[]) { __VA_ARGS__, {0} } \
    }
#define TUPLE(...)                                                          \
    {                                                                       \
        AS_TUPLE, sizeof(T), .fields = (const Field[]) { __VA_ARGS__, {0} } \
    }
#define MAYBE(Type, layout) \
    {AS_MAYBE, sizeof(Type), .item = (layout), .offset = offsetof(Type, value)}
#define POINTER(layout) (&(const Layout){AS_POINTER, .item = (layout)})
#define LIST(layout) (&(const Layout){AS_LIST, .item = (layout)})
#define MAP(Type, at, layout) \
    (&(const Layout){AS_MAP, .entry_size = sizeof(Type), .item = (layout), .offset = (at)})

enum {
    REQUIRED = FIELD_REQUIRED,
    OPTIONAL = FIELD_OPTIONAL,
    LENIENT = FIELD_LENIENT,
    NULLABLE = FIELD_NULLABLE,
    BULKY = FIELD_BULKY
};

// clang-format off
static const Layout TEXT = {AS_TEXT, .size = sizeof(char *)};
static const Layout OUTPUT = {AS_TEXT_OR_NULL, .size = sizeof(char *)};
static const Layout RAW_OBJECT = {AS_RAW_OBJECT, .size = sizeof(char *)};
static const Layout FLAG = {AS_FLAG, .size = sizeof(bool)};
static const Layout INT = {AS_INT, .size = sizeof(int)};
static const Layout COUNT = {AS_COUNT, .size = sizeof(Count)};
static const Layout REAL = {AS_REAL, .size = sizeof(double)};
static const Layout ULP = {AS_REAL_OR_NULL, .size = sizeof(double)};
static const Layout VERDICT = {AS_VERDICT, .size = sizeof(Verdict)};
static const Layout FACT = {AS_FACT, .size = sizeof(NamedFact)};
static const Layout TEXTS = {AS_LIST, sizeof(Texts), .item = &TEXT};
static const Layout MAYBE_FLAG = MAYBE(MaybeFlag, &FLAG);
static const Layout MAYBE_COUNT = MAYBE(MaybeCount, &COUNT);
static const Layout MAYBE_REAL = MAYBE(MaybeReal, &REAL);
static const Layout MAYBE_ULP = MAYBE(MaybeReal, &ULP);

#define T Excess
static const Layout EXCESS = OBJECT(FIELD(over, &REAL, REQUIRED), FIELD(by, &REAL, REQUIRED));
#undef T

#define T ExceptionNames
static const Layout EXCEPTIONS = OBJECT(
    FIELD(seen, &TEXTS, REQUIRED),
    FIELD(missing, &TEXTS, REQUIRED),
    FIELD(spurious, &TEXTS, REQUIRED));
#undef T

#define T RowExample
const Layout SHORT_EXAMPLE_LAYOUT = OBJECT(
    FIELD(args, &TEXTS, REQUIRED),
    FIELD(exact_args, &TEXTS, OPTIONAL),
    FIELD(tally, &TEXT, OPTIONAL),
    FIELD(got, &OUTPUT, OPTIONAL),
    FIELD(ulp, &MAYBE_ULP, OPTIONAL),
    FIELD(was, &OUTPUT, OPTIONAL),
    FIELD(correct, &TEXT, OPTIONAL));
const Layout EXAMPLE_LAYOUT = OBJECT(
    FIELD(args, &TEXTS, REQUIRED),
    FIELD(exact_args, &TEXTS, OPTIONAL),
    FIELD(got, &OUTPUT, REQUIRED),
    FIELD(correct, &TEXT, REQUIRED),
    FIELD(ulp, &MAYBE_ULP, REQUIRED),
    FIELD(steps, &MAYBE_COUNT, NULLABLE),
    FIELD(class, &TEXT, REQUIRED),
    FIELD(excess, POINTER(&EXCESS), OPTIONAL),
    NAMED("signals", exceptions, POINTER(&EXCEPTIONS), OPTIONAL),
    FIELD(index, &MAYBE_COUNT, OPTIONAL),
    NAMED("rank", level, &MAYBE_COUNT, OPTIONAL),
    FIELD(stretch, &MAYBE_COUNT, OPTIONAL),
    FIELD(was, &TEXT, OPTIONAL));
#undef T

#define T Measures
static const Layout LARGEST = OBJECT(
    FIELD(max_ulp, &REAL, REQUIRED),
    FIELD(max_steps, &COUNT, REQUIRED),
    FIELD(worst, POINTER(&EXAMPLE_LAYOUT), NULLABLE | BULKY),
    FIELD(first_violation, POINTER(&EXAMPLE_LAYOUT), OPTIONAL | BULKY));
static const Layout MEASURES = OBJECT(
    FIELD(verdict, &VERDICT, REQUIRED),
    FIELD(inputs, &COUNT, REQUIRED),
    FIELD(rated, &MAYBE_COUNT, OPTIONAL),
    FIELD(misrounded, &COUNT, REQUIRED),
    FIELD(violations, &COUNT, REQUIRED),
    FIELD(wrong_values, &MAYBE_COUNT, OPTIONAL),
    FIELD(flushes, &FLAG, LENIENT),
    FIELD(flushed, &MAYBE_COUNT, OPTIONAL),
    {.layout = &LARGEST},
    FIELD(first_wrong_value, POINTER(&EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(peaks, LIST(&EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(faults, MAP(FaultCount, offsetof(FaultCount, count), &COUNT), REQUIRED | BULKY),
    FIELD(fault_examples,
          MAP(FaultExamples, offsetof(FaultExamples, examples), LIST(&EXAMPLE_LAYOUT)),
          LENIENT | BULKY),
    FIELD(checksum, &TEXT, OPTIONAL));
#undef T

#define T RowBound
static const Layout BOUND = OBJECT(
    FIELD(text, &TEXT, REQUIRED),
    FIELD(profile, &TEXT, OPTIONAL),
    FIELD(source, &TEXT, OPTIONAL),
    FIELD(version, &TEXT, OPTIONAL),
    FIELD(ulp, &MAYBE_REAL, OPTIONAL),
    FIELD(steps, &MAYBE_REAL, OPTIONAL),
    FIELD(ftz, &FLAG, OPTIONAL),
    FIELD(overflow, &TEXT, OPTIONAL));
#undef T

#define T RowRange
static const Layout RANGE = TUPLE(PLACE(low, &TEXT), PLACE(high, &TEXT));
#undef T

#define T RowGenerator
const Layout GENERATOR_LAYOUT = OBJECT(
    FIELD(kind, &TEXT, REQUIRED),
    FIELD(inputs, &COUNT, REQUIRED),
    FIELD(time, &MAYBE_REAL, OPTIONAL),
    NAMED("expeditions", restarts, &MAYBE_COUNT, OPTIONAL),
    FIELD(distribution, &TEXT, OPTIONAL),
    FIELD(seed, &MAYBE_COUNT, OPTIONAL),
    FIELD(raw_seed, &MAYBE_FLAG, OPTIONAL),
    FIELD(rounded, &MAYBE_COUNT, OPTIONAL),
    FIELD(ranges, LIST(&RANGE), OPTIONAL),
    FIELD(fingerprint, &TEXT, OPTIONAL));
#undef T

#define T FoundInput
static const Layout FOUND_INPUT = TUPLE(
    PLACE(arguments, &TEXT), PLACE(got, &OUTPUT), PLACE(ulp, &ULP), PLACE(violation, &FLAG),
    NAMED(NULL, first, POINTER(&FOUND_INPUT), OPTIONAL));
const Layout FOUND_INPUTS_LAYOUT = {AS_LIST, sizeof(FoundInputs), .item = &FOUND_INPUT};
#undef T

#define T Tally
static const Layout CASES = OBJECT(FIELD(cases, POINTER(&FOUND_INPUTS_LAYOUT), OPTIONAL | BULKY));
static const Layout TALLY = OBJECT(
    PLACE(measures, &MEASURES),
    FIELD(generators, LIST(&GENERATOR_LAYOUT), LENIENT),
    {.layout = &CASES});
#undef T

#define T Histogram
static const Layout HISTOGRAM = OBJECT(
    FIELD(edges, LIST(&REAL), REQUIRED),
    FIELD(counts, LIST(&COUNT), REQUIRED),
    FIELD(unmeasured, &COUNT, REQUIRED));
#undef T

#define T CellRun
#define RUN_PLACES PLACE(first, &INT), PLACE(last, &INT), PLACE(error, &REAL), \
    PLACE(misrounded, &COUNT), PLACE(violations, &COUNT)
static const Layout BINADE_RUN = TUPLE(RUN_PLACES);
static const Layout GRID_RUN = TUPLE(PLACE(x, &INT), RUN_PLACES);
#undef T

#define T Binades
static const Layout BINADES = OBJECT(
    FIELD(negative, LIST(&BINADE_RUN), REQUIRED),
    FIELD(positive, LIST(&BINADE_RUN), REQUIRED));
#undef T

#define T RowGrid
static const Layout GRID = OBJECT(
    FIELD(axis, &TEXTS, REQUIRED),
    FIELD(cells, LIST(&GRID_RUN), REQUIRED));
#undef T

#define T RowPart
static const Layout PART = OBJECT(
    FIELD(rated, &MAYBE_FLAG, OPTIONAL),
    FIELD(seeds, &TEXT, OPTIONAL),
    FIELD(code, &TEXT, OPTIONAL),
    FIELD(first, &MAYBE_COUNT, OPTIONAL));
#undef T

#define T Row
#define KEY(use_of_platform)                  \
    FIELD(function, &TEXT, REQUIRED),         \
    FIELD(provider, &TEXT, REQUIRED),         \
    FIELD(variant, &TEXT, OPTIONAL),          \
    FIELD(platform, &TEXT, use_of_platform),  \
    FIELD(rounding, &TEXT, REQUIRED),         \
    FIELD(fidelity, &TEXT, use_of_platform),  \
    FIELD(modelled, &TEXTS, OPTIONAL),        \
    FIELD(own_code, &FLAG, OPTIONAL)
static const Layout ENDING = OBJECT(
    FIELD(part, POINTER(&PART), OPTIONAL),
    FIELD(known_failure, &TEXT, OPTIONAL),
    FIELD(known_limits, &MAYBE_FLAG, OPTIONAL));
static const Layout SPREAD_END = OBJECT(
    NAMED("verdict", measures.verdict, &VERDICT, REQUIRED),
    NAMED("misrounded", measures.misrounded, &COUNT, REQUIRED),
    NAMED("violations", measures.violations, &COUNT, REQUIRED),
    PLACE(measures, &LARGEST));
static const Layout EVALUATION = OBJECT(
    PLACE(evaluation, POINTER(&EXAMPLE_LAYOUT)),
    NAMED("verdict", measures.verdict, &VERDICT, REQUIRED),
    NAMED("flushes", measures.flushes, &FLAG, REQUIRED),
    FIELD(bound, &BOUND, REQUIRED));
#undef T

#define T RowSpread
static const Layout SPREAD = OBJECT(
    FIELD(low, &SPREAD_END, REQUIRED),
    FIELD(high, &SPREAD_END, REQUIRED));
static const Layout EVALUATED_SPREAD = OBJECT(
    FIELD(low, &EVALUATION, REQUIRED),
    FIELD(high, &EVALUATION, REQUIRED));
#undef T

#define T Row
static const Layout MEASURED_ROW = OBJECT(
    KEY(REQUIRED),
    FIELD(complete, &FLAG, REQUIRED),
    FIELD(bound, &BOUND, REQUIRED | BULKY),
    FIELD(generators, LIST(&GENERATOR_LAYOUT), LENIENT),
    FIELD(lower_bound, &FLAG, OPTIONAL),
    PLACE(measures, &MEASURES),
    FIELD(histogram, POINTER(&HISTOGRAM), OPTIONAL | BULKY),
    FIELD(binades, POINTER(&BINADES), OPTIONAL | BULKY),
    FIELD(grid, POINTER(&GRID), OPTIONAL | BULKY),
    FIELD(tallies, MAP(Tally, 0, &TALLY), OPTIONAL),
    FIELD(note, &TEXT, OPTIONAL),
    FIELD(mpfr_calls, &COUNT, LENIENT),
    FIELD(seconds, &REAL, LENIENT),
    FIELD(spread, POINTER(&SPREAD), OPTIONAL | BULKY),
    {.layout = &ENDING},
    REST);
// Its tallies serve `nightly`, which hands the inputs that a history has found to a run.
static const Layout ROW_NOT_RUN = OBJECT(
    KEY(REQUIRED),
    FIELD(complete, &FLAG, REQUIRED),
    NAMED("verdict", measures.verdict, &VERDICT, REQUIRED),
    FIELD(reason, &TEXT, REQUIRED),
    NAMED("inputs", measures.inputs, &COUNT, REQUIRED),
    FIELD(fatal_input, POINTER(&SHORT_EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(tallies, MAP(Tally, 0, &CASES), OPTIONAL),
    {.layout = &ENDING},
    REST);
static const Layout EVALUATED_ROW = OBJECT(
    KEY(OPTIONAL),
    {.layout = &EVALUATION},
    FIELD(spread, POINTER(&EVALUATED_SPREAD), OPTIONAL),
    {.layout = &ENDING},
    REST);
#undef T

static const Layout *choose_row(const void *value, const json_t *json) {
    const Row *row = value;
    if (row != NULL ? !row_has_run(row) : list_has("skipped error", json_text(json, "verdict")))
        return &ROW_NOT_RUN;
    if (row != NULL ? row->evaluation != NULL : json_object_get(json, "args") != NULL)
        return &EVALUATED_ROW;
    return &MEASURED_ROW;
}

const Layout ROW_LAYOUT = {AS_CHOICE, sizeof(Row), .choose = choose_row};
const Layout ROWS_LAYOUT = {AS_LIST, .item = &ROW_LAYOUT};

#define BOTH(Type, layout) (&(const Layout){AS_TUPLE, .fields = (const Field[]){ \
    {NULL, 0, layout, REQUIRED}, {NULL, sizeof(Type), layout, REQUIRED}, {0}}})

#define T RowDifference
static const Layout DIFFERENCE = OBJECT(
    FIELD(args, &TEXTS, REQUIRED),
    FIELD(exact_args, &TEXTS, OPTIONAL),
    FIELD(got, BOTH(char *, &OUTPUT), REQUIRED),
    FIELD(correct, &TEXT, REQUIRED),
    FIELD(ulp, BOTH(double, &ULP), REQUIRED),
    FIELD(nearer, &TEXT, REQUIRED),
    FIELD(index, &MAYBE_COUNT, OPTIONAL));
#undef T

#define T Comparison
static const Layout NEARER = OBJECT(
    NAMED("first", nearer.first, &COUNT, REQUIRED),
    NAMED("second", nearer.second, &COUNT, REQUIRED),
    NAMED("neither", nearer.neither, &COUNT, REQUIRED));
const Layout COMPARISON_LAYOUT = OBJECT(
    FIELD(function, &TEXT, REQUIRED),
    FIELD(variant, &TEXT, OPTIONAL),
    FIELD(platform, &TEXT, REQUIRED),
    FIELD(rounding, &TEXT, REQUIRED),
    FIELD(inputs, &COUNT, REQUIRED),
    FIELD(providers, BOTH(char *, &TEXT), REQUIRED),
    FIELD(fidelity, BOTH(char *, &TEXT), OPTIONAL),
    FIELD(differ, &COUNT, REQUIRED),
    {"nearer", 0, &NEARER, REQUIRED},
    FIELD(examples, LIST(&DIFFERENCE), REQUIRED),
    REST);
const Layout COMPARISONS_LAYOUT = {AS_LIST, .item = &COMPARISON_LAYOUT};
#undef T

const Layout FACTS_LAYOUT = {AS_MAP, sizeof(NamedFacts), .item = &FACT,
                             .entry_size = sizeof(NamedFact)};

#define T Environment
const Layout ENVIRONMENT_LAYOUT = OBJECT(
    FIELD(ulpscope, &TEXT, REQUIRED),
    FIELD(compiler, &TEXT, OPTIONAL),
    FIELD(mpfr, &TEXT, OPTIONAL),
    FIELD(date, &TEXT, REQUIRED),
    FIELD(host, &FACTS_LAYOUT, LENIENT),
    FIELD(platforms, MAP(PlatformFacts, offsetof(PlatformFacts, facts), &FACTS_LAYOUT), LENIENT),
    FIELD(providers, LIST(&FACTS_LAYOUT), REQUIRED),
    FIELD(devices, &MAYBE_COUNT, OPTIONAL),
    FIELD(ranks, &MAYBE_COUNT, OPTIONAL),
    FIELD(rule_options, POINTER(&TEXTS), OPTIONAL),
    FIELD(shards, &MAYBE_COUNT, OPTIONAL),
    REST);
#undef T

#define T WantedProvider
static const Layout WANTED_PROVIDER = OBJECT(
    FIELD(provider, &TEXT, REQUIRED),
    FIELD(platform, &TEXT, REQUIRED),
    FIELD(literal, &FLAG, REQUIRED),
    FIELD(native, &FLAG, LENIENT));
const Layout WANTED_PROVIDERS_LAYOUT = {AS_LIST, .item = &WANTED_PROVIDER};
#undef T

#define T Shard
static const Layout SHARD = OBJECT(
    FIELD(index, &COUNT, REQUIRED),
    FIELD(count, &COUNT, REQUIRED),
    FIELD(identity, &RAW_OBJECT, REQUIRED),
    NAMED("entrants", providers, &WANTED_PROVIDERS_LAYOUT, LENIENT),
    FIELD(named, &TEXTS, LENIENT));
#undef T

#define T Results
const Layout RESULTS_LAYOUT = OBJECT(
    FIELD(cut_short, &TEXT, OPTIONAL),
    FIELD(shard, POINTER(&SHARD), OPTIONAL),
    FIELD(environment, &ENVIRONMENT_LAYOUT, REQUIRED),
    NAMED("results", rows, &ROWS_LAYOUT, REQUIRED),
    FIELD(comparisons, &COMPARISONS_LAYOUT, OPTIONAL | BULKY),
    FIELD(baseline, &TEXT, OPTIONAL),
    FIELD(previous, &TEXT, OPTIONAL),
    FIELD(order, &TEXT, OPTIONAL),
    REST);
#undef T
// clang-format on
