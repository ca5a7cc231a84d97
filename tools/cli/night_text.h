// What `nightly` prints, for a terminal or cron's mail. A quiet night is five lines: the headline,
// the changes in numbers, what was tested, and the paths of the results and the site. News stands
// between them, the gravest first, and each kind of it is cut short after a few entries.
#pragma once

#include "support/files.h"
#include "tools/cli/review.h"

typedef struct {
    const Review *review;
    const Options *options;    // of the command, not of its run
    const char *config_folder; // as the command line names it: empty, or with its last slash
    const char *site;          // as the config names it
    const char *known_path;    // optional: likewise
    bool complete;             // everything could be run and checked
} Night;

// A nightly works in its config's folder. This gives one of its paths as seen from the folder where
// the command was typed, so that the user can open it. It lasts until the end of the enclosing
// block.
#define USERS_PATH(config_folder, path) PRINTED("%s%s", *(path) == '/' ? "" : (config_folder), path)

// Gives the night's exit status.
Status print_night(const Night *night);
