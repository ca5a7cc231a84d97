#include "device_code/functions/function.h"

#include <pthread.h>

#include "support/text.h"

#define IS_SCREEN(name) (__builtin_strcmp(name, "no_screen") != 0)
#define OPERATION_ROW(id, stem, result, shape, screen, ...) \
    {#id, stem, result, #shape, #screen, SHAPE_##shape, IS_SCREEN(#screen)},
static const Operation OPERATIONS[] = {OPERATION_TABLE(OPERATION_ROW)};

#define FORMAT_ROW(id, name, suffix, ...) {"FORMAT_" #id, name, suffix},
static const struct {
    const char *id, *name, *suffix;
} FORMATS[] = {FORMAT_TABLE(FORMAT_ROW)};

static Function functions[FUNCTION_COUNT];

static void name_functions(void) {
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        Function *function = &functions[i];
        const Operation *operation = &OPERATIONS[i / FLOAT_FORMAT_COUNT];
        function->id = (OperationId)(i / FLOAT_FORMAT_COUNT);
        function->operation = operation;
        function->format = (FormatId)(i % FLOAT_FORMAT_COUNT);
        function->signature = signature_of(operation->shape, function->format);
        PRINT_TO(function->symbol, "%s%s", operation->stem, FORMATS[function->format].suffix);
        PRINT_TO(function->name, "%s%s%s", function->symbol, *operation->result ? "." : "",
                 operation->result);
    }
}

const Function *all_functions(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, name_functions);
    return functions;
}

const Function *function_in_format(OperationId id, FormatId format) {
    return &all_functions()[id * FLOAT_FORMAT_COUNT + format];
}

const Function *function_named(const char *name) {
    for (int i = 0; i < FUNCTION_COUNT; i++)
        if (same_text(all_functions()[i].name, name))
            return &functions[i];
    return NULL;
}

const char *format_name(FormatId format) { return FORMATS[format].name; }
const char *format_id_name(FormatId format) { return FORMATS[format].id; }

bool format_named(const char *name, FormatId *format) {
    static const char *const OTHER_NAMES[FORMAT_COUNT] = {
        [FORMAT_F16] = "binary16 half float16",
        [FORMAT_BF16] = "bfloat16",
        [FORMAT_F32] = "binary32 float float32",
        [FORMAT_F64] = "binary64 double float64",
    };
    for (int i = 0; i < FLOAT_FORMAT_COUNT; i++)
        if (same_text(FORMATS[i].name, name) ||
            (OTHER_NAMES[i] != NULL && list_has(OTHER_NAMES[i], name))) {
            *format = (FormatId)i;
            return true;
        }
    return false;
}

void llvm_symbol(const Function *function, char symbol[32]) {
    if (function->format == FORMAT_BF16 && function->id != OPERATION_log)
        print_to(symbol, 32, "%sbf16", function->operation->stem);
    else
        print_to(symbol, 32, "%s", function->symbol);
}
