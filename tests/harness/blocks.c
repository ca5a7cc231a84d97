#include "tests/harness/blocks.h"

#include <string.h>

#include "tests/harness/harness.h"
#include "tests/harness/samples.h"

const CpuScreen *screen_for(const CpuVariant *variant, const Function *function) {
    return function->format == FORMAT_F64 ? variant->wide : variant->narrow;
}

int screening_variants(const CpuVariant *variants[MAX_CPU_VARIANTS]) {
    int count = cpu_variants(variants) - 1;
    if (count == 0)
        skip_suite("this CPU has no FMA, so it has no screen");
    return count;
}

void enclose_awkward_block(const CpuScreen *screen, const Function *function, Rounding rounding,
                           u32 number, CpuBlock *block) {
    const Signature *signature = &function->signature;
    memset(block, 0, sizeof *block);
    block->count = CPU_BLOCK;
    for (u32 at = 0; at < CPU_BLOCK; at++) {
        Input input = awkward_input(function, (u64)number * CPU_BLOCK + at);
        for (int i = 0; i < signature->arity; i++)
            format_store(format_of(signature->arguments[i]), block->arguments[i], at,
                         input.bits[i]);
    }
    screen->enclose(&(Task){function->id, *signature, rounding, {0}}, block);
}

static bool same_bits(double a, double b) {
    return double_bits(a) == double_bits(b) || (double_is_nan(a) && double_is_nan(b));
}

bool same_interval(Interval a, Interval b) {
    return same_bits(a.base, b.base) && same_bits(a.remainder, b.remainder) &&
           same_bits(a.radius, b.radius) && same_bits(a.scale, b.scale);
}
