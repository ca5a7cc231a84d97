// An array in a file: .npy, raw or text. It is read a tile at a time.
#pragma once

#include "conformance/arrays/array_form.h"

// Finds its kind, and reads a .npy file's header. `type` is the user's word for its elements, or 0.
// Close it after a failure too.
bool array_source_open(ArraySource *source, const char *path, bool raw, ulpscope_type type,
                       Error *error);

// A raw or a text file takes from `like` what it cannot say itself: its type, and any shape that
// has as many elements. A text keeps the precision that it has beyond that type, unless
// `same_type`.
bool array_source_complete(ArraySource *source, const ArrayForm *like, bool same_type,
                           Error *error);

// The shape alone.
void array_source_reshape(ArraySource *source, const ArrayForm *like);

// Reads the elements from `origin` on into `buffer`, and gives the view of them.
bool array_source_read(const ArraySource *source, const int64_t *origin, const int64_t *extents,
                       void *buffer, ulpscope_array *view, Error *error);

void array_source_close(ArraySource *source);
