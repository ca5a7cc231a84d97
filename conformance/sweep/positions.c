#include "conformance/sweep/positions.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/audit/audit.h"
#include "conformance/inputs/edges.h"
#include "conformance/oracle/numbers.h"
#include "conformance/sweep/lanes.h"
#include "support/assert.h"

enum {
    PART_SAMPLE = 1 << 12, // inputs from each part of the plan, and as many of its edges
    MOST_TRIED = 2 * MAX_PARTS * (PART_SAMPLE + 32),
    MOST_SEEN = 4,
    TABLE_LOG2 = 17
};
_Static_assert(MOST_TRIED < 1 << TABLE_LOG2, "the table must keep a free slot");

typedef struct {
    Input input;
    Value seen[MOST_SEEN]; // its first different results
    u32 seen_count;
    Value worst;    // of all its results
    u64 badness;    // of that, once there are two
    u32 at, length; // where it came
} Tried;

typedef struct {
    QueuedKernel kernel;
    Oracle oracle;
    Tried *tried;
    u32 tried_count;
    u32 *table; // by hash, 1 + the place in `tried` of each that varies; NULL if none does
} Positions;

static Input load_input(const BatchCall *call, u32 at) {
    Input input = {{0}};
    for (int i = 0; i < call->signature->arity; i++)
        set_input_value(
            &input, i,
            value_load(format_of(call->signature->arguments[i]), call->arguments[i], at));
    return input;
}

static u32 *slot_of(const Positions *positions, const Input *input) {
    u64 hash = 0;
    for (int i = 0; i < MAX_ARITY; i++)
        hash = (hash + input->bits[i] + tail_of(input_value(input, i))) * 0x9e3779b97f4a7c15;
    u32 *table = positions->table;
    u32 at = (u32)(hash >> (64 - TABLE_LOG2));
    while (table[at] != 0 &&
           memcmp(&positions->tried[table[at] - 1].input, input, sizeof *input) != 0)
        at = (at + 1) % (1 << TABLE_LOG2);
    return &table[at];
}

static bool was_seen(Format format, const Tried *tried, Value got) {
    for (u32 i = 0; i < tried->seen_count; i++)
        if (!values_differ(format, tried->seen[i], got))
            return true;
    return false;
}

// ---- Calls during the job

// A result that was never seen may be worse still, so it gives way only to a violation.
static void put_worst(const Positions *positions, const BatchCall *call) {
    Format format = positions->oracle.format;
    for (u32 at = 0; at < call->count; at++) {
        Input input = load_input(call, at);
        u32 place = *slot_of(positions, &input);
        const Tried *tried = &positions->tried[place > 0 ? place - 1 : 0];
        if (place > 0 && (tried->badness >= BADNESS_OF_VIOLATION ||
                          was_seen(format, tried, value_load(format, call->results, at))))
            value_store(format, call->results, at, tried->worst);
    }
}

// Room in the host's memory for a call. It is freed by its `results`, which are NULL if it failed.
static BatchCall new_call(const Signature *signature, u32 count, u32 result_count, Error *error) {
    enum { WIDEST = 16 };
    assert(result_count > 0);
    size_t start = (size_t)result_count * WIDEST, pitch = (size_t)count * WIDEST;
    BatchCall call = {signature, .results = malloc(start + (size_t)signature->arity * pitch),
                      .count = count};
    if (call.results == NULL && !fail_for_memory(error))
        return call;
    for (int i = 0; i < signature->arity; i++)
        call.arguments[i] = (char *)call.results + start + (size_t)i * pitch;
    return call;
}

static bool put_worst_on_device(const Positions *positions, const BatchCall *call, Error *error) {
    const Memory *memory = &positions->kernel.memory;
    const Signature *signature = call->signature;
    BatchCall here = new_call(signature, call->count, call->count, error);
    if (here.results == NULL)
        return false;
    size_t size = packed_size(signature->result, call->count);
    int status = memory_download(memory, here.results, call->results, size, call->stream);
    for (int i = 0; i < signature->arity; i++)
        THEN(status,
             memory_download(memory, (void *)here.arguments[i], call->arguments[i],
                             packed_size(signature->arguments[i], call->count), call->stream));
    if (THEN(status, memory_wait(memory, call->stream)) == 0)
        put_worst(positions, &here);
    THEN(status, memory_upload(memory, call->results, here.results, size, call->stream));
    THEN(status, memory_wait(memory, call->stream));
    free(here.results);
    return memory_check(memory, status, error);
}

static bool fill(void *context, const BatchCall *call, Error *error) {
    const Positions *positions = context;
    const Memory *memory = &positions->kernel.memory;
    const DirectAccess *direct = call->direct;
    if (positions->table == NULL)
        return queued_kernel_fill(&positions->kernel, call, error);
    BatchCall own = *call; // put_worst() reads its arguments, and changes its results
    own.direct = NULL;
    int status = direct != NULL ? direct->generate(direct->context, 0, call->count,
                                                   (char *)call->arguments[0], direct->pitch)
                                : 0;
    if (!memory_check(memory, status, error) ||
        !queued_kernel_fill(&positions->kernel, &own, error))
        return false;
    if (memory->runtime != NULL)
        return put_worst_on_device(positions, call, error);
    put_worst(positions, call);
    return true;
}

// ---- Trying positions

static u64 badness_of(Positions *positions, const Tried *tried, Value got) {
    Judgement found = judge_result(&positions->oracle, &tried->input, got, 0);
    return badness(&found);
}

static bool add_result(Positions *positions, Tried *tried, Value got, u32 at, u32 length,
                       Error *error) {
    if (was_seen(positions->oracle.format, tried, got))
        return true;
    if (tried->seen_count == 1)
        tried->badness = badness_of(positions, tried, tried->worst);
    u64 found = tried->seen_count > 0 ? badness_of(positions, tried, got) : 0;
    if (tried->seen_count == 0 || found > tried->badness) {
        tried->worst = got;
        tried->badness = found;
        tried->at = at;
        tried->length = length;
    }
    if (tried->seen_count < MOST_SEEN)
        tried->seen[tried->seen_count++] = got;
    if (tried->seen_count == 1)
        return true;
    if (positions->table == NULL)
        positions->table = calloc(1 << TABLE_LOG2, sizeof *positions->table);
    if (positions->table == NULL)
        return fail_for_memory(error);
    u32 *slot = slot_of(positions, &tried->input); // a sample may have an input twice
    if (*slot == 0 || positions->tried[*slot - 1].badness < tried->badness)
        *slot = (u32)(tried - positions->tried) + 1;
    return true;
}

// One call, on the inputs first, first + step, ... of `tried`, counted round, and then on the same
// `count` again until the array is full.
static bool try_inputs(Positions *positions, u64 first, u64 step, u32 count, int kind,
                       Error *error) {
    enum { MOST_JUDGED = 1 << 14 }; // code that gives noise would keep MPFR busy for each element
    const Signature *signature = &positions->oracle.task->signature;
    u32 length = positions->kernel.lengths[kind];
    count = count < length ? count : length;
    BatchCall call = new_call(signature, count, length, error);
    bool ok = call.results != NULL;
    for (u32 at = 0; ok && at < count; at++)
        for (int i = 0; i < signature->arity; i++)
            value_store(
                format_of(signature->arguments[i]), (void *)call.arguments[i], at,
                input_value(&positions->tried[(first + at * step) % positions->tried_count].input,
                            i));
    ok = ok && queued_kernel_call(&positions->kernel, &call, length, error);
    Format format = positions->oracle.format;
    bool is_periodic =
        ok && memcmp(call.results, (char *)call.results + packed_size(signature->result, count),
                     packed_size(signature->result, length - count)) == 0;
    u32 end = is_periodic ? count : length;
    for (u32 at = 0, repeats = 0; ok && at < end && repeats < MOST_JUDGED; at++) {
        Value got = value_load(format, call.results, at);
        if (at >= count && got == value_load(format, call.results, at - count))
            continue;
        Tried *tried = &positions->tried[(first + at % count * step) % positions->tried_count];
        repeats += at >= count && !was_seen(format, tried, got);
        ok = add_result(positions, tried, got, at, length, error);
    }
    free(call.results);
    return ok;
}

// At every position of the lengths up to that of `last`.
static bool try_alone(Positions *positions, u32 place, int last, Error *error) {
    const u32 *lengths = positions->kernel.lengths;
    for (int kind = 0; kind <= last; kind++)
        if ((kind == 0 || lengths[kind] != lengths[kind - 1]) &&
            !try_inputs(positions, place, 0, 1, kind, error))
            return false;
    return true;
}

static u32 add_input(Positions *positions, Input input) {
    positions->tried[positions->tried_count] = (Tried){.input = input};
    return positions->tried_count++;
}

// A number below 32 for each sign of a zero, a subnormal, an infinity and a NaN; otherwise 0.
static int special_kind(Format format, u64 bits) {
    u64 magnitude = format_magnitude(format, bits);
    int kind = format_is_nan(format, bits)               ? 1
               : !format_is_finite(format, bits)         ? 2
               : magnitude == 0                          ? 3
               : magnitude < format_least_normal(format) ? 4
                                                         : 0;
    return kind > 0 ? 2 * kind + format_is_negative(format, bits) : 0;
}

// One at random from each of PART_SAMPLE equal stretches; and of a list, each kind of special
// value.
static void add_sample(Positions *positions, const Generator *generator, Count count) {
    enum { MOST_SEARCHED = 1 << 20 };
    Signature signature = positions->oracle.task->signature;
    Count taken = count_min(count, PART_SAMPLE);
    u64 searched = generator->kind == GENERATE_LISTED && count > taken
                       ? (u64)count_min(count, MOST_SEARCHED)
                       : 0;
    for (u32 i = 0, done = 1; i < searched; i++) {
        Input input = generate_input(generator, signature, i);
        u32 kind = 1U << special_kind(format_of(signature.arguments[0]), input.bits[0]);
        if ((done & kind) == 0)
            add_input(positions, input);
        done |= kind;
    }
    for (Count i = 0; i < taken; i++)
        add_input(positions,
                  generate_input(generator, signature,
                                 (u64)(i * count / taken + splitmix64((u64)i) % (count / taken))));
}

// Only inputs that the job will have, since the code may be meant for no others.
static bool choose_inputs(Positions *positions, const InputPlan *plan, Error *error) {
    Text edges = {0};
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        const SearchPlan *search = part->search;
        if (part->tally != INPUTS_FIXED || part->hard != NULL)
            continue;
        if (search != NULL) {
            add_sample(positions, &(Generator){.kind = GENERATE_LISTED, .listed = search->seeds},
                       search->seed_count);
            continue;
        }
        add_sample(positions, &part->generator, part->count);
        if (part->generator.kind == GENERATE_EXHAUSTIVE && part->count > PART_SAMPLE) {
            list_edges(positions->kernel.job->function, plan->ranges, &edges);
            add_sample(positions,
                       &(Generator){.kind = GENERATE_LISTED, .listed = (Input *)edges.bytes},
                       edges.size / sizeof(Input));
        }
    }
    bool ok = !edges.failed || fail_for_memory(error);
    text_free(&edges);
    return ok;
}

// The tail of vectors of 8 has at most 7 inputs, so most of the calls go to that. On a GPU a call
// takes longer, and a tail is mostly that of a block.
static bool try_sample(Positions *positions, const InputPlan *plan, Error *error) {
    enum { GPU_CALLS = 16, LEAST_CALLS = 128, MOST_CALLS = 2048, INPUTS_FOR_A_CALL = 1 << 20 };
    const u32 count = positions->tried_count, *lengths = positions->kernel.lengths;
    bool ok = true, on_gpu = positions->kernel.memory.runtime != NULL;
    for (u32 at = 0; ok && at < count; at += lengths[LENGTH_MEDIUM])
        ok = try_inputs(positions, at, 1, count - at, LENGTH_MEDIUM, error);
    // A short job has no long array of its own, and on the CPU the threads may share out a long job
    // in shorter ones.
    if (ok && count > 0 && lengths[LENGTH_LARGE] > lengths[LENGTH_MEDIUM] &&
        !(on_gpu && plan->count / 4 >= lengths[LENGTH_LARGE]))
        ok = try_inputs(positions, 0, 1, count, LENGTH_LARGE, error);
    for (u32 at = 0; ok && at < count; at += lengths[LENGTH_SMALL]) // backward, for other lanes
        ok = try_inputs(positions, count - 1 - at, count - 1, count, LENGTH_SMALL, error);
    Format format = format_of(positions->oracle.task->signature.arguments[0]);
    for (u32 at = 0, done = 1; ok && at < count; at++) {
        u32 kind = 1U << special_kind(format, positions->tried[at].input.bits[0]);
        ok = (done & kind) != 0 || try_alone(positions, at, LENGTH_SMALL, error);
        done |= kind;
    }
    u32 calls = on_gpu ? GPU_CALLS
                       : (u32)count_min(LEAST_CALLS + plan->count / INPUTS_FOR_A_CALL, MOST_CALLS);
    if (count <= calls) { // as from a short file
        for (u32 at = 0; ok && at < count; at++)
            ok = try_alone(positions, at, LENGTH_SHORT, error);
    } else if (lengths[LENGTH_SHORT] < lengths[LENGTH_SMALL]) {
        for (u64 call = 0; ok && call < calls; call++)
            ok = try_inputs(positions, call * count / calls, count / lengths[LENGTH_SHORT] + 1,
                            count, LENGTH_SHORT, error);
    }
    return ok;
}

static Positions *positions_of(const Job *job, int kernel) {
    const BatchKernel *batch = &job->kernels[kernel].batch;
    return batch->fill == fill ? batch->context : NULL;
}

bool positions_open(const Platform *platform, Job *job, Batching batching, const InputPlan *plan,
                    const Input *only, Error *error) {
    for (int i = 0; i < job->kernel_count; i++) {
        BatchKernel *batch = &job->kernels[i].batch;
        if (batch->queue == NULL)
            continue;
        if (job->task.rule.checked_exceptions != 0)
            return fail(error, ERROR_USAGE,
                        "an operator on arrays has no exception flags or errno to check");
        Positions *positions = calloc(1, sizeof *positions);
        if (positions == NULL)
            return fail_for_memory(error);
        positions->kernel = queued_kernel_of(platform, job, i, batching);
        oracle_init(&positions->oracle, job->function, &job->task);
        batch->fill = fill;
        batch->context = positions;
        batch->size = UINT32_MAX; // it divides a batch itself
        positions->tried = malloc(MOST_TRIED * sizeof(Tried));
        if (positions->tried == NULL)
            return fail_for_memory(error);
        if (plan == NULL
                ? !try_alone(positions, add_input(positions, *only), LENGTH_LARGE, error)
                : !choose_inputs(positions, plan, error) || !try_sample(positions, plan, error))
            return false;
    }
    return true;
}

void positions_close(Job *job) {
    for (int i = 0; i < job->kernel_count; i++) {
        Positions *positions = positions_of(job, i);
        if (positions == NULL)
            continue;
        shared_arrays_trim(&positions->kernel.memory);
        oracle_clear(&positions->oracle);
        free(positions->tried);
        free(positions->table);
        free(positions);
    }
}

bool positions_examine(const Job *job, int kernel, const Input *input) {
    Positions *positions = positions_of(job, kernel);
    Error ignored;
    if (positions == NULL || positions->tried_count == MOST_TRIED)
        return false;
    u32 place = add_input(positions, *input);
    return try_alone(positions, place, LENGTH_LARGE, &ignored) && positions->table != NULL &&
           *slot_of(positions, input) == place + 1;
}

void write_positions_note(Text *note, const Job *job, int kernel) {
    const Positions *positions = positions_of(job, kernel);
    const Tried *shown = NULL;
    for (u32 i = 0; positions != NULL && i < positions->tried_count; i++)
        if (positions->tried[i].seen_count > 1 &&
            (shown == NULL || positions->tried[i].badness > shown->badness))
            shown = &positions->tried[i];
    if (shown == NULL)
        return;
    const Signature *signature = &job->task.signature;
    text_print(note, "its results depend on the position in the array, and the worst counts: %s",
               job->function->name);
    for (int i = 0; i < signature->arity; i++)
        text_print(note, "%s%s", i > 0 ? ", " : "(",
                   value_text(signature->arguments[i], shown->input.bits[i]).text);
    text_print(note, ") gave %s at index %u of %u elements, and %s elsewhere",
               value_text(signature->result, shown->worst).text, shown->at, shown->length,
               value_text(signature->result, shown->seen[shown->seen[0] == shown->worst]).text);
}
