#include "conformance/sweep/crash_state.h"

#include <string.h>

void crash_state_start(CrashState *crash_state, int job) {
    crash_state->at = (Cursor){job, -1};
    crash_state->halts = false;
    memset(crash_state->lost_members, 0, sizeof crash_state->lost_members);
}

// False for a provider that is lost already, so that recovery cannot go on for ever.
static bool lose(Loss *losses, int count, int index, const char *when, const Error *failure) {
    if (index < 0 || index >= count || losses[index].lost)
        return false;
    losses[index].lost = true;
    PRINT_TO(losses[index].reason, "%s%.*s", when, (int)sizeof failure->message - 1,
             failure->message);
    return true;
}

static bool lose_suspect(CrashState *crash_state, const char *when, const Error *failure) {
    return lose(crash_state->lost_members, MAX_COMPARED, crash_state->suspect, when, failure);
}

static bool has_active_spans(const CrashState *crash_state) {
    for (int i = 0; i < MAX_THREADS; i++)
        if (crash_state->active_spans[i].active)
            return true;
    return false;
}

// Blames the member that ran alone. If several ran together, each is now to run alone.
static bool blame_run(CrashState *crash_state, const Error *failure) {
    if (crash_state->suspect >= 0)
        return lose_suspect(crash_state, "", failure);
    bool was_together = crash_state->at.member < 0;
    crash_state->at.member = 0;
    return was_together;
}

static bool recover_from_isolating(CrashState *crash_state, Activity doing, Isolation isolation) {
    if (doing == DOING_CALL) {
        if (!lose_suspect(crash_state, "", &crash_state->isolated_failure))
            return false;
        crash_state->lost_members[crash_state->suspect].has_input = true;
        crash_state->lost_members[crash_state->suspect].tally = crash_state->tally;
        crash_state->lost_members[crash_state->suspect].input = crash_state->input;
        return true;
    }
    if (isolation == ISOLATION_OF_LATER_CHUNK)
        return true;
    Error failure;
    error_set(&failure, ERROR_FAILED,
              "%.1000s. No input did that when called alone, so it depends on earlier calls, or on "
              "threads (see --threads 1)",
              crash_state->isolated_failure.message);
    return blame_run(crash_state, &failure);
}

bool crash_state_recover(CrashState *crash_state, const Error *failure, bool died) {
    Activity doing = crash_state->doing;
    crash_state->doing = DOING_OUR_OWN;
    if (doing == DOING_OPEN)
        return lose(crash_state->lost_attempts, MAX_ATTEMPTS, crash_state->attempt,
                    "while it was loaded, ", failure);
    if (doing == DOING_COMPILE_AHEAD && !crash_state->skips_compile_ahead)
        return crash_state->skips_compile_ahead = true;
    if (doing < DOING_PREPARE || failure->kind == ERROR_INTERNAL)
        return false;
    crash_state->skips_compile_ahead = true;
    Isolation isolation = crash_state->isolation;
    if (doing == DOING_RUN && isolation == ISOLATION_OFF && died && crash_state->on_cpu &&
        has_active_spans(crash_state)) {
        crash_state->isolation =
            crash_state->has_run ? ISOLATION_OF_LATER_CHUNK : ISOLATION_OF_FIRST_CHUNK;
        crash_state->isolated_failure = *failure;
        return true;
    }
    crash_state->isolation = ISOLATION_OFF;
    memset(crash_state->active_spans, 0, sizeof crash_state->active_spans);
    if (doing == DOING_PREPARE)
        return lose_suspect(crash_state, "while it was prepared, ", failure);
    return isolation != ISOLATION_OFF ? recover_from_isolating(crash_state, doing, isolation)
                                      : blame_run(crash_state, failure);
}
