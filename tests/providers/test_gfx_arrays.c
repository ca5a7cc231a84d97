// The array kernels compile for an AMD GPU, and take their arguments as the host lays them out.
#include "conformance/arrays/device_kernels.h"
#include "providers/platforms/rtc.h"
#include "tests/harness/code_object.h"
#include "tests/harness/harness.h"

static const ArrayModuleKey KEYS[] = {
    {ULPSCOPE_NEAR, ULPSCOPE_F64, ULPSCOPE_E4M3FNUZ}, {FILL_KIND, ULPSCOPE_C64, ULPSCOPE_C64},
    {ULPSCOPE_ALLCLOSE, ULPSCOPE_F32, ULPSCOPE_F32},  {ULPSCOPE_STEPS, ULPSCOPE_I64, ULPSCOPE_U64},
    {ULPSCOPE_RELATIVE, ULPSCOPE_C128, ULPSCOPE_C64}, {ULPSCOPE_EXACT, ULPSCOPE_F16, ULPSCOPE_I8},
    {ULPSCOPE_WHOLE, ULPSCOPE_BF16, ULPSCOPE_BF16},   {FILL_KIND, ULPSCOPE_I64, ULPSCOPE_I64},
};

// The compiler checks all of the source for any key, so a few do for every day.
TEST(they_compile_for_gfx90a) {
    Error error;
    if (rtc_open(PLATFORM_AMDGPU, &error) == NULL)
        skip_if_missing(NEED_PACKAGE, &error);
    for (size_t i = 0; i < (setting("ULPSCOPE_TEST_THOROUGH") != NULL ? COUNT_OF(KEYS) : 2); i++) {
        bool fills = KEYS[i].kind == FILL_KIND;
        Text code = {0};
        char arguments[32];
        CHECK_OK(compile_array_module(PLATFORM_AMDGPU, "gfx90a", KEYS[i], &code, &error));
        CodeObject object = read_code_object(&code, "gfx90a");
        PRINT_TO(arguments, "%zu@0 ", fills ? sizeof(FillArguments) : sizeof(CompareArguments));
        check_kernel_arguments(&object, fills ? "fill" : "compare", arguments);
        if (!fills)
            check_kernel_arguments(&object, "conclude", arguments);
        text_free(&object.notes);
        text_free(&code);
    }
}
