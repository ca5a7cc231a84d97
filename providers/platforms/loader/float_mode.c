#include "providers/platforms/loader/float_mode.h"

#include <string.h>

#include "device_code/rules/exceptions.h"

void float_mode_round(Rounding rounding) {
    static const int DIRECTIONS[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(DIRECTIONS[rounding]);
}

void float_mode_reset(Rounding rounding) {
    fesetmode(FE_DFL_MODE);
    if (rounding != ROUND_NEAREST)
        float_mode_round(rounding);
}

FloatMode float_mode_now(void) {
    FloatMode mode;
    memset(&mode, 0, sizeof mode);
    fegetmode(&mode);
#ifdef __x86_64__
    mode.__mxcsr &= ~0x3fU; // the exception flags share this register
#endif
    return mode;
}

void float_mode_set(const FloatMode *mode) { fesetmode(mode); }

bool float_mode_is(const FloatMode *mode) {
    FloatMode now = float_mode_now();
    return memcmp(&now, mode, sizeof now) == 0;
}

// feclearexcept() rewrites the whole x87 environment, which takes longer than most functions do.
void clear_exceptions(void) {
#ifdef __x86_64__
    __asm__ volatile("fnclex");
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~0x3fU);
#else
    feclearexcept(FE_ALL_EXCEPT);
#endif
}

u32 raised_exceptions(void) {
    int raised = fetestexcept(FE_ALL_EXCEPT);
    return (raised & FE_INVALID ? RAISED_INVALID : 0) |
           (raised & FE_DIVBYZERO ? RAISED_DIVIDE : 0) |
           (raised & FE_OVERFLOW ? RAISED_OVERFLOW : 0) |
           (raised & FE_UNDERFLOW ? RAISED_UNDERFLOW : 0) |
           (raised & FE_INEXACT ? RAISED_INEXACT : 0);
}
