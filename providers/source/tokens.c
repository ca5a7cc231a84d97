#include "providers/source/tokens.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

static const char *end_of_line(const char *at) {
    while (*at != '\0' && *at != '\n')
        at += starts_with(at, "\\\n") ? 2 : 1;
    return at;
}

static const char *end_of_literal(const char *at) {
    char quote = *at++;
    while (*at != '\0' && *at != '\n' && *at != quote)
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    return at + (*at == quote);
}

// With the sign of an exponent, and with digit separators, which are no quotes.
static const char *end_of_number(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '.' || *at == '\'')
        at += strchr("eEpP", *at) != NULL && (at[1] == '+' || at[1] == '-') ? 2 : 1;
    return at;
}

// A line marker is # 12 "file" and flags, of which 3 means a system header.
const char *pass_directive(const char *at, Token *token) {
    const char *end = end_of_line(at);
    const char *name = memchr(at, '"', (size_t)(end - at));
    if (at[1] == ' ' && isdigit((unsigned char)at[2]) && name != NULL) {
        const char *flags = end_of_literal(name);
        token->file = name;
        token->file_length = (size_t)(flags - name);
        token->line = (int)(strtol(at + 2, NULL, 10) % (1 << 30)) - 1; // its own line end adds 1
        token->in_system_header = flags < end && memchr(flags, '3', (size_t)(end - flags)) != NULL;
    }
    char first[2]; // letters in its brackets, which tell () and (pop) from the rest
    if (starts_with(at, "#pragma pack") && sscanf(at, "#pragma pack ( %2c", first) == 1)
        token->is_packed = *first != ')' && first[1] != 'o';
    return end;
}

bool next_token(Token *token) {
    const char *at = token->start + token->length;
    for (;;) {
        if (isspace((unsigned char)*at))
            token->line += *at++ == '\n';
        else if (*at == '#')
            at = pass_directive(at, token);
        else if (at[0] == '/' && at[1] == '/')
            at = end_of_line(at);
        else if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") != NULL ? strstr(at + 2, "*/") + 2 : at + strlen(at);
        else
            break;
    }
    token->start = at;
    token->length = *at == '"' || *at == '\''                ? (size_t)(end_of_literal(at) - at)
                    : isdigit((unsigned char)at[*at == '.']) ? (size_t)(end_of_number(at) - at)
                    : identifier_length(at) > 0              ? identifier_length(at)
                                                             : *at != '\0';
    return token->length > 0;
}
