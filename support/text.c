#include "support/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(Text *text, const void *bytes, size_t size) {
    if (text->failed)
        return;
    if (text->bytes == NULL || text->size + size >= text->capacity) {
        size_t capacity = 2 * (text->size + size) + 64;
        char *grown = realloc(text->bytes, capacity);
        if (grown == NULL) {
            text->failed = true;
            return;
        }
        text->bytes = grown;
        text->capacity = capacity;
    }
    if (size > 0)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
}

void text_print(Text *text, const char *format, ...) {
    char *chunk = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&chunk, format, arguments);
    va_end(arguments);
    if (length < 0) {
        text->failed = true;
        return;
    }
    text_append(text, chunk, (size_t)length);
    free(chunk);
}

const char *text_string(const Text *text) { return text->bytes != NULL ? text->bytes : ""; }

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

bool print_to(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length >= 0 && (size_t)length < size;
}

uint64_t text_checksum(const char *bytes, size_t size) {
    uint64_t sum = 0xcbf29ce484222325ULL;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ (unsigned char)bytes[i]) * 0x100000001b3ULL;
    return sum;
}

bool same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    return length >= strlen(suffix) && same_text(text + length - strlen(suffix), suffix);
}

char *trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool list_has(const char *list, const char *word) {
    while (*list != '\0') {
        size_t length = strcspn(list, " ,");
        if (length > 0 && length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}

char *next_line(char **rest) {
    char *line = *rest;
    char *end = line + strcspn(line, "\r\n");
    *rest = *end == '\0' ? NULL : end + 1 + starts_with(end, "\r\n");
    *end = '\0';
    return line;
}
