// An array as text: a row to a line, as numpy.savetxt and spreadsheets write it.
#pragma once

#include "conformance/arrays/array_form.h"

// Puts a temporary file of its packed elements in the place of source->file, and sets the shape.
// With no type yet, they are f64, or c128 if the first is complex. The shape of `like`, if it is
// known, settles whether a line such as 1,5 is one element or two.
bool pack_text(ArraySource *source, const ArrayForm *like, Error *error);
