// What cuda-math and hip-math share: each is whatever its run-time compiler gives for a call.
#pragma once

#include "providers/provider.h"

// The floating type, and the function or macro to call.
typedef struct {
    const char *type;
    char callee[96];
} VendorCall;

typedef struct {
    bool (*describe_call)(const Function *function, VendorCall *call); // false if it has none
    const char *const *flags;
} Vendor;

bool vendor_open(Provider *provider, const Vendor *vendor, Error *error);
bool vendor_has(Provider *provider, const Function *function, Error *error);
bool vendor_compile(Provider *provider, const Function *const *functions, int count,
                    const char *target, Text *code, Error *error);

// For a binary32 or binary64 function under its C name.
bool describe_plain_call(const Function *function, VendorCall *call);
