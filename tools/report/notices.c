#include "tools/report/notices.h"

#include <stdlib.h>
#include <string.h>

#include "support/json.h"
#include "tools/results/replay.h"

enum { RECENT, OLDER, BROKEN, PROBLEMS, SETTING, FIXED, FAILING, DOUBTS, OTHER, MINOR, KNOWN };

static const NoticeGroup GROUPS[NOTICE_GROUP_COUNT] = {
    [RECENT] = {.title = "Regressions since the last run", .tone = TONE_BAD, .at_first = 6},
    [OLDER] = {.title = "Earlier regressions since the baseline", .tone = TONE_BAD, .at_first = 3},
    [BROKEN] = {.title = "Could not run", .tone = TONE_BAD, .at_first = 4},
    [PROBLEMS] = {.title = "Problems", .tone = TONE_WARN, .at_first = 4},
    [SETTING] = {.title = "Changes in the environment", .tone = TONE_NOTE, .at_first = 4},
    [FIXED] = {.title = "Known failures that now pass", .tone = TONE_GOOD, .at_first = 4},
    [FAILING] = {.title = "Failures", .tone = TONE_BAD, .at_first = 2},
    [DOUBTS] = {.title = "Not settled", .tone = TONE_WARN, .at_first = 2},
    [OTHER] = {.title = "Other changes", .tone = TONE_NOTE, .at_first = 2},
    [MINOR] = {.title = "New or not comparable", .tone = TONE_NOTE, .at_first = 20, .folded = true},
    [KNOWN] = {.title = "Known failures", .tone = TONE_NOTE, .at_first = 20, .folded = true}};

void write_example_replay(Text *command, const ReportModel *model, const json_t *row,
                          const json_t *example) {
    if (json_array_size(json_object_get(example, "args")) > 0)
        write_replay(command, "ulpscope", model->environment, row, example);
}

// The group's room doubles whenever its count is a power of two.
static Notice *add(Notices *notices, int which, const char *kind, const json_t *subject) {
    NoticeGroup *group = &notices->groups[which];
    if ((group->count & (group->count - 1)) == 0) {
        Notice *grown = realloc(group->notices, (2 * group->count + 1) * sizeof *grown);
        notices->failed |= grown == NULL;
        if (grown == NULL)
            return NULL;
        group->notices = grown;
    }
    group->notices[group->count] =
        (Notice){.kind = kind, .subject = subject, .fidelity = fidelity_mark(subject)};
    return &group->notices[group->count++];
}

static void set_example(Notice *notice, const ReportModel *model, const json_t *example) {
    if (!json_is_object(example))
        return;
    Label text = example_text(notice->subject, example);
    if (strstr(text_string(&notice->why), text.text) == NULL) // the reason for a crash has it
        text_print(&notice->example, "%s", text.text);
    if (*json_text(notice->subject, "replay") != '\0')
        text_print(&notice->replay, "%s", json_text(notice->subject, "replay"));
    else
        write_example_replay(&notice->replay, model, notice->subject, example);
}

static void add_comment(Notice *notice) {
    if (*json_text(notice->subject, "known_failure") != '\0')
        text_print(&notice->why, " (listed as: %s)", json_text(notice->subject, "known_failure"));
}

// A broken provider says the same of every function, so one notice takes them all.
static bool joins_another(Notices *notices, int which, const json_t *subject, const char *why) {
    enum { MOST_NAMED = 10 };
    NoticeGroup *group = &notices->groups[which];
    Text key = {0};
    text_print(&key, "%d %s %s", which, provider_label(subject).text, why);
    const json_t *place = json_object_get(notices->alike, text_string(&key));
    if (place == NULL)
        json_object_set_new_nocheck(notices->alike, text_string(&key),
                                    json_integer((json_int_t)group->count));
    text_free(&key);
    if (place == NULL || notices->failed)
        return false;
    Notice *first = &group->notices[json_integer_value(place)];
    group->others++;
    if (++first->others <= MOST_NAMED)
        text_print(&first->why, "%s%s", first->others == 1 ? "; also " : ", ",
                   test_label(subject).text);
    else if (first->others == MOST_NAMED + 1)
        text_print(&first->why, ", …");
    return true;
}

static void add_change(Notices *notices, const ReportModel *model, int group,
                       const json_t *change) {
    if (list_has("missing incomparable", json_text(change, "change")) &&
        joins_another(notices, group, change, json_text(change, "why")))
        return;
    Notice *notice = add(notices, group, json_text(change, "change"), change);
    if (notice == NULL)
        return;
    notice->changed = test_of(model, change);
    if (*notice->fidelity == '\0')
        notice->fidelity = fidelity_mark(row_of(model, change));
    text_print(&notice->why, "%s", json_text(change, "why"));
    add_comment(notice);
    set_example(notice, model, json_object_get(change, "example"));
}

static void add_row(Notices *notices, const ReportModel *model, int group, const json_t *row) {
    Text why = {0};
    if (group == FIXED)
        text_print(&why, "it can leave the file of known failures");
    else
        write_reason(&why, row);
    const char *kind = group == KNOWN                     ? "known"
                       : group == DOUBTS && may_fail(row) ? "may fail"
                       : group == DOUBTS && row_status(row) == ROW_PASS
                           ? "partly rated"
                           : row_status_name(row_status(row));
    const json_t *example = group == DOUBTS || group == FIXED ? NULL : telling_example(row);
    bool joined = (group == BROKEN || group == DOUBTS) && example == NULL &&
                  joins_another(notices, group, row, text_string(&why));
    Notice *notice = joined ? NULL : add(notices, group, kind, row);
    if (notice == NULL) {
        text_free(&why);
        return;
    }
    notice->why = why;
    add_comment(notice);
    set_example(notice, model, example);
}

static void add_rows(Notices *notices, const ReportModel *model) {
    for (size_t i = 0; i < json_array_size(model->rows); i++) {
        const json_t *row = json_array_get(model->rows, i);
        RowStatus status = row_status(row);
        if (status == ROW_ERROR && regression_of(model, row) == NULL)
            add_row(notices, model, BROKEN, row);
        if (status == ROW_FAIL && regression_of(model, row) == NULL)
            add_row(notices, model, FAILING, row);
        if (status == ROW_PARTIAL || may_fail(row) || (status == ROW_PASS && is_partly_rated(row)))
            add_row(notices, model, DOUBTS, row);
        if (status == ROW_KNOWN)
            add_row(notices, model, KNOWN, row);
        if ((status == ROW_PASS || status == ROW_UNRATED) && is_known_failure(row))
            add_row(notices, model, FIXED, row);
    }
}

static const char *or_nothing(const char *text) { return *text != '\0' ? text : "nothing"; }

void notices_init(Notices *notices, const ReportModel *model) {
    const Report *report = model->report;
    *notices = (Notices){.alike = json_object()};
    for (size_t i = 0; i < NOTICE_GROUP_COUNT; i++)
        notices->groups[i] = GROUPS[i];
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach(json_object_get(report->changes, "changes"), i, item) {
        bool dull = list_has("new incomparable", json_text(item, "change"));
        add_change(notices, model, says_regression(item) ? RECENT : dull ? MINOR : OTHER, item);
    }
    json_array_foreach(json_object_get(report->baseline_changes, "changes"), i, item) {
        if (says_regression(item) && !says_regression(change_of(model, item)))
            add_change(notices, model, OLDER, item);
    }
    json_array_foreach(report->problems, i, item) {
        Notice *notice = add(notices, PROBLEMS, "", NULL);
        if (notice != NULL)
            text_print(&notice->why, "%s", json_is_string(item) ? json_string_value(item) : "?");
    }
    json_array_foreach(json_object_get(report->changes, "environment"), i, item) {
        Notice *notice = add(notices, SETTING, "", NULL);
        if (notice != NULL)
            text_print(&notice->why, "%s: %s → %s", json_text(item, "what"),
                       or_nothing(json_text(item, "old")), or_nothing(json_text(item, "new")));
    }
    add_rows(notices, model);
}

void notices_free(Notices *notices) {
    for (NoticeGroup *group = notices->groups; group < notices->groups + NOTICE_GROUP_COUNT;
         group++) {
        for (size_t i = 0; i < group->count; i++) {
            text_free(&group->notices[i].why);
            text_free(&group->notices[i].example);
            text_free(&group->notices[i].replay);
        }
        free(group->notices);
    }
    json_decref(notices->alike);
    *notices = (Notices){0};
}
