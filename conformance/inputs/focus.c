// Each argument has a few candidate intervals: near 1, moderate, near underflow, near overflow, and
// so on. A box is one for each argument, and is kept if MPFR finds most results in it plain and
// different.
#include "conformance/inputs/focus.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/inputs/conversion_inputs.h"

#include "conformance/inputs/thresholds.h"

enum { MAX_SOURCES = 32, MAX_TRIALS = 1500, TRIAL_SAMPLES = 8, TRIAL_QUORUM = 6, WHOLE_SHARE = 8 };

typedef struct {
    Format format;
    const IndexedRange *range;
    int count;
    Source sources[MAX_SOURCES];
} Candidates;

// Clipped to the range; false if nothing is left.
static bool make_source(Format format, const IndexedRange *range, Quad low, Quad high,
                        bool by_value, Source *source) {
    u64 first = position_of(format, head_of(value_toward_zero(format, low)));
    u64 last = position_of(format, head_of(value_toward_zero(format, high)));
    first = first > range->first ? first : range->first;
    last = last < range->first + range->last_index ? last : range->first + range->last_index;
    if (first > last)
        return false;
    low = quad_of(format, encoding_at(format, first));
    high = quad_of(format, encoding_at(format, last));
    // Among a few heads, a draw by encoding is uniform too, and heeds a head that the range cuts.
    by_value &= format.kind != KIND_INTEGER && (format.tail_bits == 0 || last - first > 1 << 16);
    Quad size = -low > high ? -low : high;
    int scale = format.tail_bits != 0 && by_value && abs(quad_exponent(size)) > 512
                    ? quad_exponent(size)
                    : 0;
    double from = (double)quad_scale(low, -scale);
    double to = (double)quad_scale(high, -scale);
    *source = (Source){range_within(range, first, last), by_value, scale, from / 2 + to / 2,
                       to / 2 - from / 2};
    return true;
}

void boxes_by_value(const Function *function, const IndexedRange ranges[MAX_ARITY],
                    Box boxes[BOX_COUNT]) {
    Box box = {0};
    for (int i = 0; i < function->signature.arity; i++) {
        Format format = format_of(function->signature.arguments[i]);
        Quad largest = quad_of(format, format_largest(format));
        if (format.kind == KIND_INTEGER ||
            !make_source(format, &ranges[i], -largest, largest, true, &box.sources[i]))
            box.sources[i] = (Source){.range = ranges[i]};
    }
    for (int i = 0; i < BOX_COUNT; i++)
        boxes[i] = box;
}

static void add_interval(Candidates *candidates, Quad low, Quad high, bool by_value) {
    candidates->count += make_source(candidates->format, candidates->range, low, high, by_value,
                                     &candidates->sources[candidates->count]);
}

static void add_binades(Candidates *candidates, int low, int high) {
    add_interval(candidates, quad_scale(1, low), quad_scale(0x1.fffffffffffffp0, high), false);
    add_interval(candidates, -quad_scale(0x1.fffffffffffffp0, high), -quad_scale(1, low), false);
}

static void add_usual_intervals(Candidates *candidates, bool with_extremes) {
    Format format = candidates->format;
    if (format.kind == KIND_INTEGER) {
        static const double REACHES[] = {8, 40, 300, 2200, INT32_MAX};
        for (size_t i = 0; i < COUNT_OF(REACHES); i++)
            add_interval(candidates, -REACHES[i], REACHES[i], false);
        return;
    }
    int least = format.min_exponent - precision_of(format) + 1;
    add_binades(candidates, -1, 0);
    add_binades(candidates, -5, 4);
    add_binades(candidates, -precision_of(format) / 2, precision_of(format) / 2);
    add_interval(candidates, -1, 1, true);
    add_interval(candidates, -12, 12, true);
    if (!with_extremes)
        return;
    add_binades(candidates, least, format.max_exponent);
    add_binades(candidates, least, format.min_exponent + precision_of(format) / 2);
    add_binades(candidates, format.max_exponent - precision_of(format) / 2, format.max_exponent);
    add_binades(candidates, least / 2, least / 2 + precision_of(format) / 2);
    add_interval(candidates, 1 - 0x1p-6, 1 + 0x1p-6, true);
    add_interval(candidates, -format.max_exponent, format.max_exponent, true);
}

static Input input_at(Format format, Quad x) {
    Input input = {0};
    set_input_value(&input, 0, value_toward_zero(format, x));
    return input;
}

static bool varies_in_binade(ThresholdFinder *finder, Format format, Quad power) {
    Input low = input_at(format, 1.07 * power);
    Input high = input_at(format, 1.61 * power);
    Value at_low = finder_result(finder, &low);
    return (finder_is_plain(finder, &low) || finder_is_plain(finder, &high)) &&
           at_low != finder_result(finder, &high);
}

// For one argument: on each side, all binades from the first to the last where the result varies,
// up to where it overflows or flattens; and by value, the part of that below 1024.
static void add_whole_domain(Candidates *candidates, ThresholdFinder *finder) {
    Format format = candidates->format;
    for (int sign = -1; sign <= 1; sign += 2) {
        Quad first = 0;
        Quad last = 0;
        FOR_EACH_BINADE (exponent, format)
            if (varies_in_binade(finder, format, quad_scale(sign, exponent))) {
                last = quad_scale(1, exponent);
                first = first == 0 ? last : first;
            }
        Quad end = last * 0x1.fffffffffffffp0;
        Input top = input_at(format, sign * end);
        for (int sixteenths = 31; sixteenths > 16 && !finder_is_plain(finder, &top); sixteenths--) {
            end = last * ((sixteenths + 1) / 16.0);
            top = input_at(format, sign * last * (sixteenths / 16.0));
        }
        if (first == 0)
            continue;
        for (int twice = 0; twice < 2; twice++)
            add_interval(candidates, sign < 0 ? -end : first, sign < 0 ? -first : end, false);
        end = end < 1024 ? end : 1024;
        add_interval(candidates, sign < 0 ? -end : first, sign < 0 ? -first : end, true);
    }
}

static bool is_fruitful(ThresholdFinder *finder, const Box *box) {
    const Signature *signature = &finder->task.signature;
    Value results[TRIAL_SAMPLES];
    int good = 0;
    u64 state = GOLDEN_GAMMA;
    for (int sample = 0; sample - good <= TRIAL_SAMPLES - TRIAL_QUORUM && good < TRIAL_QUORUM;
         sample++) {
        Input input = draw_from_box(box, *signature, &state);
        bool fresh = finder_is_plain(finder, &input);
        results[good] = finder_result(finder, &input);
        for (int i = 0; i < good; i++)
            fresh &= results[i] != results[good];
        good += fresh;
    }
    return good == TRIAL_QUORUM;
}

// Combination `turn`, in an order that mixes them well: the factor is a prime that no count has.
static Box combination(const Candidates *candidates, int arity, int turn, int total) {
    Box box = {0};
    int number = (int)((u64)turn * 40009 % (u64)total);
    for (int i = 0; i < arity; number /= candidates[i++].count)
        box.sources[i] = candidates[i].sources[number % candidates[i].count];
    return box;
}

// The boxes share out the binades in which the result varies. Neighbours have opposite signs.
static void boxes_for_conversion(Signature signature, const IndexedRange *range,
                                 Box boxes[BOX_COUNT]) {
    enum { SHARES = BOX_COUNT / 2 };
    Format format = format_of(signature.arguments[0]);
    Binades binades = binades_of_conversion(signature);
    int count = binades.highest - binades.lowest + 1;
    double most =
        format.kind == KIND_INTEGER ? (double)format_largest(format) * (1 - 0x1p-53) : INFINITE;
    for (int slot = 0, share = 0; slot < BOX_COUNT; slot++, share = slot / 2 * 37 % SHARES) {
        Quad low = quad_scale(1, binades.lowest + share * count / SHARES);
        Quad high =
            quad_scale(0x1.fffffffffffffp0, binades.lowest + ((share + 1) * count - 1) / SHARES);
        high = high < most ? high : most;
        bool negative = slot % 2 != 0 && !format.is_unsigned;
        boxes[slot] = (Box){{{.range = *range}}};
        if (slot / 2 % WHOLE_SHARE != WHOLE_SHARE - 1 && low <= high)
            make_source(format, range, negative ? -high : low, negative ? -low : high, false,
                        boxes[slot].sources);
    }
}

void boxes_in_focus(const CpuScreen *screen, const Function *function,
                    const IndexedRange ranges[MAX_ARITY], Box boxes[BOX_COUNT]) {
    if (is_conversion(function)) {
        boxes_for_conversion(function->signature, ranges, boxes);
        return;
    }
    int arity = function->signature.arity;
    ThresholdFinder finder;
    finder_init(&finder, function);
    finder.screen = screen;
    Candidates candidates[MAX_ARITY];
    Box whole = {0};
    int total = 1;
    for (int i = 0; i < arity; i++) {
        candidates[i] = (Candidates){.format = format_of(function->signature.arguments[i]),
                                     .range = &ranges[i]};
        add_usual_intervals(&candidates[i],
                            arity > 1 && function->operation->complex_id != COMPLEX_cpow);
        if (arity == 1)
            add_whole_domain(&candidates[i], &finder);
        whole.sources[i].range = ranges[i];
        if (candidates[i].count == 0)
            candidates[i].sources[candidates[i].count++] = whole.sources[i];
        total *= candidates[i].count;
    }
    int kept[BOX_COUNT];
    int kept_count = 0;
    // The two parts of a complex result get the same inputs, so neither may choose among the boxes.
    int trials = is_complex(function) ? 0 : MAX_TRIALS;
    for (int turn = 0; turn < total && turn < trials && kept_count < BOX_COUNT; turn++) {
        Box box = combination(candidates, arity, turn, total);
        if (is_fruitful(&finder, &box))
            kept[kept_count++] = turn;
    }
    finder_clear(&finder);
    // A function such as fmin is trivial everywhere: it gets them all.
    for (int slot = 0, next = 0; slot < BOX_COUNT; slot++) {
        if (slot % WHOLE_SHARE == WHOLE_SHARE - 1 &&
            function->operation->complex_id == COMPLEX_cpow) {
            // Any base, but no huge exponent: its phase takes thousands of bits, and has no bound.
            boxes[slot] = combination(candidates, arity, next++, total);
            memcpy(boxes[slot].sources, whole.sources, 2 * sizeof *whole.sources);
        } else if (slot % WHOLE_SHARE == WHOLE_SHARE - 1)
            boxes[slot] = whole;
        else
            boxes[slot] = combination(candidates, arity,
                                      kept_count > 0 ? kept[next++ % kept_count] : next++, total);
    }
}
