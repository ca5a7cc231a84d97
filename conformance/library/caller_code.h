// A library user's function or callback, as a provider.
#pragma once

#include "conformance/library/library.h"
#include "conformance/request/request.h"

typedef struct {
    ulpscope_function function; // or else:
    ulpscope_callback callback;
    void *context;
    pthread_mutex_t lock; // over its calls, and `refusal`
    int refusal;          // what the callback returned, once that was not 0
} CallerCode;

ProviderKind caller_kind(CallerCode *code, PlatformId platform);

// For one function, from a request that is all zeros.
bool start_request(Request *request, const char *function, const char *options, Error *error);
