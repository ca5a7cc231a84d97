#include "tools/supervisor/gathered.h"

#include "conformance/results/copy.h"
#include "tools/options/command_line.h"

void gathered_free(Gathered *gathered) {
    results_free(&gathered->results);
    *gathered = (Gathered){0};
}

void gathered_set_shard(Gathered *gathered, const Options *options, const char *identity) {
    Arena *arena = &gathered->results.arena;
    Shard shard = {.index = (Count)options->request.shard + 1,
                   .count = options->request.shard_count,
                   .identity = arena_text(arena, identity),
                   .providers = gathered->providers};
    for (int i = 0; i < options->literal_count; i++)
        LIST_ADD(arena, shard.named, options->literal_functions[i]);
    gathered->results.shard = ARENA_COPY(arena, &shard);
}

bool gathered_finish(Gathered *gathered, const Options *options, const Error *stop) {
    Results *results = &gathered->results;
    if (results->environment.date == NULL)
        return false;
    if (options->command != COMMAND_MERGE) {
        Texts words = rule_words(&results->arena, options);
        results->environment.rule_options = ARENA_COPY(&results->arena, &words);
    }
    results->is_evaluation = options->command == COMMAND_EVAL;
    results->cut_short = stop != NULL ? text_as_written(&results->arena, stop->message) : NULL;
    return true;
}
