// The modules that a job loads on an open GPU, from the cache if they are there.
#pragma once

#include "providers/platforms/gpu/stream_slots.h"

// Appends the job's checker. Where the runtime can link, its parts are compiled side by side, and
// all but one are shared with other jobs.
bool build_checker(const Platform *platform, const Job *job, Text *code, Error *error);

// Appends what to load for a provider's kernel. The driver would compile PTX while it loads it, and
// hold up all other threads, so that of our own loop is compiled here.
void build_provider_module(const Platform *platform, const Kernel *kernel, Text *code);
