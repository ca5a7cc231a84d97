#include "conformance/inputs/edges.h"

#include <stdlib.h>

#include "conformance/inputs/thresholds.h"

typedef struct {
    const Function *function;
    const IndexedRange *ranges;
    Format format; // of the first argument
    Text *inputs;
    ThresholdFinder finder;
} Edges;

bool input_is_within(const Function *function, const IndexedRange ranges[MAX_ARITY],
                     const Input *input) {
    for (int i = 0; i < function->signature.arity; i++)
        if (position_of(format_of(function->signature.arguments[i]), input->bits[i]) -
                ranges[i].first >
            ranges[i].last_index)
            return false;
    return true;
}

static void add_input(Edges *edges, Input input) {
    if (input_is_within(edges->function, edges->ranges, &input))
        text_append(edges->inputs, &input, sizeof input);
}

// Adds `input` with one argument set to each of `values`, which it then empties.
static void add_each(Edges *edges, Input input, int argument, ValueList *values) {
    for (size_t i = 0; i < values_count(values); i++) {
        input.bits[argument] = value_at(values, i);
        add_input(edges, input);
    }
    edges->inputs->failed |= values->bytes.failed;
    text_free(&values->bytes);
}

// With the ends of its range, and without what is outside.
static ValueList special_values_of(const Edges *edges, int argument, SpecialSet level) {
    ValueList all = {edges->function->signature.arguments[argument], {0}};
    ValueList within = all;
    const IndexedRange *range = &edges->ranges[argument];
    Format format = format_of(all.format);
    add_special_values(&all, level);
    values_add(&all, range_encoding(format, range, 0), 1);
    values_add(&all, range_encoding(format, range, range->last_index), 1);
    values_sort(&all);
    for (size_t i = 0; i < values_count(&all); i++)
        if (position_of(format, value_at(&all, i)) - range->first <= range->last_index)
            values_add(&within, value_at(&all, i), 0);
    within.bytes.failed |= all.bytes.failed;
    text_free(&all.bytes);
    return within;
}

// A library's own threshold may be any distance from the true one, so `widely` goes out in powers
// of two.
static void add_around_thresholds(Edges *edges, Input input, int argument, const ValueList *points,
                                  bool widely) {
    ValueList thresholds = {points->format, {0}};
    ValueList around = thresholds;
    Format format = format_of(points->format);
    if (values_count(points) > 0)
        find_thresholds(&edges->finder, input, argument, points, &thresholds);
    for (size_t i = 0; i < values_count(&thresholds); i++) {
        u64 position = position_of(format, value_at(&thresholds, i));
        values_add(&around, value_at(&thresholds, i), widely ? 8 : 2);
        for (int shift = 4; widely && shift < format.precision; shift++) {
            values_add(&around,
                       encoding_at(format, (position + (1ULL << shift)) & format_all_bits(format)),
                       0);
            values_add(&around,
                       encoding_at(format, (position - (1ULL << shift)) & format_all_bits(format)),
                       0);
        }
    }
    text_free(&thresholds.bytes);
    add_each(edges, input, argument, &around);
}

static void add_for_one_argument(Edges *edges) {
    ValueList values = special_values_of(edges, 0, SPECIAL_ALL);
    if (edges->format.kind != KIND_INTEGER)
        add_near_multiples_of_half_pi(&values);
    add_each(edges, (Input){{0}}, 0, &values);
    add_finder_points(&values);
    add_around_thresholds(edges, (Input){{0}}, 0, &values, true);
    text_free(&values.bytes);
}

// Pairs that cancel, tie or divide evenly, at every size.
static void add_related_pairs(Edges *edges) {
    const double ratios[] = {1,
                             2,
                             0.5,
                             3,
                             0.75,
                             1 / 1.5,
                             double_power_of_two(-edges->format.precision),
                             double_power_of_two(-edges->format.precision / 2)};
    ValueList xs = special_values_of(edges, 0, SPECIAL_ALL);
    size_t stride = values_count(&xs) / 1500 + 1;
    for (size_t i = 0; i < values_count(&xs); i += stride | 1) {
        double x = format_value(edges->format, value_at(&xs, i));
        ValueList ys = {xs.format, {0}};
        for (size_t k = 0; k < COUNT_OF(ratios) && !double_is_nan(x); k++)
            values_add_both(&ys, x * ratios[k], k == 0);
        add_each(edges, (Input){{value_at(&xs, i)}}, 1, &ys);
    }
    text_free(&xs.bytes);
}

static void add_for_two_arguments(Edges *edges) {
    const Signature *signature = &edges->function->signature;
    ValueList xs = special_values_of(edges, 0, SPECIAL_SOME);
    ValueList ys = special_values_of(edges, 1, SPECIAL_SOME);
    for (size_t i = 0; i < values_count(&xs); i++)
        for (size_t k = 0; k < values_count(&ys); k++)
            add_input(edges, (Input){{value_at(&xs, i), value_at(&ys, k)}});
    size_t stride = values_count(&xs) / (has_order(edges->function) ? 2 : 40) + 1;
    for (size_t i = stride / 2; i < values_count(&xs); i += stride)
        add_around_thresholds(edges, (Input){{value_at(&xs, i)}}, 1, &ys, false);
    if (signature->arguments[0] == signature->arguments[1])
        add_related_pairs(edges);
    text_free(&xs.bytes);
    text_free(&ys.bytes);
}

// x y is a hair from half an ulp of z, which an fma that rounds twice takes for a tie.
static void add_double_rounding_cases(Edges *edges, u64 z) {
    Format format = edges->format;
    int exponent = double_exponent(format_value(format, z));
    int half_ulp =
        (exponent > format.min_exponent ? exponent : format.min_exponent) - format.precision;
    for (int bits = format.precision / 2; bits < format.precision;
         bits += 1 + format.precision / 8) {
        ValueList ys = {edges->function->signature.arguments[1], {0}};
        values_add_both(&ys, double_scale(1 - double_power_of_two(-bits), half_ulp - half_ulp / 2),
                        1);
        add_each(edges,
                 (Input){{encoding_toward_zero(
                              format, double_scale(1 + double_power_of_two(-bits), half_ulp / 2)),
                          0, z}},
                 1, &ys);
    }
}

static void add_for_three_arguments(Edges *edges) {
    ValueList few[MAX_ARITY] = {special_values_of(edges, 0, SPECIAL_FEW),
                                special_values_of(edges, 1, SPECIAL_FEW),
                                special_values_of(edges, 2, SPECIAL_FEW)};
    for (size_t i = 0; i < values_count(&few[0]); i++)
        for (size_t k = 0; k < values_count(&few[1]); k++) {
            Input input = {{value_at(&few[0], i), value_at(&few[1], k)}};
            ValueList zs = {few[2].format, {0}};
            double product = format_value(edges->format, input.bits[0]) *
                             format_value(format_of(few[1].format), input.bits[1]);
            text_append(&zs.bytes, few[2].bytes.bytes, few[2].bytes.size);
            if (!double_is_nan(product))
                values_add_both(&zs, product, 1);
            add_each(edges, input, 2, &zs);
        }
    ValueList zs = special_values_of(edges, 2, SPECIAL_ALL);
    bool like_fma =
        few[0].format == zs.format && few[1].format == zs.format && zs.format != FORMAT_I32;
    for (size_t i = 0; like_fma && i < values_count(&zs); i += (values_count(&zs) / 3000) | 1)
        if (format_is_finite(edges->format, value_at(&zs, i)))
            add_double_rounding_cases(edges, value_at(&zs, i));
    text_free(&zs.bytes);
    for (int i = 0; i < MAX_ARITY; i++)
        text_free(&few[i].bytes);
}

static int compare_inputs(const void *a, const void *b, void *context) {
    const Signature *signature = context;
    for (int i = 0; i < signature->arity; i++) {
        u64 left = position_of(format_of(signature->arguments[i]), ((const Input *)a)->bits[i]);
        u64 right = position_of(format_of(signature->arguments[i]), ((const Input *)b)->bits[i]);
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

void list_edges(const Function *function, const IndexedRange ranges[MAX_ARITY], Text *inputs) {
    Signature signature = function->signature;
    IndexedRange whole[MAX_ARITY];
    for (int i = 0; i < MAX_ARITY; i++)
        whole[i] = range_of_all(format_of(signature.arguments[i]));
    Edges edges = {.function = function,
                   .ranges = ranges != NULL ? ranges : whole,
                   .format = format_of(signature.arguments[0]),
                   .inputs = inputs};
    finder_init(&edges.finder, function);
    if (signature.arity == 1)
        add_for_one_argument(&edges);
    else if (signature.arity == 2)
        add_for_two_arguments(&edges);
    else
        add_for_three_arguments(&edges);
    finder_clear(&edges.finder);

    Input *list = (Input *)inputs->bytes;
    size_t kept = 0;
    if (list == NULL)
        return;
    qsort_r(list, inputs->size / sizeof *list, sizeof *list, compare_inputs, &signature);
    for (size_t i = 0; i < inputs->size / sizeof *list; i++)
        if (kept == 0 || compare_inputs(&list[i], &list[kept - 1], &signature) != 0)
            list[kept++] = list[i];
    inputs->size = kept * sizeof *list;
}
