#include "providers/platforms/gpu/rtc.h"

#include "providers/toolchain/cache.h"
#include "support/process.h"

const RtcInfo *rtc_open(PlatformId platform, Error *error) {
    const RtcLibrary *compiler = rtc_library(platform, error);
    return compiler != NULL ? &compiler->info : NULL;
}

static bool write_key(const RtcLibrary *compiler, const RtcJob *job, Text *key) {
    text_print(key, "%s%s\n", text_string(&compiler->identity), job->target);
    print_words(job->flags, key);
    text_print(key, "\n%s", text_string(job->source));
    return key_add_headers(key, text_string(job->source), job->flags);
}

// The keys that threads of this process are compiling. Others that want the same wait for the
// cache.
typedef struct Claim {
    const Text *key;
    struct Claim *next;
} Claim;
static Claim *claims;
static pthread_mutex_t claims_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t claim_ended = PTHREAD_COND_INITIALIZER;

static void claim_key(Claim *own) {
    pthread_mutex_lock(&claims_lock);
    for (const Claim *other = claims; other != NULL;) {
        bool is_same = same_text(text_string(other->key), text_string(own->key));
        if (is_same)
            pthread_cond_wait(&claim_ended, &claims_lock);
        other = is_same ? claims : other->next;
    }
    own->next = claims;
    claims = own;
    pthread_mutex_unlock(&claims_lock);
}

static void release_key(const Claim *own) {
    pthread_mutex_lock(&claims_lock);
    Claim **link = &claims;
    while (*link != own)
        link = &(*link)->next;
    *link = own->next;
    pthread_cond_broadcast(&claim_ended);
    pthread_mutex_unlock(&claims_lock);
}

bool rtc_compile(PlatformId platform, const char *target, const Text *source,
                 const char *const *flags, Text *code, Error *error) {
    const RtcLibrary *compiler = rtc_library(platform, error);
    if (compiler == NULL)
        return false;
    Command all_flags = {0};
    Path toolkit;
    command_add_all(&all_flags, flags);
    if (compiler->info.headers[0] != '\0' && PRINT_TO(toolkit, "-I%s", compiler->info.headers))
        COMMAND_ADD(&all_flags, toolkit);
    RtcJob job = {platform, target, source, all_flags.words, NULL};
    Text key = {0};
    Text key_after = {0};
    Text log = {0};
    bool cacheable = write_key(compiler, &job, &key);
    Claim claim = {&key, NULL};
    claim_key(&claim);
    bool done = cacheable && cache_get(&key, code);
    if (!done) {
        done = rtc_compile_afresh(&job, code, &log, error);
        // A header may have changed meanwhile.
        if (done && cacheable && write_key(compiler, &job, &key_after) &&
            same_text(text_string(&key), text_string(&key_after)))
            cache_put(&key, code);
        if (!done && log.size > 0)
            error_with_output(error, compiler->info.name, &log);
    }
    release_key(&claim);
    text_free(&key);
    text_free(&key_after);
    text_free(&log);
    return done;
}
