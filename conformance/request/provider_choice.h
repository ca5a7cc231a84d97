// Providers as users name them: [LABEL=]NAME[:PLATFORM][@PATH], or [LABEL=]FILE for their own code.
#pragma once

#include "conformance/request/request.h"

// A list with commas between. A comma in a path is part of it, unless a provider follows.
bool choose_providers(Request *request, const char *list, Error *error);

// `kind` is library, source, module or outputs.
bool choose_own_code(Request *request, const char *kind, const char *file, Error *error);

// `all`, or a pattern such as sleef*.
bool names_many(const ProviderOptions *options);
bool is_own_code(const ProviderOptions *options);

// Whether the options may mean this row.
bool may_mean(const ProviderOptions *options, const ProviderKind *kind);

// With `any_file`, a file that no row can take is let through.
bool check_provider_choice(const ProviderOptions *options, bool any_file, Error *error);

// The first row with that name, on the platform if the options have one; or NULL.
const ProviderKind *first_kind_of(const ProviderOptions *options);

// The words of a command line that choose this very provider again.
json_t *provider_words(const Provider *provider);

// Adds nothing for a NULL value.
void add_option_words(json_t *words, const char *name, const char *value);
