// The facts of a run's environment, for showing and comparing them.
#pragma once

#include "conformance/results/results.h"
#include "tools/results/labels.h"

// A list has spaces between its words, and any other value that is no text is given as JSON.
void write_fact(Text *text, const NamedFact *fact);

// Replaces the fact of that name, or else appends it.
void set_fact(Arena *arena, NamedFacts *facts, NamedFact fact);

// NULL if the run had no such platform.
const NamedFacts *platform_facts(const Environment *environment, const char *name);

// All that is neither the host's, nor a platform's, nor a provider's.
NamedFacts checker_facts(Arena *arena, const Environment *environment);

// A row with only the provider and the platform of an entry of environment.providers.
Row row_of_provider(const NamedFacts *provider);
