// The other processes of an MPI job, as the program sees them. Only tools/mpi/ knows of MPI itself.
#pragma once

#include "tools/supervisor/message.h"

typedef struct Ranks {
    int count;                                      // of all ranks, this one included
    int local_rank;                                 // this rank's place among those of its machine
    int local_count;                                // of the ranks on this machine
    void (*send)(int rank, const Message *message); // does not wait
    Message (*receive)(int *rank);                  // MESSAGE_NONE if nothing has come
    void (*give_up_on)(int rank);                   // so that the job's end does not wait for it
} Ranks;
