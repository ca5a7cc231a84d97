// Test data in host memory.
#include "conformance/arrays/recipe.h"
#include "conformance/library/library.h"
#include "support/threads.h"

typedef struct {
    Walk walk;
    Recipe recipe;
    ElementType type;
    int threads;
} Filling;

static void fill_share(void *context, int thread) {
    const Filling filling = *(const Filling *)context; // a copy, which no store can change
    u64 share = (filling.walk.tiles - 1) / (u64)filling.threads + 1;
    for (u64 i = share * thread; i < share * (thread + 1) && i < filling.walk.tiles; i++) {
        Tile tile = tile_at(&filling.walk, i);
        for (int row = 0; row < tile.height; row++)
            for (int column = 0; column < tile.width; column++) {
                Offsets at = offsets_in_tile(&filling.walk, tile, column, row);
                store_element(filling.type, (void *)filling.walk.actual, at.actual,
                              datum_at(filling.type, &filling.recipe, (u64)at.index));
            }
    }
}

ulpscope_status ulpscope_fill(const ulpscope_array *array, const ulpscope_data *data,
                              ulpscope_message *message) {
    CallerState callers = library_enter();
    Filling filling;
    Error error;
    if (message != NULL)
        message->text[0] = '\0';
    bool planned = plan_fill(array, data, &filling.walk, &filling.recipe, &error);
    if (planned) {
        filling.type = element_type(array->type);
        filling.threads = threads_for_walk(&filling.walk);
        run_on_threads(filling.threads, fill_share, &filling);
    }
    library_leave(&callers);
    return planned ? ULPSCOPE_PASS : status_of_error(&error, message);
}
