// Each declarator becomes a declaration of its own, after the definition of any type that its
// specifiers had.
#include "providers/source/c_to_cpp.h"

#include <stdlib.h>
#include <string.h>

#include "generators/random.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/source/c_expressions.h"
#include "providers/source/c_library.h"
#include "providers/source/source_prelude.h"
#include "support/files.h"

// NOLINTBEGIN(misc-no-recursion): as deep as types and blocks nest

// Of the tokens, and of the earlier types that they name.
static u64 type_checksum(const Writer *writer, int first, int end) {
    u64 checksum = 0;
    for (int at = first; at < end; at++) {
        const Entity *named = definition_of(writer->program, writer->unit, TOKEN(at)->word);
        checksum = splitmix64(checksum ^ (u64)TOKEN(at)->word);
        if (named != NULL && named->is_internal && !named->declaration.is_static &&
            named->declaration.end <= first)
            checksum ^= type_checksum(writer, named->declaration.first, named->declaration.end);
    }
    return checksum;
}

static void write_type_name(Writer *writer, const Declaration *declaration) {
    if (TOKEN(declaration->members - 1)->role == ROLE_TAG)
        WRITE(" " RENAMED "%s_tag", TOKEN(declaration->members - 1)->text);
    else
        WRITE(" type%d", declaration->members);
}

// With the attributes after it, which belong to the type.
static int end_of_type(const Writer *writer, const Declaration *declaration) {
    int end = TOKEN(declaration->members)->after;
    while (IS(end, "__attribute__"))
        end = after_attribute(writer->program, end);
    return end;
}

// An enumerator has one type within its list, and may have another after it. So the list is worked
// out in a struct, and each enumerator is then declared again, in an enum of its own. The type is
// an integer type, which converts both ways.
static void write_enum(Writer *writer, const Declaration *declaration) {
    int members = declaration->members, end = TOKEN(members)->after - 1;
    Text values = {0};
    WRITE(" struct list%d {", members);
    for (int name = members + 1, earlier = 0, last; name < end; earlier = name, name = last + 1) {
        last = find_symbol(writer->program, name, end, ",");
        int equals = find_symbol(writer->program, name, last, "=");
        WRITE(" enum { " RENAMED "%s", TOKEN(name)->text);
        if (equals == last && earlier != 0)
            WRITE(" = " RENAMED "%s + 1", TOKEN(earlier)->text);
        write_tokens(writer, equals, last);
        WRITE(" };");
        text_print(&values, "%s+" RENAMED "%s", earlier != 0 ? ", " : "", TOKEN(name)->text);
    }
    WRITE(" typedef ulpscope_c::Enumerated<%s> Whole; };", text_string(&values));
    for (int name = members + 1; name < end;
         name = find_symbol(writer->program, name, end, ",") + 1) {
        const char *value = PRINTED("list%d::" RENAMED "%s", members, TOKEN(name)->text);
        WRITE(" enum : ulpscope_c::Enumerator<list%d::Whole, %s> { " RENAMED "%s = %s };", members,
              writer->program->enumerators_share_type
                  ? PRINTED("list%d::Whole", members)
                  : PRINTED("ulpscope_c::Enumerated<+%s>", value),
              TOKEN(name)->text, value);
    }
    WRITE(" typedef list%d::Whole::Type", members);
    write_tokens(writer, declaration->tagged + 1, members - (TOKEN(members - 1)->role == ROLE_TAG));
    write_type_name(writer, declaration);
    write_tokens(writer, end + 1, end_of_type(writer, declaration));
    WRITE(";");
    writer->text->failed |= values.failed;
    text_free(&values);
}

// In C, a struct that two files define alike is one type. So the later file takes the earlier's.
static void write_type(Writer *writer, const Declaration *declaration, bool is_local) {
    int tagged = declaration->tagged, members = declaration->members;
    int end = end_of_type(writer, declaration);
    bool has_tag = TOKEN(members - 1)->role == ROLE_TAG;
    write_place(writer, tagged);
    if (IS(tagged, "enum")) {
        write_enum(writer, declaration);
        return;
    }
    if (!is_local) {
        const char *key = PRINTED("%llx", (unsigned long long)type_checksum(writer, tagged, end));
        size_t known = text_list_find(&writer->types, key);
        const char *own = PRINTED("file%d::", writer->unit);
        if (known != NOT_LISTED && !starts_with(writer->types.texts[known + 1], own)) {
            WRITE(has_tag ? " using %s;" : " typedef %s type%d;", writer->types.texts[known + 1],
                  members);
            return;
        }
        text_list_add(&writer->types, key);
        text_list_add(&writer->types,
                      has_tag ? PRINTED("%s" RENAMED "%s_tag", own, TOKEN(members - 1)->text)
                              : PRINTED("%stype%d", own, members));
    }
    WRITE(" %s", TOKEN(tagged)->text);
    write_tokens(writer, tagged + 1, members - has_tag);
    write_type_name(writer, declaration);
    write_tokens(writer, members, end);
    WRITE(";");
}

static void write_specifiers(Writer *writer, const Declaration *declaration, const char *left_out) {
    for (int at = declaration->first, end = 0; at < declaration->declarators; at = end) {
        end = at;
        while (end < declaration->declarators && end != declaration->tagged &&
               !(TOKEN(end)->role == ROLE_QUALIFIER && list_has(left_out, TOKEN(end)->text)))
            end = TOKEN(end)->after;
        write_tokens(writer, at, end);
        if (end == declaration->tagged)
            write_type_name(writer, declaration);
        end = end == declaration->tagged ? end_of_type(writer, declaration) : end + 1;
    }
    WRITE(" ");
}

// The name is a reference to the object in its bytes. Each file has its own copy of those.
static void write_stored(Writer *writer, const Declaration *declaration,
                         const Declarator *declarator, const CObject *object, bool is_local) {
    int name = declarator->name;
    WRITE(" typedef");
    write_specifiers(writer, declaration, "static extern");
    write_tokens(writer, declarator->first, name);
    WRITE(" declared%d", name);
    write_tokens(writer, name + 1, declarator->end);
    bool is_const = declaration->is_const && declarator->first == name;
    WRITE("; static %s %s ulpscope_c::StoredAs<declared%d, %zu>::Type stored%d = {{",
          is_local ? "" : "__device__", is_const ? "const" : "", name, object->size, name);
    for (size_t i = 0; i < object->size; i++)
        WRITE("%d,", object->bytes[i]);
    WRITE("}}; static constexpr auto &" RENAMED "%s = stored%d.value;", TOKEN(name)->text, name);
}

// What goes at the start of the body is known only once that is written.
static void write_body(Writer *writer, const Declarator *function) {
    Text *outer = writer->text, body = {0};
    writer->text = &body;
    write_tokens(writer, function->body + 1, function->after);
    writer->text = outer;
    WRITE(" {%s", text_string(&writer->rooms));
    if (writer->first_lack == 0)
        writer->first_lack = writer->lack;
    if (writer->lack != 0)
        WRITE(" extern __device__ void " LACKS "%d(); " LACKS "%d();", writer->lack, writer->lack);
    text_append(outer, body.bytes, body.size);
    outer->failed |= body.failed || writer->rooms.failed;
    text_free(&writer->rooms);
    text_free(&body);
}

// A GPU's compiler inlines every call, and a kernel has several. With the slow paths of a correctly
// rounded pow, that takes most of a minute. Names measure code and not tables.
static bool is_too_long_to_inline(const Writer *writer, const Declarator *function) {
    enum { MOST_NAMES = 150 };
    int names = 0;
    for (int at = function->body; at != 0 && at < function->after; at++)
        names += TOKEN(at)->role == ROLE_NAME;
    return names > MOST_NAMES;
}

// In C++, a constant without `extern` is its file's own.
static void write_declarator(Writer *writer, const Declaration *declaration,
                             const Declarator *declarator, bool defines, bool is_local) {
    bool is_type = declaration->is_typedef;
    const CToken *name = TOKEN(declarator->name);
    // NVRTC would define it as zeros.
    if (declaration->is_extern && !declarator->is_function && !name->in_system_header &&
        definition_of(writer->program, writer->unit, name->word) == NULL)
        writer->lack = declarator->name;
    if (!is_local && declarator->value != 0 && !declaration->is_static && !declaration->is_extern)
        WRITE(" extern");
    if (!is_type && (!is_local || declarator->is_function))
        WRITE(" __device__");
    if (defines && is_too_long_to_inline(writer, declarator))
        WRITE(" __attribute__((noinline))");
    write_specifiers(writer, declaration, "");
    writer->is_in_declarator = true;
    write_tokens(writer, declarator->first, declarator->end);
    writer->is_in_declarator = false;
    if (defines && declarator->body != 0) {
        write_body(writer, declarator);
        return;
    }
    if (defines)
        write_tokens(writer, declarator->end, declarator->after);
    WRITE(";");
}

// C++ lets no jump pass over an initialisation, so the variable is assigned instead.
static bool write_assigned(Writer *writer, const Declaration *declaration,
                           const Declarator *declarator) {
    int name = declarator->name;
    if (declaration->is_static || declarator->value == 0 || name == 0 || IS(name + 2, "]") ||
        IS(declaration->declarators - 1, "auto") ||
        !may_be_jumped_over(writer->program, writer->unit, declaration->first))
        return false;
    write_specifiers(writer, declaration, declarator->first == name ? "const" : "");
    write_tokens(writer, declarator->first,
                 name - (declarator->first < name && IS(name - 1, "const")));
    write_tokens(writer, name, declarator->end);
    WRITE(IS(declarator->value, "{") ? "; ulpscope_c::assign(" RENAMED "%s, "
                                     : "; (" RENAMED "%s = ",
          TOKEN(name)->text);
    write_tokens(writer, declarator->value, declarator->after);
    WRITE(");");
    return true;
}

static int write_local(Writer *writer, int at) {
    const CProgram *program = writer->program;
    Declaration declaration = declaration_at(program, at);
    if (declaration.members != 0)
        write_type(writer, &declaration, true);
    for (Declarator own = {0}; next_declarator(program, &declaration, &own);) {
        const Entity *outer = declaration.is_extern
                                  ? definition_of(program, writer->unit, TOKEN(own.name)->word)
                                  : NULL;
        const CObject *object =
            c_object_named(writer->objects, outer != NULL ? outer->declarator.name : own.name);
        if (object != NULL)
            write_stored(writer, &declaration, &own, object, true);
        else if (!write_assigned(writer, &declaration, &own) &&
                 (!declaration.is_extern || outer != NULL || !c_library_has(TOKEN(own.name)->text)))
            write_declarator(writer, &declaration, &own, true, true);
    }
    return declaration.end;
}
// NOLINTEND(misc-no-recursion)

static bool is_first_in_its_file(const CProgram *program, const Entity *entity) {
    return entity->earlier == 0 || program->entities.items[entity->earlier].unit != entity->unit;
}

static void write_entity(Writer *writer, const Entity *entity) {
    const Declarator *declarator = &entity->declarator;
    const CToken *name = TOKEN(declarator->name);
    const Entity *definition = definition_of(writer->program, entity->unit, name->word);
    const CObject *object =
        definition != NULL ? c_object_named(writer->objects, definition->declarator.name) : NULL;
    if (declarator->end == 0 || (definition == NULL && c_library_has(name->text)))
        return;
    write_place(writer, entity->declaration.first);
    if (object == NULL)
        write_declarator(writer, &entity->declaration, declarator, entity == definition, false);
    else if (is_first_in_its_file(writer->program, entity))
        write_stored(writer, &entity->declaration, declarator, object, false);
}

// A function of the library may be named as a built-in one, which needs no declaration.
static void write_library(const CProgram *program, const bool *needed, Text *text) {
    TextList written = {0};
    FOR_EACH (entity, program->entities) {
        const Declarator *own = &entity->declarator;
        if (!needed[entity - program->entities.items])
            continue;
        if (entity->alias != 0 &&
            entity == definition_of(program, entity->unit, program->tokens[own->name].word))
            text_print(text, "#define " RENAMED "%s " RENAMED "%s\n",
                       program->tokens[own->name].text, program->words.texts[entity->alias]);
        for (int at = own->first; at < own->after; at++) {
            const char *name = program->tokens[at].text;
            bool is_built_in = starts_with(name, "__builtin_");
            name += is_built_in ? strlen("__builtin_") : 0;
            if (program->tokens[at].role != ROLE_NAME || text_list_has(&written, name) ||
                (!is_built_in &&
                 definition_of(program, entity->unit, program->tokens[at].word) != NULL))
                continue;
            text_list_add(&written, name);
            write_library_function(name, text);
        }
    }
    text->failed |= written.failed;
    text_list_free(&written);
}

Rewriting c_to_cpp(const CProgram *program, const bool *needed, const CObjects *objects,
                   Text *text) {
    Writer own = {program, objects, text, .lacks = calloc(program->entities.count, sizeof(int)),
                  .write_local = write_local};
    Writer *writer = &own;
    text->failed |= writer->lacks == NULL;
    write_device_source(text, C_RUNTIME);
    WRITE("namespace ulpscope_c {\n");
    write_library(program, needed, text);
    WRITE("namespace file0 { extern \"C\" {");
    int type = 0, type_lack = 0; // of the last declaration that defined one
    for (size_t i = 1; i < program->entities.count && writer->lacks != NULL; i++) {
        const Entity *entity = &program->entities.items[i];
        if (!needed[i])
            continue;
        if (entity->unit != writer->unit)
            WRITE("}} namespace file%d { extern \"C\" {", writer->unit = entity->unit);
        writer->lack = 0;
        if (entity->declaration.members != 0 && entity->declaration.members != type) {
            write_type(writer, &entity->declaration, false);
            type = entity->declaration.members;
            type_lack = writer->lack;
        }
        writer->lack = entity->declaration.members != 0 ? type_lack : 0;
        write_entity(writer, entity);
        writer->lack = entity->constructor != 0 ? entity->constructor : writer->lack;
        // A function has its own call of LACKS, and so its callers need none.
        writer->lacks[i] = entity->declarator.is_function ? 0 : writer->lack;
    }
    WRITE("}}}\n#line 1 \"<ulpscope>\"\n");
    text->failed |= writer->types.failed;
    text_list_free(&writer->types);
    text_free(&writer->rooms);
    free(writer->lacks);
    return (Rewriting){writer->first_lack, writer->approximate_call};
}

const char *lack_at(const CProgram *program, int at) {
    const CToken *token = &program->tokens[at];
    if (token->lack != NULL)
        return token->lack;
    if (list_has("constructor __constructor__", token->text))
        return "a constructor for a variable of this function";
    if (token->role == ROLE_NAME)
        return "an object that no .c file defines";
    if (token_is(program, at, "asm"))
        return "inline assembly";
    if (token_is(program, at, "__attribute__"))
        return "a vector type, as intrinsics do, or an attribute such as packed, mode or cleanup";
    if (token_is(program, at, "return"))
        return "a return from within an expression";
    if (token_is(program, at, "{"))
        return "designators of a kind that only a static object may have";
    return token_is(program, at, "_BitInt") ? "a _BitInt of other than 128 bits" : "long double";
}
