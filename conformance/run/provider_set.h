// The providers of a request, each opened on the best platform that is present.
#pragma once

#include "conformance/request/request.h"
#include "conformance/sweep/crash_state.h"

enum { MAX_ENTRANTS = 128 };

typedef struct {
    Provider provider; // its name and platform are set even if it cannot run
    bool usable;
    bool literal; // named, rather than one of "all"
    Error why_not;
} Entrant;

typedef struct {
    Entrant entrants[MAX_ENTRANTS];
    int count;
    int device;
    Watch *watch; // or NULL
    bool keeps_going, is_divided;
    int attempts; // to open a provider
    Platform platforms[PLATFORM_COUNT];
    bool tried[PLATFORM_COUNT], present[PLATFORM_COUNT];
    Error why_absent[PLATFORM_COUNT];
} Roster;

// Fails only for a wrong call; a provider that cannot run here is an entrant that is not usable.
bool roster_open(Roster *roster, const Request *request, Watch *watch, Error *error);
// For a provider that has no row. The roster starts as all zeros, and is to be closed either way.
bool roster_open_one(Roster *roster, const ProviderKind *kind, const ProviderOptions *options,
                     int device, Error *error);

void roster_close(Roster *roster);

// Opens it on first use. NULL, with the reason in `error`, if it is not present.
Platform *roster_platform(Roster *roster, PlatformId id, Error *error);

// The host, the platforms in use, and the providers.
json_t *roster_environment(const Roster *roster);
