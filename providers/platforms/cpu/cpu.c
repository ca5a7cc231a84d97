#include "providers/platforms/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

#include "device_code/check/property_faults.h"
#include "device_code/cpu/cpu_slow_path.h"
#include "providers/platforms/cpu/cpu_call.h"
#include "providers/platforms/loader/loader.h"
#include "support/count.h"
#include "support/files.h"

INLINE void fill_singly(const Generator *generator, GeneratorKind kind, Signature signature,
                        u64 index, u64 stride, CpuBlock *block) {
    Generator local = *generator; // which the stores below cannot alias
    local.kind = kind;
    for (u32 at = 0, count = block->count; at < count; at++, index += stride) {
        Input input = generate_input(&local, signature, index);
        for (int i = 0; i < signature.arity; i++)
            format_store(format_of(signature.arguments[i]), block->arguments[i], at, input.bits[i]);
    }
}

static void unpack_block(const u8 *packed, Signature signature, CpuBlock *block) {
    size_t pitch = packed_input_size(signature);
    for (int i = 0; i < signature.arity; i++) {
        size_t size = packed_size(signature.arguments[i], 1);
        // With a constant size, a copy is one move.
        for (u32 at = 0; at < block->count && size == sizeof(u64); at++)
            memcpy(&block->arguments[i][at], packed + at * pitch, sizeof(u64));
        for (u32 at = 0; at < block->count && size != sizeof(u64); at++)
            memcpy((u8 *)block->arguments[i] + at * size, packed + at * pitch, size);
        packed += size;
    }
}

// Mostly the whole span is one, which saves looking at each block.
static bool fill_if_progression(const CpuScreen *screen, const Generator *generator,
                                const Signature *signature, const Span *span, CpuBlock *block) {
    if (block->start == 0)
        block->of_span =
            progression_at(generator, *signature, span->first, span->stride, span->count);
    const Progression *inputs = &block->of_span;
    u64 skipped = block->start;
    Progression own;
    if (inputs->step == 0) {
        own = progression_at(generator, *signature, span->first + skipped, span->stride,
                             block->count);
        inputs = &own;
        skipped = 0;
    }
    for (int i = 0; inputs->step != 0 && i < signature->arity; i++) {
        u64 step = i == signature->arity - 1 ? inputs->step : 0;
        screen->fill_progression(signature->arguments[i], block->arguments[i], block->count,
                                 inputs->first.bits[i] + skipped * step, step);
    }
    return inputs->step != 0;
}

// Other inputs of a sweep in order. The last argument counts up, and all are worked out anew only
// when it starts again.
static void fill_in_order(const Generator *generator, Signature signature, u64 index,
                          CpuBlock *block) {
    const int last = signature.arity - 1;
    const Format format = format_of(signature.arguments[last]);
    const IndexedRange range = generator->ranges[last];
    for (u32 at = 0, count = 0; at < block->count; at += count) {
        Input input = exhaustive_input(generator, signature, index + at);
        u64 digit = range_divide(&range, &(u64){index + at});
        count = 1 + (u32)count_min(range.last_index - digit, block->count - at - 1);
        for (int i = 0; i < last; i++)
            fill_progression(format_of(signature.arguments[i]),
                             (char *)block->arguments[i] + packed_size(signature.arguments[i], at),
                             count, input.bits[i], 0);
        for (u32 i = 0; i < count; i++)
            format_store(format, block->arguments[last], at + i,
                         range_encoding(format, &range, digit + i));
    }
}

static void fill_block(const Generator *generator, Signature signature, u64 index, u64 stride,
                       CpuBlock *block) {
    if (generator->kind == GENERATE_LISTED && generator->packed != NULL && stride == 1) {
        unpack_block(generator->packed + index * packed_input_size(signature), signature, block);
        return;
    }
    if (generator->kind == GENERATE_EXHAUSTIVE && stride == 1 && signature.arity > 0) {
        fill_in_order(generator, signature, index, block);
        return;
    }
    // For a pilot. A constant kind and signature make the loop several times faster.
#define FILL_IF(wanted, format, count)                                                          \
    if (generator->kind == (wanted) && signature.arity == (count) &&                            \
        signature.arguments[0] == (format) && signature.arguments[1] == (format)) {             \
        fill_singly(generator, wanted, make_signature(format, count, -1, false), index, stride, \
                    block);                                                                     \
        return;                                                                                 \
    }
#define FILL_RANDOM_IF(format, count) \
    FILL_IF(GENERATE_RANDOM, format, count) FILL_IF(GENERATE_BOXED, format, count)
    FILL_RANDOM_IF(FORMAT_F32, 1)
    FILL_RANDOM_IF(FORMAT_F32, 2)
    FILL_RANDOM_IF(FORMAT_F64, 1)
    FILL_RANDOM_IF(FORMAT_F64, 2)
    fill_singly(generator, generator->kind, signature, index, stride, block);
}

// The block holds this provider's results.
static void audit_block(const Job *job, const Span *span, const CpuBlock *block, u32 provider,
                        Findings *findings) {
    u32 end = block->start + block->count;
    for (u32 group = block->start >> span->audit_shift; group <= (end - 1) >> span->audit_shift;
         group++) {
        u32 offset = audited_offset(span, group << span->audit_shift);
        if (offset < block->start || offset >= end ||
            audited_provider(span, offset, (u32)job->kernel_count) != provider)
            continue;
        UndecidedInput input =
            cpu_block_result(&job->task, block, offset - block->start, AUDIT_ONLY);
        leave_undecided(findings, &input);
    }
}

const CpuScreen *cpu_screen_for(const Platform *platform, const Job *job) {
    const CpuVariant *variant = platform->state;
    return checks_in_binary64(job->function->signature) ? variant->wide : variant->narrow;
}

// Sets the count of the block at block->start. False past the span's end.
static bool enter_block(const Span *span, CpuBlock *block) {
    u32 left = span->count > block->start ? span->count - block->start : 0;
    block->count = left < CPU_BLOCK ? left : CPU_BLOCK;
    block->index = (u32)span->index + block->start;
    block->checks_properties = span->checks_properties;
    block->in_progression = false;
    return left > 0;
}

static void generate_block(const CpuScreen *screen, const Job *job, const Generator *generator,
                           const Span *span, CpuBlock *block) {
    Signature signature = job->task.signature;
    u64 index = span->first + block->start * span->stride;
    block->in_progression =
        fill_if_progression(screen, generator, &job->task.signature, span, block);
    if (block->in_progression)
        return;
    if ((generator->kind != GENERATE_BOXED && generator->kind != GENERATE_RANDOM) ||
        span->stride != 1) {
        fill_block(generator, signature, index, span->stride, block);
        return;
    }
    screen->draw(generator, signature, index, block);
    Format second = format_of(signature.arguments[1]);
    for (u32 at = 0; signature.arity > 1 && generator->whole_second && at < block->count; at++)
        format_store(second, block->arguments[1], at,
                     rounded_to_whole(second, format_load(second, block->arguments[1], at)));
}

// With flags to check, every kernel gets one input at a time.
static bool wants_arrays(const Job *job, const Kernel *kernel) {
    return kernel->kind == KERNEL_BATCH && kernel->batch.size > CPU_BLOCK &&
           job->task.rule.checked_exceptions == 0;
}

// They are one allocation, at arguments[0].
static bool allocate_arrays(const Job *job, u32 count, SpanArrays *arrays, Error *error) {
    size_t arity = (size_t)job->task.signature.arity;
    size_t pitch = ((size_t)count / 8 + 1) * 8 *
                   (has_extended(job->task.signature) ? sizeof(Value) : sizeof(u64));
    char *memory = aligned_alloc(64, (arity + (size_t)job->kernel_count) * pitch);
    if (memory == NULL)
        return fail_for_memory(error);
    *arrays = (SpanArrays){.arguments = {memory}};
    for (size_t i = 1; i < arity; i++)
        arrays->arguments[i] = memory + i * pitch;
    for (int i = 0; i < job->kernel_count; i++)
        arrays->results[i] = memory + (arity + (size_t)i) * pitch;
    return true;
}

static BatchCall arrays_call(const SpanArrays *arrays, const Job *job, int kernel,
                             const Span *span) {
    return (BatchCall){.signature = &job->task.signature,
                       .arguments = {arrays->arguments[0], arrays->arguments[1],
                                     arrays->arguments[2], arrays->arguments[3]},
                       .results = arrays->results[kernel],
                       .count = span->count,
                       .index = span->index,
                       .stride = span->stride,
                       .stream = arrays->stream};
}

enum { NO_PARTNER = -1 };

// Both arrays are a block's. A sweep needs only mirrors, so those are made a word at a time.
static void fill_partners(const Job *job, int partner, const u64 *arguments, u32 count, u64 *out) {
    FormatId id = job->task.signature.arguments[0];
    Format format = format_of(id);
    u64 signs =
        ~0ULL / (~0ULL >> (64 - format.bits)) * stored_bits(format, format_sign_bit(format));
    for (size_t i = 0, words = packed_size(id, CPU_BLOCK) / sizeof(u64);
         partner == PARTNER_MIRROR && i < words; i++)
        out[i] = arguments[i] ^ signs;
    for (u32 at = 0; partner != PARTNER_MIRROR && at < count; at++)
        format_store(format, out, at,
                     partner_argument(format, &job->task.rule.properties,
                                      format_load(format, arguments, at), partner));
}

// Makes all of the span's inputs, or their partners, and calls the kernels that want them at once.
static bool fill_arrays(const SpanArrays *arrays, const CpuScreen *screen, Job *job,
                        const Generator *generator, const Span *span, int partner, CpuBlock *block,
                        Error *error) {
    Signature signature = job->task.signature;
    for (; enter_block(span, block); block->start += CPU_BLOCK) {
        generate_block(screen, job, generator, span, block);
        if (partner != NO_PARTNER)
            fill_partners(job, partner, block->arguments[0], block->count, block->arguments[0]);
        for (int i = 0; i < signature.arity; i++)
            memcpy((char *)arrays->arguments[i] + packed_size(signature.arguments[i], block->start),
                   block->arguments[i], packed_size(signature.arguments[i], block->count));
    }
    block->start = 0;
    u64 poison = poison_of(format_of(signature.result), false);
    for (int i = 0; i < job->kernel_count; i++) {
        BatchCall call = arrays_call(arrays, job, i, span);
        call.partner_fault = partner != NO_PARTNER ? partner_fault(partner) : 0;
        if (wants_arrays(job, &job->kernels[i]) &&
            !cpu_call(job, &job->kernels[i], poison, &call, error))
            return false;
    }
    return true;
}

static bool take_results(const SpanArrays *arrays, Job *job, int kernel, const Span *span,
                         CpuBlock *block, Error *error) {
    FormatId format = job->task.signature.result;
    if (arrays != NULL && wants_arrays(job, &job->kernels[kernel])) {
        memcpy(block->results, (char *)arrays->results[kernel] + packed_size(format, block->start),
               packed_size(format, block->count));
        return true;
    }
    BatchCall call =
        block_call(job, block, span->index + block->start * span->stride, span->stride);
    return cpu_call(job, &job->kernels[kernel], poison_of(format_of(format), false), &call, error);
}

// The results of the kernels that want arrays, for the partners of a whole span.
typedef struct {
    char *results[PARTNER_COUNT]; // each kernel's in turn, `pitch` bytes apart; owned
    size_t pitch;
} PartnerArrays;

// The partners take their turns in the arrays first, since a device may reach no others.
static bool fill_all_arrays(const SpanArrays *arrays, const CpuScreen *screen, Job *job,
                            const Generator *generator, const Span *span, CpuBlock *block,
                            PartnerArrays *kept, Error *error) {
    kept->pitch = packed_size(job->task.signature.result, span->count);
    for (int partner = 0; partner < PARTNER_COUNT; partner++) {
        if (!calls_partner(&job->task.rule.properties, span, partner))
            continue;
        kept->results[partner] = malloc((size_t)job->kernel_count * kept->pitch);
        if (kept->results[partner] == NULL)
            return fail_for_memory(error);
        if (!fill_arrays(arrays, screen, job, generator, span, partner, block, error))
            return false;
        for (int i = 0; i < job->kernel_count; i++)
            if (wants_arrays(job, &job->kernels[i]))
                memcpy(kept->results[partner] + (size_t)i * kept->pitch, arrays->results[i],
                       kept->pitch);
    }
    return fill_arrays(arrays, screen, job, generator, span, NO_PARTNER, block, error);
}

// For a block that holds this kernel's results.
static bool take_partners(const PartnerArrays *kept, Job *job, int kernel, const Span *span,
                          CpuBlock *block, Counters *counters, Error *error) {
    FormatId id = job->task.signature.result;
    Format format = format_of(id);
    if (span->in_order) {
        char *before = (char *)block->partners[PARTNER_BEFORE];
        format_store(format, before, 0, counters->result_before);
        memcpy(before + packed_size(id, 1), block->results, packed_size(id, block->count - 1));
        counters->result_before = format_load(format, block->results, block->count - 1);
    }
    for (int partner = 0; partner < PARTNER_COUNT; partner++) {
        if (!calls_partner(&job->task.rule.properties, span, partner))
            continue;
        if (kept->results[partner] != NULL && wants_arrays(job, &job->kernels[kernel])) {
            memcpy(block->partners[partner],
                   kept->results[partner] + (size_t)kernel * kept->pitch +
                       packed_size(id, block->start),
                   packed_size(id, block->count));
            continue;
        }
        _Alignas(64) u64 arguments[CPU_BLOCK];
        fill_partners(job, partner, block->arguments[0], block->count, arguments);
        BatchCall call = block_call(job, block, span->index + block->start, 1);
        call.arguments[0] = arguments;
        call.results = block->partners[partner];
        call.exceptions = NULL;
        call.partner_fault = partner_fault(partner);
        if (!cpu_call(job, &job->kernels[kernel], poison_of(format, false), &call, error))
            return false;
    }
    return true;
}

// `arrays` is NULL if no kernel wants them.
bool cpu_screen_in(const SpanArrays *arrays, const Platform *cpu, Job *job,
                   const Generator *generator, const Span *span, Findings *findings, Error *error) {
    const CpuScreen *screen = cpu_screen_for(cpu, job);
    Signature signature = job->task.signature;
    CpuBlock *block = cpu_block_new();
    FilteredBlock *filtered =
        aligned_alloc(_Alignof(FilteredBlock), (size_t)job->kernel_count * sizeof *filtered);
    PartnerArrays partners = {0};
    bool ok = ((block != NULL && filtered != NULL) || fail_for_memory(error)) &&
              (arrays == NULL ||
               fill_all_arrays(arrays, screen, job, generator, span, block, &partners, error));
    for (; ok && enter_block(span, block); block->start += CPU_BLOCK) {
        if (arrays == NULL)
            generate_block(screen, job, generator, span, block);
        for (int i = 0; arrays != NULL && i < signature.arity; i++)
            memcpy(block->arguments[i],
                   (char *)arrays->arguments[i] + packed_size(signature.arguments[i], block->start),
                   packed_size(signature.arguments[i], block->count));
        screen->enclose(&job->task, block);
        findings->screened += block->count;
        findings->rated += span->counts_rated ? screen->count_rated(&job->task, block) : 0;
        for (int i = 0; i < job->kernel_count; i++) {
            ok = take_results(arrays, job, i, span, block, error) &&
                 take_partners(&partners, job, i, span, block, &findings->counters[i], error);
            if (!ok)
                break;
            audit_block(job, span, block, (u32)i, findings);
            screen->count(&job->task, block, (u32)i, &filtered[i], findings);
            if (i >= compared_count(job) || compared_count(job) == 1)
                continue;
            memcpy(filtered[i].results, block->results,
                   packed_size(signature.result, block->count));
            for (int earlier = 0; earlier < i; earlier++)
                screen->compare(&job->task, block, filtered, (u32)earlier, (u32)i, findings);
        }
    }
    free(block);
    free(filtered);
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        free(partners.results[partner]);
    return ok;
}

static bool screen_span(Platform *platform, Job *job, const Generator *generator, const Span *span,
                        Findings *findings, Error *error) {
    SpanArrays arrays = {0};
    bool wanted = false;
    for (int i = 0; i < job->kernel_count; i++)
        wanted |= wants_arrays(job, &job->kernels[i]);
    bool done =
        (!wanted || allocate_arrays(job, span->count, &arrays, error)) &&
        cpu_screen_in(wanted ? &arrays : NULL, platform, job, generator, span, findings, error);
    free(arrays.arguments[0]);
    return done;
}

// Out of line, since a Job takes much of the stack.
OUT_OF_LINE bool screen_with_copies(Platform *platform, Job *job, const Generator *generator,
                                    const Span *span, Findings *findings, Error *error) {
    Job own = *job;
    for (Kernel *kernel = own.kernels; kernel < own.kernels + own.kernel_count; kernel++)
        if (kernel->kind == KERNEL_FUNCTION && kernel->array_call == NULL)
            kernel->address = in_copy_for_this_core(kernel->address);
    bool done = screen_span(platform, &own, generator, span, findings, error);
    for (int i = 0; i < job->kernel_count; i++)
        if (own.kernels[i].changes_mode)
            job->kernels[i].changes_mode = true;
    return done;
}

// A short span takes less time than loading a copy of a library.
static bool cpu_screen(Platform *platform, Job *job, const Generator *generator, const Span *span,
                       Findings *findings, Error *error) {
    enum { LEAST_FOR_COPIES = 1 << 17 };
    bool sets_signgam =
        job->function->id == OPERATION_lgamma || job->function->id == OPERATION_gamma;
    return sets_signgam && span->count >= LEAST_FOR_COPIES
               ? screen_with_copies(platform, job, generator, span, findings, error)
               : screen_span(platform, job, generator, span, findings, error);
}

bool cpu_evaluate_in(const SpanArrays *arrays, Job *job, int kernel, const ListedCall *listed,
                     Error *error) {
    const Signature *signature = &job->task.signature;
    for (int i = 0; i < signature->arity; i++)
        for (u32 at = 0; at < listed->count; at++)
            value_store(format_of(signature->arguments[i]), arrays->arguments[i], at,
                        input_value(&listed->inputs[at], i));
    Span span = {.index = listed->index, .stride = 1, .count = listed->count};
    BatchCall call = arrays_call(arrays, job, kernel, &span);
    call.exceptions = listed->exceptions;
    if (listed->exceptions != NULL)
        memset(listed->exceptions, 0, listed->count * sizeof *listed->exceptions);
    if (!cpu_call(job, &job->kernels[kernel], listed->poison, &call, error))
        return false;
    for (u32 at = 0; at < listed->count; at++)
        listed->results[at] = value_load(format_of(signature->result), arrays->results[kernel], at);
    return true;
}

static bool cpu_evaluate(Platform *platform, Job *job, int kernel, const ListedCall *listed,
                         Error *error) {
    (void)platform;
    u32 size = wants_arrays(job, &job->kernels[kernel]) ? listed->count : CPU_BLOCK;
    SpanArrays arrays = {0};
    bool done = allocate_arrays(job, size, &arrays, error);
    for (u32 at = 0; done && at < listed->count; at += size) {
        ListedCall part = {
            listed->inputs + at,  listed->count - at < size ? listed->count - at : size,
            listed->index + at,   listed->poison,
            listed->results + at, listed->exceptions != NULL ? listed->exceptions + at : NULL};
        done = cpu_evaluate_in(&arrays, job, kernel, &part, error);
    }
    free(arrays.arguments[0]);
    return done;
}

void cpu_use_variant(Platform *platform, const CpuVariant *variant) {
    platform->state = (void *)variant;
    platform->can_screen = variant->narrow != NULL;
    json_object_set_new(platform->facts, "screen", json_string(variant->name));
}

bool cpu_open(Platform *platform, Error *error) {
    static const PlatformOps OPS = {
        .screen = cpu_screen, .evaluate = cpu_evaluate, .time = cpu_time};
    platform->ops = &OPS;
    platform->span_size = 1 << 20;
    platform->block_size = CPU_BLOCK;
    json_object_update_new(platform->facts, cpu_facts());

    const CpuVariant *usable[MAX_CPU_VARIANTS];
    int count = cpu_variants(usable);
    const char *wanted = setting("ULPSCOPE_VECTORS");
    char names[64] = "";
    for (int i = 0; i < count; i++) {
        if (wanted == NULL || same_text(wanted, usable[i]->name)) {
            cpu_use_variant(platform, usable[i]);
            return true;
        }
        print_to(names + strlen(names), sizeof names - strlen(names), " %s", usable[i]->name);
    }
    return fail(error, ERROR_USAGE, "ULPSCOPE_VECTORS is '%s'; this CPU can use:%s", wanted, names);
}
