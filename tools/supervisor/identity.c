#include "tools/supervisor/identity.h"

#include "conformance/oracle/numbers.h"
#include "support/json.h"

// Takes over the text, whose words each begin with a space.
static void set_words(json_t *identity, const char *key, Text *words) {
    json_set_text(identity, key, text_string(words) + (words->size > 0));
    text_free(words);
}

static void add_switch(Text *words, const char *name, bool is_given) {
    if (is_given)
        text_print(words, " %s", name);
}

static void add_count(Text *words, const char *name, u64 count) {
    if (count > 0)
        text_print(words, " %s %llu", name, (unsigned long long)count);
}

static void describe_inputs(const Request *request, Text *words) {
    const InputRequest *inputs = &request->inputs;
    add_switch(words, "--exhaustive", inputs->exhaustive);
    add_switch(words, "--edges", inputs->edges);
    add_switch(words, "--quick", inputs->quick);
    add_switch(words, "--inputs", inputs->file != NULL);
    add_switch(words, "--raw-seed", inputs->raw_seed);
    add_switch(words, "--replay", request->replayed != NULL);
    add_count(words, "--random", inputs->random_count);
    add_count(words, "--budget", inputs->budget);
    add_count(words, request->searches ? "--budget" : "--search", request->search.count);
    add_count(words, "--expeditions", request->search.restarts);
    add_count(words, "--fresh", request->fresh_count);
    add_count(words, "--fresh-seed", request->fresh_seed);
    if (request->search.seconds > 0)
        text_print(words, " --time %gs", request->search.seconds);
    if (inputs->distribution != DISTRIBUTION_DEFAULT)
        text_print(words, " --distribution %s", distribution_name(inputs->distribution));
    for (int i = 0; i < inputs->range_count; i++)
        text_print(words, " --range %s", inputs->ranges[i]);
    text_print(words, " --seed %llu", (unsigned long long)inputs->seed);
}

static void describe_rules(const Request *request, Text *words) {
    const Rule *policy = &request->profile.policy;
    for (int mode = 0; mode < ROUNDING_COUNT; mode++)
        add_switch(words, rounding_name((Rounding)mode), request->roundings[mode]);
    if (request->max_ulp != NULL)
        text_print(words, " --max-ulp %s", request->max_ulp);
    else if (builtin_profile_text(request->profile.name) != NULL)
        text_print(words, " --profile %s", request->profile.name);
    add_switch(words, "--ftz", request->ftz || policy->ftz);
    add_switch(words, "--overflow saturate", request->saturates);
    add_switch(words, "--check flags", (request->checked_exceptions & ALL_FLAGS) != 0);
    add_switch(words, "--check errno", (request->checked_exceptions & ALL_ERRNO) != 0);
    add_switch(words, "early-overflow", policy->forgives_overflow);
    add_switch(words, "smaller-gap", policy->smaller_gap);
    add_switch(words, "ieee-exceptions", policy->ieee_exceptions);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        add_switch(words, class_name((ResultClass)fault),
                   (policy->forgiven_classes >> fault & 1) != 0);
}

static void add_facts(Text *words, const json_t *facts, const char *keys) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)facts, key, value) {
        if (list_has(keys, key) && json_is_string(value))
            text_print(words, " %s", json_string_value(value));
    }
}

static void describe_build(const json_t *provider, Text *words) {
    const json_t *options = json_object_get(provider, "options");
    add_facts(words, provider,
              "kind version commit file_checksum source_checksum symbol vector switches");
    add_switch(words, "--no-errno", json_has_text(options, "--no-errno"));
    add_switch(words, "--keep-mode", json_has_text(options, "--keep-mode"));
    add_switch(words, "--native-bf16", json_has_text(options, "--native-bf16"));
}

// A library picks its code by the CPU's features. Those that use AVX-512 name it in their facts.
static void describe_hardware(const char *name, const json_t *platform, Text *words) {
    const json_t *features = json_object_get(platform, "features");
    add_facts(words, platform, same_text(name, "opencl") ? "device driver" : "target");
    for (size_t i = 0; i < json_array_size(features); i++) {
        const char *feature = json_string_value(json_array_get(features, i));
        add_switch(words, feature, feature != NULL && !starts_with(feature, "avx512"));
    }
}

static json_t *builds_of(const json_t *environment) {
    json_t *builds = json_object();
    const json_t *providers = json_object_get(environment, "providers");
    for (size_t i = 0; i < json_array_size(providers); i++) {
        const json_t *provider = json_array_get(providers, i);
        const char *platform = json_text(provider, "platform");
        Text words = {0};
        Text name = {0};
        text_print(&name, "%s:%s", json_text(provider, "provider"), platform);
        describe_build(provider, &words);
        text_print(&words, ", on");
        describe_hardware(
            platform, json_object_get(json_object_get(environment, "platforms"), platform), &words);
        set_words(builds, text_string(&name), &words);
        text_free(&name);
    }
    return builds;
}

json_t *run_identity(const Options *options, const json_t *announcement) {
    json_t *identity = json_pack("{s:s}", "command", options->argv[1]);
    const json_t *slots = json_object_get(announcement, "entrants");
    Text words = {0};
    describe_inputs(&options->request, &words);
    set_words(identity, "inputs", &words);
    describe_rules(&options->request, &words);
    set_words(identity, "rules", &words);
    for (size_t i = 0; i < json_array_size(slots); i++)
        text_print(&words, " %s:%s", json_text(json_array_get(slots, i), "provider"),
                   json_text(json_array_get(slots, i), "platform"));
    set_words(identity, "providers", &words);
    json_object_set_new(identity, "builds",
                        builds_of(json_object_get(announcement, "environment")));
    return identity;
}

static const char *first_difference(const json_t *texts, const json_t *others) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)texts, key, value) {
        if (!json_is_object(value) && !json_equal(value, json_object_get(others, key)))
            return key;
    }
    return NULL;
}

static const char *build_text(const json_t *builds, const char *name) {
    return json_object_get(builds, name) != NULL ? json_text(builds, name) : "none that runs";
}

bool check_same_identity(const json_t *identity, const json_t *other, Error *error) {
    const char *key = first_difference(identity, other);
    if (key != NULL)
        return fail(error, ERROR_USAGE, "is of another command. Its %s: '%s', not '%s'", key,
                    json_text(other, key), json_text(identity, key));
    const json_t *builds = json_object_get(identity, "builds");
    const json_t *other_builds = json_object_get(other, "builds");
    key = first_difference(builds, other_builds);
    key = key != NULL ? key : first_difference(other_builds, builds);
    return key == NULL ||
           fail(error, ERROR_USAGE, "has another build of %s, or other hardware: '%s', not '%s'",
                key, build_text(other_builds, key), build_text(builds, key));
}

bool check_same_identity_text(const char *identity, const char *other, Error *error) {
    json_t *both[] = {json_loads(identity, 0, NULL), json_loads(other, 0, NULL)};
    bool same = both[0] != NULL && both[1] != NULL ? check_same_identity(both[0], both[1], error)
                                                   : fail_for_memory(error);
    json_decref(both[0]);
    json_decref(both[1]);
    return same;
}
