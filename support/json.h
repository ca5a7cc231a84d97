// Conveniences over Jansson.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "support/count.h"
#include "support/error.h"
#include "support/text.h"

// Paths and compilers' messages need not be UTF-8, which JSON must be: in such a text, each byte
// outside ASCII becomes '?'.
json_t *json_any_text(const char *text);
void make_utf8(char *text); // the same, in place; NULL is allowed
void json_set_text(json_t *object, const char *key, const char *text);

// "" if there is no such string.
const char *json_text(const json_t *object, const char *key);

// A number below 2^63, and a decimal string from there on.
json_t *json_count(Count count);
bool json_read_count(const json_t *value, Count *count);

// 0 if there is none. The second saturates.
Count json_wide_count_at(const json_t *object, const char *key);
uint64_t json_count_at(const json_t *object, const char *key);

bool json_has_text(const json_t *array, const char *text);

// With the fewest digits that give the same double again.
void json_write_real(Text *text, double value);
void json_write_text(Text *text, const json_t *value, bool indented);

// Indented, and atomically; "-" is standard output.
bool json_write_file(const json_t *value, const char *path, Error *error);
