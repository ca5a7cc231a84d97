// The steps of a run, and which piece a free hand should get.
#pragma once

#include "conformance/request/request.h"
#include "tools/supervisor/step_progress.h"

typedef struct {
    const Request *request;
    int step_count, hand_count;
    bool is_kept; // in a checkpoint
    double start;
    int unchecked; // steps from a checkpoint
    int front;     // the first step that has not been reported
    Entry *entries;
} Agenda;

bool agenda_open(Agenda *agenda, const Request *request, int step_count, int hand_count,
                 bool is_kept, Error *error);
void agenda_close(Agenda *agenda);

const Case *agenda_case(const Agenda *agenda, int step);

// Names a step in a way that does not depend on the other functions of the run.
json_t *agenda_step_name(const Agenda *agenda, int step);

// Goes on from an Entry's record.
bool agenda_resume(Agenda *agenda, int step, json_t *record, Error *error);

// *piece has a negative step if there is none just now. It borrows `found`.
bool agenda_take(Agenda *agenda, Piece *piece, Error *error);

// A piece that was not done.
void agenda_put_back(Agenda *agenda, const Piece *piece);

// As entry_settle().
bool agenda_settle(Agenda *agenda, const Piece *piece, const json_t *result, Error *error);
