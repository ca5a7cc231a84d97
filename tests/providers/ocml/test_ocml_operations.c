// Our stand-ins for AMD's operations, one by one, against MPFR.
#include <dlfcn.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

#include "tests/checks/ocml_checks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"

typedef double Operator(double x, double y, double z);

// The operation `name`, whose C type is `result` and `parameters`, with doubles for everything.
static Operator *probe(const char *result, const char *name, const char *parameters, Push push) {
    static const char *const ARGUMENTS[] = {"x", "x, y", "x, y, z"};
    int commas = 0;
    for (const char *at = parameters; *at != '\0'; at++)
        commas += *at == ',';
    Text source = {0};
    Text code = {0};
    Error error;
    text_print(&source,
               "typedef _Float16 f16; typedef float f32; typedef double f64;\n"
               "extern \"C\" %s %s(%s);\n"
               "extern \"C\" double probe(double x, double y, double z) { return %s(%s); }\n",
               result, name, parameters, name, ARGUMENTS[commas]);
    // The plain target's conversions from double may be calls, so the linker must be allowed them.
    Ocml plain = *debian_ocml();
    plain.target = PLAIN_CPU_TARGET;
    CHECK_OK(ocml_compile_source(&plain, &source, &code, &error));
    void *library = ocml_load(&code, push, &error);
    CHECK_OK(library != NULL);
    text_free(&source);
    text_free(&code);
    return (Operator *)dlsym(library, "probe");
}

static bool same(double a, double b) {
    return isnan(a) ? isnan(b) : double_bits(a) == double_bits(b);
}

static long ulp_exponent(FormatId id, mpfr_t value) {
    long least = ilogb(format_value(format_of(id), 1));
    long exponent = mpfr_get_exp(value) - format_of(id).precision;
    return exponent > least ? exponent : least;
}

static double rounded(FormatId id, mpfr_t value, mpfr_rnd_t mode) {
    if (mpfr_regular_p(value)) {
        long unit = ulp_exponent(id, value);
        mpfr_mul_2si(value, value, -unit, MPFR_RNDN);
        mpfr_rint(value, value, mode);
        mpfr_mul_2si(value, value, unit, MPFR_RNDN);
    }
    double result = mpfr_get_d(value, MPFR_RNDN);
    bool fits = !(fabs(result) > format_value(format_of(id), format_largest(format_of(id))));
    return fits ? result : result * INFINITY;
}

static double flushed(double x) { return fabs(x) < 0x1p-126 ? copysign(0, x) : x; }

static int exact_rcp(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_ui_div(out, 1, x, mode);
}

// MPFR's own gives +inf for -0.
static int exact_rsq(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_sqrt(out, x, mode);
    return exact_rcp(out, out, mode);
}

static const struct {
    const char *name, *like;
    int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
} APPROXIMATE[] = {{"rcp", "recip", exact_rcp},
                   {"rsq", "rsqrt", exact_rsq},
                   {"sqrt", "sqrt", mpfr_sqrt},
                   {"exp", "exp2", mpfr_exp2},
                   {"log", "log2", mpfr_log2}};

static double sample(const char *like, FormatId id, u64 index, int argument) {
    const Function *function = function_in_format(function_named(like)->id, id);
    return format_value(format_of(id), awkward_input(function, index).bits[argument]);
}

static double documented(int instruction, FormatId id, double x, Push push) {
    MPFR_DECL_INIT(value, 256);
    bool single = id == FORMAT_F32;
    mpfr_set_d(value, single ? flushed(x) : x, MPFR_RNDN);
    APPROXIMATE[instruction].exact(value, value, MPFR_RNDN);
    bool is_log = APPROXIMATE[instruction].exact == mpfr_log2;
    bool fixed = !mpfr_regular_p(value) || labs(mpfr_get_exp(value)) > 200 ||
                 (mpfr_min_prec(value) == 1 && !(is_log && single));
    mpfr_rnd_t mode = MPFR_RNDN;
    bool negative = mpfr_signbit(value);
    if (push != PUSH_NONE && !fixed) {
        double error = ldexp(single ? 1 : 0.51, (int)ulp_exponent(id, value));
        mpfr_add_d(value, value, push == PUSH_LOW ? -error : error, MPFR_RNDN);
        mode = push == PUSH_LOW ? MPFR_RNDU : MPFR_RNDD;
    }
    double result = copysign(rounded(id, value, mode), negative ? -1 : 1);
    return single ? flushed(result) : result;
}

LOOP_TEST(a_narrow_instruction_gives_the_last_result_within_its_error, 2 * COUNT_OF(APPROXIMATE)) {
    FormatId id = _i % 2 == 0 ? FORMAT_F16 : FORMAT_F32;
    char name[32];
    PRINT_TO(name, "v_%s_%s", APPROXIMATE[_i / 2].name, format_name(id));
    for (int push = 0; push < PUSH_COUNT; push++) {
        Operator *model = probe(format_name(id), name, format_name(id), (Push)push);
        for (u64 i = 0; i < 1 << 13; i++) {
            double x = sample(APPROXIMATE[_i / 2].like, id, i, 0);
            double expected = documented(_i / 2, id, x, (Push)push);
            CHECK(same(model(x, 0, 0), expected), "%s(%a) with push %d is %a, not %a", name, x,
                  push, model(x, 0, 0), expected);
        }
    }
}

LOOP_TEST(a_wide_instruction_goes_to_the_end_of_its_error, 2 * PUSH_COUNT) {
    MPFR_DECL_INIT(value, 256);
    Push push = (Push)(_i / 2);
    Operator *model = probe("f64", _i % 2 == 0 ? "v_rcp_f64" : "v_rsq_f64", "f64", push);
    double end = push == PUSH_NONE ? 0 : push == PUSH_LOW ? -0x1p29 : 0x1p29;
    for (u64 i = 0; i < 1 << 13; i++) {
        double x = sample(APPROXIMATE[_i % 2].like, FORMAT_F64, i, 0);
        double got = model(x, 0, 0);
        mpfr_set_d(value, x, MPFR_RNDN);
        APPROXIMATE[_i % 2].exact(value, value, MPFR_RNDN);
        double nearest = mpfr_get_d(value, MPFR_RNDN);
        if (nearest == 0 || !isfinite(nearest)) {
            CHECK(same(got, nearest), "%a gives %a", x, got);
            continue;
        }
        long unit = ulp_exponent(FORMAT_F64, value);
        mpfr_d_sub(value, got, value, MPFR_RNDN);
        mpfr_mul_2si(value, value, -unit, MPFR_RNDN);
        double error = mpfr_get_d(value, MPFR_RNDN);
        CHECK(fabs(error) <= 0x1p29 && (fabs(error - end) < 8 || fabs(got) == __DBL_MAX__),
              "%a is %.1f ulp off", x, error);
    }
}

// The first lies just below a tie of binary16, and on it once rounded to binary32.
TEST(binary16_is_rounded_once) {
    MPFR_DECL_INIT(value, 256);
    Operator *fused = probe("f16", "amd_fmuladd_f16", "f16, f16, f16", PUSH_NONE);
    ck_assert(fused(0x1.004p0, 1.5, -0x1p-24) == 0x1.804p0);
    Operator *narrow = probe("f16", "amd_fptrunc_f64_f16", "f64", PUSH_NONE);
    for (u64 bits = 0; bits < 0x7c00; bits++)
        for (int side = -1; side <= 1; side++) {
            double low = format_value(format_of(FORMAT_F16), bits);
            double high = bits == 0x7bff ? 0x1p16 : format_value(format_of(FORMAT_F16), bits + 1);
            double x = (low + high) / (bits % 3 == 0 ? -2 : 2) * (1 + side * 0x1p-50);
            mpfr_set_d(value, x, MPFR_RNDN);
            CHECK(same(narrow(x, 0, 0), rounded(FORMAT_F16, value, MPFR_RNDN)), "%a", x);
        }
}

TEST(special_values_follow_the_manual) {
    Operator *least = probe("f32", "amd_minnum_f32", "f32, f32", PUSH_NONE);
    ck_assert(same(least(0.0, -0.0, 0), -0.0) && same(least(-0.0, 0.0, 0), -0.0));
    ck_assert(least(NAN, 2, 0) == 2 && least(2, NAN, 0) == 2);
    Operator *median = probe("f32", "amd_amdgcn_fmed3_f32", "f32, f32, f32", PUSH_NONE);
    ck_assert(median(3, 1, 2) == 2 && median(1, 2, 3) == 2 && median(2, 3, 1) == 2);
    ck_assert(median(NAN, 3, 1) == 1);
    Operator *fraction = probe("f32", "amd_amdgcn_fract_f32", "f32", PUSH_NONE);
    ck_assert(fraction(-0x1p-100, 0, 0) == 1 - 0x1p-24 && fraction(-2.25, 0, 0) == 0.75);
    ck_assert(isnan(fraction(INFINITY, 0, 0)));
    Operator *exponent = probe("int", "amd_amdgcn_frexp_exp_i32_f64", "f64", PUSH_NONE);
    ck_assert(exponent(0x1p-1074, 0, 0) == -1073 && exponent(INFINITY, 0, 0) == 0);
    ck_assert(probe("int", "amd_shl_i32", "int, int", PUSH_NONE)(1, 33, 0) == 2);
}

TEST(trig_preop_gives_the_bits_of_two_over_pi) {
    MPFR_DECL_INIT(two_over_pi, 1400);
    MPFR_DECL_INIT(bits, 1400);
    mpfr_const_pi(two_over_pi, MPFR_RNDN);
    mpfr_ui_div(two_over_pi, 2, two_over_pi, MPFR_RNDN);
    Operator *segment = probe("f64", "amd_amdgcn_trig_preop_f64", "f64, int", PUSH_NONE);
    for (int exponent = -10; exponent < 1024; exponent++)
        for (int n = 0; n < 3; n++) {
            int skipped = 53 * n + (exponent > 54 ? exponent - 54 : 0);
            mpfr_mul_2si(bits, two_over_pi, skipped, MPFR_RNDN);
            mpfr_frac(bits, bits, MPFR_RNDN);
            mpfr_mul_2si(bits, bits, 53, MPFR_RNDN);
            mpfr_trunc(bits, bits);
            mpfr_mul_2si(bits, bits, (exponent >= 945 ? 128 : 0) - 53 - skipped, MPFR_RNDN);
            CHECK(mpfr_cmp_d(bits, segment(ldexp(1.5, exponent), n, 0)) == 0, "2^%d, segment %d",
                  exponent, n);
        }
}
