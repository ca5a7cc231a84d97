#include "conformance/results/statistics.h"

#include <float.h>
#include <stdlib.h>

#include "conformance/oracle/numbers.h"
#include "support/json.h"

static json_t *histogram_json(const Result *result) {
    json_t *edges = json_array();
    json_t *counts = json_array();
    u64 first = result->inputs;
    for (u32 i = 1; i < BUCKET_COUNT; i++)
        first -= result->histogram[i];
    for (u32 i = 0; i <= EDGE_COUNT; i++) {
        if (i < EDGE_COUNT)
            json_array_append_new(edges, json_real(bucket_edge(i)));
        json_array_append_new(counts, json_count(i == 0 ? first : result->histogram[i]));
    }
    return json_pack("{s:o, s:o, s:o}", "edges", edges, "counts", counts, "unmeasured",
                     json_count(result->histogram[BUCKET_UNMEASURED]));
}

// The ceiling is half a step of the ranks' grid above its level.
double error_under_ceiling(u32 ceiling) {
    double above = bits_double((u64)ceiling << 32);
    double level =
        above < 1 ? above - 0x1p-19 : bits_double(double_bits(above) - (1ULL << (51 - GRID_BITS)));
    if (level >= DBL_MAX || above == INFINITE)
        return DBL_MAX;
    return level < 1000 ? -double_floor(-1000 * level) / 1000 + 0.0 : -double_floor(-level);
}

// A cell as a row shows it.
typedef struct {
    bool has_inputs;
    double error;
    Count misrounded, violations;
} Tile;

enum { PER_SIGN = CELL_COUNT / 2, BIAS = 1023 };

static bool is_quiet_like(const Tile *tile, const Tile *other) {
    return tile->has_inputs == other->has_inputs && tile->error == other->error &&
           tile->misrounded + tile->violations + other->misrounded + other->violations == 0;
}

// An entry is `start`, then first, last, error, misrounded and violations. Neighbours with one
// error and nothing to count share one.
static void list_tiles(const Tile *tiles, int count, int offset, const json_t *start,
                       json_t *entries) {
    for (int first = 0, last = 0; first < count; first = last + 1) {
        const Tile *tile = &tiles[first];
        for (last = first; last + 1 < count && is_quiet_like(tile, &tiles[last + 1]);)
            last++;
        if (tile->has_inputs)
            json_array_append_new(entries, json_pack("[O*, i, i, f, o, o]", start, first + offset,
                                                     last + offset, tile->error,
                                                     json_count(tile->misrounded),
                                                     json_count(tile->violations)));
    }
}

static json_t *binades_json(const Tile *tiles) {
    json_t *negative = json_array();
    json_t *positive = json_array();
    list_tiles(tiles + PER_SIGN, PER_SIGN, -BIAS, NULL, negative);
    list_tiles(tiles, PER_SIGN, -BIAS, NULL, positive);
    return json_pack("{s:o, s:o}", "negative", negative, "positive", positive);
}

// Each stretch is named by its end that is nearer to zero.
static json_t *grid_json(const Tile *tiles) {
    u64 ends[GRID_SIDE] = {0};
    for (u32 binade = CELL_COUNT; binade-- > 0;)
        ends[grid_position(binade)] = (u64)binade << 52;
    json_t *axis = json_array();
    json_t *cells = json_array();
    for (int x = 0; x < GRID_SIDE; x++) {
        json_t *start = json_integer(x);
        json_array_append_new(axis, json_string(value_text(FORMAT_F64, ends[x]).text));
        list_tiles(tiles + x * GRID_SIDE, GRID_SIDE, 0, start, cells);
        json_decref(start);
    }
    return json_pack("{s:o, s:o}", "axis", axis, "cells", cells);
}

void row_set_statistics(json_t *row, int arity, const Result *result) {
    Tile *tiles = calloc(CELL_COUNT, sizeof *tiles);
    for (int i = 0; tiles != NULL && i < CELL_COUNT; i++) {
        const Cell *cell = &result->cells[i];
        if (cell->ceiling != 0)
            tiles[i] = (Tile){true, error_under_ceiling(cell->ceiling), cell->misrounded,
                              cell->violations};
    }
    json_object_set_new(row, "histogram", histogram_json(result));
    if (tiles != NULL)
        json_object_set_new(row, arity == 1 ? "binades" : "grid",
                            (arity == 1 ? binades_json : grid_json)(tiles));
    free(tiles);
}

// The entries are of a grid if `offset` is 0.
static bool add_entries(Tile *tiles, int count, int offset, const json_t *entries) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        size_t at = offset == 0;
        json_int_t x = at > 0 ? json_integer_value(json_array_get(entry, 0)) : 0;
        json_int_t first = json_integer_value(json_array_get(entry, at));
        json_int_t last = json_integer_value(json_array_get(entry, at + 1));
        Tile more = {.error = json_number_value(json_array_get(entry, at + 2))};
        if (x < 0 || x >= GRID_SIDE || first < offset || last < first || last >= count + offset ||
            !json_read_count(json_array_get(entry, at + 3), &more.misrounded) ||
            !json_read_count(json_array_get(entry, at + 4), &more.violations))
            return false;
        for (json_int_t y = first; y <= last; y++) {
            Tile *tile = &tiles[x * GRID_SIDE + y - offset];
            *tile = (Tile){true, more.error > tile->error ? more.error : tile->error,
                           tile->misrounded + more.misrounded, tile->violations + more.violations};
        }
    }
    return json_is_array(entries);
}

static bool add_binades(Tile *tiles, const json_t *binades) {
    return add_entries(tiles + PER_SIGN, PER_SIGN, -BIAS, json_object_get(binades, "negative")) &&
           add_entries(tiles, PER_SIGN, -BIAS, json_object_get(binades, "positive"));
}

json_t *join_binades(const json_t *first, const json_t *second) {
    Tile *tiles = calloc(CELL_COUNT, sizeof *tiles);
    json_t *joined = tiles != NULL && add_binades(tiles, first) && add_binades(tiles, second)
                         ? binades_json(tiles)
                         : NULL;
    free(tiles);
    return joined;
}

json_t *join_grids(const json_t *first, const json_t *second) {
    Tile *tiles = calloc(CELL_COUNT, sizeof *tiles);
    json_t *joined = tiles != NULL &&
                             add_entries(tiles, GRID_SIDE, 0, json_object_get(first, "cells")) &&
                             add_entries(tiles, GRID_SIDE, 0, json_object_get(second, "cells"))
                         ? grid_json(tiles)
                         : NULL;
    free(tiles);
    return joined;
}
