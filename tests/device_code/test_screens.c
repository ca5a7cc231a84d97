// Each screen against MPFR. $ULPSCOPE_TEST_BLOCKS makes the search longer.
#include <math.h>
#include <stdlib.h>

#include "conformance/oracle.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"

static u32 block_count(const Function *function) {
    if (!function->operation->has_screen)
        return 0;
    if (setting("ULPSCOPE_TEST_BLOCKS") != NULL)
        return (u32)strtoul(setting("ULPSCOPE_TEST_BLOCKS"), NULL, 10);
    return SANITIZED || format_of(function->format).bits < 32 ? 1 : 16;
}

static void check_form(const Function *function, const OpenInput *open) {
    Interval value = open->value;
    bool normalised = !isfinite(value.base) || value.base + value.remainder / 2 == value.base;
    CHECK(normalised && ((function->format == FORMAT_F64 && value.base != 0) || value.scale == 0),
          "%s: %a + %a, scale %g", input_text(function, &open->input).text, value.base,
          value.remainder, value.scale);
}

// The error arguments promise half the radius, except where the radius only gives a sign.
LOOP_TEST(enclosures_hold_the_exact_value_with_room_to_spare, FUNCTION_COUNT) {
    const Function *function = &all_functions()[_i];
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    screening_variants(variants);
    static CpuBlock block;
    for (u32 number = 0; number < block_count(function); number++) {
        Task task = {function->id, function->signature, (Rounding)(number % ROUNDING_COUNT), {0}};
        Oracle oracle;
        oracle_init(&oracle, function, &task);
        enclose_awkward_block(screen_for(variants[0], function), function, task.rounding, number,
                              &block);
        for (u32 at = 0; at < CPU_BLOCK; at++) {
            OpenInput open = block_input(function->signature, &block, at);
            check_form(function, &open);
            Interval value = open.value;
            if (isfinite(value.base) && value.radius != fabs(value.remainder) &&
                value.radius != fabs(value.base))
                value.radius /= 2;
            oracle_set_input(&oracle, &open.input);
            CHECK(oracle_is_inside(&oracle, value), "%s: (%a + %a +- %a) 2^%g, but it is %s%a",
                  input_text(function, &open.input).text, value.base, value.remainder, value.radius,
                  value.scale, oracle.exact.negative ? "-" : "",
                  mpfr_get_d(oracle.exact.size, MPFR_RNDN));
        }
        oracle_clear(&oracle);
    }
}

// The scalar one is the code that a GPU runs.
LOOP_TEST(every_vector_width_gives_the_same_bits, FUNCTION_COUNT) {
    const Function *function = &all_functions()[_i];
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    int count = screening_variants(variants);
    static CpuBlock scalar;
    static CpuBlock vector;
    for (u32 number = 0; number < block_count(function); number++) {
        enclose_awkward_block(screen_for(variants[count - 1], function), function,
                              (Rounding)(number % ROUNDING_COUNT), number, &scalar);
        for (int variant = 0; variant < count - 1; variant++) {
            enclose_awkward_block(screen_for(variants[variant], function), function,
                                  (Rounding)(number % ROUNDING_COUNT), number, &vector);
            for (u32 at = 0; at < CPU_BLOCK; at++) {
                OpenInput a = block_input(function->signature, &scalar, at);
                OpenInput b = block_input(function->signature, &vector, at);
                CHECK(same_interval(a.value, b.value), "%s: %s gives %a + %a, scalar %a + %a",
                      input_text(function, &a.input).text, variants[variant]->name, b.value.base,
                      b.value.remainder, a.value.base, a.value.remainder);
            }
        }
    }
}
