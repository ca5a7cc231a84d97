#include "conformance/audit/planted.h"

#include "support/text.h"

// How many steps from the correct result the bound lies, roughly.
static double steps_to_bound(const Oracle *oracle) {
    Bound bound = bound_for(setup_of(oracle->task), oracle->input);
    double size = double_abs(format_value(oracle->format, oracle->correct.reference.correct));
    double per_unit = double_scale(1, -oracle->correct.ulp_exponent);
    double steps = bound.metric == METRIC_ABSOLUTE   ? bound.limit * per_unit
                   : bound.metric == METRIC_RELATIVE ? bound.limit * size * per_unit
                                                     : bound.limit;
    double absolute = bound.absolute > 0 ? bound.absolute * per_unit : 0;
    steps = bound.metric == METRIC_RELATIVE ? steps + absolute
            : absolute > steps              ? absolute
                                            : steps;
    return steps < 0x1p60 ? steps : 0x1p60;
}

static u64 special_value(Format format, u64 which) {
    u64 top = line_top_magnitude(format);
    const u64 values[] = {0,
                          format_encode(format, true, 0),
                          top,
                          format_encode(format, true, top),
                          format_nan(format),
                          format_largest(format),
                          format_encode(format, true, format_largest(format)),
                          1,
                          format_encode(format, true, 1),
                          format_least_normal(format),
                          encoding_toward_zero(format, 1),
                          encoding_toward_zero(format, -1)};
    _Static_assert(COUNT_OF(values) == SPECIAL_INPUT_COUNT, "one for each special input");
    return values[which % COUNT_OF(values)] & format_all_bits(format);
}

Input special_input(Signature signature, int which) {
    Input input = {{0}};
    for (int i = 0; i < signature.arity; i++) {
        Format format = format_of(signature.arguments[i]);
        input.bits[i] =
            format.kind == KIND_INTEGER
                ? encoding_toward_zero(format, which % 5 - 2)
                : special_value(format, i == 0 ? (u64)which : splitmix64(3ULL * which + i));
    }
    return input;
}

// A wrong decision shows most readily near a threshold, so most results lie near the correct one,
// where rounding is decided, or on either side of the bound. A sum that leaves its sign's encodings
// is simply a wilder result.
void choose_planted_results(const Oracle *oracle, u64 state, u64 got[PLANTED_COUNT]) {
    Format format = oracle->format;
    u64 correct = oracle->correct.reference.correct;
    double to_bound = steps_to_bound(oracle);
    u64 bound = (u64)to_bound;
    u64 beyond = (u64)(to_bound * (1 + (double)(random_next(&state) % 256) / 64)) + 2;
    u64 draws[] = {random_next(&state), random_next(&state), random_next(&state)};
    u64 far =
        draws[0] >> (63 - draws[0] % (u64)(format.precision < 60 ? format.precision + 4 : 64));
    const u64 results[PLANTED_COUNT] = {
        correct,
        correct + 1,
        correct - 1,
        correct + 2,
        correct - 2,
        correct + bound,
        correct - bound,
        correct + bound + 1,
        correct - bound - 1,
        correct + beyond,
        correct + 3 + draws[1] % 8,
        correct + far,
        correct - far / 16,
        correct ^ format_sign_bit(format),
        special_value(format, draws[2] >> 8),
        draws[2] % 4 == 0 ? poison_of(format, false)
                          : format_encode(format, format_is_negative(format, correct), 0)};
    for (int i = 0; i < PLANTED_COUNT; i++)
        got[i] = results[i] & format_all_bits(format);
}

// The flags and errno that C asks for; half of the time, with one of them wrong.
static u32 choose_exceptions(const Oracle *oracle, u64 got, u64 draw) {
    if (oracle->task->rule.checked_exceptions == 0)
        return 0;
    Expectation expected = expected_exceptions(setup_of(oracle->task), oracle->input, got,
                                               oracle->correct.reference, 0);
    return expected.required ^ (u32)(draw & 1) << (draw >> 1) % EXCEPTION_COUNT;
}

static void compare_results(Oracle *oracle, Planted *planted) {
    static const u8 SWAPPED[] = {NEARER_SECOND, NEARER_FIRST, NEARER_NEITHER, NEARER_UNKNOWN};
    for (int a = 0; a < PLANTED_COUNT; a++)
        for (int b = a; b < PLANTED_COUNT; b++) {
            planted->nearer[a][b] = outputs_differ(oracle->format, planted->got[a], planted->got[b])
                                        ? oracle_nearer(oracle, planted->got[a], planted->got[b])
                                        : NEARER_UNKNOWN;
            planted->nearer[b][a] = SWAPPED[planted->nearer[a][b]];
        }
}

void plant_results(Oracle *oracle, const Input *input, u64 seed, bool compares, Planted *planted) {
    oracle_set_input(oracle, input);
    planted->input = *input;
    Signature signature = oracle->task->signature;
    u8 *packed = planted->packed;
    for (int i = 0; i < signature.arity; i++)
        packed = put_value(format_of(signature.arguments[i]), packed, input->bits[i]);
    planted->cell = cell_of(signature, *input);
    planted->is_in_doubt = false;
    planted->rated = is_rated(setup_of(oracle->task), *input);
    planted->ordinary = format_is_finite(oracle->format, oracle->correct.reference.correct);
    choose_planted_results(oracle, random_state(seed, 0), planted->got);
    Input flushed = *input;
    if (flush_arguments(signature, 1, &flushed)) {
        oracle_set_input(oracle, &flushed);
        planted->got[PLANTED_COUNT - 1] = oracle->correct.reference.correct;
        oracle_set_input(oracle, input);
    }
    for (int i = 0; i < PLANTED_COUNT; i++) {
        planted->canonical[i] = format_is_nan(oracle->format, planted->got[i])
                                    ? format_nan(oracle->format)
                                    : planted->got[i];
        planted->exceptions[i] =
            choose_exceptions(oracle, planted->got[i], splitmix64(seed * PLANTED_COUNT + i));
        planted->judgements[i] = oracle_judge(oracle, planted->got[i], planted->exceptions[i]);
        planted->is_in_doubt |= oracle->doubt != DOUBT_NONE;
    }
    if (compares)
        compare_results(oracle, planted);
}
