#include "conformance/roster.h"

#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "conformance/reference.h"
#include "providers/platforms/cpu.h"
#include "support/json.h"

// Whether the row is one that NAME or NAME:PLATFORM may mean.
static bool means(const char *name, const ProviderKind *kind) {
    size_t length = strcspn(name, ":");
    return strlen(kind->name) == length && strncmp(kind->name, name, length) == 0 &&
           (name[length] == '\0' || same_text(name + length + 1, platform_name(kind->platform)));
}

bool check_provider_name(const char *name, Error *error) {
    char known[1024] = "";
    for (const ProviderKind *const *kind = PROVIDER_KINDS; *kind != NULL; kind++) {
        if (same_text(name, "all") || means(name, *kind))
            return true;
        print_to(known + strlen(known), sizeof known - strlen(known), "%s:%s, ", (*kind)->name,
                 platform_name((*kind)->platform));
    }
    return fail(error, ERROR_USAGE, "unknown provider '%s'. There are %sand all", name, known);
}

Platform *roster_platform(Roster *roster, PlatformId id, Error *error) {
    if (!roster->tried[id])
        roster->present[id] =
            platform_open(&roster->platforms[id], id, roster->device, &roster->why_absent[id]);
    roster->tried[id] = true;
    if (!roster->present[id])
        *error = roster->why_absent[id];
    return roster->present[id] ? &roster->platforms[id] : NULL;
}

static void try_kind(Roster *roster, const ProviderKind *kind, const Request *request,
                     Entrant *entrant) {
    entrant->provider = (Provider){.kind = kind, .platform = kind->platform};
    PRINT_TO(entrant->provider.name, "%s", kind->name);
    entrant->usable =
        roster_platform(roster, kind->platform, &entrant->why_not) != NULL &&
        provider_open(&entrant->provider, kind, &request->provider_options, &entrant->why_not);
}

// Takes over the entrant, unless the same provider is there already.
static bool enrol(Roster *roster, Entrant *entrant, Error *error) {
    if (!entrant->usable && entrant->why_not.kind == ERROR_USAGE) {
        *error = entrant->why_not;
        return false;
    }
    for (Entrant *other = roster->entrants; other < roster->entrants + roster->count; other++)
        if (other->provider.kind == entrant->provider.kind) {
            other->literal |= entrant->literal;
            provider_close(&entrant->provider);
            return true;
        }
    roster->entrants[roster->count++] = *entrant;
    return true;
}

// If none can run, the reason given is that of the best platform that is present.
static bool enrol_named(Roster *roster, const char *name, const Request *request, Error *error) {
    Entrant best = {0};
    for (const ProviderKind *const *kind = PROVIDER_KINDS; *kind != NULL && !best.usable; kind++) {
        if (!means(name, *kind))
            continue;
        Entrant entrant = {.literal = true};
        try_kind(roster, *kind, request, &entrant);
        bool passed_over_gpu = best.literal && roster->present[best.provider.platform];
        if (entrant.usable && passed_over_gpu) {
            Text note = {0};
            text_print(&note, "not on %s: %s", platform_name(best.provider.platform),
                       best.why_not.message);
            provider_note(&entrant.provider, "note", text_string(&note));
            text_free(&note);
        }
        if (!best.literal || entrant.usable ||
            (!passed_over_gpu && roster->present[(*kind)->platform]))
            best = entrant;
        if (!entrant.usable && entrant.why_not.kind == ERROR_USAGE)
            return enrol(roster, &entrant, error);
    }
    return enrol(roster, &best, error);
}

static bool enrol_all(Roster *roster, const Request *request, Error *error) {
    for (const ProviderKind *const *kind = PROVIDER_KINDS; *kind != NULL; kind++) {
        Entrant entrant = {0};
        try_kind(roster, *kind, request, &entrant);
        if ((entrant.usable || entrant.why_not.kind == ERROR_USAGE) &&
            !enrol(roster, &entrant, error))
            return false;
    }
    return true;
}

bool roster_open(Roster *roster, const Request *request, Error *error) {
    memset(roster, 0, sizeof *roster);
    roster->device = request->device;
    for (int i = 0; i < request->provider_count; i++) {
        const char *name = request->providers[i];
        if (!check_provider_name(name, error) ||
            !(same_text(name, "all") ? enrol_all(roster, request, error)
                                     : enrol_named(roster, name, request, error)))
            return false;
    }
    if (request->provider_options.library == NULL)
        return true;
    Entrant entrant = {.literal = true};
    try_kind(roster, &LIBRARY_PROVIDER, request, &entrant);
    return enrol(roster, &entrant, error);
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
        json_object_update(facts, entrant->provider.facts);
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
