#include "conformance/oracle/shared_state.h"

#include <pthread.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static locale_t plain_locale;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // over `loaded`
static SharedState loaded;                               // the start of each thread's `theirs`
static _Thread_local SharedState theirs;                 // not yet set if its precision is 0

// As a new thread has it, but for the locale.
static SharedState defaults(locale_t locale) {
    return (SharedState){.emin = MPFR_EMIN_DEFAULT,
                         .emax = MPFR_EMAX_DEFAULT,
                         .precision = 53,
                         .rounding = MPFR_RNDN,
                         .locale = locale};
}

static void start(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    loaded = defaults(LC_GLOBAL_LOCALE);
}

// Sets `state`, and gives the one before.
static SharedState exchange(const SharedState *state) {
    SharedState before = {.emin = mpfr_get_emin(),
                          .emax = mpfr_get_emax(),
                          .flags = mpfr_flags_save(),
                          .precision = mpfr_get_default_prec(),
                          .rounding = mpfr_get_default_rounding_mode(),
                          .locale = uselocale(state->locale)};
    mp_get_memory_functions(&before.allocate, &before.reallocate, &before.release);
    mpfr_set_emin(state->emin);
    mpfr_set_emax(state->emax);
    mpfr_flags_restore(state->flags, MPFR_FLAGS_ALL);
    mpfr_set_default_prec(state->precision);
    mpfr_set_default_rounding_mode(state->rounding);
    return before;
}

SharedState enter_tested_code(void) {
    pthread_once(&once, start);
    if (theirs.precision == 0) {
        pthread_mutex_lock(&lock);
        theirs = loaded;
        pthread_mutex_unlock(&lock);
    }
    SharedState ours = exchange(&theirs);
    ours.locale = plain_locale; // the global one is about to be theirs to change
    return ours;
}

bool leave_tested_code(const SharedState *ours, Error *error) {
    theirs = exchange(ours);
    return (theirs.allocate == ours->allocate && theirs.reallocate == ours->reallocate &&
            theirs.release == ours->release) ||
           fail(error, ERROR_FAILED,
                "it replaced GMP's memory functions, which ulpscope uses too. Link it with a GMP "
                "of its own");
}

bool leave_loading(const SharedState *ours, Error *error) {
    SharedState before = theirs;
    bool ok = leave_tested_code(ours, error);
    if (!ok) // it will never be called, and the others can go on
        mp_set_memory_functions(ours->allocate, ours->reallocate, ours->release);
    pthread_mutex_lock(&lock);
    if (theirs.emin != before.emin || theirs.emax != before.emax ||
        theirs.precision != before.precision || theirs.rounding != before.rounding)
        loaded = theirs;
    pthread_mutex_unlock(&lock);
    return ok;
}

SharedState leave_caller(void) {
    pthread_once(&once, start);
    SharedState ours = defaults(plain_locale);
    theirs = exchange(&ours);
    return theirs;
}

void return_to_caller(const SharedState *callers) { exchange(callers); }
