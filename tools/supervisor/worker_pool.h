// All the hands of a run: one for each GPU of this machine, or one on each rank.
#pragma once

#include "tools/results/labels.h"
#include "tools/supervisor/worker_handle.h"

enum { MOST_DEVICES = 64 };

// Start from {0}.
typedef struct {
    const Options *options;
    Hand hands[MOST_DEVICES];
    int local_count;
    int size;         // the local hands come first
    double *silences; // of each rank; negative once it is lost
    double last_turn;
} Crew;

// With one hand here, and one on each other rank. It is to be closed either way.
bool crew_open(Crew *crew, const Options *options, Error *error);
bool crew_open_alone(Crew *crew, const Options *options, Error *error);

// For --device all, once the first hand has counted them.
bool crew_take_devices(Crew *crew, int count, Error *error);

// Takes over the order.
void crew_give(Crew *crew, int hand, json_t *order);

// A hand's event, or "vanished" for a rank that has fallen silent. NULL after a short wait.
json_t *crew_next_event(Crew *crew, int *hand);

// Asks every hand for what it has done.
void crew_halt(Crew *crew);
void crew_close(Crew *crew);

// "rank 3", "device 1", or "" if there is only one.
Label crew_name(const Crew *crew, int hand);
