#include "providers/platforms/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

#include "providers/platforms/cpu/cpu_call.h"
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

static void fill_block(const Generator *generator, Signature signature, u64 index, u64 stride,
                       CpuBlock *block) {
    Progression inputs = progression_at(generator, signature, index, stride, block->count);
    if (inputs.step != 0) {
        for (int i = 0; i < signature.arity; i++)
            fill_progression(format_of(signature.arguments[i]), block->arguments[i], block->count,
                             inputs.first.bits[i], i == signature.arity - 1 ? inputs.step : 0);
        return;
    }
    // A constant kind and signature make the loop several times faster.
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
        u32 at = offset - block->start;
        UndecidedInput input = block_input(job->task.signature, block, at);
        input.got = format_load(format_of(job->task.signature.result), block->results, at);
        input.exceptions = block->exceptions[at];
        leave_undecided(findings, &input);
    }
}

const CpuScreen *cpu_screen_for(const Platform *platform, const Job *job) {
    const CpuVariant *variant = platform->state;
    return job->function->format == FORMAT_F64 ? variant->wide : variant->narrow;
}

// Sets the count of the block at block->start. False past the span's end.
static bool enter_block(const Span *span, CpuBlock *block) {
    u32 left = span->count > block->start ? span->count - block->start : 0;
    block->count = left < CPU_BLOCK ? left : CPU_BLOCK;
    block->index = (u32)span->index + block->start;
    return left > 0;
}

static void generate_block(const CpuScreen *screen, const Job *job, const Generator *generator,
                           const Span *span, CpuBlock *block) {
    Signature signature = job->task.signature;
    u64 index = span->first + block->start * span->stride;
    if (generator->kind == GENERATE_BOXED && span->stride == 1 && !generator->whole_second &&
        format_of(job->function->format).bits >= 32 &&
        signature.arguments[0] == signature.arguments[1])
        screen->fill_from_boxes(signature.arity, generator, index, block);
    else
        fill_block(generator, signature, index, span->stride, block);
}

static size_t bytes_of(FormatId format, u32 count) {
    return (size_t)count * format_of(format).bits / 8;
}

static void take_results(const Job *job, Kernel *kernel, const Span *span, const void *array,
                         CpuBlock *block) {
    FormatId id = job->task.signature.result;
    Format format = format_of(id);
    if (array != NULL)
        memcpy(block->results, (const char *)array + bytes_of(id, block->start),
               bytes_of(id, block->count));
    else if (kernel->recorded == NULL)
        cpu_call(job, kernel, poison_of(format, false), block);
    else
        for (u32 at = 0; at < block->count; at++) {
            u64 index = span->index + (block->start + at) * span->stride;
            format_store(format, block->results, at, format_load(format, kernel->recorded, index));
            block->exceptions[at] =
                kernel->recorded_exceptions != NULL ? kernel->recorded_exceptions[index] : 0;
        }
}

// Takes inputs and results from `arrays`, or without them from the generator and the kernels.
static bool screen_blocks(const CpuScreen *screen, Job *job, const Generator *generator,
                          const Span *span, const SpanArrays *arrays, Findings *findings,
                          Error *error) {
    Signature signature = job->task.signature;
    CpuBlock *block = cpu_block_new();
    FilteredBlock *filtered =
        aligned_alloc(_Alignof(FilteredBlock), (size_t)job->kernel_count * sizeof *filtered);
    bool ready = block != NULL && filtered != NULL;
    for (; ready && enter_block(span, block); block->start += CPU_BLOCK) {
        if (generator != NULL)
            generate_block(screen, job, generator, span, block);
        for (int i = 0; arrays != NULL && i < signature.arity; i++)
            memcpy(block->arguments[i],
                   (char *)arrays->arguments[i] + bytes_of(signature.arguments[i], block->start),
                   bytes_of(signature.arguments[i], block->count));
        screen->enclose(&job->task, block);
        findings->screened += block->count;
        findings->rated += span->counts_rated ? screen->count_rated(&job->task, block) : 0;
        for (int i = 0; i < job->kernel_count; i++) {
            take_results(job, &job->kernels[i], span, arrays != NULL ? arrays->results[i] : NULL,
                         block);
            audit_block(job, span, block, (u32)i, findings);
            screen->count(&job->task, block, (u32)i, &filtered[i], findings);
            if (i >= compared_count(job) || compared_count(job) == 1)
                continue;
            memcpy(filtered[i].results, block->results, bytes_of(signature.result, block->count));
            for (int earlier = 0; earlier < i; earlier++)
                screen->compare(&job->task, block, filtered, (u32)earlier, (u32)i, findings);
        }
    }
    free(block);
    free(filtered);
    return ready || fail_for_memory(error);
}

static bool cpu_screen(Platform *platform, Job *job, const Generator *generator, const Span *span,
                       Findings *findings, Error *error) {
    return screen_blocks(cpu_screen_for(platform, job), job, generator, span, NULL, findings,
                         error);
}

bool cpu_generate_arrays(const Platform *cpu, const Job *job, const Generator *generator,
                         const Span *span, const SpanArrays *arrays, Error *error) {
    Signature signature = job->task.signature;
    CpuBlock *block = cpu_block_new();
    if (block == NULL)
        return fail_for_memory(error);
    for (; enter_block(span, block); block->start += CPU_BLOCK) {
        generate_block(cpu_screen_for(cpu, job), job, generator, span, block);
        for (int i = 0; i < signature.arity; i++)
            memcpy((char *)arrays->arguments[i] + bytes_of(signature.arguments[i], block->start),
                   block->arguments[i], bytes_of(signature.arguments[i], block->count));
    }
    Format format = format_of(signature.result);
    for (int i = 0; i < job->kernel_count; i++)
        fill_progression(format, arrays->results[i], span->count, poison_of(format, false), 0);
    free(block);
    return true;
}

bool cpu_screen_arrays(const Platform *cpu, Job *job, const Span *span, const SpanArrays *arrays,
                       Findings *findings, Error *error) {
    return screen_blocks(cpu_screen_for(cpu, job), job, NULL, span, arrays, findings, error);
}

static bool cpu_evaluate(Platform *platform, Job *job, int kernel, const Input *inputs, u32 count,
                         u64 poison, u64 *results, u32 *exceptions, Error *error) {
    (void)platform;
    Signature signature = job->task.signature;
    CpuBlock *block = cpu_block_new();
    if (block == NULL)
        return fail_for_memory(error);

    Generator listed = {.kind = GENERATE_LISTED, .listed = inputs};
    for (u32 start = 0; start < count; start += CPU_BLOCK) {
        block->count = count - start < CPU_BLOCK ? count - start : CPU_BLOCK;
        fill_block(&listed, signature, start, 1, block);
        cpu_call(job, &job->kernels[kernel], poison, block);
        if (exceptions != NULL)
            memcpy(exceptions + start, block->exceptions, block->count * sizeof *exceptions);
        for (u32 at = 0; at < block->count; at++)
            results[start + at] = format_load(format_of(signature.result), block->results, at);
    }
    free(block);
    return true;
}

void cpu_use_variant(Platform *platform, const CpuVariant *variant) {
    platform->state = (void *)variant;
    platform->can_screen = variant->narrow != NULL;
    json_object_set_new(platform->facts, "screen", json_string(variant->name));
}

bool cpu_open(Platform *platform, Error *error) {
    static const PlatformOps OPS = {.screen = cpu_screen, .evaluate = cpu_evaluate};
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
