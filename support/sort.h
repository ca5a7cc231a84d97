// Sorting into rising order.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// For long lists, where qsort() is slow. An item's key is so many words, the most significant
// first. Equal items keep their order. False if there is no memory.
typedef uint64_t SortWord(const void *item, int word, const void *context);
bool sort_by_words(void *items, size_t count, size_t size, int words, SortWord *word_of,
                   const void *context);

// Comparisons for qsort().
static inline int compare_u64(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// Of numbers that are not NaN.
static inline int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Of an array of pointers to strings.
static inline int compare_strings(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}
