#include "tools/report/notices.h"

#include <stdlib.h>
#include <string.h>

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

void write_example_replay(Text *command, const ReportModel *model, const Row *row,
                          const RowExample *example) {
    if (example != NULL)
        write_replay(command, "ulpscope", model->environment, row, example);
}

// The group's room doubles whenever its count is a power of two.
static Notice *add(Notices *notices, int which, const char *kind, const Row *subject,
                   const char *saying) {
    NoticeGroup *group = &notices->groups[which];
    notices->failed |= text_list_add(&group->sayings, saying) == NOT_LISTED;
    if ((group->count & (group->count - 1)) == 0) {
        Notice *grown = realloc(group->notices, (2 * group->count + 1) * sizeof *grown);
        notices->failed |= grown == NULL;
        if (grown == NULL)
            return NULL;
        group->notices = grown;
    }
    group->notices[group->count] =
        (Notice){.kind = kind,
                 .subject = subject,
                 .fidelity = subject != NULL ? fidelity_mark(subject) : ""};
    return &group->notices[group->count++];
}

static void set_example(Notice *notice, const RowExample *example) {
    if (example == NULL)
        return;
    Label text = example_text(notice->subject, example);
    if (strstr(text_string(&notice->why), text.text) == NULL) // the reason for a crash has it
        text_print(&notice->example, "%s", text.text);
}

// A broken provider says the same of every function, so one notice takes them all.
static bool joins_another(Notices *notices, int which, const Row *subject, const char *saying) {
    enum { MOST_NAMED = 10 };
    NoticeGroup *group = &notices->groups[which];
    size_t place = text_list_find(&group->sayings, saying);
    if (*saying == '\0' || place == NOT_LISTED || notices->failed)
        return false;
    Notice *first = &group->notices[place];
    group->others++;
    if (++first->others <= MOST_NAMED)
        text_print(&first->why, "%s%s", first->others == 1 ? "; also " : ", ",
                   test_label(subject).text);
    else if (first->others == MOST_NAMED + 1)
        text_print(&first->why, ", …");
    return true;
}

// NULL if it has joined another notice, or for want of memory.
static Notice *add_about(Notices *notices, int group, const char *kind, const Row *subject,
                         const char *why, bool may_join) {
    Text saying = {0};
    if (may_join)
        text_print(&saying, "%s %s", provider_label(subject).text, why);
    Notice *notice = joins_another(notices, group, subject, text_string(&saying))
                         ? NULL
                         : add(notices, group, kind, subject, text_string(&saying));
    text_free(&saying);
    if (notice == NULL)
        return NULL;
    text_print(&notice->why, "%s", why);
    if (*or_empty(subject->known_failure) != '\0')
        text_print(&notice->why, " (listed as: %s)", subject->known_failure);
    return notice;
}

static void add_change(Notices *notices, const ReportModel *model, int group,
                       const Change *change) {
    Notice *notice =
        add_about(notices, group, change_name(change->kind), &change->subject, change->why,
                  change->kind == CHANGE_MISSING || change->kind == CHANGE_INCOMPARABLE);
    if (notice == NULL)
        return;
    notice->changed = test_of(model, &change->subject);
    set_example(notice, change->example);
    text_print(&notice->replay, "%s", or_empty(change->replay));
}

static void add_row(Notices *notices, const ReportModel *model, int group, const Row *row) {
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
    const RowExample *example = group == DOUBTS || group == FIXED ? NULL : telling_example(row);
    Notice *notice = add_about(notices, group, kind, row, text_string(&why),
                               (group == BROKEN || group == DOUBTS) && example == NULL);
    text_free(&why);
    if (notice == NULL)
        return;
    set_example(notice, example);
    write_example_replay(&notice->replay, model, row, example);
}

static void add_rows(Notices *notices, const ReportModel *model) {
    FOR_EACH (row, model->rows) {
        RowStatus status = row_status(row);
        if (status == ROW_ERROR && regression_of(model, row) == NULL)
            add_row(notices, model, BROKEN, row);
        if (status == ROW_FAIL && regression_of(model, row) == NULL)
            add_row(notices, model, FAILING, row);
        if (status == ROW_PARTIAL || may_fail(row) || (status == ROW_PASS && is_partly_rated(row)))
            add_row(notices, model, DOUBTS, row);
        if (status == ROW_KNOWN)
            add_row(notices, model, KNOWN, row);
        if ((status == ROW_PASS || status == ROW_UNRATED) && row->known_failure != NULL)
            add_row(notices, model, FIXED, row);
    }
}

static const char *or_nothing(const char *text) { return *text != '\0' ? text : "nothing"; }

void notices_init(Notices *notices, const ReportModel *model) {
    const Report *report = model->report;
    *notices = (Notices){0};
    for (size_t i = 0; i < NOTICE_GROUP_COUNT; i++)
        notices->groups[i] = GROUPS[i];
    FOR_EACH (change, report->changes.changes) {
        bool dull = change->kind == CHANGE_NEW || change->kind == CHANGE_INCOMPARABLE;
        add_change(notices, model, change->regression ? RECENT : dull ? MINOR : OTHER, change);
    }
    FOR_EACH (change, report->baseline_changes.changes) {
        if (change->regression && !regressed_lately(model, &change->subject))
            add_change(notices, model, OLDER, change);
    }
    for (size_t i = 0; i < report->problems.count; i++) {
        Notice *notice = add(notices, PROBLEMS, "", NULL, "");
        if (notice != NULL)
            text_print(&notice->why, "%s", report->problems.texts[i]);
    }
    FOR_EACH (change, report->changes.environment) {
        Notice *notice = add(notices, SETTING, "", NULL, "");
        if (notice != NULL)
            text_print(&notice->why, "%s: %s → %s", change->what, or_nothing(change->old),
                       or_nothing(change->new));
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
        text_list_free(&group->sayings);
    }
    *notices = (Notices){0};
}
