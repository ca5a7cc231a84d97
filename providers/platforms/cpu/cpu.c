#include "providers/platforms/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

#include "device_code/check/property_faults.h"
#include "device_code/cpu/cpu_slow_path.h"
#include "providers/platforms/cpu/cpu_call.h"
#include "providers/platforms/cpu/cpu_inputs.h"
#include "providers/platforms/loader/loader.h"
#include "support/files.h"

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

// With flags to check, every kernel gets one input at a time.
static bool wants_arrays(const Job *job, const Kernel *kernel) {
    return kernel->kind == KERNEL_BATCH && kernel->batch.size > CPU_BLOCK &&
           job->task.rule.checked_exceptions == 0;
}

// Gives their one allocation, or NULL. It is aligned here, since aligned_alloc() fragments glibc's
// heap, whose pages would then be mapped anew for most spans.
static void *allocate_arrays(const Job *job, u32 count, SpanArrays *arrays, Error *error) {
    enum { ALIGNMENT = 64 };
    size_t arity = (size_t)job->task.signature.arity;
    size_t pitch = ((size_t)count / 8 + 1) * 8 *
                   (has_extended(job->task.signature) ? sizeof(Value) : sizeof(u64));
    char *memory = malloc((arity + (size_t)job->kernel_count) * pitch + ALIGNMENT);
    if (memory == NULL && !fail_for_memory(error))
        return NULL;
    char *next = memory + -(uintptr_t)memory % ALIGNMENT;
    *arrays = (SpanArrays){.pitch = pitch};
    for (size_t i = 0; i < arity; i++, next += pitch)
        arrays->arguments[i] = next;
    for (int i = 0; i < job->kernel_count; i++, next += pitch)
        arrays->results[i] = next;
    return memory;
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

// The context of a DirectAccess. A queued kernel has arrays of its own, and a progression takes
// less time to write there than to copy.
typedef struct {
    const CpuScreen *screen;
    const Signature *signature;
    Progression inputs;
} DirectInputs;

static int write_directly(void *context, u32 first, u32 count, char *arrays, size_t pitch) {
    const DirectInputs *direct = context;
    cpu_write_progression(direct->screen, direct->signature, &direct->inputs, first, count, arrays,
                          pitch);
    return 0;
}

static Progression progression_of(const Job *job, const Generator *generator, const Span *span) {
    return progression_at(generator, job->task.signature, span->first, span->stride, span->count);
}

// Makes all of the span's inputs, or their partners, and calls the kernels that want them at once.
static bool fill_arrays(const SpanArrays *arrays, const CpuScreen *screen, Job *job,
                        const Generator *generator, const Span *span, int partner, CpuBlock *block,
                        Error *error) {
    Signature signature = job->task.signature;
    DirectInputs inputs = {screen, &job->task.signature, progression_of(job, generator, span)};
    const DirectAccess direct = {write_directly, NULL, &inputs, arrays->pitch};
    bool is_direct = partner == NO_PARTNER && inputs.inputs.step != 0;
    for (const Kernel *kernel = job->kernels; kernel < job->kernels + job->kernel_count; kernel++)
        is_direct &= !wants_arrays(job, kernel) || kernel->batch.queue != NULL;
    for (; !is_direct && enter_block(span, block); block->start += CPU_BLOCK) {
        cpu_generate_block(screen, job, generator, span, block);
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
        call.direct = is_direct ? &direct : NULL;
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
    bool generates = arrays == NULL || progression_of(job, generator, span).step != 0;
    bool ok = ((block != NULL && filtered != NULL) || fail_for_memory(error)) &&
              (arrays == NULL ||
               fill_all_arrays(arrays, screen, job, generator, span, block, &partners, error));
    for (; ok && enter_block(span, block); block->start += CPU_BLOCK) {
        if (generates)
            cpu_generate_block(screen, job, generator, span, block);
        for (int i = 0; !generates && i < signature.arity; i++)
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
    void *memory = wanted ? allocate_arrays(job, span->count, &arrays, error) : NULL;
    bool done = (!wanted || memory != NULL) && cpu_screen_in(wanted ? &arrays : NULL, platform, job,
                                                             generator, span, findings, error);
    free(memory);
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
    void *memory = allocate_arrays(job, size, &arrays, error);
    bool done = memory != NULL;
    for (u32 at = 0; done && at < listed->count; at += size) {
        ListedCall part = {
            listed->inputs + at,  listed->count - at < size ? listed->count - at : size,
            listed->index + at,   listed->poison,
            listed->results + at, listed->exceptions != NULL ? listed->exceptions + at : NULL};
        done = cpu_evaluate_in(&arrays, job, kernel, &part, error);
    }
    free(memory);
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
