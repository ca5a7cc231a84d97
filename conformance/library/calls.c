// The caller's side of a run that ulpscope_run_start() began.
#include "conformance/library/library.h"
#include "providers/platforms/call_queue.h"

_Static_assert(ULPSCOPE_MAX_ARGUMENTS - MAX_ARITY >= 0, "the public structs cannot grow");

ulpscope_signature public_signature(const Function *function) {
    const Signature *own = &function->signature;
    ulpscope_signature signature = {function->name, .is_complex = is_complex(function),
                                    .argument_count = own->arity,
                                    .result = format_name(own->result)};
    for (int i = 0; i < own->arity; i++)
        signature.arguments[i] = format_name(own->arguments[i]);
    for (const Function *earlier = all_functions();
         *function->operation->result != '\0' && earlier < function; earlier++)
        signature.result_number += same_text(earlier->symbol, function->symbol);
    return signature;
}

int ulpscope_calls_next(ulpscope_calls *calls, double seconds, ulpscope_batch *batch) {
    const QueuedCall *call = NULL;
    if (calls == NULL || batch == NULL)
        return 0;
    bool goes_on = call_queue_next(calls, seconds, &call);
    *batch = (ulpscope_batch){.progress = goes_on ? *call_queue_progress(calls) : 1};
    if (call == NULL)
        return goes_on;
    batch->count = call->count;
    batch->provider = call->code;
    batch->signature = public_signature(call->function);
    for (int i = 0; i < batch->signature.argument_count; i++)
        batch->arguments[i] = (char *)call->arguments->data + i * call->pitch;
    return 1;
}

void *ulpscope_calls_share(ulpscope_calls *calls, int argument) {
    const QueuedCall *call = calls != NULL ? call_queue_taken(calls) : NULL;
    if (call == NULL || argument < 0 || argument >= call->function->signature.arity)
        return NULL;
    return shared_array_export(call->arguments, argument * call->pitch,
                               call->function->signature.arguments[argument], call->count);
}

void ulpscope_calls_answer(ulpscope_calls *calls, const void *results) {
    if (calls != NULL && call_queue_taken(calls) != NULL)
        call_queue_answer(calls, results);
}

void ulpscope_calls_lend(ulpscope_calls *calls, const void *results) {
    if (calls != NULL && call_queue_taken(calls) != NULL)
        call_queue_lend(calls, results);
}

void ulpscope_calls_reclaim(ulpscope_calls *calls) {
    if (calls != NULL)
        call_queue_reclaim(calls);
}

ulpscope_status ulpscope_calls_finish(ulpscope_calls *calls) {
    return calls != NULL ? (ulpscope_status)call_queue_finish(calls) : ULPSCOPE_WRONG_CALL;
}
