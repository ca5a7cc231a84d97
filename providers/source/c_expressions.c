#include "providers/source/c_expressions.h"

#include <stdlib.h>
#include <string.h>

#include "providers/source/c_library.h"
#include "providers/source/source_prelude.h"

static void note_lack(Writer *writer, int at) {
    writer->lack = writer->lack != 0 ? writer->lack : at;
}

// Within a statement there may be only line ends, since a directive could fall in a macro's call.
static void write_space(Writer *writer, int at) {
    enum { MOST_LINES = 100 };
    const CToken *token = TOKEN(at);
    if (token->file == writer->file && token->line - writer->line <= MOST_LINES)
        for (; writer->line < token->line; writer->line++)
            WRITE("\n");
    if (token->is_spaced || token->role != ROLE_SYMBOL || TOKEN(at - 1)->role != ROLE_SYMBOL)
        WRITE(" ");
}

void write_place(Writer *writer, int at) {
    const CToken *token = TOKEN(at);
    if (token->file != writer->file || token->line < writer->line ||
        token->line > writer->line + 1) {
        writer->file = token->file;
        writer->line = token->line;
        WRITE("\n#line %d %s\n", token->line > 0 ? token->line : 1, token->file);
    }
}

// NOLINTBEGIN(misc-no-recursion): as deep as the brackets nest

static bool has_token(const Writer *writer, int at, int end, const char *texts) {
    for (; at < end; at++)
        if (TOKEN(at)->role != ROLE_SYMBOL && list_has(texts, TOKEN(at)->text))
            return true;
    return false;
}

// An asm with no instructions is only a barrier for the optimiser, and after a declarator it only
// gives the linker's name. The CPU's compiler has checked each static assertion.
static int write_attribute(Writer *writer, int at) {
    int end = after_attribute(writer->program, at);
    bool is_label = writer->is_in_declarator || TOKEN(at - 1)->role == ROLE_NAME;
    for (int i = at; IS(at, "asm") && !is_label && i < end && !IS(i, ":"); i++)
        if (*TOKEN(i)->text == '"' && !IS(i, "\"\""))
            note_lack(writer, at);
    if (IS(at, "alignas")) {
        WRITE(" alignas");
        return at + 1;
    }
    if (!IS(at, "__attribute__"))
        return end;
    if (attribute_in(writer->program, at, end,
                     "packed vector_size ext_vector_type mode cleanup scalar_storage_order"))
        note_lack(writer, at);
    if (attribute_in(writer->program, at, end, "noinline"))
        WRITE(" __attribute__((noinline))");
    for (int i = at; i < end; i++)
        if (has_token(writer, i, i + 1, "aligned __aligned__") && IS(i + 1, "(")) {
            WRITE(" __attribute__((aligned");
            write_tokens(writer, i + 1, TOKEN(i + 1)->after);
            WRITE("))");
        }
    return end;
}

static int write_type_of(Writer *writer, int at) {
    int end = after_attribute(writer->program, at);
    if (IS(at, "_BitInt")) {
        if (!IS(at + 2, "128") || end != at + 4)
            note_lack(writer, at);
        WRITE(" __int128");
        return end;
    }
    const CToken *first = TOKEN(at + 2);
    const Entity *named = definition_of(writer->program, writer->unit, first->word);
    bool is_type = is_specifier(first) || (named != NULL && named->declaration.is_typedef);
    WRITE(" ulpscope_c::TypeOf<%s", is_type ? "" : "decltype(");
    write_tokens(writer, at + 2, end - 1);
    WRITE("%s>::Type", is_type ? "" : ")");
    return end;
}

// Of a list in brackets. `end` is its closing one.
static int next_item(const Writer *writer, int at, int end) {
    return find_symbol(writer->program, at, end, ",") + 1;
}

static bool has_designator(const Writer *writer, int brace, const char *start) {
    int end = TOKEN(brace)->after - 1;
    for (int at = brace + 1; at < end && !IS(at - 1, ";"); at = next_item(writer, at, end))
        if (IS(at, start) && !IS(at + 1, "["))
            return true;
    return false;
}

// {1, .b = 2, .c = {3}} is a list of assignments. To place a value after a designated one would
// take the order of the members.
static void write_designated_members(Writer *writer, int brace) {
    int end = TOKEN(brace)->after - 1, at = brace + 1;
    while (!IS(at, "."))
        at = next_item(writer, at, end);
    WRITE(" ulpscope_c::designated([&](auto &object) { ulpscope_c::assign(object, {");
    write_tokens(writer, brace + 1, at);
    WRITE("});");
    for (; at < end; at = next_item(writer, at, end)) {
        int last = next_item(writer, at, end) - 1;
        int equals = find_symbol(writer->program, at, last, "=");
        if (!IS(at, ".")) {
            note_lack(writer, brace);
            break;
        }
        bool is_list = IS(equals + 1, "{");
        WRITE(is_list ? " ulpscope_c::assign(object" : " (object");
        write_tokens(writer, at, equals);
        WRITE(is_list ? ", " : " = ");
        write_tokens(writer, equals + 1, last);
        WRITE(");");
    }
    WRITE("})");
}

// {[2] = 1, 2} is {{}, {}, 1, 2}. Each index must be a number.
static void write_designated_elements(Writer *writer, int brace) {
    enum { MOST_ELEMENTS = 1024 };
    int values[MOST_ELEMENTS] = {0}, end = TOKEN(brace)->after - 1;
    long count = 0, index = 0;
    for (int at = brace + 1; at < end; at = next_item(writer, at, end)) {
        char *rest = "";
        if (IS(at, "["))
            index = IS(at + 2, "]") && IS(at + 3, "=") ? strtol(TOKEN(at + 1)->text, &rest, 0) : -1;
        if (*rest != '\0' || index < 0 || index >= MOST_ELEMENTS) {
            note_lack(writer, brace);
            break;
        }
        values[index++] = IS(at, "[") ? at + 4 : at;
        count = index > count ? index : count;
    }
    WRITE(count > 0 ? "{" : "{{}");
    for (long i = 0; i < count; i++) {
        if (values[i] != 0)
            write_tokens(writer, values[i], next_item(writer, values[i], end) - 1);
        WRITE(values[i] != 0 ? "," : "{},");
    }
    WRITE("}");
}

// (type){values}. The type may be defined just there, which a declaration allows.
static int write_compound_literal(Writer *writer, int at) {
    enum { LEAST_ROOM = 256, MOST_FOR_A_TOKEN = 8 };
    int brace = TOKEN(at)->after, end = TOKEN(brace)->after;
    int bounds = find_symbol(writer->program, at + 1, brace - 1, "[");
    text_print(&writer->rooms, " ulpscope_c::Room<%d> room%d;",
               LEAST_ROOM + MOST_FOR_A_TOKEN * (end - brace), at);
    WRITE(" (*[&] {");
    write_tokens(writer, at + 1, bounds);
    WRITE(" literal");
    write_tokens(writer, bounds, brace - 1);
    WRITE(" = ");
    write_tokens(writer, brace, end);
    WRITE("; return ulpscope_c::kept(room%d, literal); }())", at);
    return end;
}

// ({ statements }) has the value of the last, if that is an expression.
static int write_statement_expression(Writer *writer, int at) {
    int end = TOKEN(at + 1)->after - 1, last = at + 2;
    for (int i = last; i < end - 1; i = TOKEN(i)->after) {
        bool ends_block = IS(i, "{") && (i == last || TOKEN(last)->role == ROLE_CONTROL);
        last = IS(i, ";") || ends_block ? TOKEN(i)->after : last;
    }
    for (int i = at; i < end; i++)
        if (IS(i, "return"))
            note_lack(writer, i);
    WRITE(" ([&] {");
    write_tokens(writer, at + 2, last);
    if (last < end && TOKEN(last)->role != ROLE_CONTROL)
        WRITE(" return ");
    write_tokens(writer, last, end);
    WRITE("}())");
    return TOKEN(at)->after;
}

static int write_generic(Writer *writer, int at) {
    int end = TOKEN(at + 1)->after - 1, first = next_item(writer, at + 2, end);
    WRITE(" ulpscope_c::cases(");
    for (int item = first; item < end; item = next_item(writer, item, end)) {
        int colon = find_symbol(writer->program, item, end, ":");
        // These types are written as float and double, and would clash with the real ones.
        if ((has_token(writer, item, colon, "long") && has_token(writer, item, colon, "double")) ||
            (*writer->program->words.texts[TOKEN(item)->word] == '_' &&
             has_token(writer, item, colon, "float double")))
            continue;
        if (IS(item, "default")) {
            WRITE("[&](auto");
        } else {
            WRITE("[&](ulpscope_c::Same<");
            write_tokens(writer, item, colon);
            WRITE(">");
        }
        WRITE(") { return ");
        write_tokens(writer, colon + 1, next_item(writer, item, end) - 1);
        WRITE("; }, ");
    }
    WRITE("[] {})(decltype(ulpscope_c::type_of(");
    write_tokens(writer, at + 2, first - 1);
    WRITE("))())");
    return end + 1;
}

// Whether that is the next token, forward or backward. Qualifiers may lie between.
static bool is_beside(const Writer *writer, int at, int step, const char *text) {
    do
        at += step;
    while (TOKEN(at)->role == ROLE_QUALIFIER);
    return IS(at, text);
}

static void write_name(Writer *writer, int at) {
    const CToken *token = TOKEN(at);
    const char *name = token->text;
    bool is_built_in = starts_with(name, "__builtin_");
    name += is_built_in ? strlen("__builtin_") : 0;
    const Entity *own = definition_of(writer->program, writer->unit, token->word);
    bool is_call = IS(at + 1, "(") && !IS(at - 1, ".");
    if (own == NULL && is_call && c_library_approximates(name))
        writer->approximate_call = name;
    const Entity *all = writer->program->entities.items;
    for (int i = writer->program->latest[token->word]; i != 0; i = all[i].earlier)
        if (all[i].unit == writer->unit && writer->lacks[i] != 0)
            note_lack(writer, writer->lacks[i]);
    if (!is_built_in)
        WRITE(RENAMED "%s%s", name, token->role == ROLE_TAG ? "_tag" : "");
    else if (c_library_has(name))
        WRITE("ulpscope_c::" RENAMED "%s", name);
    else
        WRITE("%s", token->text);
}

// The tag of an enum names an integer type, and a character constant is an int. float.h has
// (double)1.5L.
static int write_token(Writer *writer, int at) {
    const CToken *token = TOKEN(at);
    if (token->lack != NULL)
        note_lack(writer, at);
    if (IS(at, "long") &&
        (is_beside(writer, at, 1, "double") || is_beside(writer, at, -1, "double"))) {
        note_lack(writer, at);
    } else if (is_wide_number(token)) {
        if (!IS(at - 3, "(") || !IS(at - 2, "double") || !IS(at - 1, ")"))
            note_lack(writer, at);
        WRITE("%.*s", (int)strlen(token->text) - 1, token->text);
    } else if (IS(at, "enum") && TOKEN(at + 1)->role == ROLE_TAG && !IS(at + 2, "{")) {
        return at + 1;
    } else if (*token->text == '\'') {
        WRITE("(+%s)", token->text);
    } else if (IS(at, "(") && IS(at + 1, "void") && IS(at + 2, "*") && IS(at + 3, ")") &&
               IS(at + 4, "0")) {
        WRITE(" nullptr");
        return at + 5;
    } else if (IS(at, "void") && is_beside(writer, at, 1, "*")) {
        WRITE("ulpscope_c::Pointer");
    } else if (token->role == ROLE_NAME || token->role == ROLE_TAG) {
        write_name(writer, at);
    } else {
        int next = at; // a qualifier of void has no place in Pointer, and one in [] none in C++
        while (TOKEN(next)->role == ROLE_QUALIFIER)
            next++;
        bool of_void = (IS(next, "void") && is_beside(writer, next, 1, "*")) ||
                       (IS(next, "*") && is_beside(writer, next, -1, "void"));
        if (!of_void && !(token->role == ROLE_QUALIFIER && IS(at - 1, "[")))
            WRITE("%s", token->text);
    }
    return at + 1;
}

static int write_construct(Writer *writer, int at) {
    const CToken *token = TOKEN(at);
    if (token->role == ROLE_ATTRIBUTE)
        return write_attribute(writer, at);
    if (token->role == ROLE_TYPE_OF)
        return write_type_of(writer, at);
    if (IS(at, "_Generic") && IS(at + 1, "("))
        return write_generic(writer, at);
    if (IS(at, "(") && IS(at + 1, "{"))
        return write_statement_expression(writer, at);
    if (IS(at, "(") && IS(token->after, "{") && !writer->is_in_declarator &&
        !list_has("if for while switch", TOKEN(at - 1)->text))
        return write_compound_literal(writer, at);
    if (IS(at, "{") && has_designator(writer, at, "."))
        write_designated_members(writer, at);
    else if (IS(at, "{") && has_designator(writer, at, "["))
        write_designated_elements(writer, at);
    else
        return write_token(writer, at);
    return token->after;
}

void write_tokens(Writer *writer, int at, int end) {
    for (int first = at; at < end;) {
        const CProgram *program = writer->program;
        if (IS(at - 1, ";") && at > first)
            write_place(writer, at);
        write_space(writer, at);
        bool is_declaration = starts_with_keyword(program, at, "static") ||
                              starts_with_keyword(program, at, "extern") ||
                              starts_with_keyword(program, at, "enum") ||
                              (at > first && may_be_jumped_over(program, writer->unit, at));
        at = is_declaration && declaration_at(program, at).end <= end
                 ? writer->write_local(writer, at)
                 : write_construct(writer, at);
    }
}
// NOLINTEND(misc-no-recursion)
