// Preprocessed C files that are linked together, read just far enough to tell what each declaration
// declares. Expressions, statements and types are never parsed.
//
// The host's compiler decides whether the files are valid. Text that is not is read without harm,
// and gives nonsense. Once it is read a program does not change, so many threads may use it.
#pragma once

#include "support/arena.h"
#include "support/error.h"
#include "support/text_list.h"

typedef enum {
    ROLE_SYMBOL,    // punctuation or a literal
    ROLE_NAME,      // an identifier
    ROLE_TAG,       // the identifier after struct, union or enum
    ROLE_TAGGED,    // struct, union or enum
    ROLE_TYPE,      // int
    ROLE_TYPE_OF,   // a type with brackets after it: typeof(x)
    ROLE_QUALIFIER, // const, static
    ROLE_ATTRIBUTE, // something with brackets after it that declares nothing: asm("")
    ROLE_CONTROL,   // if, for
    ROLE_OTHER,     // any other keyword
} Role;

// Tokens are known by their numbers, which run on through all files.
typedef struct {
    const char *text; // a keyword's is how C++ spells it
    const char *end;  // where it ends in the preprocessed text
    const char *lack; // of a keyword: what a GPU lacks for it, or NULL
    const char *file; // in quotes; the same pointer for the same file
    int line;
    int word;  // the same number for the same text, but that tags have numbers of their own
    int after; // the next token; of an opening bracket, that after its closing one
    Role role;
    bool is_spaced, in_system_header;
} CToken;

// In `static const int a = 1, *b;` the specifiers end before `a`, and two declarators follow.
typedef struct {
    int first, declarators, end;
    int tagged, members; // the keyword and the brace of a type that it defines; or 0
    bool is_typedef, is_static, is_extern, is_const;
} Declaration;

typedef struct {
    int first, name, end; // `name` is 0 if it has none; `end` is before any value or body
    int value, body;      // where its initialiser or its function's body starts; or 0
    int after;            // all of that
    bool is_function;
} Declarator;

// One declaration of one name, outside any function.
typedef struct {
    Declaration declaration;
    Declarator declarator; // of a tag or an enumerator, only `name` is set
    int unit;              // which of the program's files
    int alias;             // the word that it is another name for; or 0
    bool is_internal;      // no other file can mean it
    bool is_weak;
    bool defines;
    int constructor; // of a variable that a constructor uses: that attribute's token; or 0
    int earlier;     // the entity before it that has the same word; or 0
} Entity;

typedef struct {
    Text code;
    int first, end; // its tokens
} Unit;

// Start from {0}. Token 0 and entity 0 stand for none.
typedef struct {
    Arena arena;
    TextList words;
    struct {
        LIST_OF(Unit);
    } units;
    struct {
        LIST_OF(Entity);
    } entities;
    Text token_bytes;
    const CToken *tokens;
    int *latest; // for each word, its last entity
    // If one does not fit an int, none of its enum is an int. So it is in C23, and from gcc 13.
    bool enumerators_share_type;
} CProgram;

// Takes over a preprocessor's output. The first file is the one under test.
void c_program_add(CProgram *program, Text code);
bool c_program_read(CProgram *program, Error *error);
void c_program_free(CProgram *program);

static inline bool token_is(const CProgram *program, int at, const char *text) {
    return program->tokens[at].role != ROLE_NAME && same_text(program->tokens[at].text, text);
}

static inline bool is_specifier(const CToken *token) {
    return token->role >= ROLE_TAGGED && token->role <= ROLE_QUALIFIER;
}

// The first token from `at` on, outside inner brackets, that is one of these characters or a `;`.
int find_symbol(const CProgram *program, int at, int end, const char *characters);

// What follows an attribute and its brackets.
int after_attribute(const CProgram *program, int at);

// The first of these names, with or without underscores round it, in an __attribute__; or 0.
int attribute_in(const CProgram *program, int at, int end, const char *names);

Declaration declaration_at(const CProgram *program, int first);

// Start from {0}. False after the last.
bool next_declarator(const CProgram *program, const Declaration *declaration,
                     Declarator *declarator);

// Whether a statement starts here with that keyword among its first, as `const static int a;` does.
bool starts_with_keyword(const CProgram *program, int at, const char *keyword);

// Whether a declaration starts here that a jump may pass over, since a label follows in its block.
bool may_be_jumped_over(const CProgram *program, int unit, int at);

// The definition that a file means by a word: its own, or else the linker's choice. Or NULL.
const Entity *definition_of(const CProgram *program, int unit, int word);

// A flag for each entity, set for all that the first file's `symbol` needs. To be freed.
bool *entities_needed(const CProgram *program, const char *symbol);
