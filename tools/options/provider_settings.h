// The options that say more about providers, handed to those that they are for.
#pragma once

#include "tools/options/options.h"

bool complete_providers(Options *options, Error *error);
