#include "tools/supervisor/checkpoint.h"

#include <stdio.h>
#include <sys/stat.h>

#include "support/json.h"
#include "support/new_file.h"
#include "support/text_lines.h"
#include "support/threads.h"
#include "tools/supervisor/identity.h"

#define CHECKPOINT_FORMAT "ulpscope-checkpoint"
enum { CHECKPOINT_VERSION = 1, SIZE_LIMIT = 1 << 30 };

bool checkpoint_refuse(const Checkpoint *checkpoint, Error *error) {
    return fail(error, ERROR_USAGE,
                "the checkpoint %s %s. It was left as it is: remove it to start again, or name "
                "another file",
                checkpoint->path, error->message);
}

// A changed digit would otherwise become a wrong count, or inputs that nobody ran.
static json_t *checksum_of(const json_t *jobs) {
    Text text = {0};
    json_write_text(&text, jobs, false);
    json_t *checksum =
        json_sprintf("%016llx", (unsigned long long)text_checksum(text.bytes, text.size));
    text_free(&text);
    return checksum;
}

static bool check_stored(const json_t *stored, Error *error) {
    json_int_t version = json_integer_value(json_object_get(stored, "version"));
    if (!same_text(json_text(stored, "format"), CHECKPOINT_FORMAT))
        return fail(error, ERROR_USAGE, "is damaged, or is not " CHECKPOINT_FORMAT);
    if (version > CHECKPOINT_VERSION)
        return fail(error, ERROR_USAGE,
                    "has format version %lld, newer than the %d that this ulpscope reads", version,
                    CHECKPOINT_VERSION);
    const json_t *jobs = json_object_get(stored, "steps");
    json_t *checksum = json_is_object(jobs) ? checksum_of(jobs) : NULL;
    bool ok = version >= 1 && json_equal(checksum, json_object_get(stored, "checksum"));
    json_decref(checksum);
    return ok || fail(error, ERROR_USAGE, "is damaged");
}

bool checkpoint_open(Checkpoint *checkpoint, const char *path, Error *error) {
    struct stat status;
    checkpoint->path = path;
    if (path == NULL)
        return true;
    bool exists = stat(path, &status) == 0;
    if (same_text(path, "-") || (exists && !S_ISREG(status.st_mode)))
        return fail(error, ERROR_USAGE, "--checkpoint needs an ordinary file, which %s is not",
                    path);
    if (!check_writable(path, error))
        return false;
    if (!exists || status.st_size == 0)
        return true;
    Text text = {0};
    bool read = read_text_file(path, SIZE_LIMIT, &text, error);
    checkpoint->stored = read ? json_loadb(text.bytes, text.size, 0, NULL) : NULL;
    text_free(&text);
    return read &&
           (check_stored(checkpoint->stored, error) || checkpoint_refuse(checkpoint, error));
}

void checkpoint_close(Checkpoint *checkpoint) {
    json_decref(checkpoint->stored);
    json_decref(checkpoint->identity);
}

// Adds the shard and the functions. These are kept as they were typed, since a later release may
// have more functions for a pattern.
static json_t *with_choices(const char *identity, const Options *options) {
    json_t *full_identity = json_loads(identity, 0, NULL);
    Text words = {0};
    for (int i = 0; i < options->word_count; i++)
        text_print(&words, "%s%s", i > 0 ? " " : "", options->words[i]);
    if (options->suite != NULL)
        text_print(&words, " --suite %s", options->suite);
    for (int format = 0; format < FORMAT_COUNT; format++)
        if ((options->formats >> format & 1) != 0)
            text_print(&words, " --format %s", format_name((FormatId)format));
    json_set_text(full_identity, "functions", text_string(&words));
    json_object_set_new(full_identity, "shard",
                        options->request.shard_count == 0
                            ? json_string("none")
                            : json_sprintf("%s/%s", count_digits(options->request.shard + 1).text,
                                           count_digits(options->request.shard_count).text));
    text_free(&words);
    return full_identity;
}

// A job goes on with the sets of inputs that it began with, so a command that asks for more must be
// refused. The first release had none of these sets, and its checkpoints go on without them.
static void add_switches(json_t *identity, const json_t *stored, const InputRequest *inputs) {
    const char *words =
        PRINTED("%s%s%s", inputs->no_narrow ? " --no-narrow" : "",
                inputs->no_search ? " --no-search" : "", inputs->no_hard ? " --no-hard" : "");
    if (stored == NULL || json_object_get(stored, "switches") != NULL)
        json_set_text(identity, "switches", *words != '\0' ? words + 1 : "none");
}

bool checkpoint_resume(Checkpoint *checkpoint, const Options *options, const char *identity,
                       Scheduler *scheduler, Error *error) {
    if (checkpoint->path == NULL)
        return true;
    checkpoint->identity = with_choices(identity, options);
    const json_t *jobs = json_object_get(checkpoint->stored, "steps");
    const json_t *stored = json_object_get(checkpoint->stored, "identity");
    add_switches(checkpoint->identity, stored, &options->request.inputs);
    bool fits = checkpoint->stored == NULL ||
                (json_is_object(stored) ? compare_identities(checkpoint->identity, stored, error)
                                        : fail(error, ERROR_USAGE, "is damaged"));
    for (int job = 0; fits && job < scheduler->job_count; job++) {
        json_t *name = scheduler_job_name(scheduler, job);
        json_t *record = json_object_get(jobs, json_string_value(name));
        fits = record == NULL || scheduler_resume(scheduler, job, record, error) ||
               fail(error, ERROR_USAGE, "does not fit: %s", error->message);
        json_decref(name);
    }
    if (fits && json_object_size(jobs) > 0)
        fprintf(stderr, "note: going on from %s: what it holds is not run again\n",
                checkpoint->path);
    if (fits)
        checkpoint->state = checkpoint->stored == NULL ? CHECKPOINT_STALE : CHECKPOINT_CURRENT;
    return fits || checkpoint_refuse(checkpoint, error);
}

static bool write_checkpoint(const Checkpoint *checkpoint, const Scheduler *scheduler,
                             Error *error) {
    json_t *jobs = json_object();
    for (int job = 0; job < scheduler->job_count; job++) {
        json_t *name = scheduler_job_name(scheduler, job);
        json_object_set(jobs, json_string_value(name), scheduler->jobs[job].record);
        json_decref(name);
    }
    json_t *document = json_pack("{s:s, s:i, s:O, s:o, s:o}", "format", CHECKPOINT_FORMAT,
                                 "version", CHECKPOINT_VERSION, "identity", checkpoint->identity,
                                 "checksum", checksum_of(jobs), "steps", jobs);
    bool written = document != NULL ? json_write_file(document, checkpoint->path, error)
                                    : fail_for_memory(error);
    json_decref(document);
    return written;
}

void checkpoint_save(Checkpoint *checkpoint, const Scheduler *scheduler, bool now) {
    double start = seconds_now();
    if (checkpoint->state < CHECKPOINT_STALE || scheduler->unchecked_count > 0 ||
        (!now && start < checkpoint->next_write))
        return;
    Error error;
    bool written = write_checkpoint(checkpoint, scheduler, &error);
    if (!written && checkpoint->state != CHECKPOINT_FAILING)
        fprintf(stderr, "ulpscope: the checkpoint is falling behind: %s\n", error.message);
    checkpoint->state = written ? CHECKPOINT_CURRENT : CHECKPOINT_FAILING;
    checkpoint->next_write = start + 10 * (seconds_now() - start) + (written ? 0 : 1);
}
