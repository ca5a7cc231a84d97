#include "providers/source/source_prelude.h"

#include <stdio.h>
#include <string.h>

#include "providers/base/prototype.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/vendor/vendor_math.h"
#include "support/new_file.h"

// long long, as hipRTC and CUDA's own headers for NVRTC have it.
static const char STDINT[] =
    "typedef signed char int8_t;\ntypedef short int16_t;\ntypedef int int32_t;\n"
    "typedef long long int64_t;\ntypedef unsigned char uint8_t;\ntypedef unsigned short uint16_t;\n"
    "typedef unsigned uint32_t;\ntypedef unsigned long long uint64_t;\n"
    "typedef long long intptr_t;\ntypedef unsigned long long uintptr_t;\n"
    "namespace std { using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t;\n"
    "using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; }\n"
    "#define INT32_C(n) n\n#define UINT32_C(n) n##U\n"
    "#define INT64_C(n) n##LL\n#define UINT64_C(n) n##ULL\n"
    "#define INT8_MAX 0x7f\n#define INT8_MIN (-0x80)\n#define UINT8_MAX 0xff\n"
    "#define INT16_MAX SHRT_MAX\n#define INT16_MIN SHRT_MIN\n#define UINT16_MAX USHRT_MAX\n"
    "#define INT32_MAX INT_MAX\n#define INT32_MIN INT_MIN\n#define UINT32_MAX UINT_MAX\n"
    "#define INT64_MAX LLONG_MAX\n#define INT64_MIN LLONG_MIN\n#define UINT64_MAX ULLONG_MAX\n";

// These have a twin for float, with an f after its name.
static const char CMATH_NAMES[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 "
    "fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 "
    "log1p log2 logb lrint lround modf nearbyint nextafter pow remainder remquo rint round scalbn "
    "sin sinh sqrt tan tanh tgamma trunc";

// What the compilers have built in, or device_code/functions/standard_names.h gives.
static const char EMPTY_HEADERS[] =
    "math.h cmath float.h cfloat limits.h climits stdbool.h stddef.h cstddef stdlib.h cstdlib "
    "stdio.h cstdio string.h assert.h cassert cuda.h cuda_runtime.h device_launch_parameters.h "
    "hip/hip_runtime.h hip/math_functions.h";

// Takes the first word off a list. False if there is none.
static bool take_word(const char **list, char word[64]) {
    int length = 0;
    bool found = sscanf(*list, "%63s%n", word, &length) == 1;
    *list += length;
    return found;
}

static const struct {
    const char *name, *text;
} STANDARD_HEADERS[] = {
    {"stdint.h", STDINT},
    {"cstdint", "#include <stdint.h>\n"},
    {"inttypes.h", "#include <stdint.h>\n"},
    {"cstring", "namespace std { using ::memcpy; using ::memset; }\n"},
};

// The headers of the narrow and the complex types. On NVIDIA they are in the toolkit. hipRTC has
// the types built in, if its release has them at all. Either vendor's header serves on the other's
// GPU.
typedef struct {
    const char *name;
    const char *toolkit, *after_toolkit; // on NVIDIA: the real header, or NULL; and more text
    HiprtcFeature built_in;              // on AMD: what hipRTC must have; and more text
    const char *after_built_in;
} TypeHeader;

// Macros that give one vendor's names to the other's types and functions.
#define SAME_NAME(ours, theirs, start, end) "#define " start ours end " " start theirs end "\n"
#define SAME_TYPE(ours, theirs, type) \
    SAME_NAME(ours, theirs, "", type) SAME_NAME(ours, theirs, "make_", type)
#define SAME_CALL(ours, theirs, call) \
    SAME_NAME(ours, theirs, "", call) SAME_NAME(ours, theirs, "", call "f")
// clang-format off
#define COMPLEX_NAMES(...)                                                                       \
    SAME_TYPE(__VA_ARGS__, "Complex") SAME_TYPE(__VA_ARGS__, "FloatComplex")                     \
    SAME_TYPE(__VA_ARGS__, "DoubleComplex")                                                      \
    SAME_CALL(__VA_ARGS__, "Creal") SAME_CALL(__VA_ARGS__, "Cimag")                              \
    SAME_CALL(__VA_ARGS__, "Conj") SAME_CALL(__VA_ARGS__, "Cabs") SAME_CALL(__VA_ARGS__, "Cadd") \
    SAME_CALL(__VA_ARGS__, "Csub") SAME_CALL(__VA_ARGS__, "Cmul") SAME_CALL(__VA_ARGS__, "Cdiv") \
    SAME_CALL(__VA_ARGS__, "Cfma")
// clang-format on

static const TypeHeader TYPE_HEADERS[] = {
    {"cuComplex.h", "cuComplex.h", "", HIPRTC_COMPLEX, COMPLEX_NAMES("cu", "hip")},
    {"hip/hip_complex.h", "cuComplex.h", COMPLEX_NAMES("hip", "cu"), HIPRTC_COMPLEX, ""},
    {"cuda_fp16.h", "cuda_fp16.h", "", HIPRTC_HALF, ""},
    {"hip/hip_fp16.h", "cuda_fp16.h", "", HIPRTC_HALF, ""},
    {"cuda_bf16.h", "cuda_bf16.h", "", HIPRTC_BFLOAT16, "typedef __hip_bfloat16 __nv_bfloat16;\n"},
    {"hip/hip_bf16.h", "cuda_bf16.h", "typedef __nv_bfloat16 __hip_bfloat16;\n", HIPRTC_BFLOAT16,
     ""},
    {"hip/hip_bfloat16.h", NULL, "", HIPRTC_OLD_BFLOAT16, ""},
    {"cuda_fp8.h", "cuda_fp8.h", "", HIPRTC_FEATURE_COUNT, ""},
    {"cuda_fp6.h", "cuda_fp6.h", "", HIPRTC_FEATURE_COUNT, ""},
    {"cuda_fp4.h", "cuda_fp4.h", "", HIPRTC_FEATURE_COUNT, ""},
    {"hip/hip_fp8.h", NULL, "", HIPRTC_FP8, ""},
};

static void write_type_header(const TypeHeader *header, PlatformId platform,
                              const RtcInfo *compiler, Text *body) {
    bool cuda = platform == PLATFORM_CUDA;
    if (cuda && header->toolkit != NULL && *compiler->headers == '\0')
        text_print(body, "#error %s is not beside %s: install the CUDA toolkit\n", header->toolkit,
                   compiler->name);
    else if (cuda && header->toolkit != NULL)
        text_print(body, "#include \"%s/%s\"\n%s", compiler->headers, header->toolkit,
                   header->after_toolkit);
    else if (!cuda && hiprtc_has(header->built_in))
        text_print(body, "%s", header->after_built_in);
    else
        text_print(body, "#error %s has no %s: %s\n", compiler->name, header->name,
                   header->built_in == HIPRTC_COMPLEX ? "use float2 or double2"
                                                      : "pass the bits in an integer");
}

static bool write_header(const char *folder, const char *name, const char *body, Error *error) {
    Text text = {0};
    text_print(&text, "#pragma once\n#ifndef ULPSCOPE_SCAN // %s\n%s#endif\n", name, body);
    bool written = write_file(PRINTED("%s/%s", folder, name), text.bytes, text.size, error);
    text_free(&text);
    return written;
}

bool source_headers_write(const char *folder, PlatformId platform, Error *error) {
    const RtcInfo *compiler = rtc_open(platform, error);
    bool written = compiler != NULL && make_folders(PRINTED("%s/hip", folder), error);
    char name[64];
    for (const char *rest = EMPTY_HEADERS; written && take_word(&rest, name);)
        written = write_header(folder, name, "", error);
    for (size_t i = 0; written && i < COUNT_OF(STANDARD_HEADERS); i++)
        written = write_header(folder, STANDARD_HEADERS[i].name, STANDARD_HEADERS[i].text, error);
    for (size_t i = 0; written && i < COUNT_OF(TYPE_HEADERS); i++) {
        Text body = {0};
        write_type_header(&TYPE_HEADERS[i], platform, compiler, &body);
        written = write_header(folder, TYPE_HEADERS[i].name, text_string(&body), error);
        text_free(&body);
    }
    return written;
}

// In an #include, or in a line marker.
static bool includes(const char *code, const char *header) {
    size_t length = strlen(header);
    for (const char *at = code; (at = strstr(at, header)) != NULL; at++)
        if (at > code && strchr("<\"/", at[-1]) != NULL && (at[length] == '>' || at[length] == '"'))
            return true;
    return false;
}

void source_headers_prelude(const char *code, Text *prelude) {
    write_device_source(prelude, "device_code/functions/standard_names.h");
    // The vendor's headers call the vendor's functions, so they come before any is renamed.
    for (size_t i = 0; i < COUNT_OF(TYPE_HEADERS); i++)
        if (includes(code, TYPE_HEADERS[i].name))
            text_print(prelude, "#include <%s>\n", TYPE_HEADERS[i].name);
    if (!includes(code, "cmath"))
        return;
    text_print(prelude, "namespace std {\nusing ::abs; using ::fpclassify; using ::isfinite; "
                        "using ::isinf; using ::isnan; using ::isnormal; using ::signbit;\n");
    char name[64];
    for (const char *rest = CMATH_NAMES; take_word(&rest, name);)
        text_print(prelude, "using ::%s; using ::%sf;\n", name, name);
    text_print(prelude, "}\n");
}

static const char *const *nvidia_types(FormatId format, bool converts, const char *code) {
    static const char *const F16[][3] = {{"__half"}, {"__half", "unsigned short"}};
    static const char *const SMALL[FORMAT_COUNT][3] = {
        [FORMAT_E2M1] = {"__nv_fp4_e2m1", "unsigned char"},
        [FORMAT_E2M3] = {"__nv_fp6_e2m3", "unsigned char"},
        [FORMAT_E3M2] = {"__nv_fp6_e3m2", "unsigned char"},
        [FORMAT_E8M0] = {"__nv_fp8_e8m0", "unsigned char"}};
    static const char *const BF16[] = {"__nv_bfloat16", "unsigned short", NULL};
    static const char *const E4M3[] = {"__nv_fp8_e4m3", "unsigned char", NULL};
    static const char *const E5M2[] = {"__nv_fp8_e5m2", "unsigned char", NULL};
    bool has_fp4 = includes(code, "cuda_fp4.h"); // each of these headers includes the next
    bool has_fp6 = has_fp4 || includes(code, "cuda_fp6.h");
    bool has_fp8 = has_fp6 || includes(code, "cuda_fp8.h");
    bool has_bf16 = has_fp8 || includes(code, "cuda_bf16.h") || includes(code, "hip_bf16.h");
    switch (format) {
    case FORMAT_E2M1: return SMALL[format] + !has_fp4;
    case FORMAT_E2M3:
    case FORMAT_E3M2: return SMALL[format] + !has_fp6;
    case FORMAT_E8M0: return SMALL[format] + (strstr(code, *SMALL[format]) == NULL);
    case FORMAT_F16: return F16[converts];
    case FORMAT_BF16: return BF16 + !has_bf16;
    case FORMAT_E4M3: return E4M3 + !has_fp8;
    case FORMAT_E5M2: return E5M2 + !has_fp8;
    default: return E4M3 + 1;
    }
}

static const char *const *amd_types(FormatId format, bool converts) {
    static const char *const F16[][4] = {{"_Float16", "__half"},
                                         {"_Float16", "__half", "unsigned short"}};
    // A hipRTC that has one of these has the later ones too.
    static const char *const BF16[] = {"__hip_bfloat16", "hip_bfloat16", "unsigned short", NULL};
    static const char *const E4M3[] = {"__hip_fp8_e4m3", "unsigned char", NULL};
    static const char *const E5M2[] = {"__hip_fp8_e5m2", "unsigned char", NULL};
    switch (format) {
    case FORMAT_F16: return F16[converts];
    case FORMAT_BF16: return BF16 + !hiprtc_has(HIPRTC_BFLOAT16) + !hiprtc_has(HIPRTC_OLD_BFLOAT16);
    case FORMAT_E4M3: return E4M3 + !hiprtc_has(HIPRTC_FP8);
    case FORMAT_E5M2: return E5M2 + !hiprtc_has(HIPRTC_FP8);
    default: return E4M3 + 1;
    }
}

const char *const *source_value_types(PlatformId platform, FormatId format, bool converts,
                                      const char *code) {
    static const char *const PLAIN[FORMAT_COUNT][3] = {
        [FORMAT_F32] = {"float"},
        [FORMAT_TF32] = {"float"},
        [FORMAT_F64] = {"double"},
        [FORMAT_I32] = {"int"},
        [FORMAT_I64] = {"long long", "long"},
        [FORMAT_U32] = {"unsigned"},
        [FORMAT_U64] = {"unsigned long long", "unsigned long"}};
    if (*PLAIN[format] != NULL)
        return PLAIN[format];
    return platform == PLATFORM_CUDA ? nvidia_types(format, converts, code)
                                     : amd_types(format, converts);
}

static bool is_built_in(const Function *function) {
    return (function->format == FORMAT_F32 || function->format == FORMAT_F64) &&
           list_has(COMMON_DEVICE_FUNCTIONS, function->operation->stem) &&
           *function->operation->result == '\0' && has_one_format(function);
}

void write_forwarder(const Function *function, const char *prefix, const char *type,
                     const char *more_parameters, Text *text) {
    Prototype prototype = prototype_of(function, type, "int");
    text_print(text, "static __device__ inline %s %s%s(%s%s) { return ::%s(%s); }\n",
               prototype.result, prefix, function->symbol, prototype.named, more_parameters,
               function->symbol, prototype.arguments);
}

void write_gcc_builtins(const char *code, Text *text) {
    for (int i = 0; i < function_count(); i++) {
        const Function *function = &all_functions()[i];
        const char *name = PRINTED("__builtin_%s", function->symbol);
        if (!is_built_in(function) || strstr(code, name) == NULL)
            continue;
        write_forwarder(function, RENAMED "__builtin_", c_type(function, function->format, NULL),
                        "", text);
        text_print(text, "#define %s " RENAMED "%s\n", name, name);
    }
}

void write_c_rules(const char *definitions, Text *text) {
    text_print(text, "#define restrict __restrict__\n#define _Bool bool\n"
                     "#define _Static_assert static_assert\n");
    for (int id = 0; id < OPERATION_COUNT; id++) {
        const Function *function = function_in_format((OperationId)id, FORMAT_F64);
        if (!is_built_in(function) || list_has(definitions, function->symbol))
            continue;
        write_forwarder(function, RENAMED, "double", "", text);
        text_print(text, "#define %s " RENAMED "%s\n", function->symbol, function->symbol);
    }
}

// As templates they give way to the file's own, and with a spare parameter no kernel takes them.
void write_other_overloads(const Function *function, const char *tested, Text *text) {
    const Function *built_in = function_named(tested);
    if (built_in == NULL || built_in->format != FORMAT_F64 || !is_built_in(built_in) ||
        !list_has("UNARY BINARY TERNARY", built_in->operation->shape_name))
        return;
    for (FormatId format = FORMAT_F32; format <= FORMAT_F64; format++)
        if (format != function->format) {
            text_print(text, "template <class Spare = void> ");
            write_forwarder(built_in, RENAMED, format == FORMAT_F32 ? "float" : "double",
                            ", Spare * = nullptr", text);
        }
}

void write_renamings(const char *definitions, const char *tested, Text *text) {
    Text macros = {0};
    for (int i = 0; i < function_count(); i++) {
        const char *name = all_functions()[i].symbol;
        // A file's own isnan or max is an overload, beside which it needs the compiler's.
        if (!list_has(definitions, name) || operation_is(all_functions()[i].id, COMMON_WORD) ||
            all_functions()[i].operation->shape == SHAPE_PREDICATE)
            continue;
        if (is_built_in(&all_functions()[i])) // std::exp stays the library's
            text_print(text,
                       "namespace std { template <class... A> __device__ auto " RENAMED
                       "%s(A... a) { return ::%s(a...); } }\n",
                       name, name);
        text_print(&macros, "#define %s " RENAMED "%s\n", name, name);
    }
    text_print(text, "%s#define %s " RENAMED "%s\n", text_string(&macros), tested, tested);
    text_free(&macros);
}
