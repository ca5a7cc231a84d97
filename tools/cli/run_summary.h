// The summary that ends a run: what to fix first, who is better, and what was not judged.
// docs/summary.md describes it.
#pragma once

#include "support/text_list.h"
#include "tools/results/score.h"
#include "tools/results/triage.h"
#include "tools/results/untested.h"
#include "tools/supervisor/supervisor.h"

enum { SUMMARY_LINES = 40, LEAST_LINES_FOR_DEFECTS = HARM_COUNT };

// Whether the run is of more than one function, or was asked for its summary.
bool has_summary(const Options *options, const Rows *rows);

// `results` must have their known failures marked. `gaps` say what was asked for and did not run.
// `status` is that of the program. Appends at most SUMMARY_LINES lines.
void write_summary(Text *text, const Options *options, const Results *results, const TextList *gaps,
                   Status status);

// A line with the `reproduce` command for the first defect that has an input, if there is one.
// `is_saved` says whether the run leaves the file of --json.
void write_reproduce_hint(Text *text, const Options *options, const Environment *environment,
                          const Defects *defects, bool is_saved);

// "opencl profile: 3 pass, 1 fail"
void write_totals(Text *text, const Options *options, const Rows *rows);

// The defects under a heading for each harm, each with its replay command. Those that do not fit
// in `lines`, which counts as at least LEAST_LINES_FOR_DEFECTS, are named in their headings. Gives
// how many are shown in full; and the second, how many lines it printed.
size_t write_defects(Text *text, const Defects *defects, const Environment *environment,
                     const char *program, int lines);
int print_defects(const Defects *defects, const Environment *environment, const char *program,
                  int lines);

// In at most eight lines; and for above the summary, with the pairs and names that those leave out.
void write_score(Text *text, Arena *arena, const Scores *scores);
void write_whole_score(Text *text, Arena *arena, const Scores *scores);

// Whether the provider is a library that was run over `all`. It then claims only what it exports.
bool claims_only_exports(const Options *options, const NamedFacts *provider);

// In one line; and for above the summary, with every name.
void write_untested(Text *text, const Row *provider, const Untested *untested);
void write_all_untested(Text *text, const Row *provider, const Untested *untested);
