// The same as in the other headers of this folder, for rows that are still JSON.
#pragma once

#include "support/json.h"
#include "tools/results/labels.h"
#include "tools/results/ranking.h"
#include "tools/results/replay.h"
#include "tools/results/row_status.h"

#define provider_label untyped_provider_label
#define spread_text untyped_spread_text
#define test_label untyped_test_label
#define steps_text untyped_steps_text
#define is_same_test untyped_is_same_test
#define was_measured untyped_was_measured
#define cautious_ulp untyped_cautious_ulp
#define is_best untyped_is_best
#define provider_of_row untyped_provider_of_row
#define forget_current_folder untyped_forget_current_folder
#define write_replay untyped_write_replay

Label provider_label(const json_t *row);
Label spread_text(const json_t *row);
Label test_label(const json_t *row);
Label steps_text(const json_t *row, const char *key);
bool is_same_test(const json_t *row, const json_t *other);
bool was_measured(const json_t *row);
bool is_best(const json_t *row, const json_t *rows);
void forget_current_folder(json_t *environment);
void write_replay(Text *command, const char *program, const json_t *environment, const json_t *row,
                  const json_t *example);
