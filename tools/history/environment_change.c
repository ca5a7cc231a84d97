#include "tools/history/environment_change.h"

#include "support/json.h"
#include "tools/results/labels.h"
#include "tools/results/replay.h"

static json_t *as_text(const json_t *value) {
    Text text = {0};
    if (json_is_array(value))
        text_print(&text, "%s", joined_text(value, " ").text);
    else if (json_is_string(value))
        text_print(&text, "%s", json_string_value(value));
    else
        json_write_text(&text, value, false);
    json_t *result = json_any_text(text_string(&text));
    text_free(&text);
    return result;
}

// A fact that only one has is no change: the other may be from a release that did not record it.
static void compare_facts(json_t *changes, const char *owner, const json_t *old, const json_t *new,
                          const char *skipped) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)new, key, value) {
        const json_t *was = json_object_get(old, key);
        if (was == NULL || list_has(skipped, key) || json_equal(was, value))
            continue;
        Text what = {0};
        text_print(&what, "%s%s%s", owner, *owner != '\0' ? " " : "", key);
        json_array_append_new(changes, json_pack("{s:o, s:o, s:o}", "what",
                                                 json_any_text(text_string(&what)), "old",
                                                 as_text(was), "new", as_text(value)));
        text_free(&what);
    }
}

json_t *environment_changes(const json_t *old, const json_t *new) {
    json_t *changes = json_array();
    const json_t *providers = json_object_get(new, "providers");
    for (size_t i = 0; i < json_array_size(providers); i++) {
        const json_t *provider = json_array_get(providers, i);
        compare_facts(changes, provider_label(provider).text, provider_of_row(old, provider),
                      provider, "outdated folder joined");
    }
    const char *name = NULL;
    const json_t *platform = NULL;
    json_object_foreach(json_object_get(new, "platforms"), name, platform) {
        compare_facts(
            changes, name, json_object_get(json_object_get(old, "platforms"), name), platform,
            same_text(name, "cpu") ? "device cores features" : ""); // those are the host's
    }
    compare_facts(changes, "host", json_object_get(old, "host"), json_object_get(new, "host"), "");
    compare_facts(changes, "", old, new, "date providers platforms host");
    return changes;
}
