// Which inputs a function gets: what the user asked for, turned into generators.
#pragma once

#include "conformance/files/array_file.h"
#include "conformance/inputs/hard_plan.h"
#include "conformance/inputs/narrow.h"
#include "conformance/inputs/search_plan.h"
#include "device_code/rules/task.h"
#include "support/count.h"

typedef enum {
    DISTRIBUTION_DEFAULT,
    DISTRIBUTION_BITS,
    DISTRIBUTION_VALUE,
    DISTRIBUTION_FOCUSED,
    DISTRIBUTION_COUNT
} Distribution;

typedef struct {
    bool exhaustive, edges, quick;
    const char *file;
    bool mirrors; // the file's cases also come with the other signs
    bool raw;     // files that are not .npy are raw, whatever their names
    u64 random_count;
    u64 budget;   // with none of those: every input if there are no more, else edges and so many
    bool hard;    // with `exhaustive`: every hard case, and not every input
    bool no_hard; // not even under the profile correctly-rounded
    u64 hard_depth, hard_count; // or 0
    bool no_narrow, no_search;  // which a sample gets unless its inputs are named
    Distribution distribution;
    u64 seed;
    bool has_seed;
    bool raw_seed; // not hashed: the stream of LLVM's suite
    bool whole_second;
    const char *ranges[MAX_ARITY]; // LO:HI
    int range_count;
    bool mpfr_only;  // no screen may help to plan them; they are the same either way
    bool is_for_all; // `all` chose the function, or a pattern did and it is an extended one
} InputRequest;

// Of jn and yn, whose cost in MPFR grows steeply with the order.
enum { DEFAULT_ORDER = 20, ORDER_LIMIT = 128 };

#define DEFAULT_SEED 42
// Of random inputs, and of what one process is asked to sweep without a checkpoint.
#define INPUT_LIMIT_LOG2 56

// Each set has a tally of its own. Only the fixed inputs decide whether two runs are comparable.
typedef enum {
    INPUTS_FIXED,
    INPUTS_FRESH,
    INPUTS_REPLAY,
    INPUTS_NARROW,
    INPUTS_SEARCH, // the closing search
    INPUTS_HARD,
    INPUT_SET_COUNT
} InputSet;

// The sets that a sample gets without asking, and that the first release lacked, are the last.
#define FIRST_ADDED_SET INPUTS_NARROW

const char *input_set_name(InputSet set);

typedef struct {
    const char *name;
    Generator generator;
    Count count;
    InputSet tally;
    u64 seed;
    bool raw_seed;
    SearchPlan *search; // if it chooses its own inputs; `generator` is then where it explores
    u64 restarts;       // of that search
    HardPlan *hard;     // likewise; `count` is then only room for their indices
} InputPart;

enum { MAX_PARTS = 10 };

// The parts share one run of indices, in this order.
typedef struct {
    InputPart parts[MAX_PARTS];
    int part_count;
    Count count;
    IndexedRange ranges[MAX_ARITY];
    bool has_ranges;           // that were asked for
    Distribution distribution; // of the random part, if there is one
    ReadNotes notes;           // on the file
    u64 mirror_count;          // cases that were added to those of the file
    u64 outside_count;         // cases of the file that the ranges leave out
    ArrayFile mapped;
    Arena arena; // for what its parts point to, but for lists
} InputPlan;

// How many inputs take the place of `count` in a function that is far slower to judge than most.
u64 affordable_count(const Function *function, u64 count);

// The same for a count that the user gave. It is kept, unless it was given for `all`.
u64 requested_count(const InputRequest *request, const Function *function, u64 count);

bool plan_inputs(const InputRequest *request, const Function *function, InputPlan *plan,
                 Error *error);
void input_plan_free(InputPlan *plan);

// Appends lines on what was skipped, rounded or ambiguous in the plan's ranges and its file.
void write_input_notes(const InputRequest *request, const Function *function, const InputPlan *plan,
                       Text *notes);

#define AS_MANY_AS_RANDOM UINT64_MAX

// More of the plan's random part, which must be its last, from another seed.
void plan_add_fresh(InputPlan *plan, u64 count, u64 seed);

// For a function of several arguments. The indices in `work` are the plan's.
bool plan_add_narrow(InputPlan *plan, const Function *function, u64 count, u64 seed,
                     NarrowWork work, Error *error);

// How much a search may spend: evaluations, or else seconds.
typedef struct {
    u64 count;
    double seconds;
    u64 restarts; // among which the evaluations are shared; 0 for the usual number
    u32 least_probe, most_slow_probes; // see SearchPlan
    SearchMethod method;
} SearchBudget;

// `found` are inputs to start from, beside the edges.
bool plan_add_search(InputPlan *plan, const Function *function, SearchBudget budget, u64 seed,
                     const Text *found, Error *error);

// What --hard and its options ask for, with midpoints as the boundaries or not.
HardRequest hard_request_of(const InputRequest *request, bool midpoints);

// They are tallied apart if the plan has any other inputs.
bool plan_add_hard(InputPlan *plan, const Function *function, const HardRequest *request,
                   Error *error);

// Saturates just above MOST_INPUTS.
Count count_combinations(const InputPlan *plan, Signature signature);

// Takes over the list.
void plan_add_replay(InputPlan *plan, Input *inputs, u64 count);

// Finds what plan_inputs() would refuse, without the work of making edges and boxes.
bool check_inputs(const InputRequest *request, const Function *function, InputPlan *plan,
                  Error *error);

// Whether it is a search with a time.
bool plan_is_timed(const InputPlan *plan);

// Not of a search, nor of hard cases.
Input plan_input(const InputPlan *plan, Signature signature, u64 index);

// Refuses an input that MPFR would not finish.
bool check_feasible(const Function *function, const Input *input, Error *error);

bool inputs_are_named(const InputRequest *request);
const char *distribution_name(Distribution distribution);
