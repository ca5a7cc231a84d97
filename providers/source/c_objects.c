#include "providers/source/c_objects.h"

#include <ctype.h>
#include <dlfcn.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "support/new_file.h"

// The linker gathers the records of all files in one section, and marks its ends. Its size is a
// power of two, so that no alignment leaves gaps.
typedef struct {
    const unsigned char *bytes;
    size_t size, name, unused;
} Record;

static const char RECORD[] =
    " static const struct { const volatile void *bytes; unsigned long size, name, unused; } "
    "ulpscope_record_%d __attribute__((used, section(\"ulpscope_records\"))) = "
    "{&%s, sizeof %s, %d};";

static const char ENDS[] = "\nextern char __start_ulpscope_records[], __stop_ulpscope_records[];\n"
                           "__attribute__((visibility(\"default\"))) void *ulpscope_ends[] = "
                           "{__start_ulpscope_records, __stop_ulpscope_records};\n";

static bool is_number(const CToken *token) {
    return isdigit((unsigned char)token->text[*token->text == '.']);
}

bool is_wide_number(const CToken *token) {
    const char *text = token->text;
    bool is_hex = starts_with(text, "0x") || starts_with(text, "0X");
    return is_number(token) && strpbrk(text, is_hex ? "pP" : ".eE") != NULL &&
           strchr("lLqQwW", text[strlen(text) - 1]) != NULL;
}

// NVRTC takes a conversion to float for no constant if it underflows or overflows.
static bool is_beyond_floats(const CToken *token) {
    double value = strtod(token->text, NULL);
    return value > FLT_MAX || (value > 0 && value < FLT_TRUE_MIN);
}

// Such an object stays as it is written, which saves a compilation, and keeps an integer constant.
static bool is_plain(const CProgram *program, const Declaration *declaration,
                     const Declarator *declarator) {
    bool of_doubles = token_is(program, declaration->declarators - 1, "double");
    for (int at = declarator->value; at != 0 && at < declarator->after; at++) {
        const CToken *token = &program->tokens[at];
        if (is_number(token) ? is_wide_number(token) || (!of_doubles && is_beyond_floats(token))
                             : token->role != ROLE_SYMBOL || !strchr("{}(),+-<", *token->text))
            return false;
    }
    return true;
}

// A file's text with records put in.
typedef struct {
    Text text;
    const char *rest; // of the original
    int count;
} Copy;

static void add_record(const CProgram *program, const Declaration *declaration,
                       const Declarator *declarator, Copy *copy) {
    const char *end = program->tokens[declaration->end - 1].end;
    const char *name = program->tokens[declarator->name].text;
    if (is_plain(program, declaration, declarator) || end == NULL || end < copy->rest)
        return;
    text_append(&copy->text, copy->rest, (size_t)(end - copy->rest));
    text_print(&copy->text, RECORD, declarator->name, name, name, declarator->name);
    copy->rest = end;
    copy->count++;
}

// A static function that nothing calls would be left out, with its records.
static void add_records_within(const CProgram *program, const Declarator *function, Copy *copy) {
    int before = copy->count;
    for (int at = function->body; at < function->after; at++) {
        if (!starts_with_keyword(program, at, "static"))
            continue;
        Declaration local = declaration_at(program, at);
        for (Declarator own = {0}; next_declarator(program, &local, &own);)
            add_record(program, &local, &own, copy);
    }
    const char *end = program->tokens[function->after - 1].end;
    if (copy->count == before || end < copy->rest)
        return;
    text_append(&copy->text, copy->rest, (size_t)(end - copy->rest));
    text_print(&copy->text, " void *ulpscope_caller_%d = (void *)%s;", function->name,
               program->tokens[function->name].text);
    copy->rest = end;
}

static Copy with_records(const CProgram *program, const bool *needed, int unit) {
    Copy copy = {.rest = text_string(&program->units.items[unit].code)};
    bool is_needed = false;
    FOR_EACH (entity, program->entities) {
        if (entity->unit != unit || !needed[entity - program->entities.items])
            continue;
        is_needed = true;
        if (entity->declarator.body != 0)
            add_records_within(program, &entity->declarator, &copy);
        else
            add_record(program, &entity->declaration, &entity->declarator, &copy);
    }
    if (is_needed)
        text_print(&copy.text, "%s%s", copy.rest, unit == 0 ? ENDS : "");
    return copy;
}

static bool holds_address(const Record *record) {
    for (size_t at = 0; at + sizeof(void *) <= record->size; at += sizeof(void *)) {
        void *word = NULL;
        Dl_info found;
        memcpy((void *)&word, record->bytes + at, sizeof word);
        if ((uintptr_t)word >> 48 == 0 && word != NULL && dladdr(word, &found) != 0)
            return true;
    }
    return false;
}

static bool read_records(const char *path, CObjects *objects, Error *error) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const Record *const *ends =
        library != NULL ? (const Record *const *)dlsym(library, "ulpscope_ends") : NULL;
    if (ends == NULL)
        error_set(error, ERROR_FAILED, "cannot read its tables: %s", dlerror());
    for (const Record *record = ends != NULL ? ends[0] : NULL; ends != NULL && record < ends[1];
         record++)
        if (record->size > 0 && !holds_address(record))
            LIST_ADD(&objects->arena, *objects,
                     {(int)record->name, arena_copy(&objects->arena, record->bytes, record->size),
                      record->size});
    if (library != NULL)
        dlclose(library);
    return ends != NULL && (!objects->arena.failed || fail_for_memory(error));
}

// The linker drops the functions, so they need no library.
bool c_objects_find(const CProgram *program, const bool *needed, const Command *compiler,
                    CObjects *objects, Error *error) {
    Path scratch;
    if (!make_scratch(scratch, error))
        return false;
    const char *library = PRINTED("%s/objects.so", scratch);
    Command command = *compiler;
    COMMAND_ADD(&command, "-O0", "-w", "-fno-lto", "-shared", "-nostdlib", "-fvisibility=hidden",
                "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "-o", library);
    bool done = true;
    int count = 0;
    for (int unit = 0; done && (size_t)unit < program->units.count; unit++) {
        Copy copy = with_records(program, needed, unit);
        const char *path = arena_print(&objects->arena, "%s/%d.i", scratch, unit);
        count += copy.count;
        if (copy.text.failed || objects->arena.failed)
            done = fail_for_memory(error);
        else if (copy.text.size > 0 &&
                 (done = write_file(path, copy.text.bytes, copy.text.size, error)))
            COMMAND_ADD(&command, path);
        text_free(&copy.text);
    }
    done = done && (count == 0 ||
                    (command_run(&command, NULL, error) && read_records(library, objects, error)));
    remove_scratch(scratch);
    return done;
}

const CObject *c_object_named(const CObjects *objects, int name) {
    FOR_EACH (object, *objects)
        if (object->name == name)
            return object;
    return NULL;
}
