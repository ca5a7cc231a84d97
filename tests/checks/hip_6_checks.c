#include "tests/checks/hip_6_checks.h"

#include <string.h>

#include "providers/platforms/gpu/rtc.h"
#include "tests/checks/amd_checks.h"
#include "tests/checks/source_checks.h"
#include "tests/checks/variant_checks.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"

// Under -ffast-math, hipcc's sinf is the instruction, and OCML's switches cut most of powf.
static void check_fast_math(const char *target) {
    Text code[4] = {0};
    for (size_t i = 0; i < COUNT_OF(code); i++)
        disassemble_amd(i % 2 ? "hip-math-fast" : "hip-math", i < 2 ? "sinf" : "powf", target,
                        &code[i]);
    ck_assert_ptr_null(strstr(text_string(&code[0]), "v_sin_f32"));
    CHECK_CONTAINS(text_string(&code[1]), "v_sin_f32");
    ck_assert_uint_lt(code[3].size, code[2].size * 2 / 3);
    for (size_t i = 0; i < COUNT_OF(code); i++)
        text_free(&code[i]);
    if (thorough())
        check_variant_compiles(PLATFORM_AMDGPU, "hip-math-fast", 226);
}

void check_hip_6(const char *target, int quarter, int part) {
    Error error;
    const RtcInfo *compiler = rtc_open(PLATFORM_AMDGPU, &error);
    CHECK_OK(compiler != NULL);
    CHECK(starts_with(compiler->version, "6.3."), "this is %s", compiler->name);
    use_target(PLATFORM_AMDGPU, target);
    switch (part) {
    case 0: check_amd_checkers(target, quarter, false); break;
    case 1: check_amd_provider("hip-math", target); break;
    case 2: check_fast_math(target); break;
    case 3: check_amd_arrays(target, (size_t)quarter * 2, 2); break;
    default: check_usual_headers(PLATFORM_AMDGPU);
    }
}
