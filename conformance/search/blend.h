// Blends of inputs with large errors have large errors too.
//
// Over about the square root of 2^precision neighbouring inputs, every value that a library
// computes is nearly linear in the input's position. So each rounding error is a linear function
// modulo 1. A large error needs them all near their extremes at once, which is rare. But if they
// are so at a, b and c, then b - c is nearly a period of them all, and they are near their extremes
// at a + b - c.
#pragma once

#include "conformance/inputs/search_plan.h"

// As many as fit in the room of probe_generator().
u32 most_blends(Signature signature);

// Writes the probe's inputs as a Generator's `packed`. A random input of the box stands in for a
// blend that is outside it, or is a parent.
void pack_blends(Signature signature, const Probe *probe, u8 *packed);
