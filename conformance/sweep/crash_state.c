#include "conformance/sweep/crash_state.h"

#include <string.h>

void watch_start(Watch *watch, int step) {
    watch->at = (Cursor){step, -1};
    watch->halts = false;
    memset(watch->lost_members, 0, sizeof watch->lost_members);
}

// Code under test can write to the watch, so nothing in it is taken on trust.
static bool lose(Loss *losses, int count, int index, const char *when, const Error *failure) {
    if (index < 0 || index >= count || losses[index].lost)
        return false;
    losses[index].lost = true;
    PRINT_TO(losses[index].reason, "%s%.*s", when, (int)sizeof failure->message - 1,
             failure->message);
    return true;
}

static bool lose_suspect(Watch *watch, const char *when, const Error *failure) {
    return lose(watch->lost_members, MAX_COMPARED, watch->suspect, when, failure);
}

static bool has_flights(const Watch *watch) {
    for (int i = 0; i < MAX_THREADS; i++)
        if (watch->flights[i].active)
            return true;
    return false;
}

static bool blame_run(Watch *watch, const Error *failure) {
    if (watch->suspect >= 0)
        return lose_suspect(watch, "", failure);
    bool was_together = watch->at.member < 0;
    watch->at.member = 0;
    return was_together;
}

static bool recover_from_retrace(Watch *watch, Activity doing) {
    if (doing == DOING_CALL) {
        if (!lose_suspect(watch, "", &watch->setback))
            return false;
        watch->lost_members[watch->suspect].has_input = true;
        watch->lost_members[watch->suspect].tally = watch->tally;
        watch->lost_members[watch->suspect].input = watch->input;
        return true;
    }
    if (!watch->was_first_piece) // an earlier function may have damaged the process
        return true;
    Error failure;
    error_set(&failure, ERROR_FAILED,
              "%.1000s. No input did that when called alone, so it depends on earlier calls, or on "
              "threads (see --threads 1)",
              watch->setback.message);
    return blame_run(watch, &failure);
}

bool watch_recover(Watch *watch, const Error *failure, bool died) {
    Activity doing = watch->doing;
    watch->doing = DOING_OUR_OWN;
    if (doing == DOING_OPEN)
        return lose(watch->lost_attempts, MAX_ATTEMPTS, watch->attempt, "while it was loaded, ",
                    failure);
    if (doing == DOING_COMPILE_AHEAD && !watch->skips_compile_ahead)
        return watch->skips_compile_ahead = true;
    if (doing < DOING_PREPARE || failure->kind == ERROR_INTERNAL)
        return false;
    watch->skips_compile_ahead = true;
    bool retraced = watch->retracing;
    watch->retracing =
        doing == DOING_RUN && !retraced && died && watch->on_cpu && has_flights(watch);
    if (watch->retracing) {
        watch->setback = *failure;
        watch->was_first_piece = !watch->has_run;
        return true;
    }
    memset(watch->flights, 0, sizeof watch->flights);
    if (doing == DOING_PREPARE)
        return lose_suspect(watch, "while it was prepared, ", failure);
    return retraced ? recover_from_retrace(watch, doing) : blame_run(watch, failure);
}
