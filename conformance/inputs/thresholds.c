#include "conformance/inputs/thresholds.h"

#include <string.h>

#include "device_code/functions/definitions.h"

typedef enum {
    KIND_OF_NAN,
    KIND_OF_INFINITY,
    KIND_OF_ZERO,
    KIND_OF_ONE,
    KIND_OF_ARGUMENT,
    KIND_OF_SUBNORMAL,
    KIND_OF_NORMAL,
    KINDS_OF_RESULT
} ResultKind;

void finder_init(ThresholdFinder *finder, const Function *function) {
    finder->task = (Task){.operation = function->id, .signature = function->signature};
    finder->screen = NULL;
    finder->placed.known = false;
    finder->may_oscillate = false;
    oracle_init(&finder->oracle, function, &finder->task);
}

void finder_clear(ThresholdFinder *finder) { oracle_clear(&finder->oracle); }

Value finder_result(ThresholdFinder *finder, const Input *input) {
    if (finder->screen != NULL)
        finder->placed = place(finder->oracle.format, ROUND_NEAREST,
                               finder->screen->enclose_one(setup_of(&finder->task), *input));
    if (finder->placed.known)
        return finder->placed.reference.correct;
    oracle_set_input(&finder->oracle, input);
    finder->placed.reference = finder->oracle.correct.reference;
    finder->placed.negative = finder->oracle.exact.negative;
    return finder->oracle.correct.value;
}

static ResultKind kind_of_result(ThresholdFinder *finder, const Input *input) {
    Format format = finder->oracle.format;
    Quad size = quad_abs(quad_of(format, finder_result(finder, input)));
    if (!(size < INFINITE))
        return finder->placed.reference.undefined ? KIND_OF_NAN : KIND_OF_INFINITY;
    if (size == 0 || size == 1)
        return size == 0 ? KIND_OF_ZERO : KIND_OF_ONE;
    for (int i = 0; i < finder->task.signature.arity; i++)
        if (size == quad_abs(quad_of(format_of(finder->task.signature.arguments[i]),
                                     input_value(input, i))))
            return KIND_OF_ARGUMENT;
    return finder->placed.reference.tiny ? KIND_OF_SUBNORMAL : KIND_OF_NORMAL;
}

bool finder_is_plain(ThresholdFinder *finder, const Input *input) {
    return kind_of_result(finder, input) >= KIND_OF_SUBNORMAL;
}

// Signs count only near the origin: further out, a periodic function changes sign between any two
// points.
static int regime_at(ThresholdFinder *finder, Input *input, int argument, Count position) {
    set_input_value(input, argument,
                    value_at(format_of(finder->task.signature.arguments[argument]), position));
    int kind = (int)kind_of_result(finder, input);
    bool near = double_abs(argument_value(finder->task.signature, *input, argument)) <= 64;
    return near && kind != KIND_OF_NAN && finder->placed.negative ? kind + KINDS_OF_RESULT : kind;
}

void find_thresholds(ThresholdFinder *finder, Input input, int argument, const ValueList *points,
                     ValueList *thresholds) {
    enum { MOST_BETWEEN_POINTS = 4, MOST_FAR = 16 };
    int far_changes = 0;
    Format format = format_of(points->format);
    Count from = value_position(format, points->items[0]);
    int regime = regime_at(finder, &input, argument, from);
    for (size_t i = 1; i < points->count && !value_is_nan(format, points->items[i]); i++) {
        Count to = value_position(format, points->items[i]);
        int last_regime = regime_at(finder, &input, argument, to);
        Quad size = quad_abs(quad_of(format, points->items[i]));
        if (finder->may_oscillate && regime != last_regime && (size > 64 || size < 0x1p-6) &&
            ++far_changes > MOST_FAR)
            regime = last_regime;
        for (int found = 0; regime != last_regime && found < MOST_BETWEEN_POINTS; found++) {
            Count past = to;
            while (past - from > 1) {
                Count middle = from + (past - from) / 2;
                *(regime_at(finder, &input, argument, middle) == regime ? &from : &past) = middle;
            }
            values_add(thresholds, value_at(format, from), 0);
            from = past;
            regime = regime_at(finder, &input, argument, from);
        }
        from = to;
        regime = last_regime;
    }
}

// The pairs of nodes at whose equality `node` changes its branch. Gives how many.
static int compared_by(const FormulaNode *node, int zero, int pairs[2][2]) {
    const char *id =
        node->kind == NODE_CALL ? function_with_id(node->operation)->operation->id : "";
    bool by_sign = list_has("fabs sign saturate copysign", id);
    pairs[0][0] = pairs[1][0] = node->operands[same_text(id, "copysign")];
    pairs[0][1] = by_sign ? zero : node->operands[1];
    pairs[1][1] = same_text(id, "saturate") ? zero + 1 : node->operands[2];
    return list_has("clamp saturate", id)
               ? 2
               : by_sign || list_has("fmax fmin fmaximum fminimum fdim step", id) ||
                     (is_condition(node->kind) && node->kind < NODE_NOT);
}

// Each comparison is put behind the formula's nodes, and so becomes a function of its own, whose
// result changes its kind where the comparison turns.
void find_branch_changes(const Function *function, Input input, int argument,
                         const ValueList *points, ValueList *thresholds) {
    const Formula *formula = formula_of(function);
    int count = formula->node_count;
    FormulaNode nodes[MAX_FORMULA_NODES + 3];
    memcpy(nodes, formula->nodes, (size_t)count * sizeof *nodes);
    nodes[count] = (FormulaNode){.kind = NODE_CONSTANT};
    nodes[count + 1] = (FormulaNode){NODE_CALL, 1, {count}, .operation = OPERATION_exp}; // 1
    Definition definition = {.formula = {formula->arity, count + 3, nodes}};
    Operation operation = {.formula_text = "", .definition = &definition};
    Function comparison = *function;
    comparison.operation = &operation;
    for (int i = 0; i < count; i++) {
        int pairs[2][2];
        for (int k = compared_by(&nodes[i], count, pairs); k-- > 0;) {
            nodes[count + 2] = (FormulaNode){NODE_LESS, 2, .operands = {pairs[k][0], pairs[k][1]}};
            // Both ends of fabs(x - 3.1) < 0.01 may lie between two points. Its kink parts them.
            ValueList all = {.arena = points->arena, .format = points->format};
            FOR_EACH (point, *points)
                values_add(&all, *point, 0);
            FOR_EACH (point, *thresholds)
                values_add(&all, *point, 0);
            values_sort(&all);
            ThresholdFinder finder;
            finder_init(&finder, &comparison);
            finder.may_oscillate = true;
            if (all.count > 0)
                find_thresholds(&finder, input, argument, &all, thresholds);
            finder_clear(&finder);
        }
    }
}

void add_finder_points(ValueList *points) {
    Format format = format_of(points->format);
    FOR_EACH_BINADE (exponent, format)
        values_add_both(points, quad_scale(1.3, exponent), 0);
    for (int quarters = 0; quarters <= 4 * 24; quarters++)
        values_add_both(points, quarters / 4.0, 0);
    values_add_both(points, quad_of(format, value_encode(format, false, value_largest(format))), 0);
    values_sort(points);
}
