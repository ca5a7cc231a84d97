// A work item is a chunk as JSON: as it is sent to a worker, and as a checkpoint keeps one that
// failed. On the way the supervisor adds the providers that are "lost", and the pool "threads".
#pragma once

#include "conformance/sweep/chunk.h"

json_t *work_item_for_chunk(const Chunk *chunk);

// The chunk borrows `found` from the item.
Chunk work_item_chunk(const json_t *item);
