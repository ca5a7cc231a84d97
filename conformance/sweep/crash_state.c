#include "conformance/sweep/crash_state.h"

#include <string.h>

void crash_state_start(CrashState *state, int job) {
    if (job != state->at.job)
        memset(state->probing, 0, sizeof state->probing);
    state->at = (Cursor){job, -1};
    state->halts = false;
    memset(state->lost_members, 0, sizeof state->lost_members);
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

static bool lose_suspect(CrashState *state, const char *when, const Error *failure) {
    return lose(state->lost_members, MAX_COMPARED, state->suspect, when, failure);
}

static bool has_active_spans(const CrashState *state) {
    for (int i = 0; i < MAX_THREADS; i++)
        if (state->active_spans[i].active)
            return true;
    return false;
}

// Blames the member that ran alone. If several ran together, each is now to run alone.
static bool blame_run(CrashState *state, const Error *failure) {
    if (state->suspect >= 0)
        return lose_suspect(state, "", failure);
    bool was_together = state->at.member < 0;
    state->at.member = 0;
    return was_together;
}

static bool recover_from_isolating(CrashState *state, Activity doing, Isolation isolation) {
    if (doing == DOING_CALL) {
        if (!lose_suspect(state, "", &state->isolated_failure))
            return false;
        state->lost_members[state->suspect].has_input = true;
        state->lost_members[state->suspect].tally = state->tally;
        state->lost_members[state->suspect].input = state->input;
        return true;
    }
    if (isolation == ISOLATION_OF_LATER_CHUNK)
        return true;
    Error failure;
    error_set(&failure, ERROR_FAILED,
              "%.1000s. No input did that when called alone, so it depends on earlier calls, or on "
              "threads (see --threads 1)",
              state->isolated_failure.message);
    return blame_run(state, &failure);
}

static bool probe_less(CrashState *state) {
    if (state->suspect < 0 || state->suspect >= MAX_COMPARED ||
        (unsigned)state->probing[state->suspect] >= PROBING_OFF)
        return false;
    state->probing[state->suspect]++;
    return true;
}

bool crash_state_recover(CrashState *state, const Error *failure, bool died) {
    Activity doing = state->doing;
    state->doing = DOING_OUR_OWN;
    if (doing == DOING_OPEN)
        return lose(state->lost_attempts, MAX_ATTEMPTS, state->attempt, "while it was loaded, ",
                    failure);
    if (doing == DOING_COMPILE_AHEAD && !state->skips_compile_ahead)
        return state->skips_compile_ahead = true;
    if (doing == DOING_SIDE_BY_SIDE && failure->kind != ERROR_INTERNAL) {
        bool moves_on = state->side_by_side_end > state->one_at_a_time_end;
        state->one_at_a_time_end = state->side_by_side_end;
        return moves_on;
    }
    if (doing < DOING_PREPARE || failure->kind == ERROR_INTERNAL)
        return false;
    state->skips_compile_ahead = true;
    if (doing == DOING_PROBE)
        return probe_less(state);
    Isolation isolation = state->isolation;
    if (doing == DOING_RUN && isolation == ISOLATION_OFF && died && state->on_cpu &&
        has_active_spans(state)) {
        state->isolation = state->has_run ? ISOLATION_OF_LATER_CHUNK : ISOLATION_OF_FIRST_CHUNK;
        state->isolated_failure = *failure;
        return true;
    }
    state->isolation = ISOLATION_OFF;
    memset(state->active_spans, 0, sizeof state->active_spans);
    if (doing == DOING_PREPARE)
        return lose_suspect(state, "while it was prepared, ", failure);
    if (doing == DOING_CPU_BUILD)
        return lose_suspect(state, "while its build for the CPU was compared, ", failure);
    return isolation != ISOLATION_OFF ? recover_from_isolating(state, doing, isolation)
                                      : blame_run(state, failure);
}
