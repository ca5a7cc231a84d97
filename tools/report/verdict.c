// The one line that a report starts with.
#include "tools/report/report_model.h"

static void add_part(Text *line, size_t count, const char *one, const char *many) {
    if (count > 0)
        text_print(line, "%s%zu %s", line->size > 0 ? ", " : "", count, count == 1 ? one : many);
}

static void add_good_news(Text *line, const ReportModel *model) {
    const size_t *counts = model->counts;
    Text parts = {0};
    if (counts[ROW_PASS] > 1 && counts[ROW_UNRATED] + counts[ROW_KNOWN] == 0)
        text_print(&parts, "%s %zu results pass", line->size > 0 ? "all" : "All", counts[ROW_PASS]);
    else
        add_part(&parts, counts[ROW_PASS], "result passes", "results pass");
    add_part(&parts, counts[ROW_UNRATED], "is unrated", "are unrated");
    add_part(&parts, counts[ROW_KNOWN], "is a known failure", "are known failures");
    text_print(line, "%s", text_string(&parts));
    text_free(&parts);
}

Tone write_verdict(Text *line, const ReportModel *model) {
    const Report *report = model->report;
    const size_t *counts = model->counts;
    size_t recent = 0;
    size_t older = 0;
    FOR_EACH (change, report->changes.changes)
        recent += change->regression;
    FOR_EACH (change, report->baseline_changes.changes) {
        older += change->regression && !regressed_lately(model, &change->subject);
    }
    size_t incomparable = report->changes.counts[CHANGE_INCOMPARABLE];
    Text bad = {0};
    add_part(&bad, recent, "regression since the last run", "regressions since the last run");
    add_part(&bad, older, "earlier regression since the baseline",
             "earlier regressions since the baseline");
    add_part(&bad, counts[ROW_FAIL], "result fails", "results fail");
    add_part(&bad, counts[ROW_ERROR], "could not run", "could not run");
    Tone tone = bad.size > 0 ? TONE_BAD : TONE_WARN;
    add_part(&bad, recent + older == 0 ? counts[ROW_MISSING] : 0, "result is missing",
             "results are missing");
    add_part(&bad, counts[ROW_PARTIAL], "result is partial", "results are partial");
    add_part(&bad, incomparable, "could not be compared", "could not be compared");
    add_part(&bad, report->problems.count, "problem", "problems");

    bool calm = diff_was_made(&report->changes) && recent + older + incomparable == 0;
    if (bad.size > 0) {
        text_print(line, "%s%s", calm ? "No regression, but " : "", text_string(&bad));
    } else if (counts[ROW_SKIPPED] == model->rows.count) {
        text_print(line, "Nothing was measured");
    } else {
        text_print(line, "%s", calm ? "Nothing got worse: " : "");
        add_good_news(line, model);
        tone = counts[ROW_PASS] > 0 ? TONE_GOOD : TONE_NOTE;
    }
    text_free(&bad);
    return tone;
}
