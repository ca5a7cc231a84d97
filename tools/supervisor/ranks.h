// The other processes of an MPI job, as the program sees them. Only tools/mpi/ knows of MPI itself.
#pragma once

#include <jansson.h>

typedef struct Ranks {
    int count;                                     // this one included
    int turn;                                      // its place among those of this machine,
    int neighbours;                                // who are so many
    void (*send)(int rank, const json_t *message); // does not wait
    json_t *(*receive)(int *rank);                 // NULL if nothing has come
    void (*give_up_on)(int rank);
} Ranks;

// All that a rank but the first does: it runs a hand for that one, until it is told to "quit". Its
// last message is "gone". Beside a hand's events it sends "alive" and "interrupted".
void serve_first_rank(const Ranks *ranks, char **argv);
