#include "conformance/inputs/edges.h"

#include "conformance/inputs/complex_edges.h"
#include "conformance/inputs/conversion_inputs.h"
#include "conformance/inputs/double_rounding.h"
#include "conformance/inputs/thresholds.h"
#include "device_code/functions/definitions.h"

typedef struct {
    const Function *function;
    const IndexedRange *ranges;
    Format format; // of the first argument
    Text *inputs;
    Arena arena; // of its lists
    ThresholdFinder finder;
} Edges;

bool input_is_within(const Function *function, const IndexedRange ranges[MAX_ARITY],
                     const Input *input) {
    for (int i = 0; i < function->signature.arity; i++)
        if (!range_has(format_of(function->signature.arguments[i]), &ranges[i],
                       input_value(input, i)))
            return false;
    return true;
}

static void add_input(Edges *edges, Input input) {
    if (input_is_within(edges->function, edges->ranges, &input))
        text_append(edges->inputs, &input, sizeof input);
}

static ValueList no_values(Edges *edges, int argument) {
    return (ValueList){.arena = &edges->arena,
                       .format = edges->function->signature.arguments[argument]};
}

static Input input_of(Value x, Value y, Value z) {
    Input input = {0};
    set_input_value(&input, 0, x);
    set_input_value(&input, 1, y);
    set_input_value(&input, 2, z);
    return input;
}

// Adds `input` with one argument set to each of `values`.
static void add_each(Edges *edges, Input input, int argument, const ValueList *values) {
    FOR_EACH (value, *values) {
        set_input_value(&input, argument, *value);
        add_input(edges, input);
    }
}

// A formula's branches, kinks and poles mostly lie at its constants: x > 20, fmin(x, 6), 1 / (x -
// 3).
static void add_constants_of_formula(const Function *function, ValueList *values,
                                     SpecialSet level) {
    const Formula *formula = formula_of(function);
    size_t most = values->count + (level == SPECIAL_FEW ? 16 : 1024);
    for (int i = 0; formula != NULL && i < formula->node_count && values->count < most; i++)
        if (formula->nodes[i].is_constant && double_abs(formula->nodes[i].high) < INFINITE)
            values_add_both(values,
                            quad_abs((Quad)formula->nodes[i].high +
                                     (is_extended(values->format) ? formula->nodes[i].low : 0)),
                            level == SPECIAL_FEW ? 0 : 2);
}

// With the ends of its range, and without what is outside.
static ValueList special_values_of(Edges *edges, int argument, SpecialSet level) {
    ValueList all = no_values(edges, argument);
    ValueList within = all;
    const IndexedRange *range = &edges->ranges[argument];
    Format format = format_of(all.format);
    add_special_values(&all, level);
    add_constants_of_formula(edges->function, &all, level);
    values_add(&all, range_end(format, range, false), 1);
    values_add(&all, range_end(format, range, true), 1);
    values_sort(&all);
    FOR_EACH (value, all)
        if (range_has(format, range, *value))
            values_add(&within, *value, 0);
    return within;
}

// A library's own threshold may be any distance from the true one, so `widely` goes out in powers
// of two.
static void add_around(Edges *edges, Input input, int argument, const ValueList *thresholds,
                       bool widely) {
    ValueList around = no_values(edges, argument);
    Format format = format_of(around.format);
    FOR_EACH (threshold, *thresholds) {
        Count position = value_position(format, *threshold);
        values_add(&around, *threshold, widely ? 8 : 2);
        for (Count far = 16; widely && far < (Count)1 << precision_of(format); far *= 2) {
            values_add(&around, value_at(format, position + far), 0);
            values_add(&around, value_at(format, position - far), 0);
        }
    }
    add_each(edges, input, argument, &around);
}

static void add_around_thresholds(Edges *edges, Input input, int argument, const ValueList *points,
                                  bool widely) {
    ValueList thresholds = no_values(edges, argument);
    if (points->count > 0)
        find_thresholds(&edges->finder, input, argument, points, &thresholds);
    add_around(edges, input, argument, &thresholds, widely);
}

// Along each argument of a user's formula. The others have a few short values, so that a comparison
// such as x - y < 0.375 can meet equality.
static void add_around_branch_changes(Edges *edges) {
    static const double OTHERS[] = {1, -2, 0.25, 3, -0.5, 6};
    const Signature *signature = &edges->function->signature;
    for (int argument = 0; argument < signature->arity; argument++) {
        ValueList points = special_values_of(edges, argument, SPECIAL_SOME);
        for (size_t turn = 0; turn < (signature->arity > 1 ? COUNT_OF(OTHERS) : 1); turn++) {
            Input input = {0};
            for (int i = 0; i < signature->arity; i++) {
                Format format = format_of(signature->arguments[i]);
                Value value =
                    value_toward_zero(format, OTHERS[(turn + (size_t)i) % COUNT_OF(OTHERS)]);
                if (!range_has(format, &edges->ranges[i], value))
                    value = range_end(format, &edges->ranges[i], turn % 2 != 0);
                set_input_value(&input, i, value);
            }
            ValueList changes = no_values(edges, argument);
            find_branch_changes(edges->function, input, argument, &points, &changes);
            values_sort(&changes);
            add_around(edges, input, argument, &changes, signature->arity == 1);
        }
    }
}

static void add_for_one_argument(Edges *edges) {
    ValueList values = special_values_of(edges, 0, SPECIAL_ALL);
    if (edges->format.kind != KIND_INTEGER)
        add_near_multiples_of_half_pi(&values);
    add_each(edges, (Input){{0}}, 0, &values);
    ValueList points = no_values(edges, 0);
    add_finder_points(&points);
    add_around_thresholds(edges, (Input){{0}}, 0, &points, true);
}

static void add_for_conversion(Edges *edges) {
    ValueList values = special_values_of(edges, 0, SPECIAL_ALL);
    add_conversion_edges(&values, edges->function->signature);
    add_each(edges, (Input){{0}}, 0, &values);
}

// Pairs that cancel, tie or divide evenly, at every size.
static void add_related_pairs(Edges *edges) {
    double tiny = double_power_of_two(-precision_of(edges->format));
    double small = double_power_of_two(-precision_of(edges->format) / 2);
    const double ratios[] = {1, 2, 0.5, 3, 0.75, 1 / 1.5, tiny, small};
    ValueList xs = special_values_of(edges, 0, SPECIAL_ALL);
    size_t stride = xs.count / 1500 + 1;
    for (size_t i = 0; i < xs.count; i += stride | 1) {
        Quad x = quad_of(edges->format, xs.items[i]);
        ValueList ys = no_values(edges, 1);
        for (size_t k = 0; k < COUNT_OF(ratios) && !__builtin_isnan(x); k++)
            values_add_both(&ys, x * ratios[k], k == 0);
        add_each(edges, input_of(xs.items[i], 0, 0), 1, &ys);
    }
}

static void add_for_two_arguments(Edges *edges) {
    const Signature *signature = &edges->function->signature;
    ValueList xs = special_values_of(edges, 0, SPECIAL_SOME);
    ValueList ys = special_values_of(edges, 1, SPECIAL_SOME);
    FOR_EACH (x, xs)
        add_each(edges, input_of(*x, 0, 0), 1, &ys);
    size_t stride = xs.count / (has_order(edges->function) ? 2 : 40) + 1;
    for (size_t i = stride / 2; i < xs.count; i += stride)
        add_around_thresholds(edges, input_of(xs.items[i], 0, 0), 1, &ys, false);
    if (signature->arguments[0] == signature->arguments[1] ||
        edges->function->id == OPERATION_nextafter)
        add_related_pairs(edges);
}

// x y is a hair from half an ulp of z, which an fma that rounds twice takes for a tie.
static void add_double_rounding_cases(Edges *edges, Value z) {
    Format format = edges->format;
    int precision = precision_of(format);
    bool is_normal = value_magnitude(format, z) >= value_least_normal(format);
    int half_ulp =
        (is_normal ? quad_exponent(quad_of(format, z)) : format.min_exponent) - precision;
    for (int bits = precision / 2; bits < precision; bits += 1 + precision / 8) {
        ValueList ys = no_values(edges, 1);
        Quad hair = double_power_of_two(-bits);
        values_add_both(&ys, quad_scale(1 - hair, half_ulp - half_ulp / 2), 1);
        add_each(edges,
                 input_of(value_toward_zero(format, quad_scale(1 + hair, half_ulp / 2)), 0, z), 1,
                 &ys);
    }
}

static void add_for_three_arguments(Edges *edges) {
    ValueList xs = special_values_of(edges, 0, SPECIAL_FEW);
    ValueList ys = special_values_of(edges, 1, SPECIAL_FEW);
    ValueList few = special_values_of(edges, 2, SPECIAL_FEW);
    FOR_EACH (x, xs)
        FOR_EACH (y, ys) {
            ValueList near_product = no_values(edges, 2);
            Quad product = quad_of(edges->format, *x) * quad_of(format_of(ys.format), *y);
            if (!__builtin_isnan(product))
                values_add_both(&near_product, product, 1);
            add_each(edges, input_of(*x, *y, 0), 2, &few);
            add_each(edges, input_of(*x, *y, 0), 2, &near_product);
        }
    ValueList zs = special_values_of(edges, 2, SPECIAL_ALL);
    bool like_fma = xs.format == zs.format && ys.format == zs.format && zs.format != FORMAT_I32;
    for (size_t i = 0; like_fma && i < zs.count; i += (zs.count / 3000) | 1)
        if (value_is_finite(edges->format, zs.items[i]))
            add_double_rounding_cases(edges, zs.items[i]);
}

// Every combination of a few values would be a million. So: those of the least set, and each pair
// of arguments at the few values, with the other two at 1, or at the start of a range without it.
static void add_for_four_arguments(Edges *edges) {
    const Signature *signature = &edges->function->signature;
    const double least[] = {0, -0.0, 1, -1, 2, -0.5, INFINITE, -INFINITE, NOT_A_NUMBER};
    enum { COUNT = COUNT_OF(least) };
    for (int number = 0; number < COUNT * COUNT * COUNT * COUNT; number++) {
        Input input = {0};
        for (int i = 0, rest = number; i < 4; i++, rest /= COUNT) {
            Format format = format_of(signature->arguments[i]);
            double value = least[rest % COUNT];
            input.bits[i] =
                double_is_nan(value) ? format_nan(format) : encoding_toward_zero(format, value);
        }
        add_input(edges, input);
    }
    ValueList few[4];
    Input ones = {0};
    for (int i = 0; i < 4; i++) {
        few[i] = special_values_of(edges, i, SPECIAL_FEW);
        ones.bits[i] = encoding_toward_zero(format_of(signature->arguments[i]), 1);
        if (position_of(format_of(few[i].format), ones.bits[i]) - edges->ranges[i].first >
            edges->ranges[i].last_index)
            ones.bits[i] = range_encoding(format_of(few[i].format), &edges->ranges[i], 0);
    }
    for (int i = 0; i < 4; i++)
        FOR_EACH (value, few[i]) {
            Input input = ones;
            set_input_value(&input, i, *value);
            for (int other = i + 1; other < 4; other++)
                add_each(edges, input, other, &few[other]);
        }
}

// For fromfp: numbers that round onto the ends of each width's range, or just past them.
static void add_for_widths(Edges *edges) {
    static const double OFFSETS[] = {-1.5, -1, -0.5, 0, 0.5, 1};
    ValueList widths = special_values_of(edges, 2, SPECIAL_FEW);
    ValueList usual = special_values_of(edges, 0, SPECIAL_SOME);
    values_add(&widths, 64, 64);
    FOR_EACH (width, widths) {
        ValueList xs = no_values(edges, 0);
        for (int is_signed = 0; is_signed < 2 && *width < 1024; is_signed++)
            for (size_t i = 0; i < COUNT_OF(OFFSETS); i++)
                values_add_both(&xs, quad_scale(1, (int)*width - is_signed) + OFFSETS[i], 1);
        for (u64 direction = INT_UPWARD; direction <= INT_TIES_EVEN; direction++) {
            add_each(edges, input_of(0, direction, *width), 0, &xs);
            if (*width % 32 <= 1)
                add_each(edges, input_of(0, direction, *width), 0, &usual);
        }
    }
}

static void add_for_complex(Edges *edges) {
    Text all = {0};
    list_complex_edges(edges->function, &all);
    for (size_t i = 0; i < all.size / sizeof(Input); i++)
        add_input(edges, ((const Input *)all.bytes)[i]);
    edges->inputs->failed |= all.failed;
    text_free(&all);
}

void list_edges(const Function *function, const IndexedRange ranges[MAX_ARITY], Text *inputs) {
    list_edges_with(NULL, function, ranges, inputs);
}

void list_edges_with(const CpuScreen *screen, const Function *function,
                     const IndexedRange ranges[MAX_ARITY], Text *inputs) {
    Signature signature = function->signature;
    IndexedRange whole[MAX_ARITY];
    for (int i = 0; i < MAX_ARITY; i++)
        whole[i] = range_of_all(format_of(signature.arguments[i]));
    Edges edges = {.function = function,
                   .ranges = ranges != NULL ? ranges : whole,
                   .format = format_of(signature.arguments[0]),
                   .inputs = inputs};
    finder_init(&edges.finder, function);
    edges.finder.screen = screen;
    if (is_conversion(function))
        add_for_conversion(&edges);
    else if (is_complex(function))
        add_for_complex(&edges);
    else if (signature.arity == 1)
        add_for_one_argument(&edges);
    else if (has_width(function))
        add_for_widths(&edges);
    else if (signature.arity == 2)
        add_for_two_arguments(&edges);
    else if (signature.arity == 3)
        add_for_three_arguments(&edges);
    else
        add_for_four_arguments(&edges);
    if (definition_text(function) != NULL)
        add_around_branch_changes(&edges);
    InputList near_ties = {.arena = &edges.arena};
    if (function->operation->narrows)
        add_double_rounding_inputs(function, &near_ties);
    FOR_EACH (input, near_ties)
        add_input(&edges, *input);
    finder_clear(&edges.finder);
    inputs->failed |= edges.arena.failed;
    arena_free(&edges.arena);
    sort_inputs(inputs, signature);
}
