// What a command needs beside its words to test the same code again: the environment variables that
// chose that code, and the folder that its relative paths start from.
#pragma once

#include "conformance/request/request.h"
#include "conformance/results/results.h"

// Sets "variables", and if need be "folder", in each of the environment's providers. They must have
// been loaded in this process.
void add_replay_context(Results *results, const Request *request);
