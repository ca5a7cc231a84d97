// assert(), live in a Release build too: a run that goes on from a broken invariant could report a
// false pass. It is for our own logic, never for what a user, a file or code under test can cause,
// and it stays out of loops over inputs.
#pragma once

#undef NDEBUG
#include <assert.h>
