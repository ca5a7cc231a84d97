// A piece as it is sent to a worker, perhaps on another machine.
#pragma once

#include "conformance/sweep/chunk.h"

json_t *order_for_chunk(const Chunk *chunk);

// Borrows from the order.
Chunk chunk_in_order(const json_t *order);
