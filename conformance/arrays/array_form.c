#include "conformance/arrays/array_form.h"

u64 form_count(const ArrayForm *form) {
    u64 count = 1;
    for (int i = 0; i < form->dimensions; i++)
        if (__builtin_mul_overflow(count, (u64)form->shape[i], &count))
            return ~0ULL;
    return count;
}
