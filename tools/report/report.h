// Results as pages and as files for other programs.
#pragma once

#include "tools/results/trend.h"

// Any JSON here may lack fields, or have ones of the wrong type. All but `results` may be NULL.
typedef struct {
    const char *title;
    // The latest run. A row that the file of known failures lists has "known_failure": its comment.
    const json_t *results;
    const json_t *changes;          // since the run before it, as `diff` writes them
    const json_t *baseline_changes; // since the baseline, if that is an earlier run still
    const Trends *trends;
    const json_t *problems; // texts: a damaged file in the history, a run that was cut short
} Report;

// A path "-" is standard output.
bool write_html(const Report *report, const char *folder, Error *error);
bool write_markdown(const Report *report, const char *path, Error *error);
bool write_csv(const Report *report, const char *path, Error *error);
bool write_junit(const Report *report, const char *path, Error *error);

// Makes the folder, and refuses what write_html() would because of its index.
bool check_site_folder(const char *folder, Error *error);
