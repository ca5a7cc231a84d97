#include "conformance/arrays/array_tiles.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/arrays/array_source.h"
#include "conformance/arrays/host_compare.h"
#include "support/text.h"

enum { LEAST_RUN = 1 << 9, FILE_TILE_ELEMENTS = 1 << 19 };

static int64_t tile_count(const ArrayForm *form, const int64_t *extents) {
    int64_t count = 1;
    for (int axis = 0; axis < form->dimensions; axis++)
        count *= extents[axis];
    return count;
}

// Along the file's fastest axes, until a tile has `wanted` times as many elements.
static void grow_tile(const ArraySource *source, int64_t wanted, int64_t *extents) {
    const ArrayForm *form = &source->form;
    for (int step = 0; step < form->dimensions && wanted > 1; step++) {
        int axis = source->fortran_order ? step : form->dimensions - 1 - step;
        int64_t before = extents[axis];
        extents[axis] = before * wanted < form->shape[axis] ? before * wanted : form->shape[axis];
        wanted = wanted * before / extents[axis];
    }
}

// If one file is in C order and the other in Fortran's, a tile has long runs in both.
static void choose_tile(const ArraySource *expected, const ArraySource *actual, int64_t *extents) {
    for (int axis = 0; axis < ULPSCOPE_MAX_DIMENSIONS; axis++)
        extents[axis] = 1;
    grow_tile(actual, LEAST_RUN, extents);
    grow_tile(expected, FILE_TILE_ELEMENTS / tile_count(&actual->form, extents), extents);
}

static bool next_origin(const ArrayForm *form, const int64_t *tile, int64_t *origin) {
    for (int axis = ULPSCOPE_MAX_DIMENSIONS - 1; axis >= 0; origin[axis--] = 0)
        if (axis < form->dimensions && (origin[axis] += tile[axis]) < form->shape[axis])
            return true;
    return false;
}

static bool add_tiles(ArrayComparison *comparison, const ArraySource *expected,
                      const ArraySource *actual, Error *error) {
    const ArrayForm *form = &actual->form;
    int64_t tile[ULPSCOPE_MAX_DIMENSIONS];
    int64_t origin[ULPSCOPE_MAX_DIMENSIONS] = {0};
    choose_tile(expected, actual, tile);
    void *buffers[] = {malloc(FILE_TILE_ELEMENTS * element_type_size(expected->form.type)),
                       malloc(FILE_TILE_ELEMENTS * element_type_size(form->type))};
    bool ok = (buffers[0] != NULL && buffers[1] != NULL) || fail_for_memory(error);
    for (bool more = ok; more; more = ok && next_origin(form, tile, origin)) {
        int64_t extents[ULPSCOPE_MAX_DIMENSIONS];
        ulpscope_array views[2];
        for (int axis = 0; axis < form->dimensions; axis++)
            extents[axis] = form->shape[axis] - origin[axis] < tile[axis]
                                ? form->shape[axis] - origin[axis]
                                : tile[axis];
        if (comparison_is_decided(comparison, origin))
            continue;
        ok = array_source_read(expected, origin, extents, buffers[0], &views[0], error) &&
             array_source_read(actual, origin, extents, buffers[1], &views[1], error);
        if (ok)
            comparison_add(comparison, &views[0], &views[1], origin);
    }
    free(buffers[0]);
    free(buffers[1]);
    return ok;
}

static void write_shape(Text *text, const ArraySource *source) {
    text_print(text, "%s is (", source->path);
    for (int axis = 0; axis < source->form.dimensions; axis++)
        text_print(text, "%s%lld", axis > 0 ? ", " : "", (long long)source->form.shape[axis]);
    text_print(text, source->form.dimensions == 1 ? ",)" : ")");
}

static bool check_shapes(const ArraySource *expected, const ArraySource *actual, Error *error) {
    if (expected->form.dimensions == actual->form.dimensions &&
        memcmp(expected->form.shape, actual->form.shape,
               (size_t)actual->form.dimensions * sizeof(int64_t)) == 0)
        return true;
    Text text = {0};
    write_shape(&text, expected);
    text_print(&text, ", and ");
    write_shape(&text, actual);
    error_set(error, ERROR_USAGE, "the shapes differ: %s", text_string(&text));
    text_free(&text);
    return false;
}

ulpscope_status compare_sources(const ArraySource *expected, const ArraySource *actual,
                                const ulpscope_check *check, ulpscope_answer *answer) {
    ArrayComparison comparison;
    Error error;
    bool done = check_shapes(expected, actual, &error) &&
                comparison_start(&comparison, check, expected->form.type, actual->form.type,
                                 actual->form.dimensions, actual->form.shape, &error) &&
                add_tiles(&comparison, expected, actual, &error);
    return done ? comparison_finish(&comparison, answer) : answer_of_error(&error, answer);
}
