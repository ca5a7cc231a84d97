#include "providers/base/prototype.h"

#include <ctype.h>
#include <string.h>

Prototype prototype_of(const Function *function, const char *value, const char *integer) {
    // The result and then the parameters: v is a value of the signature, n `integer`, i int and 0
    // void. Capitals are pointers.
    static const char *const LETTERS[] = {
        [SHAPE_UNARY] = "vv",
        [SHAPE_BINARY] = "vvv",
        [SHAPE_TERNARY] = "vvvv",
        [SHAPE_INT_FIRST] = "viv",
        [SHAPE_INT_SECOND] = "vvn",
        [SHAPE_TO_INT] = "iv",
        [SHAPE_SINCOS_SIN] = "0vVV",
        [SHAPE_SINCOS_COS] = "0vVV",
        [SHAPE_FREXP_FRACTION] = "vvI",
        [SHAPE_FREXP_EXPONENT] = "vvI",
        [SHAPE_MODF_FRACTION] = "vvV",
        [SHAPE_MODF_INTEGRAL] = "vvV",
        [SHAPE_REMQUO_REMAINDER] = "vvvI",
        [SHAPE_REMQUO_QUOTIENT] = "vvvI",
    };
    const char *letters = LETTERS[function->operation->shape];
    const Signature *signature = &function->signature;
    // Of two results, the one that is tested need not be the one that is returned.
    FormatId returned = *function->operation->result != '\0' ? function->format : signature->result;
    Prototype prototype = {*letters == 'v'   ? c_type(function, returned, value)
                           : *letters == 'i' ? "int"
                                             : "void",
                           ""};
    for (const char *letter = letters + 1; *letter != '\0'; letter++) {
        size_t used = strlen(prototype.parameters);
        print_to(prototype.parameters + used, sizeof prototype.parameters - used, "%s%s%s",
                 used > 0 ? ", " : "",
                 *letter == 'v'
                     ? c_type(function, signature->arguments[letter - letters - 1], value)
                 : *letter == 'V' ? value
                 : *letter == 'n' ? integer
                                  : "int",
                 isupper(*letter) ? " *" : "");
    }
    return prototype;
}

// C23's pown takes a long long, and OpenCL's an int.
const char *const *integer_types(const Function *function) {
    static const char *const TYPES[] = {"long long", "long", "int", NULL};
    return function->operation->shape == SHAPE_INT_SECOND ? TYPES : TYPES + 2;
}

void describe_misfit(const Function *function, const char *symbol, const char *value, Text *text) {
    Prototype wanted = prototype_of(function, value, "int");
    text_print(text, "to be tested as %s, %s must be %s %s(%s)", function->symbol, symbol,
               wanted.result, symbol, wanted.parameters);
}
