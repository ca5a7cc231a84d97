// Brings calls of code under test to the one thread that may make them, as Python's must be.
//
// That thread, the server, starts the work in a new thread, and then takes calls and answers them
// until the work has ended. The work's threads submit calls, and each waits for its answer:
//
//     call_queue_start(queue, work, context);
//     while (call_queue_next(queue, seconds, &call))
//         if (call != NULL)
//             call_queue_answer(queue, results_of(call));
//     status = call_queue_finish(queue);
//
// On a GPU the arguments are complete when a call is taken, and the results are read only after
// all of the device has finished. So the code may use any streams.
#pragma once

#include <semaphore.h>

#include "providers/platforms/shared_arrays.h"

typedef struct QueuedCall {
    int code; // as given to queued_kernel()
    const Function *function;
    SharedArray *arguments; // for this call alone, so the code may change them
    size_t pitch;           // bytes from one argument's array to the next
    u32 count;              // of each one's elements
    void *results;          // where an answer goes on the host, unless it is lent
    size_t wanted;          // bytes of it
    const void *lent;       // the answer, if it was not put there

    // The queue's own.
    sem_t answered;
    bool is_refused;
    Error *error;
    struct QueuedCall *next;
} QueuedCall;

// NULL if there is no memory. *halts, unless that is NULL, is set when the work is cancelled.
CallQueue *call_queue_new(atomic_bool *halts);

// Frees the queue if it fails. The new thread leaves SIGINT to the others.
bool call_queue_start(CallQueue *queue, int (*work)(void *context, CallQueue *queue), void *context,
                      Error *error);

// False once the work has ended. *call is NULL if none came in time. Until a call is answered, it
// is given again.
bool call_queue_next(CallQueue *queue, double seconds, const QueuedCall **call);

// The call that is yet to be answered, or NULL.
const QueuedCall *call_queue_taken(const CallQueue *queue);

// `results` has an element for each of the arguments', and is read before this returns. NULL
// refuses the call, which then fails.
void call_queue_answer(CallQueue *queue, const void *results);

// Makes the call that was taken fail, with this message.
void call_queue_refuse(CallQueue *queue, const char *reason);

// As an answer, but the server goes on while the submitter reads the results. The server's time is
// the scarce one. Both wait until the results that were last lent are given back.
void call_queue_lend(CallQueue *queue, const void *results);
void call_queue_reclaim(CallQueue *queue);

// Cancels the work unless it has ended, waits for it, frees the queue, and gives what it returned.
int call_queue_finish(CallQueue *queue);

// For the work's threads. If call->lent is then set, as it always is on a GPU, the server may be
// waiting for it to be given back. The code's work on a GPU may still be running.
bool call_queue_submit(CallQueue *queue, QueuedCall *call, Error *error);
void call_queue_give_back(CallQueue *queue);

// The share of the work that is done. Any thread may read or write it.
_Atomic double *call_queue_progress(CallQueue *queue);

// For a provider's bind(). conformance/sweep/queued_kernel.h completes it for each job.
Kernel queued_kernel(CallQueue *queue, int code);
