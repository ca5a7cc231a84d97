// Finds the functions that C or C++ text defines. No result rests on it being right: a name that it
// misses is skipped, and one that it imagines fails to compile or to bind.
#include "providers/source/source.h"

static bool is_one_of(const Token *token, const char *list) {
    char word[32];
    return token->length > 0 && PRINT_TO(word, "%.*s", (int)token->length, token->start) &&
           list_has(list, word);
}

// Moves from an opening bracket to its closing one. Says whether an alias attribute lay between.
static bool pass_group(Token *token, char open, char close) {
    bool alias = false;
    for (int depth = 1; depth > 0 && next_token(token);) {
        depth += (*token->start == open) - (*token->start == close);
        alias |= open == '(' && is_one_of(token, "alias __alias__ ifunc __ifunc__");
    }
    return alias;
}

static void add_name(const Token *name, Text *names) {
    char word[256];
    if (name->length > 0 && !name->in_system_header &&
        PRINT_TO(word, "%.*s", (int)name->length, name->start) &&
        !list_has(text_string(names), word))
        text_print(names, "%s%s", names->size > 0 ? ", " : "", word);
}

// From the start of `(name)(`, moves to the first `)`.
static bool pass_bracketed_name(Token *token, Token *name) {
    Token inside = *token;
    if (!next_token(&inside) || identifier_length(inside.start) == 0)
        return false;
    Token closing = inside;
    if (!next_token(&closing) || *closing.start != ')')
        return false;
    Token next = closing;
    if (!next_token(&next) || *next.start != '(')
        return false;
    *token = closing;
    *name = inside;
    return true;
}

// A definition is a name, its parameters, perhaps attributes, and a brace, outside any other braces
// but those of a namespace or of extern "C".
void scan_definitions(const char *code, Text *names) {
    static const char NOT_NAMES[] =
        "__attribute__ __attribute __declspec __asm__ __asm asm __launch_bounds__ __align__ "
        "alignas "
        "_Alignas noexcept throw decltype typeof __typeof__ requires operator";
    Token name = {0};
    Token before = {.start = ""};
    bool in_namespace_head = false;
    for (Token token = {.start = code}; next_token(&token); before = token) {
        char first = *token.start;
        if (first == '(' && is_one_of(&before, NOT_NAMES)) {
            if (pass_group(&token, '(', ')'))
                add_name(&name, names);
        } else if (first == '(' && !pass_bracketed_name(&token, &name)) {
            if (identifier_length(before.start) > 0)
                name = before;
            pass_group(&token, '(', ')');
        } else if (first == '{' && !in_namespace_head && *before.start != '"') {
            add_name(&name, names);
            pass_group(&token, '{', '}');
        }
        in_namespace_head |= is_one_of(&token, "namespace");
        if (first == ';' || first == '{' || first == '=') {
            name.length = 0;
            in_namespace_head = false;
        }
    }
}
