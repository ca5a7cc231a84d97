// Code under test may use MPFR too, and set its exponent range, as MPFR's manual does to emulate a
// format. It may also change the locale. Both are state of the thread, which we share with it. So
// we keep two copies, and exchange them around whatever loads or calls that code: it finds what it
// left, and we find what we left. (The floating-point mode is reset for each call: see
// float_mode.h.)
#pragma once

#include <locale.h>

#include "conformance/oracle/reference.h"
#include "support/error.h"

typedef struct {
    mpfr_exp_t emin, emax;
    mpfr_flags_t flags;
    mpfr_prec_t precision;
    mpfr_rnd_t rounding;
    locale_t locale;
    // GMP's memory functions belong to the process, and so cannot be exchanged.
    void *(*allocate)(size_t);
    void *(*reallocate)(void *, size_t, size_t);
    void (*release)(void *, size_t);
} SharedState;

// Gives our state, and sets that of the code under test.
SharedState enter_tested_code(void);

// Fails if that code has replaced GMP's allocator, since none of our numbers is safe then.
bool leave_tested_code(const SharedState *ours, Error *error);

// The same, after loading it. What its constructors set holds in all threads that start later.
bool leave_loading(const SharedState *ours, Error *error);

// For the C library, whose caller is the code under test: these go around each public function.
SharedState leave_caller(void);
void return_to_caller(const SharedState *callers);
