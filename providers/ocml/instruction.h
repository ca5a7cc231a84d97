// Rewrites one instruction of OCML's IR, so that it means on any target what it means on AMD's.
// What is not plain IEEE 754 or integer arithmetic becomes a call of an amd_ function from
// device_code/ocml/. What is not understood calls one that nothing defines.
#pragma once

#include "support/text_map.h"

enum { OPERAND_SIZE = 64 };

typedef struct {
    Text *out;
    TextMap declarations;      // by name, of every function that the new text calls
    const char *fast_division; // the metadata that allows 2.5 ulp, such as "!11"
    // The last square root that may be contracted, and its argument.
    char root[OPERAND_SIZE], radicand[OPERAND_SIZE];
} Rewriter;

// `fpmath` is the instruction's metadata of that name, or "".
void rewrite_instruction(Rewriter *rewriter, const char *line, const char *fpmath);

// A line that starts with "declare".
void rewrite_declaration(Rewriter *rewriter, const char *line);

// How messages name a function that nothing defines.
void describe_unknown(const char *name, Text *description);
