// Files of the source tree that are built into the program: device code, profiles and suites.
#pragma once

typedef struct {
    const char *name; // its path in the source tree
    const char *text;
} EmbeddedFile;

// Made by cmake/embed.cmake. Each ends with a row of NULLs.
extern const EmbeddedFile DEVICE_SOURCES[];
extern const EmbeddedFile PROFILE_FILES[];
extern const EmbeddedFile SUITE_FILES[];
