// What the supervisor, its workers and its ranks say to one another. Between processes a message is
// one line of JSON. worker.h, worker_handle.h and ranks.h say who sends which, and when.
#pragma once

#include <jansson.h>

#include "conformance/results/results.h"
#include "conformance/sweep/chunk.h"
#include "generators/portable.h"
#include "support/error.h"
#include "support/text.h"

// Each comment names the members that the kind has.
typedef enum {
    MESSAGE_NONE,
    MESSAGE_ITEM,        // a work item: chunk, lost, threads, and the chunk's `found` as the rows
    MESSAGE_TIMING_ITEM, // the same, but the providers of the chunk's job are only timed
    MESSAGE_ENVIRONMENT, // the environment, providers, job_count, worker_count
    MESSAGE_READY,
    MESSAGE_BEGIN,    // rows, which are errors with no reason yet
    MESSAGE_PROGRESS, // number: the share of the chunk that is done
    MESSAGE_SLOW,     // text: why; number: the seconds that the whole job would take
    MESSAGE_ROWS,     // rows, comparisons, reach, lost
    MESSAGE_FAILURE,  // text, error_kind, and the rows of the unfinished work item
    MESSAGE_START,
    MESSAGE_HALT,
    MESSAGE_QUIT,
    MESSAGE_ALIVE,
    MESSAGE_INTERRUPTED,
    MESSAGE_VANISHED,
    MESSAGE_GONE,
    MESSAGE_KIND_COUNT
} MessageKind;

typedef struct {
    MessageKind kind;
    Results results; // the environment, rows and comparisons; its arena is that of the message
    WantedProviders providers;
    int job_count, threads;
    int worker_count; // that this machine should have
    Chunk chunk;      // without `found`
    Reach reach;
    u64 lost; // a bit for each provider that has failed, by its place in the job
    double number;
    const char *text;
    ErrorKind error_kind;
} Message;

static inline bool is_work_item(const Message *message) {
    return message->kind == MESSAGE_ITEM || message->kind == MESSAGE_TIMING_ITEM;
}

void message_free(Message *message);

// Appends it, with no line end. Sets text->failed if memory ran out, now or in making the message.
void message_write(Text *text, const Message *message);

// MESSAGE_NONE if the bytes are no message, since code under test can write to a worker's socket.
// MESSAGE_FAILURE for a message that is damaged.
Message message_read(const char *bytes, size_t size);

// Without its `found`. A checkpoint also keeps a chunk that failed in this form.
json_t *chunk_to_json(const Chunk *chunk);
Chunk chunk_from_json(const json_t *json);
