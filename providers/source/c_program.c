#include "providers/source/c_program.h"

#include <stdlib.h>
#include <string.h>

#include "providers/source/c_library.h"
#include "providers/source/tokens.h"

#define WIDER "a floating type that is wider than double"

// The keywords of C and of its GNU dialect. `text` is NULL where C++ spells them as C does.
static const struct {
    Role role;
    const char *spellings, *text, *lack;
} KEYWORDS[] = {
    {ROLE_TAGGED, .spellings = "struct union enum"},
    {ROLE_TYPE,
     .spellings = "void char short int long float double signed unsigned __int128 _Float16 __bf16"},
    {ROLE_TYPE, .spellings = "__signed __signed__", "signed"},
    {ROLE_TYPE, .spellings = "_Bool bool", "bool"},
    {ROLE_TYPE, .spellings = "__auto_type", "auto"},
    {ROLE_TYPE, .spellings = "__int128_t", "__int128"},
    {ROLE_TYPE, .spellings = "__uint128_t", "unsigned __int128"},
    {ROLE_TYPE, .spellings = "__float80 __float128 _Float64x _Float128", "double", WIDER},
    {ROLE_TYPE_OF, .spellings = "typeof __typeof __typeof__", "typeof"},
    {ROLE_TYPE_OF, .spellings = "_BitInt"},
    {ROLE_QUALIFIER, .spellings = "const volatile static extern typedef auto constexpr"},
    {ROLE_QUALIFIER, .spellings = "__const __const__", "const"},
    {ROLE_QUALIFIER, .spellings = "__volatile __volatile__", "volatile"},
    {ROLE_QUALIFIER,
     .spellings = "inline __inline __inline__ restrict __restrict __restrict__ register _Noreturn "
                  "__extension__",
     ""},
    {ROLE_QUALIFIER, .spellings = "_Complex __complex__", "", "a complex type"},
    {ROLE_QUALIFIER, .spellings = "_Thread_local __thread thread_local", "",
     "a thread-local variable"},
    {ROLE_ATTRIBUTE, .spellings = "__attribute __attribute__", "__attribute__"},
    {ROLE_ATTRIBUTE, .spellings = "asm __asm __asm__", "asm"},
    {ROLE_ATTRIBUTE, .spellings = "_Alignas alignas", "alignas"},
    {ROLE_ATTRIBUTE, .spellings = "_Static_assert static_assert", "static_assert"},
    {ROLE_CONTROL, .spellings = "if else for while do switch"},
    {ROLE_OTHER,
     .spellings = "return goto break continue case default sizeof _Generic true false nullptr"},
    {ROLE_OTHER, .spellings = "_Alignof alignof __alignof __alignof__", "alignof"},
    {ROLE_OTHER, .spellings = "__func__ __FUNCTION__ __PRETTY_FUNCTION__", "\"\""},
    // These are keywords for gcc, and for clang glibc's headers define them.
    {ROLE_TYPE, .spellings = "_Float32", "float"},
    {ROLE_TYPE, .spellings = "_Float64 _Float32x", "double"},
};

enum { MOST_NESTED = 256, END_TOKENS = 4 };

void c_program_add(CProgram *program, Text code) {
    LIST_ADD(&program->arena, program->units, {.code = code});
    if (program->arena.failed)
        text_free(&code);
}

void c_program_free(CProgram *program) {
    FOR_EACH (unit, program->units)
        text_free(&unit->code);
    text_list_free(&program->words);
    text_free(&program->token_bytes);
    arena_free(&program->arena);
}

static int word_of(CProgram *program, const char *prefix, const char *start, size_t length) {
    Text text = {0};
    text_append(&text, prefix, strlen(prefix));
    text_append(&text, start, length);
    size_t word = text_list_include(&program->words, text_string(&text));
    program->arena.failed |= text.failed || word == NOT_LISTED;
    text_free(&text);
    return word != NOT_LISTED ? (int)word : 0;
}

// The keywords are the first words, so that a word's number finds its row.
static void add_keywords(CProgram *program, Text *rows) {
    for (size_t row = 0; row < COUNT_OF(KEYWORDS); row++)
        for (Token token = {.start = KEYWORDS[row].spellings}; next_token(&token);) {
            word_of(program, "", token.start, token.length);
            text_append(rows, &(char){(char)row}, 1);
        }
    program->arena.failed |= rows->failed;
}

static CToken token_of(CProgram *program, const Text *rows, const Token *token, bool is_tag) {
    int word = word_of(program, "", token->start, token->length);
    CToken made = {.text = program->words.texts[word],
                   .end = token->start + token->length,
                   .line = token->line,
                   .word = word,
                   .in_system_header = token->in_system_header};
    if ((size_t)word < rows->size) {
        size_t row = (size_t)rows->bytes[word];
        made.role = KEYWORDS[row].role;
        made.text = KEYWORDS[row].text != NULL ? KEYWORDS[row].text : made.text;
        made.lack = KEYWORDS[row].lack;
    } else if (identifier_length(token->start) > 0) {
        made.role = is_tag ? ROLE_TAG : ROLE_NAME;
        made.word = is_tag ? word_of(program, "struct ", token->start, token->length) : word;
    }
    return made;
}

static int add_token(CProgram *program, CToken token) {
    int number = (int)(program->token_bytes.size / sizeof token);
    token.after = number + 1;
    text_append(&program->token_bytes, &token, sizeof token);
    program->tokens = (const CToken *)program->token_bytes.bytes;
    program->arena.failed |= program->token_bytes.failed;
    return number;
}

// Semicolons stand around each file, so that a look ahead or behind needs no test.
static int add_ends(CProgram *program) {
    int first = (int)(program->token_bytes.size / sizeof(CToken));
    for (int i = 0; i < END_TOKENS; i++)
        add_token(program, (CToken){.text = ";", .file = "\"\""});
    return first;
}

static bool read_tokens(CProgram *program, const Text *rows, Unit *unit, Error *error) {
    int open[MOST_NESTED], depth = 0, tag_depth = -1;
    const char *file = "\"\"", *marker = NULL, *end = "";
    Role before = ROLE_SYMBOL;
    unit->first = (int)(program->token_bytes.size / sizeof(CToken));
    for (Token token = {.start = text_string(&unit->code)}; next_token(&token);) {
        if (token.file != marker) {
            int word = word_of(program, "", marker = token.file, token.file_length);
            file = program->words.texts[word];
        }
        CToken made = token_of(program, rows, &token, depth == tag_depth);
        made.file = file;
        if (token.is_packed && *token.start == '{' && (depth == tag_depth || before == ROLE_TAG))
            made.lack = "a packed type";
        before = made.role;
        made.is_spaced = token.start != end;
        end = made.end;
        int at = add_token(program, made);
        if (program->arena.failed)
            return fail_for_memory(error);
        if (made.role == ROLE_TAGGED)
            tag_depth = depth;
        else if (depth == tag_depth && made.role != ROLE_ATTRIBUTE && *token.start != '(')
            tag_depth = -1;
        bool opens = strchr("([{", *token.start) != NULL;
        bool closes = strchr(")]}", *token.start) != NULL;
        if (opens ? depth == MOST_NESTED : closes && depth == 0)
            return fail(error, ERROR_USAGE, "its brackets do not match, or nest over %d deep",
                        MOST_NESTED);
        if (opens)
            open[depth++] = at;
        else if (closes)
            ((CToken *)program->token_bytes.bytes)[open[--depth]].after = at + 1;
    }
    unit->end = add_ends(program);
    return depth == 0 || fail(error, ERROR_USAGE, "its brackets do not match");
}

int find_symbol(const CProgram *program, int at, int end, const char *characters) {
    for (; at < end; at = program->tokens[at].after) {
        const CToken *token = &program->tokens[at];
        if (token->role == ROLE_SYMBOL && token->text[1] == '\0' &&
            (*token->text == ';' || strchr(characters, *token->text) != NULL))
            return at;
    }
    return end;
}

int after_attribute(const CProgram *program, int at) {
    do
        at++;
    while (program->tokens[at].role == ROLE_QUALIFIER || token_is(program, at, "goto"));
    return token_is(program, at, "(") ? program->tokens[at].after : at;
}

int attribute_in(const CProgram *program, int at, int end, const char *names) {
    for (int inside = 0; at < end; at = program->tokens[at].after) {
        if (token_is(program, at, "__attribute__") && token_is(program, at + 2, "(")) {
            at += 2;
            inside = program->tokens[at++].after;
        }
        const char *text = program->tokens[at].text;
        int marks = starts_with(text, "__") && strlen(text) > 4 ? 2 : 0;
        char name[32];
        if (at < inside && PRINT_TO(name, "%.*s", (int)strlen(text) - 2 * marks, text + marks) &&
            list_has(names, name))
            return at;
    }
    return 0;
}

static int after_tagged(const CProgram *program, int tagged, Declaration *declaration) {
    int at = tagged + 1;
    while (program->tokens[at].role == ROLE_ATTRIBUTE)
        at = after_attribute(program, at);
    at += program->tokens[at].role == ROLE_TAG;
    if (!token_is(program, at, "{"))
        return at;
    declaration->tagged = tagged;
    declaration->members = at;
    return program->tokens[at].after;
}

// A name is that of a type if no type has come before it.
Declaration declaration_at(const CProgram *program, int first) {
    Declaration found = {.first = first};
    int at = first;
    for (bool has_type = false;;) {
        Role role = program->tokens[at].role;
        found.is_typedef |= token_is(program, at, "typedef");
        found.is_static |= token_is(program, at, "static");
        found.is_extern |= token_is(program, at, "extern");
        found.is_const |= token_is(program, at, "const");
        if (role == ROLE_ATTRIBUTE || role == ROLE_TYPE_OF)
            at = after_attribute(program, at);
        else if (role == ROLE_TAGGED)
            at = after_tagged(program, at, &found);
        else if (role == ROLE_TYPE || role == ROLE_QUALIFIER || (role == ROLE_NAME && !has_type) ||
                 token_is(program, at, "[")) // as in [[noreturn]]
            at = program->tokens[at].after;
        else
            break;
        has_type |= role != ROLE_ATTRIBUTE && role != ROLE_QUALIFIER && role != ROLE_SYMBOL;
    }
    found.declarators = at;
    at = find_symbol(program, at, INT32_MAX, "={");
    at = token_is(program, at, "{") ? at : find_symbol(program, at, INT32_MAX, "");
    found.end = program->tokens[at].after;
    return found;
}

bool next_declarator(const CProgram *program, const Declaration *declaration,
                     Declarator *declarator) {
    int first = declarator->after == 0 ? declaration->declarators : declarator->after + 1;
    if (first >= declaration->end || token_is(program, first, ";"))
        return false;
    int end = find_symbol(program, first, declaration->end, ",={");
    *declarator = (Declarator){first, .end = end, .after = end};
    if (token_is(program, end, "=")) {
        declarator->value = end + 1;
        declarator->after = find_symbol(program, end, declaration->end, ",");
    } else if (token_is(program, end, "{")) {
        declarator->body = end;
        declarator->after = declaration->end;
    }
    int name = first;
    while (name < end && program->tokens[name].role != ROLE_NAME)
        name = program->tokens[name].role == ROLE_ATTRIBUTE ? after_attribute(program, name)
                                                            : name + 1;
    declarator->name = name < end ? name : 0;
    int next = name + 1; // (f)(int) is a function, and (*f)(int) is not
    while (next < end && token_is(program, next, ")") && token_is(program, 2 * name - next, "("))
        next++;
    declarator->is_function = next < end && token_is(program, next, "(");
    return true;
}

static bool starts_statement(const CProgram *program, int at) {
    return program->tokens[at - 1].role == ROLE_SYMBOL &&
           strchr(";{}", *program->tokens[at - 1].text) != NULL;
}

bool may_be_jumped_over(const CProgram *program, int unit, int at) {
    const CToken *tokens = program->tokens;
    if (!starts_statement(program, at) && !token_is(program, at - 1, ":"))
        return false;
    const Entity *named = definition_of(program, unit, tokens[at].word);
    bool is_type_name = named != NULL && named->declaration.is_typedef &&
                        (tokens[at + 1].role != ROLE_SYMBOL || token_is(program, at + 1, "*"));
    if (!is_type_name && !is_specifier(&tokens[at]))
        return false;
    for (; at < program->units.items[unit].end && !token_is(program, at, "}") &&
           !token_is(program, at, ")");
         at = tokens[at].after)
        if (token_is(program, at, "case") || token_is(program, at, "default") ||
            (starts_statement(program, at) && token_is(program, at + 1, ":")))
            return true;
    return false;
}

bool starts_with_keyword(const CProgram *program, int at, const char *keyword) {
    if (!starts_statement(program, at))
        return false;
    while (!token_is(program, at, keyword) && (program->tokens[at].role == ROLE_QUALIFIER ||
                                               program->tokens[at].role == ROLE_ATTRIBUTE))
        at = program->tokens[at].role == ROLE_ATTRIBUTE ? after_attribute(program, at) : at + 1;
    return token_is(program, at, keyword);
}

static void add_entity(CProgram *program, Entity entity) {
    int *latest = &program->latest[program->tokens[entity.declarator.name].word];
    entity.earlier = *latest;
    const Entity *earlier = &program->entities.items[entity.earlier];
    entity.is_weak |= earlier->unit == entity.unit && earlier->is_weak;
    LIST_ADD(&program->arena, program->entities, entity);
    *latest = (int)program->entities.count - 1;
}

static void add_tags_and_enumerators(CProgram *program, Entity entity) {
    entity.is_internal = entity.defines = true;
    for (int at = entity.declaration.first; at < entity.declaration.declarators; at++) {
        Declaration type = {0};
        int end = program->tokens[at].role == ROLE_TAGGED ? after_tagged(program, at, &type) : 0;
        entity.declarator.name = type.members - 1;
        if (type.members != 0 && program->tokens[type.members - 1].role == ROLE_TAG)
            add_entity(program, entity);
        if (type.members == 0 || !token_is(program, at, "enum"))
            continue;
        for (int name = type.members + 1; name < end - 1;
             name = find_symbol(program, name, end, ",") + 1) {
            entity.declarator.name = name;
            add_entity(program, entity);
        }
    }
}

// The word in __attribute__((alias("word"))), or 0.
static int alias_in(const CProgram *program, int at, int end) {
    for (; at < end; at++) {
        const char *text = program->tokens[at].text, *quoted = program->tokens[at + 2].text;
        char name[256];
        if ((same_text(text, "alias") || same_text(text, "__alias__")) && *quoted == '"' &&
            PRINT_TO(name, "%.*s", (int)strlen(quoted) - 2, quoted + 1) &&
            text_list_has(&program->words, name))
            return (int)text_list_find(&program->words, name);
    }
    return 0;
}

static int attribute_of(const CProgram *program, const Entity *entity, const char *name) {
    int at =
        attribute_in(program, entity->declaration.first, entity->declaration.declarators, name);
    return at != 0 ? at
                   : attribute_in(program, entity->declarator.first, entity->declarator.end, name);
}

// glibc's headers have inline forms of memcpy and others, which our own replace. So does our
// signgam, of which each thread has one.
static void add_entities(CProgram *program, int unit, const Declaration *declaration) {
    Entity entity = {*declaration, .unit = unit};
    add_tags_and_enumerators(program, entity);
    for (const Declarator *own = &entity.declarator;
         next_declarator(program, declaration, &entity.declarator);) {
        const CToken *name = &program->tokens[own->name];
        bool has_body = own->body != 0 && !(name->in_system_header && c_library_has(name->text));
        entity.alias = alias_in(program, declaration->first, own->end);
        entity.is_internal = declaration->is_static || declaration->is_typedef;
        entity.defines = declaration->is_typedef || has_body || own->value != 0 ||
                         entity.alias != 0 || !(own->is_function || declaration->is_extern);
        entity.defines &= entity.alias != 0 || !same_text(name->text, "signgam");
        entity.is_weak = attribute_of(program, &entity, "weak") != 0;
        if (own->name != 0)
            add_entity(program, entity);
    }
}

static void need_word(const CProgram *program, int unit, int word, bool *needed);

// Constructors do not run on a GPU, so their variables would have other values there.
static void mark_variables(CProgram *program, const Entity *function) {
    int attribute = attribute_of(program, function, "constructor");
    bool *needed =
        attribute != 0 ? arena_copy(&program->arena, NULL, program->entities.count) : NULL;
    if (needed == NULL)
        return;
    need_word(program, function->unit, program->tokens[function->declarator.name].word, needed);
    FOR_EACH (entity, program->entities) {
        const Declarator *own = &entity->declarator;
        if (needed[entity - program->entities.items] && own->end != 0 && !own->is_function &&
            !entity->declaration.is_typedef && !program->tokens[own->name].in_system_header &&
            !(entity->declaration.is_const && own->first == own->name))
            entity->constructor = attribute;
    }
}

bool c_program_read(CProgram *program, Error *error) {
    Text rows = {0};
    add_keywords(program, &rows);
    add_ends(program);
    bool read = !program->arena.failed || fail_for_memory(error);
    FOR_EACH (unit, program->units)
        read = read && read_tokens(program, &rows, unit, error);
    text_free(&rows);
    program->latest = arena_copy(&program->arena, NULL, program->words.count * sizeof(int));
    LIST_ADD(&program->arena, program->entities, {.unit = 0});
    FOR_EACH (unit, program->units)
        for (int at = unit->first; read && !program->arena.failed && at < unit->end;) {
            Declaration declaration = declaration_at(program, at);
            add_entities(program, (int)(unit - program->units.items), &declaration);
            at = declaration.end;
        }
    FOR_EACH (entity, program->entities)
        if (entity->declarator.is_function && !program->arena.failed)
            mark_variables(program, entity);
    return read && (!program->arena.failed || fail_for_memory(error));
}

// A weak definition gives way to any other, and of `int a; int a = 1;` the second counts.
static int rank_of(const Entity *entity) {
    return 2 * !entity->is_weak + (entity->declarator.value != 0);
}

const Entity *definition_of(const CProgram *program, int unit, int word) {
    const Entity *all = program->entities.items, *found = NULL;
    bool is_internal = false;
    for (int i = program->latest[word]; i != 0; i = all[i].earlier)
        is_internal |= all[i].unit == unit && all[i].is_internal;
    for (int i = program->latest[word]; i != 0; i = all[i].earlier)
        if (all[i].defines && (is_internal ? all[i].unit == unit : !all[i].is_internal) &&
            (found == NULL || rank_of(&all[i]) >= rank_of(found)))
            found = &all[i];
    return found;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the calls of the program

// A local variable is taken for what it hides, which is then only needed in vain.
static void need_tokens(const CProgram *program, int unit, int at, int end, bool *needed) {
    for (; at < end; at++) {
        bool is_member = token_is(program, at - 1, ".") ||
                         (token_is(program, at - 1, ">") && token_is(program, at - 2, "-") &&
                          !token_is(program, at - 3, "-"));
        if (!is_member && (program->tokens[at].role == ROLE_NAME || //
                           program->tokens[at].role == ROLE_TAG))
            need_word(program, unit, program->tokens[at].word, needed);
    }
}

static void need_word(const CProgram *program, int unit, int word, bool *needed) {
    const Entity *all = program->entities.items, *definition = definition_of(program, unit, word);
    for (int i = program->latest[word]; i != 0; i = all[i].earlier) {
        const Entity *entity = &all[i];
        if (needed[i] || (entity->unit != unit && entity != definition))
            continue;
        needed[i] = true;
        const Declarator *own = &entity->declarator;
        need_tokens(program, entity->unit, entity->declaration.first,
                    entity->declaration.declarators, needed);
        need_tokens(program, entity->unit, own->first, entity == definition ? own->after : own->end,
                    needed);
        if (entity->alias != 0)
            need_word(program, entity->unit, entity->alias, needed);
    }
}
// NOLINTEND(misc-no-recursion)

bool *entities_needed(const CProgram *program, const char *symbol) {
    bool *needed = calloc(program->entities.count, sizeof *needed);
    if (needed != NULL && text_list_has(&program->words, symbol))
        need_word(program, 0, (int)text_list_find(&program->words, symbol), needed);
    return needed;
}
