// Errors are values: a function that can fail returns false and fills an Error.
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_USAGE,       // a wrong call or a bad input file
    ERROR_ABSENT,      // this provider does not have this function
    ERROR_UNAVAILABLE, // something is not installed or not present; the message gives the remedy
    ERROR_FAILED,      // it should have worked
    ERROR_INTERNAL,    // the checker contradicts itself, so no result can be trusted
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[4096];
} Error;

// The arguments may include error->message itself, to add context.
void error_set(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
#define fail_for_memory(error) fail(error, ERROR_FAILED, "out of memory")
