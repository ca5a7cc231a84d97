// The half of c_to_cpp.h that copies tokens, and rewrites the constructs among them that C++ lacks.
#pragma once

#include "providers/source/c_objects.h"

typedef struct Writer {
    const CProgram *program;
    const CObjects *objects;
    Text *text;
    int unit;         // that is being written
    const char *file; // where the compiler takes the text to be
    int line;
    Text rooms; // for the compound literals of this function
    int lack;   // the first token that has one, of this declaration; or 0
    int *lacks; // the same, of each entity that is written
    bool is_in_declarator;
    TextList types; // "CHECKSUM" and then "fileN::NAME", of each struct that is written
    int first_lack; // as in a Rewriting, like the next
    const char *approximate_call;
    // Writes a declaration within a function, and gives the token after it.
    int (*write_local)(struct Writer *writer, int at);
} Writer;

#define IS(at, text) token_is(writer->program, at, text)
#define TOKEN(at) (&writer->program->tokens[at])
#define WRITE(...) text_print(writer->text, __VA_ARGS__)

// So that the compiler's messages name the token's own file and line.
void write_place(Writer *writer, int at);

void write_tokens(Writer *writer, int at, int end);
