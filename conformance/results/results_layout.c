#include "conformance/results/results_layout.h"

#include "conformance/results/results.h"
#include "support/json.h"

// T is the struct that a field belongs to.
#define NAMED(name, T, member, layout, use) {name, offsetof(T, member), layout, use}
#define FIELD(T, member, layout, use) NAMED(#member, T, member, layout, use)
#define PLACE(T, member, layout) NAMED(NULL, T, member, layout, REQUIRED)
#define REST(T) NAMED(NULL, T, unknown_fields, &RAW_OBJECT, FIELD_REST)
#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})
#define OBJECT(T, ...) {AS_OBJECT, sizeof(T), .fields = FIELDS(__VA_ARGS__)}
#define TUPLE(T, ...) {AS_TUPLE, sizeof(T), .fields = FIELDS(__VA_ARGS__)}
#define MAYBE(Type, layout) \
    {AS_MAYBE, sizeof(Type), .item = (layout), .offset = offsetof(Type, value)}
#define POINTER(layout) (&(const Layout){AS_POINTER, .item = (layout)})
#define LIST(layout) (&(const Layout){AS_LIST, .item = (layout)})
#define MAP(Type, at, layout) \
    (&(const Layout){AS_MAP, .entry_size = sizeof(Type), .item = (layout), .offset = (at)})

// clang-format off
static const Layout TEXT = {AS_TEXT, .size = sizeof(char *)};
static const Layout TEXTS = {AS_LIST, sizeof(Texts), .item = &TEXT};
static const Layout OUTPUT = {AS_TEXT_OR_NULL, .size = sizeof(char *)};
static const Layout RAW_OBJECT = {AS_RAW_OBJECT, .size = sizeof(char *)};
static const Layout FLAG = {AS_FLAG, .size = sizeof(bool)};
static const Layout INT = {AS_INT, .size = sizeof(int)};
static const Layout COUNT = {AS_COUNT, .size = sizeof(Count)};
static const Layout REAL = {AS_REAL, .size = sizeof(double)};
static const Layout ULP = {AS_REAL_OR_NULL, .size = sizeof(double)};
static const Layout VERDICT = {AS_VERDICT, .size = sizeof(Verdict)};
static const Layout FACT = {AS_FACT, .size = sizeof(NamedFact)};
static const Layout MAYBE_FLAG = MAYBE(MaybeFlag, &FLAG);
static const Layout MAYBE_COUNT = MAYBE(MaybeCount, &COUNT);
static const Layout MAYBE_REAL = MAYBE(MaybeReal, &REAL);
static const Layout MAYBE_ULP = MAYBE(MaybeReal, &ULP);

static const Layout EXCESS = OBJECT(Excess,
    FIELD(Excess, over, &REAL, REQUIRED), FIELD(Excess, by, &REAL, REQUIRED));

static const Layout EXCEPTIONS = OBJECT(ExceptionNames,
    FIELD(ExceptionNames, seen, &TEXTS, REQUIRED),
    FIELD(ExceptionNames, missing, &TEXTS, REQUIRED),
    FIELD(ExceptionNames, spurious, &TEXTS, REQUIRED));

static const Layout BROKEN_PROPERTY = OBJECT(BrokenProperty,
    FIELD(BrokenProperty, class, &TEXT, REQUIRED),
    FIELD(BrokenProperty, limit, &TEXT, OPTIONAL),
    FIELD(BrokenProperty, at, &TEXT, OPTIONAL),
    FIELD(BrokenProperty, got, &TEXT, OPTIONAL));

const Layout SHORT_EXAMPLE_LAYOUT = OBJECT(RowExample,
    FIELD(RowExample, args, &TEXTS, REQUIRED),
    FIELD(RowExample, exact_args, &TEXTS, OPTIONAL),
    FIELD(RowExample, tally, &TEXT, OPTIONAL),
    FIELD(RowExample, got, &OUTPUT, OPTIONAL),
    FIELD(RowExample, ulp, &MAYBE_ULP, OPTIONAL),
    FIELD(RowExample, was, &OUTPUT, OPTIONAL),
    FIELD(RowExample, correct, &TEXT, OPTIONAL));
const Layout EXAMPLE_LAYOUT = OBJECT(RowExample,
    FIELD(RowExample, args, &TEXTS, REQUIRED),
    FIELD(RowExample, exact_args, &TEXTS, OPTIONAL),
    FIELD(RowExample, got, &OUTPUT, REQUIRED),
    FIELD(RowExample, correct, &TEXT, REQUIRED),
    FIELD(RowExample, ulp, &MAYBE_ULP, REQUIRED),
    FIELD(RowExample, steps, &MAYBE_COUNT, NULLABLE),
    FIELD(RowExample, class, &TEXT, REQUIRED),
    FIELD(RowExample, error, &MAYBE_ULP, OPTIONAL),
    FIELD(RowExample, unit, &TEXT, OPTIONAL),
    FIELD(RowExample, share, &MAYBE_ULP, OPTIONAL),
    FIELD(RowExample, excess, POINTER(&EXCESS), OPTIONAL),
    NAMED("signals", RowExample, exceptions, POINTER(&EXCEPTIONS), OPTIONAL),
    FIELD(RowExample, properties, LIST(&BROKEN_PROPERTY), OPTIONAL),
    FIELD(RowExample, index, &MAYBE_COUNT, OPTIONAL),
    NAMED("rank", RowExample, level, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowExample, stretch, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowExample, was, &TEXT, OPTIONAL));

static const Layout LARGEST = OBJECT(Measures,
    FIELD(Measures, too_large, &MAYBE_COUNT, OPTIONAL),
    FIELD(Measures, too_small, &MAYBE_COUNT, OPTIONAL),
    FIELD(Measures, max_ulp, &REAL, REQUIRED),
    FIELD(Measures, max_steps, &COUNT, REQUIRED),
    FIELD(Measures, worst, POINTER(&EXAMPLE_LAYOUT), NULLABLE | BULKY),
    FIELD(Measures, worst_against_bound, POINTER(&EXAMPLE_LAYOUT), OPTIONAL | BULKY),
    FIELD(Measures, worst_by_norm, POINTER(&EXAMPLE_LAYOUT), OPTIONAL | BULKY),
    FIELD(Measures, first_violation, POINTER(&EXAMPLE_LAYOUT), OPTIONAL | BULKY));
static const Layout MEASURES = OBJECT(Measures,
    FIELD(Measures, verdict, &VERDICT, REQUIRED),
    FIELD(Measures, inputs, &COUNT, REQUIRED),
    FIELD(Measures, rated, &MAYBE_COUNT, OPTIONAL),
    FIELD(Measures, misrounded, &COUNT, REQUIRED),
    FIELD(Measures, violations, &COUNT, REQUIRED),
    FIELD(Measures, wrong_values, &MAYBE_COUNT, OPTIONAL),
    FIELD(Measures, flushes, &FLAG, LENIENT),
    FIELD(Measures, flushed, &MAYBE_COUNT, OPTIONAL),
    {.layout = &LARGEST},
    FIELD(Measures, first_wrong_value, POINTER(&EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(Measures, undecided, &MAYBE_COUNT, OPTIONAL),
    FIELD(Measures, undecided_roundings, &MAYBE_COUNT, OPTIONAL),
    FIELD(Measures, undecided_examples, LIST(&EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(Measures, peaks, LIST(&EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(Measures, faults, MAP(FaultCount, offsetof(FaultCount, count), &COUNT), REQUIRED | BULKY),
    FIELD(Measures, fault_examples,
          MAP(FaultExamples, offsetof(FaultExamples, examples), LIST(&EXAMPLE_LAYOUT)),
          LENIENT | BULKY),
    FIELD(Measures, checksum, &TEXT, OPTIONAL));

static const Layout BOUND = OBJECT(RowBound,
    FIELD(RowBound, text, &TEXT, REQUIRED),
    FIELD(RowBound, profile, &TEXT, OPTIONAL),
    FIELD(RowBound, source, &TEXT, OPTIONAL),
    FIELD(RowBound, version, &TEXT, OPTIONAL),
    FIELD(RowBound, ulp, &MAYBE_REAL, OPTIONAL),
    FIELD(RowBound, steps, &MAYBE_REAL, OPTIONAL),
    FIELD(RowBound, ftz, &FLAG, OPTIONAL),
    FIELD(RowBound, overflow, &TEXT, OPTIONAL),
    FIELD(RowBound, tininess, &TEXT, OPTIONAL));

static const Layout RANGE = TUPLE(RowRange,
    PLACE(RowRange, low, &TEXT), PLACE(RowRange, high, &TEXT));

const Layout GENERATOR_LAYOUT = OBJECT(RowGenerator,
    FIELD(RowGenerator, kind, &TEXT, REQUIRED),
    FIELD(RowGenerator, inputs, &COUNT, REQUIRED),
    FIELD(RowGenerator, time, &MAYBE_REAL, OPTIONAL),
    NAMED("expeditions", RowGenerator, restarts, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowGenerator, method, &TEXT, OPTIONAL),
    FIELD(RowGenerator, distribution, &TEXT, OPTIONAL),
    FIELD(RowGenerator, seed, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowGenerator, raw_seed, &MAYBE_FLAG, OPTIONAL),
    FIELD(RowGenerator, rounded, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowGenerator, depth, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowGenerator, scanned, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowGenerator, to_scan, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowGenerator, ranges, LIST(&RANGE), OPTIONAL),
    FIELD(RowGenerator, fingerprint, &TEXT, OPTIONAL));
const Layout GENERATORS_LAYOUT = {AS_LIST, .item = &GENERATOR_LAYOUT};

static const Layout FOUND_INPUT = TUPLE(FoundInput,
    PLACE(FoundInput, arguments, &TEXT), PLACE(FoundInput, got, &OUTPUT),
    PLACE(FoundInput, ulp, &ULP), PLACE(FoundInput, violation, &FLAG),
    NAMED(NULL, FoundInput, first, POINTER(&FOUND_INPUT), OPTIONAL));
const Layout FOUND_INPUTS_LAYOUT = {AS_LIST, sizeof(FoundInputs), .item = &FOUND_INPUT};

static const Layout HISTOGRAM = OBJECT(Histogram,
    FIELD(Histogram, edges, LIST(&REAL), REQUIRED),
    FIELD(Histogram, counts, LIST(&COUNT), REQUIRED),
    FIELD(Histogram, unmeasured, &COUNT, REQUIRED));

#define RUN_PLACES PLACE(CellRun, first, &INT), PLACE(CellRun, last, &INT), \
    PLACE(CellRun, error, &REAL), PLACE(CellRun, misrounded, &COUNT), \
    PLACE(CellRun, violations, &COUNT)
static const Layout BINADE_RUN = TUPLE(CellRun, RUN_PLACES);
static const Layout GRID_RUN = TUPLE(CellRun, PLACE(CellRun, x, &INT), RUN_PLACES);

static const Layout BINADES = OBJECT(Binades,
    FIELD(Binades, negative, LIST(&BINADE_RUN), REQUIRED),
    FIELD(Binades, positive, LIST(&BINADE_RUN), REQUIRED));

static const Layout CASES = OBJECT(Tally,
    FIELD(Tally, cases, POINTER(&FOUND_INPUTS_LAYOUT), OPTIONAL | BULKY));
static const Layout TALLY = OBJECT(Tally,
    PLACE(Tally, measures, &MEASURES),
    FIELD(Tally, generators, &GENERATORS_LAYOUT, LENIENT),
    FIELD(Tally, binades, POINTER(&BINADES), OPTIONAL | BULKY),
    {.layout = &CASES});

static const Layout GRID = OBJECT(RowGrid,
    FIELD(RowGrid, axis, &TEXTS, REQUIRED),
    FIELD(RowGrid, cells, LIST(&GRID_RUN), REQUIRED));

static const Layout RANGES = {AS_LIST, sizeof(RowRanges), .item = &RANGE};
static const Layout REGION = OBJECT(Region,
    FIELD(Region, kind, &TEXT, REQUIRED),
    FIELD(Region, where, &TEXT, REQUIRED),
    FIELD(Region, share, &TEXT, REQUIRED),
    FIELD(Region, bounds, LIST(&RANGES), REQUIRED),
    FIELD(Region, probes, &COUNT, REQUIRED),
    FIELD(Region, failed, &COUNT, REQUIRED),
    FIELD(Region, exact, &FLAG, LENIENT),
    FIELD(Region, minor, &FLAG, LENIENT),
    FIELD(Region, example, POINTER(&EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(Region, seed, &MAYBE_COUNT, OPTIONAL));

static const Layout PART = OBJECT(RowPart,
    FIELD(RowPart, rated, &MAYBE_FLAG, OPTIONAL),
    FIELD(RowPart, seeds, &TEXT, OPTIONAL),
    FIELD(RowPart, code, &TEXT, OPTIONAL),
    FIELD(RowPart, first, &MAYBE_COUNT, OPTIONAL));

static const Layout GPU_BUILD = OBJECT(RowGpuBuild,
    FIELD(RowGpuBuild, contracts, &FLAG, REQUIRED),
    FIELD(RowGpuBuild, compared, &COUNT, REQUIRED),
    FIELD(RowGpuBuild, differ, &COUNT, REQUIRED),
    FIELD(RowGpuBuild, caveat, &TEXT, OPTIONAL));

#define KEY(use_of_platform)                     \
    FIELD(Row, function, &TEXT, REQUIRED),       \
    FIELD(Row, provider, &TEXT, REQUIRED),       \
    FIELD(Row, variant, &TEXT, OPTIONAL),        \
    FIELD(Row, definition, &TEXT, OPTIONAL),     \
    FIELD(Row, platform, &TEXT, use_of_platform),\
    FIELD(Row, rounding, &TEXT, REQUIRED),       \
    FIELD(Row, fidelity, &TEXT, use_of_platform),\
    FIELD(Row, modelled, &TEXTS, OPTIONAL),      \
    FIELD(Row, own_code, &FLAG, OPTIONAL),       \
    FIELD(Row, gpu_build, POINTER(&GPU_BUILD), OPTIONAL)
const Layout SPEED_LAYOUT = OBJECT(RowSpeed,
    FIELD(RowSpeed, ns_per_call, &MAYBE_REAL, OPTIONAL),
    FIELD(RowSpeed, spread_ns, &MAYBE_REAL, OPTIONAL),
    FIELD(RowSpeed, latency_ns, &MAYBE_REAL, OPTIONAL),
    FIELD(RowSpeed, latency_spread_ns, &MAYBE_REAL, OPTIONAL),
    FIELD(RowSpeed, floor_ns, &MAYBE_REAL, OPTIONAL),
    FIELD(RowSpeed, lanes, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowSpeed, samples, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowSpeed, shard, &MAYBE_COUNT, OPTIONAL),
    FIELD(RowSpeed, inputs, &TEXT, OPTIONAL),
    FIELD(RowSpeed, machine, &TEXT, OPTIONAL),
    FIELD(RowSpeed, reason, &TEXT, OPTIONAL));
static const Layout ENDING = OBJECT(Row,
    FIELD(Row, speed, POINTER(&SPEED_LAYOUT), OPTIONAL),
    FIELD(Row, part, POINTER(&PART), OPTIONAL),
    FIELD(Row, known_failure, &TEXT, OPTIONAL),
    FIELD(Row, known_limits, &MAYBE_FLAG, OPTIONAL));
static const Layout SPREAD_END = OBJECT(Row,
    NAMED("verdict", Row, measures.verdict, &VERDICT, REQUIRED),
    NAMED("misrounded", Row, measures.misrounded, &COUNT, REQUIRED),
    NAMED("violations", Row, measures.violations, &COUNT, REQUIRED),
    PLACE(Row, measures, &LARGEST));
static const Layout EVALUATION = OBJECT(Row,
    PLACE(Row, evaluation, POINTER(&EXAMPLE_LAYOUT)),
    NAMED("verdict", Row, measures.verdict, &VERDICT, REQUIRED),
    NAMED("flushes", Row, measures.flushes, &FLAG, REQUIRED),
    FIELD(Row, bound, &BOUND, REQUIRED));

static const Layout SPREAD = OBJECT(RowSpread,
    FIELD(RowSpread, low, &SPREAD_END, REQUIRED),
    FIELD(RowSpread, high, &SPREAD_END, REQUIRED));
static const Layout EVALUATED_SPREAD = OBJECT(RowSpread,
    FIELD(RowSpread, low, &EVALUATION, REQUIRED),
    FIELD(RowSpread, high, &EVALUATION, REQUIRED));

static const Layout MEASURED_ROW = OBJECT(Row,
    KEY(REQUIRED),
    FIELD(Row, complete, &FLAG, REQUIRED),
    FIELD(Row, bound, &BOUND, REQUIRED | BULKY),
    FIELD(Row, generators, &GENERATORS_LAYOUT, LENIENT),
    FIELD(Row, lower_bound, &FLAG, OPTIONAL),
    PLACE(Row, measures, &MEASURES),
    FIELD(Row, histogram, POINTER(&HISTOGRAM), OPTIONAL | BULKY),
    FIELD(Row, binades, POINTER(&BINADES), OPTIONAL | BULKY),
    FIELD(Row, grid, POINTER(&GRID), OPTIONAL | BULKY),
    FIELD(Row, regions, LIST(&REGION), OPTIONAL | BULKY),
    FIELD(Row, tallies, MAP(Tally, 0, &TALLY), OPTIONAL),
    FIELD(Row, note, &TEXT, OPTIONAL),
    FIELD(Row, mpfr_calls, &COUNT, LENIENT),
    FIELD(Row, seconds, &REAL, LENIENT),
    FIELD(Row, spread, POINTER(&SPREAD), OPTIONAL | BULKY),
    {.layout = &ENDING},
    REST(Row));
// Its tallies serve `nightly`, which hands the inputs that a history has found to a run.
static const Layout ROW_NOT_RUN = OBJECT(Row,
    KEY(REQUIRED),
    FIELD(Row, complete, &FLAG, REQUIRED),
    NAMED("verdict", Row, measures.verdict, &VERDICT, REQUIRED),
    FIELD(Row, reason, &TEXT, REQUIRED),
    NAMED("inputs", Row, measures.inputs, &COUNT, REQUIRED),
    FIELD(Row, fatal_input, POINTER(&SHORT_EXAMPLE_LAYOUT), OPTIONAL),
    FIELD(Row, tallies, MAP(Tally, 0, &CASES), OPTIONAL),
    {.layout = &ENDING},
    REST(Row));
static const Layout EVALUATED_ROW = OBJECT(Row,
    KEY(OPTIONAL),
    {.layout = &EVALUATION},
    FIELD(Row, spread, POINTER(&EVALUATED_SPREAD), OPTIONAL),
    {.layout = &ENDING},
    REST(Row));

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

static const Layout DIFFERENCE = OBJECT(RowDifference,
    FIELD(RowDifference, args, &TEXTS, REQUIRED),
    FIELD(RowDifference, exact_args, &TEXTS, OPTIONAL),
    FIELD(RowDifference, got, BOTH(char *, &OUTPUT), REQUIRED),
    FIELD(RowDifference, correct, &TEXT, REQUIRED),
    FIELD(RowDifference, ulp, BOTH(double, &ULP), REQUIRED),
    FIELD(RowDifference, nearer, &TEXT, REQUIRED),
    FIELD(RowDifference, index, &MAYBE_COUNT, OPTIONAL));

static const Layout NEARER = OBJECT(Comparison,
    NAMED("first", Comparison, nearer.first, &COUNT, REQUIRED),
    NAMED("second", Comparison, nearer.second, &COUNT, REQUIRED),
    NAMED("neither", Comparison, nearer.neither, &COUNT, REQUIRED));
const Layout COMPARISON_LAYOUT = OBJECT(Comparison,
    FIELD(Comparison, function, &TEXT, REQUIRED),
    FIELD(Comparison, variant, &TEXT, OPTIONAL),
    FIELD(Comparison, platform, &TEXT, REQUIRED),
    FIELD(Comparison, rounding, &TEXT, REQUIRED),
    FIELD(Comparison, inputs, &COUNT, REQUIRED),
    FIELD(Comparison, providers, BOTH(char *, &TEXT), REQUIRED),
    FIELD(Comparison, fidelity, BOTH(char *, &TEXT), OPTIONAL),
    FIELD(Comparison, differ, &COUNT, REQUIRED),
    {"nearer", 0, &NEARER, REQUIRED},
    FIELD(Comparison, examples, LIST(&DIFFERENCE), REQUIRED),
    REST(Comparison));
const Layout COMPARISONS_LAYOUT = {AS_LIST, .item = &COMPARISON_LAYOUT};

const Layout FACTS_LAYOUT = {AS_MAP, sizeof(NamedFacts), .item = &FACT,
                             .entry_size = sizeof(NamedFact)};

const Layout ENVIRONMENT_LAYOUT = OBJECT(Environment,
    FIELD(Environment, ulpscope, &TEXT, REQUIRED),
    FIELD(Environment, compiler, &TEXT, OPTIONAL),
    FIELD(Environment, mpfr, &TEXT, OPTIONAL),
    FIELD(Environment, date, &TEXT, REQUIRED),
    FIELD(Environment, host, &FACTS_LAYOUT, LENIENT),
    FIELD(Environment, platforms,
          MAP(PlatformFacts, offsetof(PlatformFacts, facts), &FACTS_LAYOUT), LENIENT),
    FIELD(Environment, providers, LIST(&FACTS_LAYOUT), REQUIRED),
    FIELD(Environment, devices, &MAYBE_COUNT, OPTIONAL),
    FIELD(Environment, ranks, &MAYBE_COUNT, OPTIONAL),
    FIELD(Environment, rule_options, POINTER(&TEXTS), OPTIONAL),
    FIELD(Environment, shards, &MAYBE_COUNT, OPTIONAL),
    REST(Environment));

static const Layout WANTED_PROVIDER = OBJECT(WantedProvider,
    FIELD(WantedProvider, provider, &TEXT, REQUIRED),
    FIELD(WantedProvider, platform, &TEXT, REQUIRED),
    FIELD(WantedProvider, literal, &FLAG, REQUIRED),
    FIELD(WantedProvider, native, &FLAG, LENIENT));
const Layout WANTED_PROVIDERS_LAYOUT = {AS_LIST, .item = &WANTED_PROVIDER};

static const Layout SHARD = OBJECT(Shard,
    FIELD(Shard, index, &COUNT, REQUIRED),
    FIELD(Shard, count, &COUNT, REQUIRED),
    FIELD(Shard, identity, &RAW_OBJECT, REQUIRED),
    NAMED("entrants", Shard, providers, &WANTED_PROVIDERS_LAYOUT, LENIENT),
    FIELD(Shard, named, &TEXTS, LENIENT));

const Layout RESULTS_LAYOUT = OBJECT(Results,
    FIELD(Results, cut_short, &TEXT, OPTIONAL),
    FIELD(Results, shard, POINTER(&SHARD), OPTIONAL),
    FIELD(Results, environment, &ENVIRONMENT_LAYOUT, REQUIRED),
    NAMED("results", Results, rows, &ROWS_LAYOUT, REQUIRED),
    FIELD(Results, comparisons, &COMPARISONS_LAYOUT, OPTIONAL | BULKY),
    FIELD(Results, baseline, &TEXT, OPTIONAL),
    FIELD(Results, previous, &TEXT, OPTIONAL),
    FIELD(Results, order, &TEXT, OPTIONAL),
    REST(Results));
// clang-format on
