// A piece as it is sent to a worker, perhaps on another machine.
#pragma once

#include "conformance/sweep/chunk.h"

json_t *order_for_piece(const Piece *piece);

// Borrows from the order.
Piece piece_in_order(const json_t *order);
