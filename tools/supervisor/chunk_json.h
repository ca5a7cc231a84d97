// A chunk without its `found`: as a message has it, and as a checkpoint keeps one that failed.
#pragma once

#include <jansson.h>

#include "conformance/sweep/chunk.h"

json_t *chunk_to_json(const Chunk *chunk);
Chunk chunk_from_json(const json_t *json);
