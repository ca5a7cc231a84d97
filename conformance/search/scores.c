#include "conformance/search/scores.h"

static u32 held_by(const Scores *scores) {
    return scores->count < SCORES_KEPT ? (u32)scores->count : SCORES_KEPT;
}

void scores_add(Scores *scores, u32 score) {
    scores->scores[scores->count++ % SCORES_KEPT] = score;
}

double scores_place(const Scores *scores, u32 score, u64 *state) {
    u32 better = 0;
    u32 equal = 1;
    for (u32 i = 0; i < held_by(scores); i++) {
        better += scores->scores[i] > score;
        equal += scores->scores[i] == score;
    }
    return (better + equal * draw_fraction(state)) / (held_by(scores) + 1);
}

u32 scores_least(const Scores *scores) {
    u32 least = scores->count > 0 ? scores->scores[0] : NO_LEVEL;
    for (u32 i = 1; i < held_by(scores); i++)
        least = scores->scores[i] < least ? scores->scores[i] : least;
    return least;
}
