#define CPU_SCREEN // see WITH_EXTENDED
#include "device_code/cpu/cpu_slow_path.h"

#include "device_code/check/property_faults.h"
#include "device_code/check/slow_path.h"

// All variants of a width give the same bits.
OUT_OF_LINE Interval interval_at(Setup setup, Input input) {
    return (checks_in_binary64(setup.signature) ? cpu_screen_scalar_wide : cpu_screen_scalar_narrow)
        .enclose_one(setup, input);
}

OUT_OF_LINE void add_properties(const Task *task, const CpuBlock *block, u32 at,
                                UndecidedInput *input) {
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        input->partners[partner] =
            format_load(format_of(task->signature.result), block->partners[partner], at);
    input->exceptions |= property_faults(setup_of(task), input->input, input->got, input->partners);
}

INLINE UndecidedInput result_as(const Task *task, Signature signature, const CpuBlock *block,
                                u32 at, u32 provider) {
    UndecidedInput input = block_input(signature, block, at);
    input.got = format_load(format_of(signature.result), block->results, at);
    input.provider = provider;
    input.exceptions = block->exceptions[at];
    if (block->checks_properties)
        add_properties(task, block, at, &input);
    return input;
}

UndecidedInput cpu_block_result(const Task *task, const CpuBlock *block, u32 at, u32 provider) {
    return result_as(task, task->signature, block, at, provider);
}

// Binary32 and binary64 get copies of the code in which the formats are constant.
void cpu_count_result(const Task *task, const CpuBlock *block, u32 at, u32 provider,
                      Findings *findings) {
    Setup setup = setup_of(task);
    const Signature given = task->signature;
#define COUNT_IF(format)                                                              \
    if (given.arguments[0] == (format) && given.arguments[1] == (format) &&           \
        given.result == (format)) {                                                   \
        setup.signature = make_signature(format, given.arity, -1, false);             \
        UndecidedInput input = result_as(task, setup.signature, block, at, provider); \
        count_input(setup, findings, &input);                                         \
        return;                                                                       \
    }
    COUNT_IF(FORMAT_F32)
    COUNT_IF(FORMAT_F64)
    UndecidedInput input = cpu_block_result(task, block, at, provider);
    count_input(setup, findings, &input);
}

void cpu_count_property_faults(const Task *task, const CpuBlock *block, u32 at, u32 provider,
                               Findings *findings) {
    UndecidedInput input = cpu_block_result(task, block, at, provider);
    count_property_faults(task->signature, findings, &input);
}

void cpu_count_difference(const Task *task, const UndecidedInput *input, Findings *findings) {
    count_difference(setup_of(task), findings, input);
}
