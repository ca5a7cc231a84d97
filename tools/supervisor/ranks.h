// The other processes of an MPI job, as the program sees them. Only tools/mpi/ knows of MPI itself.
#pragma once

#include <jansson.h>

typedef struct Ranks {
    int count;                                     // of all ranks, this one included
    int local_rank;                                // this rank's place among those of its machine
    int local_count;                               // of the ranks on this machine
    void (*send)(int rank, const json_t *message); // does not wait
    json_t *(*receive)(int *rank);                 // NULL if nothing has come
    void (*give_up_on)(int rank);                  // so that the job's end does not wait for it
} Ranks;

// The main loop of every rank but the first. After "start" it runs one worker for the first rank:
// it passes on work items and "halt", and sends back the WorkerHandle's events, and "alive" and
// "interrupted". It answers "quit" with "gone", and returns.
void serve_first_rank(const Ranks *ranks, char **argv);
