#include "conformance/audit/trial_layout.h"

#include <string.h>

enum {
    SCATTERED_PER_INPUT = 24,
    MOST_SCATTERED = MOST_INPUTS_PLANTED * (PLANTED_COUNT + SCATTERED_PER_INPUT)
};

static void add_input(PlantedInputs *inputs, Oracle *oracle, Input input, bool compares) {
    int number = inputs->count++;
    plant_results(oracle, &input, (u64)number, compares, &inputs->planted[number]);
    if (inputs->planted[number].is_in_doubt)
        inputs->count--;
    else if (inputs->planted[number].ordinary)
        inputs->ordinary[inputs->ordinary_count++] = number;
}

// The parts take turns, so that the edges are not lost among many random inputs.
void plant_inputs(Oracle *oracle, const InputPlan *plan, bool compares, PlantedInputs *inputs) {
    Signature signature = oracle->task->signature;
    inputs->count = inputs->ordinary_count = 0;
    for (int i = 0; i < SPECIAL_INPUT_COUNT; i++)
        add_input(inputs, oracle, special_input(signature, i), compares);
    for (u64 i = 0; i < PLAN_INPUTS && i < plan->count; i++) {
        const InputPart *part = &plan->parts[i % (u64)plan->part_count];
        if (part->count > 0)
            add_input(
                inputs, oracle,
                generate_input(&part->generator, signature, (u64)(splitmix64(i) % part->count)),
                compares);
    }
}

// The arguments are copies, which the stores cannot alias.
INLINE void store_planted(Choices choices, BatchCall call, Format format, u32 partner_fault) {
    for (u32 at = 0, first = (u32)call.index - FIRST_INDEX; at < call.count; at++)
        format_store(format, call.results, at, planted_result(&choices, first + at, partner_fault));
}

// A trial's stride is 1. A constant format makes the loop several times faster.
static bool fill_with_planted(void *context, const BatchCall *call, Error *error) {
    (void)error;
    const Choices *choices = context;
    FormatId id = call->signature->result;
    if (call->partner_fault == 0 && id == FORMAT_F32)
        store_planted(*choices, *call, format_of(FORMAT_F32), 0);
    else if (call->partner_fault == 0 && id == FORMAT_F64)
        store_planted(*choices, *call, format_of(FORMAT_F64), 0);
    else
        store_planted(*choices, *call, format_of(id), call->partner_fault);
    for (u32 at = 0; call->exceptions != NULL && at < call->count; at++) {
        u64 offset = call->index + at - FIRST_INDEX;
        call->exceptions[at] =
            choices->planted[choices->input_at[offset]].exceptions[choices->result_at[offset]];
    }
    return true;
}

bool trial_layout_init(TrialLayout *layout, const PlantedInputs *inputs, const Job *job,
                       u32 block_offsets, Arena *arena) {
    size_t slots = FIRST_INDEX + (size_t)count_max(block_offsets, MOST_SCATTERED);
    const Task *task = &job->task;
    layout->inputs = inputs;
    layout->job = *job;
    layout->packed = arena_copy(arena, NULL, slots * packed_input_size(task->signature));
    layout->input_at = arena_copy(arena, NULL, slots);
    bool is_odd = task->rule.properties.known.symmetry == SYMMETRY_ODD;
    for (int i = 0; i < job->kernel_count; i++) {
        layout->choices[i] =
            (Choices){inputs->planted, layout->input_at, arena_copy(arena, NULL, slots),
                      is_odd ? format_sign_bit(format_of(task->signature.result)) : 0};
        layout->job.kernels[i] =
            (Kernel){.kind = KERNEL_BATCH,
                     .batch = {fill_with_planted, &layout->choices[i], .stored = true}};
    }
    return !arena->failed;
}

// So many copies of an input. Gives the offset of the first.
static u32 put_input(TrialLayout *layout, int number, u32 copies) {
    u32 offset = layout->span.count;
    size_t size = packed_input_size(layout->job.task.signature);
    u8 *to = layout->packed + (FIRST_INDEX + offset) * size;
    layout->span.count += copies;
    memset(layout->input_at + offset, number, copies);
    memcpy(to, layout->inputs->planted[number].packed, size);
    for (size_t done = size; done < copies * size; done *= 2)
        memcpy(to + done, to, (size_t)count_min(done, copies * size - done));
    return offset;
}

// Each bit is set once in WRONG_ONE_IN.
static u64 draw_wrong_places(u64 *state) {
    u64 places = ~0ULL;
    for (int odds = 1; odds < WRONG_ONE_IN; odds *= 2)
        places &= random_next(state);
    return places;
}

// From `first` to the span's end. The lesser of two draws favours the results that are nearly
// right.
static void choose_mostly_correct(TrialLayout *layout, u32 first) {
    const u32 wrong_results = layout->results - 1;
    const u32 end = layout->span.count;
    u64 state = layout->state;
    for (int provider = 0; provider < layout->job.kernel_count; provider++) {
        u8 *result_at = layout->choices[provider].result_at;
        memset(result_at + first, 0, end - first);
        for (u32 start = first; wrong_results > 0 && start < end; start += 64) {
            u64 places = draw_wrong_places(&state) >> (end - start < 64 ? start + 64 - end : 0);
            for (; places != 0; places &= places - 1) {
                u64 draw = random_next(&state);
                u32 lesser = (u32)count_min((u16)(draw >> 16), (u16)(draw >> 32));
                result_at[start + (u32)__builtin_ctzll(places)] =
                    (u8)(1 + (lesser * wrong_results >> 16));
            }
        }
    }
    layout->state = state;
}

static int draw_ordinary(TrialLayout *layout) {
    const PlantedInputs *inputs = layout->inputs;
    return inputs->ordinary_count > 0
               ? inputs->ordinary[random_next(&layout->state) % (u64)inputs->ordinary_count]
               : 0;
}

// Every result of every input; then ordinary inputs, since some paths need a whole vector of those.
void lay_out_scattered(TrialLayout *layout) {
    u32 results = layout->results;
    for (int number = 0; number < layout->inputs->count; number++)
        for (u32 i = 0, offset = put_input(layout, number, results); i < results; i++)
            for (int provider = 0; provider < layout->job.kernel_count; provider++)
                layout->choices[provider].result_at[offset + i] = (i + provider * number) % results;
    u32 first = layout->span.count;
    for (int i = 0; i < layout->inputs->count * SCATTERED_PER_INPUT; i++)
        put_input(layout, draw_ordinary(layout), 1);
    choose_mostly_correct(layout, first);
}

// As in a sweep, where a block lies in one binade. Of several blocks, the last has a special input.
void lay_out_blocks(TrialLayout *layout, u32 blocks, u32 block_size) {
    u64 special = (u64)count_min(SPECIAL_INPUT_COUNT, (Count)layout->inputs->count);
    layout->span.uniform_blocks = true;
    for (u32 block = 0; block < blocks; block++)
        put_input(layout,
                  block > 0 && block == blocks - 1 ? (int)(random_next(&layout->state) % special)
                                                   : draw_ordinary(layout),
                  block_size);
    choose_mostly_correct(layout, 0);
}
