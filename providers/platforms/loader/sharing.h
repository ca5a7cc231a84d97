// Two libraries in one namespace of the loader share any dependency of one name, and C++'s unique
// symbols, whatever they are loaded with. So one version would run the other's code.
#pragma once

typedef enum {
    SHARES_NOTHING,       // it needs only the system's C library, and has no unique symbol
    MAY_SHARE_CODE,       // also if that cannot be told
    SHARES_OUR_ALLOCATOR, // it sets GMP's memory functions, so it must not share GMP even with us
} Sharing;

Sharing sharing_of(const char *path);
