// What a reader should know first, most urgent first. The site and the Markdown show the same.
#pragma once

#include "tools/report/report_model.h"

typedef struct {
    const char *kind;     // one word: worse, error, ...
    const Row *subject;   // the row or the change's subject that it is about, or NULL
    const Test *changed;  // the subject's test, if the subject is a change
    const char *fidelity; // its fidelity_mark()
    size_t others;        // further rows of that provider, with the same to say
    Text why, example, replay;
} Notice;

typedef struct {
    const char *title;
    Tone tone;
    size_t at_first; // how many a page shows before "more"
    bool folded;     // of less interest
    Notice *notices;
    size_t count, others;
    TextList sayings; // what each notice says of its provider, if others may join it; or ""
} NoticeGroup;

enum { NOTICE_GROUP_COUNT = 11 };

typedef struct {
    NoticeGroup groups[NOTICE_GROUP_COUNT];
    bool failed; // for want of memory
} Notices;

void notices_init(Notices *notices, const ReportModel *model);
void notices_free(Notices *notices);

// Appends nothing if the example is NULL.
void write_example_replay(Text *command, const ReportModel *model, const Row *row,
                          const RowExample *example);
