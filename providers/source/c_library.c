#include "providers/source/c_library.h"

#include <string.h>

#include "providers/source/source_prelude.h"
#include "providers/vendor/vendor_math.h"
#include "support/embedded.h"
#include "support/files.h"

static const Function *math_function(const char *name) {
    for (const Function *function = all_functions();
         *name != '_' && function < all_functions() + function_count(); function++)
        if (same_text(function->symbol, name) && has_one_format(function) &&
            (function->format == FORMAT_F32 || function->format == FORMAT_F64) &&
            list_has(COMMON_DEVICE_FUNCTIONS, function->operation->stem))
            return function;
    return NULL;
}

bool c_library_has(const char *name) {
    const EmbeddedFile *file = DEVICE_SOURCES;
    while (!same_text(file->name, C_RUNTIME))
        file++;
    char definition[128];
    return (PRINT_TO(definition, "OWN(%s)", name) && strstr(file->text, definition) != NULL) ||
           math_function(name) != NULL;
}

bool c_library_approximates(const char *name) {
    static const char EXACT[] =
        "ceil copysign fabs fdim floor fma fmax fmin fmod frexp ilogb ldexp llrint llround logb "
        "lrint lround modf nearbyint nextafter remainder remquo rint round scalbln scalbn sqrt "
        "trunc";
    const Function *function = math_function(name);
    return function != NULL && !list_has(EXACT, function->operation->stem);
}

void write_library_function(const char *name, Text *text) {
    const Function *function = math_function(name);
    if (function != NULL)
        write_forwarder(function, RENAMED, c_type(function, function->format, NULL), "", text);
}
