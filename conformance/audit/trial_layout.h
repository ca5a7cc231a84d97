// Where the audit puts its planted results in a span, and the stored kernels that give them.
#pragma once

#include "conformance/audit/planted.h"
#include "conformance/inputs/inputs.h"
#include "providers/platforms/base/platform.h"

enum {
    PLAN_INPUTS = 128,
    MOST_INPUTS_PLANTED = PLAN_INPUTS + SPECIAL_INPUT_COUNT,
    WRONG_ONE_IN = 8, // so that most vectors of 8 lanes have one wrong result at most
    FIRST_INDEX = 77  // not 0, since an index enters the checksum
};

typedef struct {
    Planted planted[MOST_INPUTS_PLANTED];
    int count;
    int ordinary[MOST_INPUTS_PLANTED]; // those whose correct result is finite
    int ordinary_count;
} PlantedInputs;

// The special inputs, and some of the plan's.
void plant_inputs(Oracle *oracle, const InputPlan *plan, bool compares, PlantedInputs *inputs);

// The context of one provider's kernel: at each offset of a trial, an input and one of its results.
typedef struct {
    const Planted *planted;
    const u8 *input_at;
    u8 *result_at;
    u64 mirror_sign; // the sign bit, for an odd function
} Choices;

// Each offset has one of the inputs, and for each provider one of its results.
typedef struct {
    const PlantedInputs *inputs;
    Job job;     // with stored kernels
    u64 state;   // of the random numbers
    u32 results; // how many of each input's are used
    Span span;
    u8 *input_at, *packed;
    Choices choices[MAX_COMPARED];
} TrialLayout;

// With room for so many offsets in blocks. False if there is no memory.
bool trial_layout_init(TrialLayout *layout, const PlantedInputs *inputs, const Job *job,
                       u32 block_offsets, Arena *arena);

// Each fills an empty span.
void lay_out_scattered(TrialLayout *layout);
void lay_out_blocks(TrialLayout *layout, u32 blocks, u32 block_size);

// A partner mostly agrees with the result, and otherwise has one of those near the correct one.
// The fault 0 stands for the result itself.
INLINE u32 choice_at(const Choices *choices, u32 offset, u32 partner_fault) {
    u32 draw = partner_fault != 0 ? stir(offset * CHECKSUM_STEP + partner_fault) >> 8 : 1;
    return draw % WRONG_ONE_IN == 0 ? draw / WRONG_ONE_IN % PLANTED_NEAR
                                    : choices->result_at[offset];
}

INLINE u64 planted_result(const Choices *choices, u32 offset, u32 partner_fault) {
    u64 got =
        choices->planted[choices->input_at[offset]].got[choice_at(choices, offset, partner_fault)];
    return partner_fault == 1U << CLASS_ASYMMETRIC ? got ^ choices->mirror_sign : got;
}
