#include "tools/options/array_options.h"

#include <string.h>

#include "conformance/arrays/host_compare.h"
#include "conformance/oracle/numbers.h"
#include "support/text.h"

// Without --check, the tolerances say which; and with none of those, nothing is forgiven.
static bool choose_kind(const ArrayOptions *options, ulpscope_check_kind *kind, Error *error) {
    const char *name = options->check != NULL                           ? options->check
                       : options->rtol != NULL || options->atol != NULL ? "allclose"
                       : options->steps != NULL                         ? "steps"
                                                                        : "exact";
    for (*kind = ULPSCOPE_EXACT;
         *kind < ULPSCOPE_WHOLE && !same_text(check_kind_name(*kind), name);)
        ++*kind;
    return same_text(check_kind_name(*kind), name) ||
           fail(error, ERROR_USAGE,
                "--check: expected exact, allclose, relative, near, steps or whole, not '%s'",
                name);
}

static bool check_applies(bool given, const char *option, const char *kinds, const char *kind,
                          Error *error) {
    return !given || list_has(kinds, kind) ||
           fail(error, ERROR_USAGE, "%s is for --check %s, not %s", option, kinds, kind);
}

static bool parse_tolerance(const char *option, const char *text, double *value, Error *error) {
    return text == NULL || (parse_real(text, value) && *value >= 0) ||
           fail(error, ERROR_USAGE, "%s: expected a number that is not negative, not '%s'", option,
                text);
}

bool parse_array_check(const ArrayOptions *options, ulpscope_check *check, Error *error) {
    *check = (ulpscope_check){.kind = ULPSCOPE_EXACT};
    check->flags =
        (options->bitwise ? ULPSCOPE_BITWISE : 0) | (options->equal_nan ? ULPSCOPE_EQUAL_NAN : 0) |
        (options->equal_inf ? ULPSCOPE_EQUAL_INF : 0) | (options->quick ? ULPSCOPE_QUICK : 0);
    if (!choose_kind(options, &check->kind, error))
        return false;
    if (check->kind == ULPSCOPE_ALLCLOSE) { // as in NumPy
        check->rtol = 1e-5;
        check->atol = 1e-8;
    }
    const char *kind = check_kind_name(check->kind);
    const char *steps = options->steps != NULL ? options->steps : options->tol;
    if (!check_applies(options->rtol != NULL, "--rtol", "allclose", kind, error) ||
        !check_applies(options->atol != NULL, "--atol", "allclose", kind, error) ||
        !check_applies(options->tol != NULL, "--tol", "relative, near or steps", kind, error) ||
        !check_applies(options->steps != NULL, "--steps", "steps", kind, error) ||
        !check_applies(options->bitwise, "--bitwise", "exact", kind, error))
        return false;
    if (options->steps != NULL && options->tol != NULL)
        return fail(error, ERROR_USAGE, "give --steps or --tol, not both");
    if (list_has("relative near steps", kind) && steps == NULL)
        return fail(error, ERROR_USAGE, "--check %s needs --tol", kind);
    if (check->kind == ULPSCOPE_STEPS)
        return parse_count(steps, &check->steps) ||
               fail(error, ERROR_USAGE, "expected a whole number of steps, not '%s'", steps);
    return parse_tolerance("--rtol", options->rtol, &check->rtol, error) &&
           parse_tolerance("--atol", options->atol, &check->atol, error) &&
           parse_tolerance("--tol", options->tol, &check->tol, error);
}

// NumPy's names will do too.
static bool parse_type(const char *text, size_t length, ulpscope_type *type, Error *error) {
    static const char *const PREFIXES[][2] = {{"float8_", ""},  {"bfloat", "bf"}, {"float", "f"},
                                              {"complex", "c"}, {"uint", "u"},    {"int", "i"},
                                              {"", ""}};
    size_t i = 0;
    while (!starts_with(text, PREFIXES[i][0]))
        i++;
    char name[64];
    PRINT_TO(name, "%s%.*s", PREFIXES[i][1], (int)(length - strlen(PREFIXES[i][0])),
             text + strlen(PREFIXES[i][0]));
    return element_type_named(same_text(name, "e4m3fn") ? "e4m3" : name, type) ||
           fail(error, ERROR_USAGE,
                "--type: unknown type '%.*s'. There are f16, bf16, f32, f64, e4m3, e5m2, e4m3fnuz, "
                "e5m2fnuz, c64, c128, i8 to i64 and u8 to u64",
                (int)length, text);
}

bool parse_array_types(const ArrayOptions *options, ulpscope_type types[2], Error *error) {
    types[0] = types[1] = 0;
    if (options->type == NULL)
        return true;
    size_t length = strcspn(options->type, ",");
    const char *second = options->type[length] == ',' ? options->type + length + 1 : options->type;
    return parse_type(options->type, length, &types[0], error) &&
           parse_type(second, strlen(second), &types[1], error);
}

bool parse_array_shape(const ArrayOptions *options, ArrayForm *form, Error *error) {
    char copy[256];
    *form = (ArrayForm){.dimensions = options->shape != NULL ? 0 : -1};
    bool ok = options->shape == NULL || PRINT_TO(copy, "%s", options->shape);
    for (char *rest = options->shape != NULL ? copy : NULL; ok && rest != NULL;) {
        u64 length = 0;
        ok = form->dimensions < ULPSCOPE_MAX_DIMENSIONS &&
             parse_count(trim(strsep(&rest, ",x")), &length) && length <= INT64_MAX;
        if (ok)
            form->shape[form->dimensions++] = (int64_t)length;
    }
    return ok || fail(error, ERROR_USAGE, "--shape: expected up to %d lengths, as 3,4, not '%s'",
                      ULPSCOPE_MAX_DIMENSIONS, options->shape);
}
