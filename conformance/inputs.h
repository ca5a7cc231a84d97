// Which inputs a function gets: what the user asked for, turned into generators.
#pragma once

#include "providers/function.h"
#include "support/error.h"

typedef struct {
    bool exhaustive, quick;
    u64 random_count;
    u64 seed;
    const char *ranges[MAX_ARITY]; // LO:HI
    int range_count;
} InputRequest;

#define DEFAULT_SEED 42
#define INPUT_LIMIT_LOG2 56

typedef struct {
    const char *name;
    Generator generator;
    u64 count;
} InputPart;

enum { MAX_PARTS = 4 };

// The parts share one run of indices, in this order.
typedef struct {
    InputPart parts[MAX_PARTS];
    int part_count;
    u64 count;
    IndexedRange ranges[MAX_ARITY];
} InputPlan;

bool plan_inputs(const InputRequest *request, const Function *function, InputPlan *plan,
                 Error *error);
void input_plan_free(InputPlan *plan);
