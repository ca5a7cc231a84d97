#include "conformance/run/provider_set.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>

#include "conformance/oracle/reference.h"
#include "conformance/oracle/shared_state.h"
#include "conformance/request/provider_choice.h"
#include "providers/platforms/cpu/cpu.h"
#include "support/json.h"

Platform *roster_platform(Roster *roster, PlatformId id, Error *error) {
    if (!roster->tried[id])
        roster->present[id] =
            platform_open(&roster->platforms[id], id, roster->device, &roster->why_absent[id]);
    roster->tried[id] = true;
    if (!roster->present[id])
        *error = roster->why_absent[id];
    return roster->present[id] ? &roster->platforms[id] : NULL;
}

static bool open_provider(Entrant *entrant, const ProviderKind *kind,
                          const ProviderOptions *options, int device) {
    SharedState ours = enter_tested_code();
    bool opened = provider_open(&entrant->provider, kind, options, device, &entrant->why_not);
    return leave_loading(&ours, &entrant->why_not) && opened;
}

static void try_kind(Roster *roster, const ProviderKind *kind, const Request *request,
                     const ProviderOptions *named, Entrant *entrant) {
    ProviderOptions options = options_for(request, named, kind);
    provider_identify(&entrant->provider, kind, &options);
    int attempt = roster->attempts++;
    Watch *watch = attempt >= 0 && attempt < MAX_ATTEMPTS ? roster->watch : NULL;
    if (watch != NULL && watch->lost_attempts[attempt].lost) {
        error_set(&entrant->why_not, ERROR_FAILED, "%s", watch->lost_attempts[attempt].reason);
        return;
    }
    if (watch != NULL) {
        watch->attempt = attempt;
        watch->doing = DOING_OPEN;
    }
    bool takes_path = kind->path_help != NULL || kind->is_own_code;
    entrant->usable = roster_platform(roster, kind->platform, &entrant->why_not) != NULL &&
                      (options.path == NULL || takes_path ||
                       fail(&entrant->why_not, ERROR_USAGE, "%s:%s takes no path", kind->name,
                            platform_name(kind->platform))) &&
                      open_provider(entrant, kind, &options, roster->device);
    if (watch != NULL)
        watch->doing = DOING_OUR_OWN;
}

static bool is_same_choice(const Provider *a, const Provider *b) {
    json_t *words[] = {provider_words(a), provider_words(b)};
    bool same = json_equal(words[0], words[1]);
    json_decref(words[0]);
    json_decref(words[1]);
    return same;
}

// Takes over the entrant, unless the same provider is there already.
static bool enrol(Roster *roster, Entrant *entrant, Error *error) {
    Provider *provider = &entrant->provider;
    if (!entrant->usable && entrant->why_not.kind == ERROR_USAGE && !roster->keeps_going) {
        *error = entrant->why_not;
        return false;
    }
    Entrant *other = roster->entrants;
    while (other < roster->entrants + roster->count &&
           !(other->provider.platform == provider->platform &&
             same_text(other->provider.name, provider->name)))
        other++;
    if (other == roster->entrants + roster->count && roster->count < MAX_ENTRANTS) {
        roster->entrants[roster->count++] = *entrant;
        return true;
    }
    provider_close(provider);
    if (other == roster->entrants + roster->count)
        return fail(error, ERROR_USAGE, "more than %d providers", MAX_ENTRANTS);
    other->literal |= entrant->literal;
    return is_same_choice(&other->provider, provider) ||
           fail(error, ERROR_USAGE,
                "two providers are called %s. Give each a label of its own, as in before=... and "
                "after=...",
                provider->name);
}

// If none can run, the reason given is that of the best platform that is present.
static Entrant best_of(Roster *roster, const ProviderOptions *options, const Request *request) {
    Entrant best = {0};
    const ProviderKind *kind = NULL;
    for (int i = 0; (kind = provider_kind(i)) != NULL && !best.usable; i++) {
        ProviderOptions whole = options_for(request, options, kind);
        if (!may_mean(&whole, kind))
            continue;
        Entrant entrant = {.literal = true};
        try_kind(roster, kind, request, options, &entrant);
        bool passed_over_gpu = best.literal && roster->present[best.provider.platform];
        if (entrant.usable && passed_over_gpu) {
            Text note = {0};
            text_print(&note, "not on %s: %s", platform_name(best.provider.platform),
                       best.why_not.message);
            provider_note(&entrant.provider, "note", text_string(&note));
            text_free(&note);
        }
        if (!entrant.usable && entrant.why_not.kind == ERROR_USAGE)
            return entrant;
        if (!best.literal || entrant.usable ||
            (!passed_over_gpu && roster->present[kind->platform]))
            best = entrant;
    }
    return best;
}

static bool is_enrolled(const Roster *roster, const char *name) {
    for (int i = 0; i < roster->count; i++)
        if (same_text(roster->entrants[i].provider.name, name))
            return true;
    return false;
}

// `all` takes each library on every platform, and a pattern on the best.
static bool enrol_many(Roster *roster, const ProviderOptions *options, const Request *request,
                       Error *error) {
    const ProviderKind *kind = NULL;
    for (int i = 0; (kind = provider_kind(i)) != NULL; i++) {
        ProviderOptions whole = options_for(request, options, kind);
        if (!may_mean(&whole, kind) ||
            (!same_text(options->name, "all") && is_enrolled(roster, kind->name)))
            continue;
        Entrant entrant = {0};
        try_kind(roster, kind, request, options, &entrant);
        if ((entrant.usable || entrant.why_not.kind == ERROR_USAGE) &&
            !enrol(roster, &entrant, error))
            return false;
    }
    return true;
}

static bool enrol_choice(Roster *roster, const ProviderOptions *options, const Request *request,
                         Error *error) {
    if (names_many(options))
        return enrol_many(roster, options, request, error);
    Entrant best = best_of(roster, options, request);
    if (best.provider.kind == NULL) {
        provider_identify(&best.provider, first_kind_of(options), options);
        best.literal = true;
        if (check_provider_choice(options, false, &best.why_not))
            error_set(&best.why_not, ERROR_USAGE, "%s cannot take the path that is given for it",
                      options->name);
    }
    return enrol(roster, &best, error);
}

bool roster_open(Roster *roster, const Request *request, Watch *watch, Error *error) {
    memset(roster, 0, sizeof *roster);
    roster->device = request->device;
    roster->watch = watch;
    roster->keeps_going = request->keeps_going;
    roster->is_divided = request->is_divided;
    for (const ProviderOptions *options = request->providers;
         options < request->providers + request->provider_count; options++)
        if (!check_provider_choice(options, request->keeps_going, error) ||
            !enrol_choice(roster, options, request, error))
            return false;
    return true;
}

bool roster_open_one(Roster *roster, const ProviderKind *kind, const ProviderOptions *options,
                     int device, Error *error) {
    Entrant *entrant = roster->entrants;
    roster->device = device;
    entrant->usable = roster_platform(roster, kind->platform, error) != NULL &&
                      provider_open(&entrant->provider, kind, options, 0, error);
    roster->count = entrant->usable;
    return entrant->usable;
}

void roster_close(Roster *roster) {
    for (int i = 0; i < roster->count; i++)
        provider_close(&roster->entrants[i].provider);
    for (int id = 0; id < PLATFORM_COUNT; id++)
        if (roster->present[id])
            platform_close(&roster->platforms[id]);
}

static json_t *host_facts(void) {
    struct utsname system = {0};
    uname(&system);
    json_t *host = cpu_facts();
    json_object_set_new(host, "system",
                        json_sprintf("%s %s %s", system.sysname, system.release, system.machine));
    return host;
}

// A library that was rebuilt may have the same path and version.
static void note_file_checksum(json_t *facts, bool of_any_size) {
    enum { LARGEST_FILE = 64 << 20 };
    struct stat status;
    const char *file = json_text(facts, "file");
    if (stat(file, &status) == 0 && S_ISREG(status.st_mode) &&
        (of_any_size || status.st_size <= LARGEST_FILE))
        json_set_text(facts, "file_checksum", file_checksum(file).text);
}

json_t *roster_environment(const Roster *roster) {
    json_t *platforms = json_object();
    json_t *providers = json_array();
    for (const Entrant *entrant = roster->entrants; entrant < roster->entrants + roster->count;
         entrant++) {
        if (!entrant->usable)
            continue;
        const char *platform = platform_name(entrant->provider.platform);
        json_t *facts = json_pack("{s:o, s:s}", "provider", json_any_text(entrant->provider.name),
                                  "platform", platform);
        json_set_text(facts, "kind", entrant->provider.kind->name);
        json_object_update(facts, entrant->provider.facts);
        note_file_checksum(facts, roster->is_divided);
        if (!roster->is_divided)
            json_object_del(facts, "source_checksum");
        json_object_set_new(facts, "options", provider_words(&entrant->provider));
        json_array_append_new(providers, facts);
        json_object_set(platforms, platform, roster->platforms[entrant->provider.platform].facts);
    }
    char date[32] = "";
    struct tm fields;
    time_t now = time(NULL);
    if (gmtime_r(&now, &fields) != NULL)
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return json_pack("{s:s, s:s, s:s, s:s, s:o, s:o, s:o}", "ulpscope", ULPSCOPE_VERSION,
                     "compiler", ULPSCOPE_COMPILER, "mpfr", mpfr_get_version(), "date", date,
                     "host", host_facts(), "platforms", platforms, "providers", providers);
}
