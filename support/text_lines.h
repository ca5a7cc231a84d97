// The one place where the bytes of a user's file become text.
//
// A file that starts with UTF-16's byte-order mark is decoded by iconv. Any other is UTF-8 as it
// stands. No encoding is guessed: bytes that are not UTF-8 do no harm in a comment or a title, and
// are named as the cause where they stop a line from being read.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "support/error.h"
#include "support/text.h"

// Gets a line without its end, and may change it. Lines are numbered from 1.
typedef bool LineHandler(void *context, char *line, uint64_t number, Error *error);

// Reads from front to back, so a pipe will do, and holds one line at a time. A line ends with LF,
// CRLF or CR, and what follows the last such end is a line too. `limit` is in bytes.
bool read_lines(FILE *file, size_t limit, LineHandler *handle, void *context, Error *error);

// Puts "PATH, line N: " before the message, or "line N: " if `path` is NULL, and gives false. If
// the message quotes bytes that are not UTF-8, it says so.
bool fail_in_line(Error *error, const char *path, uint64_t number);

typedef struct {
    char text[88];
} Excerpt;

// The start of a text, as valid UTF-8, for a message.
Excerpt excerpt_of(const char *text);

// A whole file, into empty `contents`, as the text that read_lines() gives, with LF between lines.
bool read_text_file(const char *path, size_t limit, Text *contents, Error *error);
