// What a run of several providers adds below the table.
#pragma once

#include "tools/supervisor/supervisor.h"

// Functions by providers, with the best marked.
void print_side_by_side(const Gathered *gathered);

// For each pair on one platform, where their bits differ.
void print_differences(const Comparisons *comparisons);

// What `retargeted` and `modelled` mean, and the spread of each modelled row.
void print_fidelity(const Rows *rows);
