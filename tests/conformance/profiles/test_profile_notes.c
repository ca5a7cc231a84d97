// Rows of a profile that can never apply.
#include <string.h>

#include "conformance/profiles/profile_notes.h"
#include "generators/random.h"
#include "tests/harness/harness.h"

// `function` is the one that is tested, or NULL for all.
static Text notes_on(const char *text, const char *function, Profile *profile) {
    bool tested[MAX_FUNCTIONS];
    Error error;
    Text notes = {0};
    for (int i = 0; i < function_count(); i++)
        tested[i] = function == NULL || same_text(all_functions()[i].name, function);
    *profile = (Profile){0};
    CHECK_OK(profile_parse(profile, text, "p", &error));
    write_profile_notes(profile, "p", tested, &notes);
    return notes;
}

TEST(the_built_in_profiles_have_none) {
    char name[PROFILE_TEXT];
    for (int i = 0; builtin_profile_name(i, name); i++) {
        Profile profile;
        Text notes = notes_on(builtin_profile_text(name), NULL, &profile);
        CHECK(notes.size == 0, "%s: %s", name, notes.bytes);
        profile_free(&profile);
    }
}

// A profile for a run of logf, and its one note, if any.
static const char *const PROFILES[][2] = {
    {"[f32]\nexp log: 3 ulp\nlog: 1 ulp",
     "line 3 (1 ulp) never applies to logf: it is hidden by line 2 (3 ulp)"},
    {"[f64]\nsin: 3 ulp\nsin cos: 1 ulp", "line 3 (1 ulp) never applies to sin: it is hidden by"},
    {"otherwise = opencl\nlog: 0.5 ulp",
     "never applies to logf: it is hidden by line 1 (otherwise, which gives 3 ulp)"},
    {"*: unrated\n[f32]\nlog: 1 ulp", "to logf: it is hidden by line 1 (unrated)"},
    {"*: unrated\n*: 1 ulp", "line 2 (1 ulp) never applies: it is hidden by line 1"},
    {"*: 9 ulp\notherwise = opencl", "line 2 (otherwise) never applies: it is hidden by line 1"},
    {"log: 3 ulp if |x| in [0, 4]\nlog: 1 ulp if x in [-1, 2]", "hidden by line 1"},
    {"log: 3 ulp if x in [0, 1)\nlog: 2 ulp if x in [1, 2]\nlog: 1 ulp if x in [0.5, 2]",
     "by line 1 (3 ulp if x in [0, 1)) and line 2"},
    {"log: unrated if x in [-inf, inf]\nlog: 1 ulp", "hidden by line 1"},
    {"pow: 3 ulp if y in [0, 2]\npow: 1 ulp if x in [1, 2] and y in [1, 2]", "hidden by line 1"},
    {"div: 3 ulp if |x / y| in [0, 2]\ndiv: 1 ulp if |x / y| in [1, 2]", "hidden by line 1"},
    {"log: 1 ulp if |x| in [-2, -1]", "no input lies in its domain"},
    {"[f16]\nlog: 1 ulp if x in (1, 1.0001]", "to logf16: no input lies in its domain"},
    {"jn: 1 ulp if x in [0.25, 0.75]", "no input lies in its domain"},
    {",: 1 ulp", "it names no function"},
    {"log: 1 ulp if y in [1, 2]", "limits y, which is no argument of log"},
    {"log: 3 ulp if x in [0, 1)\nlog: 2 ulp if x in (1, 2]\nlog: 1 ulp if x in [0.5, 2]", NULL},
    {"log: 1 ulp if x in [-inf, inf]\nlog: undefined", NULL},
    {"[f32]\nlog: 3 ulp\n[*]\nlog exp: 1 ulp\n*: 2 ulp", NULL},
    {"sincos.sin: 1 ulp\nsincos: 2 ulp", NULL},
    {"log: 1 ulp\notherwise = opencl\n*: 4 ulp", NULL},
};

LOOP_TEST(a_hidden_row_is_named_with_the_line_that_hides_it, COUNT_OF(PROFILES)) {
    Profile profile;
    Text notes = notes_on(PROFILES[_i][0], "logf", &profile);
    if (PROFILES[_i][1] == NULL) {
        ck_assert_str_eq(text_string(&notes), "");
    } else {
        CHECK_CONTAINS(text_string(&notes), PROFILES[_i][1]);
        CHECK(strchr(notes.bytes, '\n')[1] == '\0', "%s", notes.bytes);
    }
    text_free(&notes);
    profile_free(&profile);
}

// Each row's limit is its line, so the bound at an input says which row applied.
static unsigned lines_that_apply(const Profile *profile) {
    Rule rule = profile_rule(profile, function_named("pow_e5m2"), ROUND_NEAREST, NULL);
    unsigned lines = 0;
    for (u64 bits = 0; bits < 1 << 16; bits++) {
        double arguments[MAX_ARITY] = {format_value(format_of(FORMAT_E5M2), bits >> 8),
                                       format_value(format_of(FORMAT_E5M2), bits & 0xff)};
        if (!double_is_nan(arguments[0]) && !double_is_nan(arguments[1]))
            lines |= 1U << (int)bound_at(&rule, 2, arguments).limit;
    }
    return lines;
}

TEST(random_domains_agree_with_trying_every_input) {
    static const char *const ENDS[] = {"-inf", "-2", "-1e-9", "0", "1", "1.1", "1.2", "1e9", "inf"};
    u64 state = 4;
    int hidden = 0, turns = SANITIZED ? 20 : 100;
    for (int turn = 0; turn < turns; turn++) {
        Text text = {0};
        text_print(&text, "[e5m2]\n");
        for (int line = 2; line < 2 + MAX_CLAUSES; line++)
            for (int i = 0; i < 2; i++) {
                u64 draw = random_next(&state), low = (draw >> 8) % (COUNT_OF(ENDS) - 1);
                u64 high = low + 1 + (draw >> 24) % (COUNT_OF(ENDS) - 1 - low);
                if (i == 0)
                    text_print(&text, "pow: %d ulp if ", line);
                text_print(&text, draw & 4 ? "|%c| in %c%s, %s%c%s" : "%c in %c%s, %s%c%s", "xy"[i],
                           "[("[draw & 1], ENDS[low], ENDS[high], "])"[draw >> 1 & 1],
                           i == 0 ? " and " : "\n");
            }
        Profile profile;
        Text notes = notes_on(text.bytes, NULL, &profile);
        unsigned lines = lines_that_apply(&profile);
        for (int line = 2; line < 2 + MAX_CLAUSES; line++) {
            char start[32];
            PRINT_TO(start, "p, line %d ", line);
            bool named = strstr(text_string(&notes), start) != NULL;
            CHECK(named == !(lines >> line & 1), "line %d of\n%s", line, text.bytes);
            hidden += named;
        }
        text_free(&text);
        text_free(&notes);
        profile_free(&profile);
    }
    ck_assert(hidden > turns && hidden < 5 * turns);
}
