// Nobody knows beforehand what an input will cost. So pieces are large, and a hand gives back what
// it has not done by a deadline, to be shared again among those that are free.
#include "tools/supervisor/chunk_size.h"

#include "support/threads.h"

static double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

// A twentieth of the run so far: so much can be lost, or spent idle at the end. The supervisor must
// also keep up with all its hands.
static double turn_seconds(const Agenda *agenda) {
    const double for_each_hand = 0.05;
    double seconds = within((seconds_now() - agenda->start) / 20, 1, 30);
    return agenda->hand_count == 1 && !agenda->is_kept
               ? 0
               : within(agenda->hand_count * for_each_hand, seconds, 600);
}

static Count divide_up(Count count, Count parts) { return (count + parts - 1) / parts; }

// Every hand searches for the whole time. For a checkpoint it does so in slices, each starting from
// what the others have found.
static Count size_timed(const Agenda *agenda, const Entry *entry) {
    double seconds = agenda->request->search.seconds;
    Count slices =
        agenda->is_kept ? count_max((Count)(seconds / within(seconds / 20, 5, 600)), 1) : 1;
    return divide_up(entry->whole.end - entry->whole.first, slices * (Count)agenda->hand_count);
}

// While there are steps for all, each hand takes a whole one.
static Count size_shared(const Agenda *agenda, const Entry *entry, int steps_with_work) {
    enum { MOST_PIECES_FOR_EACH = 8, LEAST_PIECE = 1 << 10 };
    Count hands = (Count)agenda->hand_count;
    Count least = count_max(
        (entry->whole.end - entry->whole.first) / (MOST_PIECES_FOR_EACH * hands), LEAST_PIECE);
    return count_max(divide_up(index_set_size(&entry->free) * (Count)steps_with_work, hands),
                     entry->grain > 0 ? count_min(least, entry->grain) : least);
}

void size_piece(const Agenda *agenda, const Entry *entry, int steps_with_work, Piece *piece) {
    Stretch free = index_set_lowest(&entry->free);
    Count size =
        entry->is_timed ? size_timed(agenda, entry) : size_shared(agenda, entry, steps_with_work);
    piece->first = free.first;
    piece->end = count_min(free.end, free.first + size);
    piece->seconds = turn_seconds(agenda);
    if (!entry->is_timed)
        return;
    piece->found = entry->rows;
    piece->search_seconds =
        agenda->request->search.seconds * agenda->hand_count *
        ((double)(piece->end - piece->first) / (double)(entry->whole.end - entry->whole.first));
}
