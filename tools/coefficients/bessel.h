// What device_code/screens/bessel.h needs. Its first comment defines A, B, M, P and the cells.
#pragma once

#include <stdio.h>

#include "tools/coefficients/fit.h"

#define BESSEL_CELLS_FROM 0.5
#define BESSEL_CELLS_TO 16.0

// The ends of the intervals of z = x^2 and of w = 1/x^2.
#define BESSEL_LAST_Z (BESSEL_CELLS_FROM * BESSEL_CELLS_FROM)
#define BESSEL_LAST_W (1 / (BESSEL_CELLS_TO * BESSEL_CELLS_TO))

Target j0_target, j1_target, y0_target, y1_target; // A0, A1, B0, B1
Target modulus0_target, modulus1_target, phase0_target, phase1_target;

// Fails, with a message, if a cell is less accurate than the screen assumes.
bool write_bessel_cells(FILE *out, bool wide);
