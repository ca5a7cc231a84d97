// The build defines LANES, WIDE, and CPU_SCREEN, the name of this variant.
#include "device_code/cpu/cpu_block.h"

#include "device_code/cpu/cpu_composed.h"
#include "device_code/cpu/cpu_count.h"
#include "device_code/cpu/cpu_generate.h"
#include "device_code/screens/screens.h"

// Each row defines a loop, but only one that a row names as its screen is used, and so compiled.
#define ENCLOSE_LOOP(id, name, result, shape, screen, ...)                                       \
    __attribute__((unused)) static void loop_of_screen_##id(const Column *restrict x, u32 count, \
                                                            Format format, Rounding rounding,    \
                                                            Enclosures *restrict out) {          \
        (void)x, (void)format, (void)rounding;                                                   \
        for (u64 at = 0; at < count; at += LANES) {                                              \
            Enclosure value = SCREEN_##shape(screen, load(x[0].at, at), load(x[1].at, at),       \
                                             load(x[2].at, at), load(x[3].at, at));              \
            store_enclosure(out, at, value);                                                     \
        }                                                                                        \
    }
OPERATION_TABLE(ENCLOSE_LOOP)
#define loop_of_no_screen 0

#define ENCLOSE_ENTRY(id, name, result, shape, screen, ...) loop_of_##screen,
static EncloseLoop *const ENCLOSE_LOOPS[] = {OPERATION_TABLE(ENCLOSE_ENTRY)};

// A function that has a screen, but none of the table's, is a formula.
INLINE void enclose_values(Setup setup, const Column *x, u32 count, Enclosures *out) {
    Format format = format_of(setup.signature.arguments[0]);
    if (setup.operation < OPERATION_COUNT && ENCLOSE_LOOPS[setup.operation] != 0)
        ENCLOSE_LOOPS[setup.operation](x, count, format, setup.rounding, out);
    else
        enclose_composed(composition_of(setup.operation), ENCLOSE_LOOPS, x, count, format,
                         setup.rounding, out);
}

// As cell_of(), for a whole block. A progression that ends in its first cell never left it. With
// the arity a constant, the loop vectorises.
INLINE void find_cells(int arity, const Column *restrict arguments, CpuBlock *restrict block) {
    const double *x = arguments[0].at, *y = arguments[arity > 1].at;
    const u32 first = block->cells[0] = cell_at(arity, x[0], y[0]);
    u32 others = 0;
    if (!block->in_progression || cell_at(arity, x[block->count - 1], y[block->count - 1]) != first)
        for (u32 i = 0; i < CPU_BLOCK; i++) {
            block->cells[i] = cell_at(arity, x[i], y[i]);
            others |= block->cells[i] ^ first;
        }
    block->one_cell = others == 0;
}

static void enclose_conversions(Signature signature, const void *packed, const Column *restrict x,
                                u32 count, Enclosures *restrict out) {
    const Format from = format_of(signature.arguments[0]);
    __builtin_memset(out->remainder, 0, sizeof out->remainder);
    for (u32 i = 0; from.kind == KIND_INTEGER && from.bits == 64 && i < count; i++)
        out->remainder[i] = format_rest(from, ((const u64 *)packed)[i]);
    for (u32 at = 0; at < count; at += LANES) {
        Enclosure value =
            conversion_value(signature.result, load(x->at, at), load(out->remainder, at));
        store_enclosure(out, at, value);
    }
}

static void enclose_block(const Task *task, CpuBlock *block) {
    Column arguments[MAX_ARITY];
    for (int i = 0; i < task->signature.arity; i++)
        widen(task->signature.arguments[i], block->arguments[i], &arguments[i]);
    if (task->signature.arity > 1)
        find_cells(2, arguments, block);
    else if (task->signature.arity == 1)
        find_cells(1, arguments, block);
    if (task->operation == OPERATION_convert)
        enclose_conversions(task->signature, block->arguments[0], arguments, block->count,
                            &block->values);
    else
        enclose_values(setup_of(task), arguments, block->count, &block->values);
}

static Interval enclose_one(Setup setup, Input input) {
    Column arguments[MAX_ARITY];
    Enclosures values;
    for (int i = 0; i < MAX_ARITY; i++)
        store(arguments[i].at, 0, SPREAD(argument_value(setup.signature, input, i)));
    if (setup.operation == OPERATION_convert)
        enclose_conversions(setup.signature, input.bits, arguments, 1, &values);
    else
        enclose_values(setup, arguments, 1, &values);
    return (Interval){values.base[0], values.remainder[0], values.radius[0],
                      WIDE ? values.scale[0] : 0};
}

static void fill_in_vectors(FormatId format, void *array, u32 count, u64 first, u64 step) {
    fill_progression(format_of(format), array, count, first, step);
}

static u32 count_rated(const Task *task, const CpuBlock *block) {
    Column columns[MAX_ARITY];
    int arity = task->signature.arity;
    for (int i = 0; i < arity; i++)
        widen(task->signature.arguments[i], block->arguments[i], &columns[i]);
    u32 rated = 0;
    for (u32 at = 0; at < block->count; at++) {
        double arguments[MAX_ARITY] = {0};
        for (int i = 0; i < arity; i++)
            arguments[i] = columns[i].at[at];
        rated += bound_at(&task->rule, arity, arguments).metric != METRIC_NONE;
    }
    return rated;
}

const CpuScreen CPU_SCREEN = {enclose_block,   count_block, compare_block, draw_block,
                              fill_in_vectors, enclose_one, count_rated};
