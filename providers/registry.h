// The list of all providers.
#pragma once

#include "providers/base/provider.h"

// Every row, by index from 0; NULL past the last.
const ProviderKind *provider_kind(int index);
const ProviderKind *provider_kind_named(const char *name, PlatformId platform);
