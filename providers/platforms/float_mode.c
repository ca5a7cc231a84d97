#include "providers/platforms/float_mode.h"

#include <string.h>

void float_mode_reset(Rounding rounding) {
    static const int DIRECTIONS[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetmode(FE_DFL_MODE);
    if (rounding != ROUND_NEAREST)
        fesetround(DIRECTIONS[rounding]);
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
