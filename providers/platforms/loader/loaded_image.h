// The files of the shared objects under test, which may be deleted once they are loaded.
#pragma once

#include "generators/portable.h"

// `library` is a handle from the loader.
void keep_image(void *library);

// Of the code and data of the object that holds `address`, and of its place there. 0 if no such
// object was kept.
u64 image_checksum(const void *address);
