#include "device_code/functions/function.h"

#include <ctype.h>
#include <pthread.h>
#include <string.h>

#include "support/assert.h"
#include "support/text.h"

#define IS_SCREEN(name) (__builtin_strcmp(name, "no_screen") != 0)
#define IF_FORMULA(text) (__builtin_strncmp(text, "FORMULA(", 8) == 0 ? (text) : NULL)
#define OPERATION_ROW(id, stem, result, shape, screen, reference, ...) \
    {#id,                                                              \
     stem,                                                             \
     result,                                                           \
     "",                                                               \
     SHAPE_##shape,                                                    \
     #shape,                                                           \
     IS_SCREEN(#screen) || IF_FORMULA(#reference) != NULL,             \
     .screen_name = #screen,                                           \
     .formula_text = IF_FORMULA(#reference)},
static Operation table[] = {OPERATION_TABLE(OPERATION_ROW)};

// C23's and LLVM's, whose names are a prefix, the operation and a suffix.
static const OperationId NARROWED[] = {OPERATION_add, OPERATION_sub, OPERATION_mul,
                                       OPERATION_div, OPERATION_fma, OPERATION_sqrt};
static const struct {
    const char *prefix, *suffix;
    FormatId to, from;
} NARROWINGS[] = {
    {"f", "", FORMAT_F32, FORMAT_F64},
    {"f32", "f64", FORMAT_F32, FORMAT_F64},
    {"f16", "", FORMAT_F16, FORMAT_F64},
    {"f16", "f64", FORMAT_F16, FORMAT_F64},
    {"f16", "f", FORMAT_F16, FORMAT_F32},
    {"f16", "f32", FORMAT_F16, FORMAT_F32},
    {"bf16", "", FORMAT_BF16, FORMAT_F64},
    {"bf16", "f", FORMAT_BF16, FORMAT_F32},
    {"f", "l", FORMAT_F32, FORMAT_LONG_DOUBLE},
    {"d", "l", FORMAT_F64, FORMAT_LONG_DOUBLE},
    {"f16", "l", FORMAT_F16, FORMAT_LONG_DOUBLE},
    {"bf16", "l", FORMAT_BF16, FORMAT_LONG_DOUBLE},
    {"f", "f128", FORMAT_F32, FORMAT_F128},
    {"f32", "f128", FORMAT_F32, FORMAT_F128},
    {"d", "f128", FORMAT_F64, FORMAT_F128},
    {"f64", "f128", FORMAT_F64, FORMAT_F128},
    {"f16", "f128", FORMAT_F16, FORMAT_F128},
    {"bf16", "f128", FORMAT_BF16, FORMAT_F128},
    {"f64x", "f128", FORMAT_LONG_DOUBLE, FORMAT_F128},
};
static const FormatId TOWARD_FORMATS[] = {FORMAT_F16, FORMAT_BF16, FORMAT_F32, FORMAT_F64,
                                          FORMAT_LONG_DOUBLE};

enum { TABLE_SIZE = OPERATION_COUNT * FLOAT_FORMAT_COUNT, MAX_DEFINED = 384 };
_Static_assert(TABLE_SIZE + COUNT_OF(NARROWINGS) * COUNT_OF(NARROWED) + COUNT_OF(TOWARD_FORMATS) +
                       FORMAT_COUNT * FORMAT_COUNT + 8 * COMPLEX_END + MAX_DEFINED <=
                   MAX_FUNCTIONS,
               "all fit");
static Function functions[MAX_FUNCTIONS];
static Operation defined[MAX_DEFINED];
static int built_in_count, operations_defined;
static _Atomic int defined_count;
static const Function *conversions[FORMAT_COUNT][FORMAT_COUNT];

// Every process makes thousands of names, for which snprintf() would take a millisecond.
static void join(char *name, size_t size, const char *first, const char *second,
                 const char *third) {
    assert(strlen(first) + strlen(second) + strlen(third) < size);
    stpcpy(stpcpy(stpcpy(name, first), second), third);
}
#define JOIN(name, ...) join(name, sizeof(name), __VA_ARGS__)

// No screen is fine enough for an extended format. For a function whose operation is complete.
static void drop_screen_if_extended(Function *function) {
    static Operation copies[MAX_FUNCTIONS];
    static int count;
    if (!has_extended(function->signature) || !function->operation->has_screen)
        return;
    copies[count] = *function->operation;
    copies[count].has_screen = false;
    function->operation = &copies[count++];
}

// With no name yet.
static Function *add_built_in(const Operation *operation, OperationId id, FormatId format,
                              Signature signature, const Properties *properties) {
    Function *function = &functions[built_in_count];
    *function = (Function){.signature = signature,
                           .format = format,
                           .operation = operation,
                           .id = id,
                           .properties = properties,
                           .index = built_in_count++};
    return function;
}

static void add_operation(OperationId id) {
    Operation *operation = &table[id];
    const char *dot = *operation->result != '\0' ? "." : "";
    bool is_reentrant = same_text(operation->stem, "lgamma_r"); // its twin is lgammaf_r
    JOIN(operation->name, operation->stem, dot, operation->result);
    for (FormatId format = 0; format < (FormatId)FLOAT_FORMAT_COUNT; format++) {
        Function *function =
            add_built_in(operation, id, format, signature_of(operation->shape, format),
                         operation_properties(id));
        JOIN(function->symbol, is_reentrant ? "lgamma" : operation->stem, format_suffix(format),
             is_reentrant ? "_r" : "");
        JOIN(function->name, function->symbol, dot, operation->result);
    }
}

static void add_conversion(FormatId from, FormatId to) {
    static const Operation CONVERT = {.id = "convert",
                                      .stem = "convert",
                                      .result = "",
                                      .name = "convert",
                                      .shape = SHAPE_UNARY,
                                      .shape_name = "UNARY",
                                      .has_screen = true,
                                      .screen_name = "no_screen"}; // see conversion_value()
    static const Properties RISES = {.symmetry = SYMMETRY_ODD,
                                     .least = -__builtin_inf(),
                                     .most = __builtin_inf(),
                                     .monotonic = {{-__builtin_inf(), __builtin_inf(), 1}}};
    Signature signature = signature_of(SHAPE_UNARY, from);
    signature.result = to;
    Function *function = add_built_in(&CONVERT, OPERATION_convert, from, signature,
                                      from == FORMAT_E8M0 || to == FORMAT_E8M0 ? NULL : &RISES);
    JOIN(function->symbol, format_name(from), "_to_", format_name(to));
    JOIN(function->name, function->symbol, "", "");
    conversions[from][to] = function;
}

// An operation of the table with another format in its signature, which the caller sets. It keeps
// the id, and so the reference, screen and rules, but has a stem of its own, by which providers and
// profiles know it.
static Function *add_variant(OperationId id, FormatId format, Operation *operation,
                             const char *prefix, const char *stem, const char *suffix) {
    const Function *usual = &functions[id * FLOAT_FORMAT_COUNT + format];
    *operation = table[id];
    Function *function = add_built_in(operation, id, format, usual->signature, usual->properties);
    JOIN(operation->stem, prefix, stem, suffix);
    JOIN(operation->name, operation->stem, "", "");
    JOIN(function->symbol, operation->stem, "", "");
    JOIN(function->name, operation->stem, "", "");
    return function;
}

// fadd is add with its result rounded once to a narrower format.
static void add_narrowings(void) {
    static Operation operations[COUNT_OF(NARROWINGS)][COUNT_OF(NARROWED)];
    for (size_t i = 0; i < COUNT_OF(NARROWINGS); i++)
        for (size_t k = 0; k < COUNT_OF(NARROWED); k++) {
            add_variant(NARROWED[k], NARROWINGS[i].from, &operations[i][k], NARROWINGS[i].prefix,
                        table[NARROWED[k]].stem, NARROWINGS[i].suffix)
                ->signature.result = NARROWINGS[i].to;
            operations[i][k].narrows = true;
        }
}

// nexttoward is nextafter with a long double for y.
static void add_nexttoward(void) {
    static Operation operation;
    for (size_t i = 0; i < COUNT_OF(TOWARD_FORMATS); i++) {
        Function *function =
            add_variant(OPERATION_nextafter, TOWARD_FORMATS[i], &operation, "", "nexttoward", "");
        function->signature.arguments[1] = FORMAT_LONG_DOUBLE;
        JOIN(function->symbol, operation.stem, format_suffix(function->format), "");
        JOIN(function->name, function->symbol, "", "");
    }
}

#define COMPLEX_PART(word, part, suffix, kind) \
    {.id = #word "_" part,                     \
     .stem = #word,                            \
     .result = (part),                         \
     .name = #word suffix,                     \
     .shape = SHAPE_##kind,                    \
     .shape_name = #kind,                      \
     .screen_name = "no_screen",               \
     .complex_id = COMPLEX_##word}
#define PARTS_OF_REAL(stem) COMPLEX_PART(stem, "", "", FROM_COMPLEX)
#define PARTS_OF_COMPLEX(stem) \
    COMPLEX_PART(stem, "re", ".re", COMPLEX_RE), COMPLEX_PART(stem, "im", ".im", COMPLEX_IM)
#define PARTS_OF_POWER(stem) \
    COMPLEX_PART(stem, "re", ".re", POWER_RE), COMPLEX_PART(stem, "im", ".im", POWER_IM)
#define COMPLEX_ROW(stem, kind) {PARTS_OF_##kind(stem)},
static const Operation COMPLEX_PARTS[][2] = {COMPLEX_TABLE(COMPLEX_ROW)};
static const FormatId COMPLEX_FORMATS[] = {FORMAT_F32, FORMAT_F64, FORMAT_LONG_DOUBLE, FORMAT_F128};

// Those that only move bits may raise no flag. Of signalling NaNs, Annex G says nothing.
static void add_complex(const Operation *parts, FormatId format) {
    int traits = DROPS_NAN | (list_has("cimag conj cproj creal", parts->stem) ? BASIC : 0);
    for (const Operation *part = parts; part < parts + 2 && part->result != NULL; part++) {
        Function *function = add_built_in(part, operation_with(traits), format,
                                          signature_of(part->shape, format), NULL);
        JOIN(function->symbol, part->stem, format_suffix(format), "");
        JOIN(function->name, function->symbol, *part->result != '\0' ? "." : "", part->result);
    }
}

static void add_all_built_in(void) {
    for (OperationId id = 0; id < OPERATION_COUNT; id++)
        add_operation(id);
    add_narrowings();
    add_nexttoward();
    for (size_t i = 0; i < COUNT_OF(COMPLEX_PARTS); i++)
        for (size_t k = 0; k < COUNT_OF(COMPLEX_FORMATS); k++)
            add_complex(COMPLEX_PARTS[i], COMPLEX_FORMATS[k]);
    for (FormatId from = 0; from < FORMAT_COUNT; from++)
        for (FormatId to = 0; to < FORMAT_COUNT; to++)
            if (from != to && !(is_integer_format(from) && is_integer_format(to)))
                add_conversion(from, to);
    for (int i = 0; i < built_in_count; i++)
        drop_screen_if_extended(&functions[i]);
}

const Function *all_functions(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_all_built_in);
    return functions;
}

int function_count(void) {
    all_functions();
    return built_in_count + defined_count;
}

const Function *conversion_between(FormatId from, FormatId to) {
    all_functions();
    return conversions[from][to];
}

// A name goes into generated code and into patterns. Libraries are searched by the names of the
// table's operations, so no other function may bear one.
static bool check_name(const char *name, bool of_operation, Error *error) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (length == 0 || name[length] != '\0' || isdigit((unsigned char)*name) ||
        length >= sizeof functions->symbol)
        return fail(error, ERROR_USAGE, "'%s' is not an identifier of at most %zu characters", name,
                    sizeof functions->symbol - 1);
    bool taken = same_text(name, "all") || same_text(name, "complex") || same_text(name, "convert");
    for (int i = 0; i < (of_operation ? TABLE_SIZE : function_count()); i++)
        taken |= same_text(name, all_functions()[i].symbol);
    return !taken || fail(error, ERROR_USAGE, "the name %s is taken", name);
}

// FORMAT_COUNT if it is no signature, or has no floating-point format.
static FormatId first_float_format(const Signature *signature) {
    if (signature->arity < 1 || signature->arity > MAX_ARITY)
        return FORMAT_COUNT;
    FormatId found = FORMAT_COUNT;
    for (int i = signature->arity; i >= 0; i--) {
        FormatId format = i < signature->arity ? signature->arguments[i] : signature->result;
        if ((unsigned)format >= FORMAT_COUNT)
            return FORMAT_COUNT;
        found = format_of(format).kind != KIND_INTEGER ? format : found;
    }
    return found;
}

// The function of the table that has this operation and these arguments, and another floating-point
// result. nextafter's exact value depends on its format, so it has no such variant.
static const Function *with_usual_result(const char *stem, Signature signature, FormatId format) {
    for (OperationId id = 0; id < OPERATION_COUNT; id++) {
        const Function *usual = function_in_format(id, format);
        if (same_text(stem, usual->operation->stem) && *usual->operation->result == '\0' &&
            !operation_is(id, BY_FORMAT) && signature.arity == usual->signature.arity &&
            memcmp(signature.arguments, usual->signature.arguments,
                   (size_t)signature.arity * sizeof(FormatId)) == 0 &&
            usual->signature.result == format && signature.result != format &&
            !is_integer_format(signature.result) && signature.result != FORMAT_E8M0)
            return usual;
    }
    return NULL;
}

static void make_by_value(Operation *operation, const char *stem, int arity) {
    static const Shape SHAPES[MAX_ARITY] = {SHAPE_UNARY, SHAPE_BINARY, SHAPE_TERNARY,
                                            SHAPE_QUATERNARY};
    static const char *const NAMES[MAX_ARITY] = {"UNARY", "BINARY", "TERNARY", "QUATERNARY"};
    operation->result = "";
    operation->shape = SHAPES[arity - 1];
    operation->shape_name = NAMES[arity - 1];
    PRINT_TO(operation->id, "%s", stem);
    PRINT_TO(operation->stem, "%s", stem);
    PRINT_TO(operation->name, "%s", stem);
}

// The id of a user's formula holds its index above its traits, so that a Task can name its screen.
enum { INDEX_UNIT = 1 << 12 };

const Function *function_with_id(OperationId id) {
    return id < OPERATION_COUNT ? function_in_format(id, FORMAT_F64)
                                : &all_functions()[(id - OPERATION_COUNT) / INDEX_UNIT];
}

OperationId without_index(OperationId id) {
    return id < OPERATION_COUNT ? id : operation_with((int)(id - OPERATION_COUNT) % INDEX_UNIT);
}

bool has_composed_screen(const Function *function) {
    const Operation *operation = function->operation;
    return operation->has_screen && operation->formula_text != NULL &&
           (operation->definition != NULL || same_text(operation->screen_name, "no_screen"));
}

const Function *add_in_every_format(Operation *operation, const char *name, int arity, int traits,
                                    Error *error) {
    int first = function_count();
    if (first + FLOAT_FORMAT_COUNT > MAX_FUNCTIONS) {
        error_set(error, ERROR_USAGE, "one process has room for only %d different definitions",
                  (MAX_FUNCTIONS - built_in_count) / FLOAT_FORMAT_COUNT);
        return NULL;
    }
    make_by_value(operation, name, arity);
    operation->has_screen = true;
    operation->screen_name = operation->id;
    for (FormatId format = 0; format < (FormatId)FLOAT_FORMAT_COUNT; format++) {
        Function *function = &functions[first + (int)format];
        *function = (Function){.signature = signature_of(operation->shape, format),
                               .format = format,
                               .operation = operation,
                               .id = operation_with(traits + first * INDEX_UNIT),
                               .index = first + (int)format};
        JOIN(function->symbol, name, format_suffix(format), "");
        JOIN(function->name, function->symbol, "", "");
        drop_screen_if_extended(function);
    }
    defined_count += FLOAT_FORMAT_COUNT;
    return &functions[first];
}

const Function *function_define(const FunctionDefinition *definition, Error *error) {
    const char *name = definition->name;
    const char *stem = definition->operation != NULL ? definition->operation : name;
    FormatId format = first_float_format(&definition->signature);
    const Function *usual = definition->reference == NULL && format != FORMAT_COUNT
                                ? with_usual_result(stem, definition->signature, format)
                                : NULL;
    bool ok = check_name(name, false, error) &&
              (format != FORMAT_COUNT ||
               fail(error, ERROR_USAGE, "%s needs 1 to %d arguments, and a floating-point format",
                    name, MAX_ARITY)) &&
              (usual != NULL || definition->reference != NULL ||
               fail(error, ERROR_USAGE, "%s has no reference", name)) &&
              (usual != NULL || check_name(stem, true, error)) &&
              ((operations_defined < MAX_DEFINED && function_count() < MAX_FUNCTIONS) ||
               fail(error, ERROR_USAGE, "more than %zu functions are defined", COUNT_OF(defined)));
    if (!ok)
        return NULL;
    Operation *operation = &defined[operations_defined++];
    if (usual != NULL) {
        *operation = *usual->operation;
    } else {
        make_by_value(operation, stem, definition->signature.arity);
        operation->reference = definition->reference;
    }
    operation->has_screen &= !has_extended(definition->signature);
    int index = function_count();
    defined_count++;
    Function *function = &functions[index];
    *function = (Function){.signature = definition->signature,
                           .format = format,
                           .operation = operation,
                           .id = usual != NULL ? usual->id : operation_with(definition->traits),
                           .properties = usual != NULL ? usual->properties : definition->properties,
                           .index = index};
    for (int i = function->signature.arity; i < MAX_ARITY; i++)
        function->signature.arguments[i] = format;
    PRINT_TO(function->name, "%s", name);
    PRINT_TO(function->symbol, "%s", name);
    return function;
}

const Function *function_in_format(OperationId id, FormatId format) {
    return &all_functions()[id * FLOAT_FORMAT_COUNT + format];
}

const Function *function_named(const char *name) {
    for (int i = 0; i < function_count(); i++)
        if (same_text(all_functions()[i].name, name))
            return &functions[i];
    return NULL;
}

bool has_one_format(const Function *function) {
    Signature usual = signature_of(function->operation->shape, function->format);
    return memcmp(&usual, &function->signature, sizeof usual) == 0;
}

bool has_order(const Function *function) { return function->operation->shape == SHAPE_INT_FIRST; }

bool has_width(const Function *function) {
    return function->operation->shape == SHAPE_FROMFP || returns_intmax(function);
}

bool returns_intmax(const Function *function) {
    Shape shape = function->operation->shape;
    return shape == SHAPE_FROMFP_INTMAX || shape == SHAPE_FROMFP_UINTMAX;
}
