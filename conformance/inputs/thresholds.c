#include "conformance/inputs/thresholds.h"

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

void survey_init(Survey *survey, const Function *function) {
    survey->task = (Task){.operation = function->id, .signature = function->signature};
    oracle_init(&survey->oracle, function, &survey->task);
}

void survey_clear(Survey *survey) { oracle_clear(&survey->oracle); }

u64 survey_result(Survey *survey, const Input *input) {
    oracle_set_input(&survey->oracle, input);
    return survey->oracle.correct.truth.correct;
}

static ResultKind kind_of_result(Survey *survey, const Input *input) {
    Format format = survey->oracle.format;
    u64 bits = survey_result(survey, input);
    double size = double_abs(format_value(format, bits));
    if (!(size < INFINITE))
        return survey->oracle.correct.truth.undefined ? KIND_OF_NAN : KIND_OF_INFINITY;
    if (size == 0 || size == 1)
        return size == 0 ? KIND_OF_ZERO : KIND_OF_ONE;
    for (int i = 0; i < survey->task.signature.arity; i++)
        if (size == double_abs(argument_value(survey->task.signature, *input, i)))
            return KIND_OF_ARGUMENT;
    return survey->oracle.correct.truth.tiny ? KIND_OF_SUBNORMAL : KIND_OF_NORMAL;
}

bool survey_is_plain(Survey *survey, const Input *input) {
    return kind_of_result(survey, input) >= KIND_OF_SUBNORMAL;
}

// Signs count only near the origin: further out, a periodic function changes sign between any two
// points.
static int regime_at(Survey *survey, Input *input, int argument, u64 position) {
    input->bits[argument] =
        encoding_at(format_of(survey->task.signature.arguments[argument]), position);
    int kind = (int)kind_of_result(survey, input);
    bool near = double_abs(argument_value(survey->task.signature, *input, argument)) <= 64;
    return near && kind != KIND_OF_NAN && survey->oracle.exact.negative ? kind + KINDS_OF_RESULT
                                                                        : kind;
}

void find_thresholds(Survey *survey, Input input, int argument, const Values *points,
                     Values *thresholds) {
    enum { MOST_BETWEEN_POINTS = 4 };
    Format format = format_of(points->format);
    u64 from = position_of(format, value_at(points, 0));
    int regime = regime_at(survey, &input, argument, from);
    for (size_t i = 1; i < values_count(points) && !format_is_nan(format, value_at(points, i));
         i++) {
        u64 to = position_of(format, value_at(points, i));
        int last_regime = regime_at(survey, &input, argument, to);
        for (int found = 0; regime != last_regime && found < MOST_BETWEEN_POINTS; found++) {
            u64 past = to;
            while (past - from > 1) {
                u64 middle = from + (past - from) / 2;
                *(regime_at(survey, &input, argument, middle) == regime ? &from : &past) = middle;
            }
            values_add(thresholds, encoding_at(format, from), 0);
            from = past;
            regime = regime_at(survey, &input, argument, from);
        }
        from = to;
        regime = last_regime;
    }
}

void add_survey_points(Values *points) {
    Format format = format_of(points->format);
    for (int exponent = format.min_exponent - format.precision + 1; exponent <= format.max_exponent;
         exponent++)
        values_add_both(points, double_scale(1.3, exponent), 0);
    for (int quarters = 0; quarters <= 4 * 24; quarters++)
        values_add_both(points, quarters / 4.0, 0);
    values_add_both(points, format_value(format, format_largest(format)), 0);
    values_sort(points);
}
