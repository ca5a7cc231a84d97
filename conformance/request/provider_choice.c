#include "conformance/request/provider_choice.h"

#include <fnmatch.h>
#include <string.h>

#include "providers/registry.h"
#include "support/json.h"

enum { LABEL_LIMIT = 64 };

bool names_many(const ProviderOptions *options) {
    return same_text(options->name, "all") || strpbrk(options->name, "*?[") != NULL;
}

static bool has_name(const char *name, const ProviderKind *kind) {
    if (same_text(name, kind->name))
        return true;
    // A framework takes seconds to start, so a pattern means it only if it begins with its name.
    return !kind->is_own_code && (kind->framework == NULL || starts_with(name, kind->framework)) &&
           (same_text(name, "all") ? !kind->is_variant : fnmatch(name, kind->name, 0) == 0);
}

static const ProviderKind *first_with_name(const char *name) {
    const ProviderKind *kind = NULL;
    for (int i = 0; (kind = provider_kind(i)) != NULL && !has_name(name, kind);)
        i++;
    return kind;
}

bool is_own_code(const ProviderOptions *options) {
    const ProviderKind *kind = first_with_name(options->name);
    return kind != NULL && kind->is_own_code;
}

bool may_mean(const ProviderOptions *options, const ProviderKind *kind) {
    if (!has_name(options->name, kind))
        return false;
    if (options->platform != NULL)
        return same_text(options->platform, platform_name(kind->platform));
    return kind->suits == NULL || kind->suits(options->path, kind->platform);
}

static bool add(Request *request, ProviderOptions options, Error *error) {
    if (request->provider_count == MAX_PROVIDERS)
        return fail(error, ERROR_USAGE, "more than %d providers", MAX_PROVIDERS);
    if (request->out_of_memory)
        return fail_for_memory(error);
    if (options.label != NULL && (*options.label == '\0' || strlen(options.label) > LABEL_LIMIT))
        return fail(error, ERROR_USAGE, "a label, before '=', has 1 to %d bytes", LABEL_LIMIT);
    // The user's own code comes last.
    int at = request->provider_count++;
    for (; at > 0 && !is_own_code(&options) && is_own_code(&request->providers[at - 1]); at--)
        request->providers[at] = request->providers[at - 1];
    request->providers[at] = options;
    return true;
}

static ProviderOptions parse_choice(char *text) {
    char *rest = strsep(&text, "@");
    ProviderOptions options = {.path = text};
    options.label = strchr(rest, '=') != NULL ? trim(strsep(&rest, "=")) : NULL;
    options.name = trim(strsep(&rest, ":"));
    options.platform = rest != NULL ? trim(rest) : NULL;
    return options;
}

static bool starts_a_choice(Request *request, const char *text) {
    return first_with_name(parse_choice(request_keep(request, text, strcspn(text, ","))).name) !=
           NULL;
}

bool choose_providers(Request *request, const char *list, Error *error) {
    for (;; list++) {
        size_t size = strcspn(list, ",");
        while (list[size] == ',' && memchr(list, '@', size) != NULL &&
               !starts_a_choice(request, list + size + 1))
            size += 1 + strcspn(list + size + 1, ",");
        ProviderOptions options = parse_choice(request_keep(request, list, size));
        if (is_own_code(&options))
            return fail(error, ERROR_USAGE, "%s is no provider: give --%s FILE", options.name,
                        options.name);
        if (!add(request, options, error))
            return false;
        list += size;
        if (*list == '\0')
            return true;
    }
}

bool choose_own_code(Request *request, const char *kind, const char *file, Error *error) {
    ProviderOptions options = {.name = kind, .path = file};
    const char *equals = strchr(file, '=');
    if (equals != NULL && !is_file(file)) {
        options.label = request_keep(request, file, (size_t)(equals - file));
        options.path = equals + 1;
    }
    return add(request, options, error);
}

static bool refuse_unknown(const ProviderOptions *options, Error *error) {
    const ProviderKind *named = first_with_name(options->name);
    Text known = {0};
    const ProviderKind *kind = NULL;
    for (int i = 0; (kind = provider_kind(i)) != NULL; i++)
        if (named != NULL && same_text(kind->name, named->name))
            text_print(&known, " %s", platform_name(kind->platform));
        else if (named == NULL && has_name("all", kind) && first_with_name(kind->name) == kind)
            text_print(&known, "%s, ", kind->name);
    if (named == NULL)
        error_set(error, ERROR_USAGE,
                  "unknown provider '%s'. There are %sand all; 'ulpscope list providers' has their "
                  "variants, and Python's frameworks",
                  options->name, text_string(&known));
    else if (options->platform == NULL)
        error_set(error, ERROR_USAGE, "%s%s cannot take %s: %s", named->is_own_code ? "--" : "",
                  options->name, options->path,
                  is_file(options->path) || is_folder(options->path)
                      ? "it is not of a kind that is known"
                      : "there is no such file");
    else
        error_set(error, ERROR_USAGE, "unknown provider '%s:%s'. The platforms of %s are:%s",
                  options->name, options->platform, named->name, text_string(&known));
    text_free(&known);
    return false;
}

const ProviderKind *first_kind_of(const ProviderOptions *options) {
    PlatformId platform = PLATFORM_CPU;
    if (options->platform == NULL)
        return first_with_name(options->name);
    return platform_named(options->platform, &platform)
               ? provider_kind_named(options->name, platform)
               : NULL;
}

bool check_provider_choice(const ProviderOptions *options, bool any_file, Error *error) {
    if (names_many(options) && (options->label != NULL || options->path != NULL))
        return fail(error, ERROR_USAGE, "'%s' is many providers, so it takes no label and no path",
                    options->name);
    const ProviderKind *kind = NULL;
    for (int i = 0; (kind = provider_kind(i)) != NULL && !may_mean(options, kind);)
        i++;
    if (kind == NULL && any_file && first_kind_of(options) != NULL)
        return true;
    if (kind == NULL)
        return refuse_unknown(options, error);
    if (options->path != NULL && *options->path == '\0')
        return fail(error, ERROR_USAGE, "the path for %s is empty", kind->name);
    return true;
}

void add_option_words(json_t *words, const char *name, const char *value) {
    if (value == NULL)
        return;
    Text joined = {0};
    text_print(&joined, "%s=%s", name, value);
    if (!starts_with(value, "--"))
        json_array_append_new(words, json_string(name));
    json_array_append_new(words,
                          json_any_text(starts_with(value, "--") ? text_string(&joined) : value));
    text_free(&joined);
}

static void add_switch(json_t *words, const char *name, bool given) {
    if (given)
        json_array_append_new(words, json_string(name));
}

json_t *provider_words(const Provider *provider) {
    const ProviderOptions *options = &provider->options;
    const ProviderKind *kind = provider->kind;
    json_t *words = json_array();
    Text choice = {0};
    char option[32];
    PRINT_TO(option, "--%s", kind->is_own_code ? kind->name : "provider");
    if (options->label != NULL)
        text_print(&choice, "%s=", options->label);
    if (!kind->is_own_code)
        text_print(&choice, "%s:%s%s", kind->name, platform_name(kind->platform),
                   options->path != NULL ? "@" : "");
    text_print(&choice, "%s", options->path != NULL ? options->path : "");
    add_option_words(words, option, text_string(&choice));
    text_free(&choice);
    if (kind->is_own_code && (options->platform != NULL || kind->platform != PLATFORM_CPU))
        add_option_words(words, "--platform", platform_name(kind->platform));
    add_option_words(words, "--symbol", options->symbol);
    add_option_words(words, "--cflags", options->cflags);
    add_option_words(words, "--vector", options->vector);
    add_switch(words, "--keep-mode", options->keep_mode);
    add_switch(words, "--no-errno", options->no_errno);
    add_switch(words, "--native-bf16", options->native_bf16);
    add_switch(words, "--f16-bits", options->f16_bits);
    // A device that was taken in turn has no number that the option takes, and the first is alike.
    if (provider->device != 0 && provider->device < DEVICE_IN_TURN &&
        kind->platform != PLATFORM_CPU)
        add_option_words(words, "--device", count_digits((Count)provider->device).text);
    return words;
}
