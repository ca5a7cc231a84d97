// list: what there is, whether or not it can run here.
#include <stdio.h>

#include "providers/registry.h"
#include "support/json.h"
#include "tools/cli/commands.h"

static bool format_is_wanted(const Options *options, int format) {
    return options->formats == 0 || (options->formats >> format & 1) != 0;
}

static json_t *list_functions(const Options *options) {
    json_t *list = json_array();
    for (const Function *function = all_functions(); function < all_functions() + function_count();
         function++)
        if (format_is_wanted(options, (int)function->format))
            json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:i}", "name", function->name,
                                                  "operation", function->operation->name, "format",
                                                  format_name(function->format), "arity",
                                                  function->signature.arity));
    return list;
}

static json_t *list_formats(const Options *options) {
    json_t *list = json_array();
    for (int id = 0; id < FLOAT_FORMAT_COUNT; id++) {
        Format format = format_of((FormatId)id);
        if (format_is_wanted(options, id))
            json_array_append_new(
                list, json_pack("{s:s, s:o}", "name", format_name((FormatId)id), "summary",
                                json_sprintf(
                                    "%d bits, precision %d, largest %g%s; as in %s", format.bits,
                                    format.precision, format_value(format, format_largest(format)),
                                    format.kind == KIND_IEEE ? "" : ", no infinity",
                                    function_in_format(OPERATION_log, (FormatId)id)->name)));
    }
    return list;
}

static json_t *list_providers(const Options *options) {
    (void)options;
    json_t *list = json_array();
    const ProviderKind *kind = NULL;
    for (int i = 0; (kind = provider_kind(i)) != NULL; i++)
        if (!kind->is_own_code)
            json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:b, s:s*}", "name", kind->name,
                                                  "platform", platform_name(kind->platform),
                                                  "summary", kind->summary, "variant",
                                                  kind->is_variant, "path", kind->path_help));
    return list;
}

static json_t *list_profiles(const Options *options) {
    (void)options;
    json_t *list = json_array();
    char name[PROFILE_TEXT];
    for (int i = 0; builtin_profile_name(i, name); i++) {
        Profile profile;
        Error error;
        if (profile_load(&profile, name, &error))
            json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:s}", "name", name, "summary",
                                                  profile.summary, "source", profile.source,
                                                  "version", profile.version));
        profile_free(&profile);
    }
    return list;
}

// One line for each operation.
static void print_functions(const json_t *list) {
    const char *operation = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        printf("%s %s", same_text(operation, json_text(entry, "operation")) ? "" : "\n ",
               json_text(entry, "name"));
        operation = json_text(entry, "operation");
    }
}

static void print_summaries(const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        char name[PROFILE_TEXT];
        const char *platform = json_text(entry, "platform");
        PRINT_TO(name, "%s%s%s", json_text(entry, "name"), *platform != '\0' ? ":" : "", platform);
        printf("\n  %-28s %s", name, json_text(entry, "summary"));
    }
}

Status command_list(Options *options) {
    static const struct {
        const char *name;
        json_t *(*gather)(const Options *);
        void (*print)(const json_t *);
    } TOPICS[] = {
        {"functions", list_functions, print_functions},
        {"formats", list_formats, print_summaries},
        {"providers", list_providers, print_summaries},
        {"profiles", list_profiles, print_summaries},
    };
    if (options->word_count == 1 && builtin_profile_text(options->words[0]) != NULL &&
        options->json_path == NULL) {
        fputs(builtin_profile_text(options->words[0]), stdout);
        return STATUS_PASSED;
    }
    bool wanted[COUNT_OF(TOPICS)] = {false};
    for (int i = 0; i < options->word_count; i++) {
        size_t topic = 0;
        while (topic < COUNT_OF(TOPICS) && !same_text(TOPICS[topic].name, options->words[i]))
            topic++;
        if (topic == COUNT_OF(TOPICS)) {
            fprintf(
                stderr,
                "ulpscope: cannot list '%s': choose from functions, formats, providers, profiles\n",
                options->words[i]);
            return STATUS_WRONG_CALL;
        }
        wanted[topic] = true;
    }
    json_t *document = json_pack("{s:s, s:i}", "format", "ulpscope-list", "version", 1);
    for (size_t topic = 0; topic < COUNT_OF(TOPICS); topic++) {
        if (!wanted[topic] && options->word_count > 0)
            continue;
        json_t *list = TOPICS[topic].gather(options);
        if (prints_text(options)) {
            printf("%s:", TOPICS[topic].name);
            TOPICS[topic].print(list);
            putchar('\n');
        }
        json_object_set_new(document, TOPICS[topic].name, list);
    }
    return finish_with_json(options, document, STATUS_PASSED);
}
