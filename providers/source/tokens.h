// The tokens of C or C++ text, with the places that a preprocessor's line markers give them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// An identifier, a number, a quoted literal, or one character of punctuation: `->` is two tokens.
typedef struct {
    const char *start;
    size_t length;
    const char *file; // within the text: its name in quotes. NULL before the first line marker.
    size_t file_length;
    int line;
    bool in_system_header;
    bool is_packed; // under a #pragma pack
} Token;

// Start from {.start = text}. Passes over comments and directives. False at the end.
bool next_token(Token *token);

// Notes in `token` what the directive at this # says of those after it, and gives its end.
const char *pass_directive(const char *at, Token *token);

// Of the identifier that starts here; 0 if none does.
size_t identifier_length(const char *text);
