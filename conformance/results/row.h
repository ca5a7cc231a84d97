// A row: what one provider's function gave, on one platform and in one rounding mode. The members
// have the names of the JSON fields, which docs/results.md describes.
//
// A count may be 2^64, so it does not fit a u64.
//
// A row is a plain value. All that it points to lies in an arena, usually that of its Results, and
// may be shared with other rows. A pointer is NULL only where a comment says "optional".
#pragma once

#include "device_code/functions/function.h"
#include "support/arena.h"
#include "support/count.h"
#include "support/text.h"

// A value that a row may lack. It is then zero.
typedef struct {
    bool known;
    Count value;
} MaybeCount;

typedef struct {
    bool known;
    double value;
} MaybeReal;

typedef struct {
    bool known, value;
} MaybeFlag;

#define KNOWN(Maybe, ...) ((Maybe){true, __VA_ARGS__})

// Zero is an error, so that a row that nobody filled cannot pass.
typedef enum {
    VERDICT_ERROR,
    VERDICT_SKIPPED,
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_UNRATED,
    VERDICT_PARTIAL,
    VERDICT_MISSING, // in no file: a report's stand-in for a row that an older run had
} Verdict;

// The error lies above the bound `over`, by an amount that a double may be too coarse to show.
typedef struct {
    double over, by;
} Excess;

// Names of floating-point exceptions and of values of errno.
typedef struct {
    Texts seen, missing, spurious;
} ExceptionNames;

// A property that a result breaks, with what shows it.
typedef struct {
    const char *class;
    const char *limit;    // optional: the end of the range that it is past
    const char *at, *got; // optional: the input before it, or its mirror; and the result there
} BrokenProperty;

// An input and its result. A fatal input has only its arguments and `tally`.
typedef struct {
    Texts args;
    Texts exact_args;            // empty unless a NaN's bits matter
    const char *tally;           // optional: the name of a Tally, but not "fixed"
    const char *got;             // optional; "" if the output was never written
    const char *correct, *class; // optional only in a fatal input, and in an example of a change
    const char *was;             // optional: in an example of a change, the older result
    MaybeReal ulp;               // may be infinite
    MaybeCount steps;            // unknown for a NaN mismatch
    // Where it has a bound, and an error to measure: that error in the bound's unit, and as a share
    // of the bound, which is above 1 if it breaks it. Either may be infinite.
    MaybeReal error, share;
    const char *unit;           // optional: "ulp", "norm-ulp", "steps", "absolute" or "relative"
    Excess *excess;             // optional
    ExceptionNames *exceptions; // optional; "signals" in a file
    struct {
        LIST_OF(BrokenProperty);
    } properties;
    MaybeCount index;
    MaybeCount level, stretch; // only in a row that can still be merged; "rank" in a file
} RowExample;

typedef struct {
    LIST_OF(RowExample);
} RowExamples;

// Classes are names, since a later release may have more of them.
typedef struct {
    const char *name;
    Count count;
} FaultCount;

typedef struct {
    const char *name;
    RowExamples examples;
} FaultExamples;

// What was measured on a set of inputs. An end of a spread has only its verdict, `misrounded`,
// `violations`, the two directions, the two maxima, the two worst inputs and `first_violation`. A
// row that did not run has only its verdict.
typedef struct {
    Verdict verdict;
    Count inputs, misrounded, violations;
    MaybeCount rated, wrong_values, flushed;
    MaybeCount too_large, too_small; // misrounded results, by magnitude
    // Known only if not 0: inputs on which the reference cannot tell whether the result passes; and
    // those on which it passes, but may or may not be correctly rounded.
    MaybeCount undecided, undecided_roundings;
    RowExamples undecided_examples;
    bool flushes;
    double max_ulp;
    Count max_steps;
    RowExample *worst, *first_violation, *first_wrong_value; // optional
    RowExample *worst_against_bound; // optional; never where `too_large` is unknown
    RowExample *worst_by_norm;       // optional: of a complex result. Its `error` is in "norm-ulp".
    RowExamples peaks;
    struct {
        LIST_OF(FaultCount);
    } faults;
    struct {
        LIST_OF(FaultExamples);
    } fault_examples;
    const char *checksum; // optional
} Measures;

typedef struct {
    const char *text;
    const char *profile, *source, *version; // optional
    MaybeReal ulp, steps;                   // if one figure holds for all inputs
    bool ftz;
    const char *overflow, *tininess; // optional
} RowBound;

typedef struct {
    const char *low, *high;
} RowRange;

typedef struct {
    const char *kind;
    Count inputs;
    MaybeReal time;
    MaybeCount restarts;      // "expeditions" in a file
    const char *method;       // optional: of a search, unless it gathers
    const char *distribution; // optional
    MaybeCount seed;
    MaybeFlag raw_seed;
    MaybeCount rounded;
    // Of hard cases: the inputs that the filter has covered, and unless they are a sample, how many
    // the ranges have.
    MaybeCount depth, scanned, to_scan;
    struct {
        LIST_OF(RowRange);
    } ranges;
    const char *fingerprint; // optional
} RowGenerator;

typedef struct {
    LIST_OF(RowGenerator);
} RowGenerators;

// An input that a run found to be the worst or to fail, and that later runs try again.
typedef struct FoundInput {
    const char *arguments; // with spaces between
    const char *got;       // "" if there is no result
    double ulp;            // may be infinite
    bool violation;
    struct FoundInput *first; // optional: as it was first found, if its result has changed since
} FoundInput;

typedef struct {
    LIST_OF(FoundInput);
} FoundInputs;

typedef struct {
    struct {
        LIST_OF(double);
    } edges;
    struct {
        LIST_OF(Count);
    } counts;
    Count unmeasured;
} Histogram;

// Neighbouring binades, or neighbouring cells in column `x` of a grid, with the same figures.
typedef struct {
    int x, first, last;
    double error;
    Count misrounded, violations;
} CellRun;

typedef struct {
    LIST_OF(CellRun);
} CellRuns;

typedef struct {
    CellRuns negative, positive;
} Binades;

typedef struct {
    const char *name; // by input_set_name()
    Measures measures;
    RowGenerators generators;
    FoundInputs *cases; // optional: only "replay" has them
    Binades *binades;   // optional: only "fixed" may have them
} Tally;

typedef struct {
    Texts axis;
    CellRuns cells;
} RowGrid;

// What only a row that can still be merged has: one of a chunk, a checkpoint or a shard.
typedef struct {
    MaybeFlag rated;          // whether any input had a bound
    const char *seeds, *code; // optional: checksums that must agree between the parts of a run
    MaybeCount first;         // in an error, the index at which its chunk began
} RowPart;

// A provider's time, or else only the `reason` why it has none. A spread is the distance between
// the quartiles of the samples.
typedef struct {
    MaybeReal ns_per_call, spread_ns;
    MaybeReal latency_ns, latency_spread_ns; // on a CPU
    MaybeReal floor_ns;                      // on a device: of a kernel that only moves the data
    MaybeCount lanes;                        // of a vector entry point
    MaybeCount samples;
    MaybeCount shard;             // that timed it
    const char *inputs, *machine; // optional; times can be compared only if both agree
    const char *reason;           // optional
} RowSpeed;

// Of a C file that was compiled for a GPU, and of the sample that its build for the CPU ran too.
typedef struct {
    bool contracts;
    Count compared, differ;
    const char *caveat; // optional: why the builds may differ, or why the CPU has none
} RowGpuBuild;

typedef struct {
    LIST_OF(RowRange);
} RowRanges;

typedef struct {
    LIST_OF(RowRanges); // for each argument
} RegionBounds;

// A place where a row fails in one way.
typedef struct {
    const char *kind;  // "gross", "bound", "unknown", or a class such as "zero-sign"
    const char *where; // "every subnormal x"
    const char *share; // "every", "most" or "some"
    RegionBounds bounds;
    Count probes, failed;
    bool exact;          // the probes were all the inputs within the bounds
    bool minor;          // it is only the fringe of another region, or a few strays beside one
    RowExample *example; // optional: the worst that was seen there
    MaybeCount seed;     // only in a row that can still be merged: the example that led to it
} Region;

typedef struct {
    LIST_OF(Region);
} Regions;

typedef struct Row {
    const char *function, *provider, *rounding;
    const char *variant;             // optional
    const char *definition;          // optional: of a user's formula, as --define takes it
    const char *platform, *fidelity; // optional only for a result that `eval --got` claims
    Texts modelled;
    bool own_code, complete, lower_bound;
    RowGpuBuild *gpu_build; // optional
    Measures measures;

    const char *reason;      // optional: why it did not run
    RowExample *fatal_input; // optional

    RowBound bound; // all zero if it did not run
    RowGenerators generators;
    Histogram *histogram; // optional, as are the next two
    Binades *binades;
    RowGrid *grid;
    Regions regions; // the most harmful first, and the minor ones last
    struct {
        LIST_OF(Tally);
    } tallies;
    const char *note; // optional
    Count mpfr_calls;
    double seconds;
    RowSpeed *speed;          // optional: only with --speed
    struct RowSpread *spread; // optional
    RowPart *part;            // optional

    // Optional. A row of `eval` has this, its bound, and of `measures` the verdict and `flushes`.
    RowExample *evaluation;

    const char *unknown_fields; // optional: those of a later release, as a JSON object

    // What the tools note about a row.
    const char *known_failure; // optional: the comment in the file of known failures
    MaybeFlag known_limits;
    bool recalled; // it was taken from an earlier run of a history; not written
    size_t joined; // which of a report's files it came from; not written
} Row;

// A modelled function with its instructions pushed to each end of their error. An end has only
// `measures`, or what a row of `eval` has beside its key.
typedef struct RowSpread {
    Row low, high;
} RowSpread;

typedef struct Rows {
    LIST_OF(Row);
} Rows;

// An input on which two providers differ.
typedef struct {
    Texts args, exact_args;
    const char *got[2], *correct;
    double ulp[2];      // may be infinite
    const char *nearer; // "first", "second" or "neither"
    MaybeCount index;
} RowDifference;

typedef struct {
    const char *function, *platform, *rounding;
    const char *variant; // optional
    const char *providers[2];
    const char *fidelity[2]; // optional
    Count inputs, differ;
    struct {
        Count first, second, neither;
    } nearer;
    struct {
        LIST_OF(RowDifference);
    } examples;
    const char *unknown_fields; // optional
} Comparison;

typedef struct {
    LIST_OF(Comparison);
} Comparisons;

static inline const char *or_empty(const char *text) { return text != NULL ? text : ""; }

static inline bool same_optional(const char *text, const char *other) {
    return same_text(or_empty(text), or_empty(other));
}

// With a NaN's bits, where they are not the usual ones.
static inline const Texts *exact_arguments(const RowExample *example) {
    return example->exact_args.count > 0 ? &example->exact_args : &example->args;
}

// Whether it is known to. `example` may be NULL.
static inline bool breaks_bound(const RowExample *example) {
    return example != NULL && example->share.value > 1;
}

// The one rule for every verdict. `complete` is whether all inputs ran and were decided, and
// `rated` whether any had a bound.
Verdict verdict_for(bool violated, bool complete, bool rated);
const char *verdict_name(Verdict verdict);

// A row's verdict, held against its counts: one that contradicts itself never passes.
Verdict row_verdict(const Row *row);

// NULL if this release does not know it. It is never another formula of the same name.
const Function *row_function(const Row *row);

// Neither skipped, nor an error, nor missing.
bool row_has_run(const Row *row);

static inline bool row_is_error(const Row *row) { return row->measures.verdict == VERDICT_ERROR; }

// What identifies a row, as one text: its function, variant, rounding, platform and provider.
void row_key(const Row *row, Text *key);
bool is_same_row(const Row *row, const Row *other);

// The one of `rows` that has the key of `row`, or NULL. `rows` may be NULL.
Row *find_row(const Rows *rows, const Row *row);

// Its low end for 0, and its high end for 1. NULL past those, and if it has no spread.
const Row *spread_end(const Row *row, int side);

// NULL if it has none of that name.
const Tally *row_tally(const Row *row, const char *name);

// Those of the fixed inputs, since the others crowd where errors are large. But if only the others
// have a misrounded result, those of all, so that none is overlooked.
const Measures *typical_measures(const Row *row);

Count faults_of_class(const Measures *measures, const char *class);
