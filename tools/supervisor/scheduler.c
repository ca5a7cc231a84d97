#include "tools/supervisor/scheduler.h"

#include <stdlib.h>

#include "conformance/run/input_sets.h"

#include "support/threads.h"

#include "tools/supervisor/chunk_size.h"

bool agenda_open(Agenda *agenda, const Request *request, int step_count, int hand_count,
                 bool is_kept, Error *error) {
    *agenda =
        (Agenda){request, step_count,    hand_count,
                 is_kept, seconds_now(), .entries = calloc((size_t)step_count + 1, sizeof(Entry))};
    return agenda->entries != NULL || fail_for_memory(error);
}

void agenda_close(Agenda *agenda) {
    for (int step = 0; agenda->entries != NULL && step < agenda->step_count; step++)
        entry_clear(&agenda->entries[step]);
    free(agenda->entries);
}

static int steps_for_each_case(const Agenda *agenda) {
    return agenda->step_count / agenda->request->case_count;
}

const Case *agenda_case(const Agenda *agenda, int step) {
    return &agenda->request->cases[step / steps_for_each_case(agenda)];
}

json_t *agenda_step_name(const Agenda *agenda, int step) {
    const Case *wanted = agenda_case(agenda, step);
    return json_sprintf("%s/%s/%d", wanted->function->name,
                        wanted->variant != NULL ? wanted->variant : "",
                        step % steps_for_each_case(agenda));
}

// A run that is not divided has no need to count a step's inputs.
static bool outline(const Agenda *agenda, int step, Error *error) {
    const Request *request = agenda->request;
    Entry *entry = &agenda->entries[step];
    InputPlan plan = {.count = MOST_INPUTS};
    bool sound =
        !request->is_divided || plan_case(request, agenda_case(agenda, step), NULL, &plan, error);
    Count shards = count_max(request->shard_count, 1);
    entry->is_outlined = true;
    entry->is_timed = plan_is_timed(&plan);
    entry->whole = (Stretch){count_share(plan.count, request->shard, shards),
                             count_share(plan.count, (Count)request->shard + 1, shards)};
    entry_restore(entry, NULL);
    input_plan_free(&plan);
    return sound;
}

bool agenda_resume(Agenda *agenda, int step, json_t *record, Error *error) {
    if (!outline(agenda, step, error))
        return false;
    agenda->unchecked++;
    return entry_restore(&agenda->entries[step], record) ||
           fail(error, ERROR_USAGE, "%s has other inputs",
                agenda_case(agenda, step)->function->name);
}

static bool has_work(const Agenda *agenda, const Entry *entry) {
    if (entry->needs_rows)
        return !entry->awaits_rows;
    return agenda->unchecked == 0 && (!entry->is_outlined || index_set_size(&entry->free) > 0);
}

bool agenda_take(Agenda *agenda, Piece *piece, Error *error) {
    int step = -1;
    int steps_with_work = 0;
    for (int other = agenda->front;
         other < agenda->step_count && steps_with_work < agenda->hand_count; other++)
        if (has_work(agenda, &agenda->entries[other]) && steps_with_work++ == 0)
            step = other;
    *piece = (Piece){.step = step};
    if (step < 0)
        return true;
    Entry *entry = &agenda->entries[step];
    if (!entry->is_outlined && !outline(agenda, step, error))
        return false;
    if (entry->needs_rows) {
        entry->awaits_rows = true;
        *piece = entry_check(entry, step);
        return true;
    }
    size_piece(agenda, entry, steps_with_work, piece);
    piece->estimates = !entry->was_estimated;
    entry->was_estimated = true;
    index_set_remove(&entry->free, (Stretch){piece->first, piece->end});
    return !entry->free.stretches.failed || fail_for_memory(error);
}

void agenda_put_back(Agenda *agenda, const Piece *piece) {
    Entry *entry = &agenda->entries[piece->step];
    entry->awaits_rows = false;
    if (!entry_is_done(entry) && !entry->needs_rows)
        index_set_add(&entry->free, (Stretch){piece->first, piece->end});
}

bool agenda_settle(Agenda *agenda, const Piece *piece, const json_t *result, Error *error) {
    Entry *entry = &agenda->entries[piece->step];
    bool was_unchecked = entry_is_unchecked(entry);
    if (!entry_settle(entry, piece, result, agenda->is_kept, error))
        return false;
    agenda->unchecked -= was_unchecked && !entry_is_unchecked(entry);
    return true;
}
