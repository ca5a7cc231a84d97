#include "conformance/search/cells.h"

#include "device_code/rules/statistics.h"

enum { NEGATIVE_BINADE = 1 << 11 };

// These rise with the value.
static u32 order_of_binade(u32 binade) {
    return binade >= NEGATIVE_BINADE ? 2 * NEGATIVE_BINADE - 1 - binade : NEGATIVE_BINADE + binade;
}

static u32 order_at(Format format, int arity, u64 position) {
    u32 binade = (u32)(double_bits(format_value(format, encoding_at(format, position))) >> 52);
    return arity == 1 ? order_of_binade(binade) : grid_position(binade);
}

// The first position from `low` on whose order is at least `order`, or else `end`.
static u64 first_reaching(Format format, int arity, u32 order, u64 low, u64 end) {
    while (low < end) {
        u64 middle = low + (end - low) / 2;
        if (order_at(format, arity, middle) >= order)
            end = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool cell_box(const SearchPlan *plan, u32 cell, IndexedRange box[MAX_ARITY]) {
    int arity = plan->signature.arity;
    u32 orders[] = {arity == 1 ? order_of_binade(cell) : cell / GRID_SIDE, cell % GRID_SIDE};
    for (int i = 0; i < arity && i < MAX_ARITY; i++) {
        Format format = format_of(plan->signature.arguments[i]);
        u64 first = plan->ranges[i].first;
        u64 last = first + plan->ranges[i].last_index;
        u64 top =
            format.kind == KIND_INTEGER ? last : position_of(format, line_top_magnitude(format));
        u64 end = (last < top ? last : top) + 1;
        if (i < 2) {
            first = first_reaching(format, arity, orders[i], first, end);
            end = first_reaching(format, arity, orders[i] + 1, first, end);
        }
        if (first >= end)
            return false;
        box[i] = range_of_positions(first, end - 1);
    }
    return true;
}

u32 stretch_of(Signature signature, u32 cell) {
    return signature.arity == 1 ? grid_position(cell) : cell;
}
