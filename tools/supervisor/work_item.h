// A work item is a chunk as JSON: as it is sent to a worker, and as a checkpoint keeps one that
// failed. On the way the supervisor adds the providers that are "lost", and the pool "threads".
#pragma once

#include "conformance/results/results_json.h"
#include "conformance/sweep/chunk.h"
#include "generators/portable.h"

json_t *work_item_for_chunk(const Chunk *chunk);

// The chunk has no `found`: those rows are in the item's "found".
Chunk work_item_chunk(const json_t *item);

// What came of a work item, or of one provider's turn at it: the event `rows`.
typedef struct {
    Results results; // only rows and comparisons
    Reach reach;
    u64 lost; // a bit for each provider that has failed
} WorkResult;

json_t *work_result_event(const WorkResult *result);

// The caller frees result->results, even after a failure.
bool work_result_read(const json_t *event, WorkResult *result, Error *error);
