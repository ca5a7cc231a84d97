// Reads a profile's text: settings (key = value), format headings ([f32 f64]) and rows
// (functions: bound).
#include <stdlib.h>
#include <string.h>

#include "conformance/oracle/numbers.h"
#include "conformance/profiles/checks.h"
#include "conformance/profiles/clause.h"
#include "conformance/profiles/profile.h"
#include "support/text.h"
#include "support/text_lines.h"

#define ALL_FORMATS ((1U << FORMAT_COUNT) - 1)
#define SEPARATORS " \t,"
#define FOR_EACH_WORD(word, text)                                                        \
    for (char *rest = NULL, *(word) = strtok_r(text, SEPARATORS, &rest); (word) != NULL; \
         (word) = strtok_r(NULL, SEPARATORS, &rest))

static bool parse_forgiven(Rule *policy, char *list, Error *error) {
    FOR_EACH_WORD(word, list) {
        if (same_text(word, "overflow"))
            policy->forgives_overflow = true;
        else if (same_text(word, class_name(CLASS_ZERO_SIGN)))
            policy->forgiven_classes |= 1U << CLASS_ZERO_SIGN;
        else if (same_text(word, class_name(CLASS_WRONG_SIGN)))
            policy->forgiven_classes |= 1U << CLASS_WRONG_SIGN;
        else if (!same_text(word, "nothing"))
            return fail(error, ERROR_USAGE,
                        "cannot forgive '%s': choose from overflow, zero-sign, wrong-sign, nothing",
                        word);
    }
    return true;
}

static bool parse_checks(Rule *policy, char *list, Error *error) {
    FOR_EACH_WORD(word, list) {
        if (!add_named_check(policy, word, error))
            return false;
    }
    return true;
}

static bool parse_switch(const char *value, const char *off, const char *on, bool *flag,
                         Error *error) {
    *flag = same_text(value, on);
    return *flag || same_text(value, off) ||
           fail(error, ERROR_USAGE, "expected '%s' or '%s', not '%s'", off, on, value);
}

// A rule holds only so many clauses, and none may be dropped in silence.
static bool check_clause_counts(const Profile *profile, const ProfileRow *row, Error *error) {
    if (profile->row_count < MAX_CLAUSES)
        return true;
    const Function *end = all_functions() + function_count();
    for (const Function *function = all_functions(); function < end; function++) {
        if (!profile_row_names(row, function))
            continue;
        Rule rule = profile_rule(profile, function, ROUND_NEAREST, NULL);
        if (rule.clause_count == MAX_CLAUSES && !rule.clauses[MAX_CLAUSES - 1].everywhere)
            return fail(error, ERROR_USAGE, "%s has more than %d bounds", function->name,
                        MAX_CLAUSES);
    }
    return true;
}

static bool add_row(Profile *profile, const ProfileRow *row, Error *error) {
    enum { MAX_ROWS = 1024 };
    if (profile->row_count == MAX_ROWS)
        return fail(error, ERROR_USAGE, "more than %d rows", MAX_ROWS);
    if (!check_clause_counts(profile, row, error))
        return false;
    size_t count = profile->row_count;
    bool is_full = (count & (count - 1)) == 0; // the room doubles at each power of two
    ProfileRow *rows =
        is_full ? realloc(profile->rows, (2 * count + 1) * sizeof *row) : profile->rows;
    if (rows == NULL)
        return fail_for_memory(error);
    rows[profile->row_count++] = *row;
    profile->rows = rows;
    return true;
}

// NOLINTBEGIN(misc-no-recursion): a built-in profile may fall back on another, in no circle
static bool add_rows_of(Profile *profile, const char *name, Error *error) {
    const char *text = builtin_profile_text(name);
    Profile other = {0};
    bool added = text != NULL ? profile_parse(&other, text, name, error)
                              : fail(error, ERROR_USAGE, "'%s' is not a built-in profile", name);
    for (size_t i = 0; added && i < other.row_count; i++) {
        other.rows[i].inherited = true;
        added = add_row(profile, &other.rows[i], error);
    }
    profile_free(&other);
    return added;
}

static bool parse_setting(Profile *profile, const char *key, char *value, Error *error) {
    const struct {
        const char *key;
        char *field;
        size_t size;
    } texts[] = {
        {"name", profile->name, sizeof profile->name},
        {"summary", profile->summary, sizeof profile->summary},
        {"source", profile->source, sizeof profile->source},
        {"version", profile->version, sizeof profile->version},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (same_text(key, texts[i].key))
            return print_to(texts[i].field, texts[i].size, "%s", value) ||
                   fail(error, ERROR_USAGE, "the %s is longer than %zu bytes", key,
                        texts[i].size - 1);
    if (same_text(key, "forgive"))
        return parse_forgiven(&profile->policy, value, error);
    if (same_text(key, "check"))
        return parse_checks(&profile->policy, value, error);
    if (same_text(key, "tininess"))
        return set_tininess(&profile->policy, value, error);
    if (same_text(key, "gap-at-power-of-two"))
        return parse_switch(value, "above", "below", &profile->policy.smaller_gap, error);
    if (same_text(key, "exceptions"))
        return parse_switch(value, "annex-f", "ieee", &profile->policy.ieee_exceptions, error);
    if (same_text(key, "subnormals"))
        return parse_switch(value, "kept", "may-flush", &profile->policy.ftz, error);
    if (same_text(key, "integer-overflow"))
        return parse_switch(value, "open", "ptx", &profile->policy.ptx_integers, error);
    if (same_text(key, "otherwise"))
        return add_rows_of(profile, value, error);
    if (same_text(key, "rounding"))
        return parse_switch(value, "all", "nearest", &profile->nearest_only, error);
    return fail(error, ERROR_USAGE, "unknown setting '%s'", key);
}

static bool parse_heading(char *line, u32 *formats, Error *error) {
    if (!ends_with(line, "]"))
        return fail(error, ERROR_USAGE, "expected ] after the formats");
    line[strlen(line) - 1] = '\0';
    *formats = 0;
    FOR_EACH_WORD(word, line + 1) {
        FormatId format = FORMAT_F32;
        if (!same_text(word, "*") && !format_named(word, &format))
            return fail(error, ERROR_USAGE, "unknown format '%s'", word);
        *formats |= same_text(word, "*") ? ALL_FORMATS : 1U << format;
    }
    return *formats != 0 || fail(error, ERROR_USAGE, "no format between [ and ]");
}

static bool mark_operations(ProfileRow *row, const char *word, Error *error) {
    if (same_text(word, "*")) { // which takes in the functions that are defined later, too
        memset(row->functions, true, sizeof row->functions);
        row->wildcard = true;
        return true;
    }
    bool known = false, may_convert = strstr(word, "_to_") != NULL;
    const Function *all = all_functions();
    for (int i = 0, count = function_count(), named = false; i < count; i++) {
        const Operation *operation = all[i].operation;
        if (i == 0 || operation != all[i - 1].operation)
            named = *word == *operation->stem &&
                    (same_text(word, operation->stem) || same_text(word, operation->name));
        if (named || (may_convert && is_conversion(&all[i]) && same_text(word, all[i].name)))
            known = row->functions[i] = true;
    }
    for (int i = 0; i < function_count() && !known; i++) {
        const Function *function = &all_functions()[i];
        if (same_text(word, function->symbol))
            return fail(error, ERROR_USAGE, "write '%s' as %s, under the heading [%s]", word,
                        function->operation->stem, format_name(function->format));
    }
    return known ||
           fail(error, ERROR_USAGE, "unknown function '%s'; one of your own needs --define", word);
}

static bool parse_row(Profile *profile, char *names, const char *bound, u32 formats, Error *error) {
    ProfileRow row = {.formats = formats};
    if (*names == '\0')
        return fail(error, ERROR_USAGE, "expected functions before the colon");
    FOR_EACH_WORD(word, names) {
        if (!mark_operations(&row, word, error))
            return false;
    }
    if (!PRINT_TO(row.text, "%s", bound))
        return fail(error, ERROR_USAGE, "the bound is longer than %d bytes", PROFILE_TEXT - 1);
    return parse_clause(bound, &row.clause, error) && add_row(profile, &row, error);
}

static bool parse_line(Profile *profile, char *line, u32 *formats, Error *error) {
    for (char *hash = strchr(line, '#'); hash != NULL; hash = strchr(hash + 1, '#'))
        if (hash == line || hash[-1] == ' ' || hash[-1] == '\t') { // not one inside an address
            *hash = '\0';
            break;
        }
    line = trim(line);
    if (*line == '\0')
        return true;
    if (*line == '[')
        return parse_heading(line, formats, error);
    char *mark = line + strcspn(line, "=:");
    char kind = *mark;
    if (kind == '\0')
        return fail(error, ERROR_USAGE,
                    "expected 'functions: bound', 'setting = value' or '[formats]'");
    *mark = '\0';
    return kind == '=' ? parse_setting(profile, trim(line), trim(mark + 1), error)
                       : parse_row(profile, trim(line), trim(mark + 1), *formats, error);
}

bool profile_parse(Profile *profile, const char *text, const char *origin, Error *error) {
    u32 formats = ALL_FORMATS;
    char *copy = strdup(text);
    bool parsed = copy != NULL || fail_for_memory(error);
    char *rest = copy;
    for (int number = 1; parsed && rest != NULL; number++) {
        size_t row = profile->row_count;
        parsed = parse_line(profile, next_line(&rest), &formats, error) ||
                 fail_in_line(error, origin, (u64)number);
        for (; row < profile->row_count; row++)
            profile->rows[row].line = number;
    }
    free(copy);
    return parsed;
}
// NOLINTEND(misc-no-recursion)
