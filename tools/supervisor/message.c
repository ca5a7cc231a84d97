#include "tools/supervisor/message.h"

#include <math.h>

#include "conformance/results/results_json.h"
#include "conformance/results/results_layout.h"
#include "support/json.h"

void message_free(Message *message) {
    results_free(&message->results);
    *message = (Message){0};
}

json_t *chunk_to_json(const Chunk *chunk) {
    return json_pack("{s:i, s:o, s:o, s:f, s:f, s:b, s:i}", "step", chunk->job, "first",
                     json_count(chunk->first), "end", json_count(chunk->end), "seconds",
                     chunk->seconds, "search_seconds", chunk->search_seconds, "estimates",
                     chunk->estimates, "left_out", (int)chunk->left_out);
}

Chunk chunk_from_json(const json_t *json) {
    return (Chunk){.job = (int)json_count_at(json, "step"),
                   .first = json_wide_count_at(json, "first"),
                   .end = json_wide_count_at(json, "end"),
                   .seconds = json_number_value(json_object_get(json, "seconds")),
                   .search_seconds = json_number_value(json_object_get(json, "search_seconds")),
                   .estimates = json_is_true(json_object_get(json, "estimates")),
                   .left_out = (u32)json_integer_value(json_object_get(json, "left_out"))};
}

// Every message has all members but the environment, which is simpler than a form for each kind.
void message_write(Text *text, const Message *message) {
    const Results *results = &message->results;
    json_t *json =
        json_pack("{s:i, s:o, s:o, s:o, s:i, s:i, s:i, s:o, s:o, s:b, s:o, s:f, s:o, s:i}",
                  "ulpscope", message->kind, "rows", rows_to_json(&results->rows), "comparisons",
                  layout_write(&COMPARISONS_LAYOUT, &results->comparisons), "providers",
                  layout_write(&WANTED_PROVIDERS_LAYOUT, &message->providers), "steps",
                  message->job_count, "workers", message->worker_count, "threads", message->threads,
                  "chunk", chunk_to_json(&message->chunk), "end", json_count(message->reach.end),
                  "provisional", message->reach.provisional, "lost", json_count(message->lost),
                  "number", isfinite(message->number) ? message->number : 0, "text",
                  json_any_text(or_empty(message->text)), "error", message->error_kind);
    if (message->kind == MESSAGE_ENVIRONMENT)
        json_object_set_new(json, "environment",
                            layout_write(&ENVIRONMENT_LAYOUT, &results->environment));
    json_write_text(text, json, false);
    text->failed |= json == NULL || results->arena.failed;
    json_decref(json);
}

static bool read_members(const json_t *json, Message *message, Error *error) {
    Results *results = &message->results;
    Arena *arena = &results->arena;
    message->job_count = (int)json_count_at(json, "steps");
    message->worker_count = (int)json_count_at(json, "workers");
    message->threads = (int)json_count_at(json, "threads");
    message->chunk = chunk_from_json(json_object_get(json, "chunk"));
    message->reach = (Reach){json_wide_count_at(json, "end"),
                             json_is_true(json_object_get(json, "provisional"))};
    message->lost = json_count_at(json, "lost");
    message->number = json_number_value(json_object_get(json, "number"));
    message->text = arena_text(arena, json_text(json, "text"));
    message->error_kind = (ErrorKind)json_count_at(json, "error");
    return rows_from_json(json_object_get(json, "rows"), arena, &results->rows, error) &&
           value_from_json(&COMPARISONS_LAYOUT, json_object_get(json, "comparisons"), "comparisons",
                           arena, &results->comparisons, error) &&
           value_from_json(&WANTED_PROVIDERS_LAYOUT, json_object_get(json, "providers"), "entrants",
                           arena, &message->providers, error) &&
           (message->kind != MESSAGE_ENVIRONMENT ||
            value_from_json(&ENVIRONMENT_LAYOUT, json_object_get(json, "environment"),
                            "environment", arena, &results->environment, error));
}

Message message_read(const char *bytes, size_t size) {
    json_t *json = json_loadb(bytes, size, 0, NULL);
    u64 kind = json_count_at(json, "ulpscope");
    Message message = {.kind = kind < MESSAGE_KIND_COUNT ? (MessageKind)kind : MESSAGE_NONE};
    Error error;
    if (message.kind != MESSAGE_NONE && !read_members(json, &message, &error)) {
        message_free(&message);
        message = (Message){.kind = MESSAGE_FAILURE, .error_kind = ERROR_FAILED};
        message.text =
            arena_print(&message.results.arena, "a worker's message is damaged: %s", error.message);
    }
    json_decref(json);
    return message;
}
