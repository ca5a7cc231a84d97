// Rewritten C keeps its meaning. The host's C++ compiler stands in for a GPU's.
#include <dlfcn.h>
#include <stdlib.h>

#include "providers/source/c_file.h"
#include "providers/source/source_prelude.h"
#include "support/new_file.h"
#include "tests/harness/harness.h"

static const char AS_ON_A_GPU[] = "#include <math.h>\n#define __HIPCC_RTC__\n#define __device__\n"
                                  "#define __shared__ static\nstruct { int x; } threadIdx;\n";

typedef float Unary(float);

// Frees the text.
static Unary *load_text(Text text, const char *symbol) {
    Error error;
    const char *library = scratch_file(PRINTED("%s.so", symbol));
    Command command = {0};
    COMMAND_ADD(&command, "c++", "-std=c++17", "-O1", "-w", "-Wno-narrowing", "-ffp-contract=off",
                "-shared", "-fPIC", "-Wl,-z,defs", write_scratch("rewritten.cpp", text.bytes), "-o",
                library);
    text_free(&text);
    CHECK_OK_OR_SKIP(NEED_PACKAGE, command_run(&command, NULL, &error));
    Unary *function = (Unary *)dlsym(dlopen(library, RTLD_NOW), PRINTED(RENAMED "%s", symbol));
    ck_assert_ptr_nonnull(function);
    return function;
}

static Unary *load_rewritten(const CFile *c_file, const char *symbol) {
    Text text = {0};
    Rewriting rewriting;
    Error error;
    text_print(&text, "%s", AS_ON_A_GPU);
    CHECK_OK(c_file_rewrite(c_file, symbol, &text, &rewriting, &error));
    return load_text(text, symbol);
}

// The host's compiler has only one of the two rules. The values are those of gcc 12 and gcc 13.
LOOP_TEST(enumerators_have_their_types_under_either_rule, 2) {
    const char *symbol = PRINTED("f%d", _i); // the loader would not open one path twice
    Text code = {0}, text = {0};
    text_print(&code,
               "\nenum { A = 1, B = -A < 0, C = 0x80000000 };\n"
               "enum { D = -1, E = 0x80000000 }; enum { F = 1u };\n"
               "float %s(float x) { return (-A < 0) + 2 * B + 4 * (-E < 0) + 8 * (-F < 0) + "
               "100 * sizeof D; }",
               symbol);
    CProgram program = {.enumerators_share_type = _i == 1};
    Error error;
    c_program_add(&program, code);
    CHECK_OK(c_program_read(&program, &error));
    bool *needed = entities_needed(&program, symbol);
    text_print(&text, "%s", AS_ON_A_GPU);
    c_to_cpp(&program, needed, &(CObjects){0}, &text);
    free(needed);
    c_program_free(&program);
    ck_assert_int_eq((int)load_text(text, symbol)(0), _i == 1 ? 814 : 415);
}

static const char *const FILES[][3] = {
    {"tests/fixtures/portable/constructs.c", "my_sinf"},
    {"tests/fixtures/portable/logf.c", "logf", "tests/fixtures/portable/logf_data.c"}};

LOOP_TEST(it_gives_the_bits_of_the_cpus_build, COUNT_OF(FILES)) {
    TextMap facts = {0};
    Provider provider = {.platform = PLATFORM_AMDGPU,
                         .options = {.path = source_file(FILES[_i][0]),
                                     .symbol = FILES[_i][1],
                                     .cflags = FILES[_i][2] ? source_file(FILES[_i][2]) : NULL},
                         .facts = &facts};
    SourceFile file = {0};
    GpuBuild build;
    Error error;
    CHECK_OK(source_file_open(&file, &provider, &error));
    CFile *c_file = c_file_open(&provider, &file);
    Unary *rewritten = load_rewritten(c_file, FILES[_i][1]);
    CHECK_OK(c_file_describe(c_file, function_named("sinf"), &(Rewriting){0}, &build, &error));
    for (u64 i = 0; i < 100000; i++) {
        float x = bits_float((u32)splitmix64(i));
        float got = rewritten(x), wanted = ((Unary *)build.cpu_kernel.address)(x);
        CHECK(float_bits(got) == float_bits(wanted) || (got != got && wanted != wanted),
              "at %a: %a, not %a", x, got, wanted);
    }
    c_file_close(c_file);
    source_file_close(&file);
    text_map_free(&facts);
}

// The host's compiler refuses such text, but only after it has been read and rewritten.
TEST(damaged_text_does_no_harm) {
    Text original = read_if_possible(source_file("tests/fixtures/portable/constructs.c"));
    int rewritten = 0;
    for (u64 seed = 0; seed < 200; seed++) {
        Text code = {0}, text = {0};
        text_print(&code, "\n");
        u64 state = seed << 32;
        for (Token token = {.start = original.bytes}; next_token(&token);) {
            u64 draw = strchr("()[]{}", *token.start) != NULL ? 1 : splitmix64(state++) % 64;
            for (u64 copies = draw == 0 ? 0 : draw == 2 ? 2 : 1; copies > 0; copies--)
                text_print(&code, "%.*s ", (int)token.length, token.start);
        }
        CProgram program = {0};
        Error error;
        c_program_add(&program, code);
        CHECK_OK(c_program_read(&program, &error));
        bool *needed = entities_needed(&program, "my_sinf");
        c_to_cpp(&program, needed, &(CObjects){0}, &text);
        rewritten += strstr(text_string(&text), RENAMED "PATTERNS") != NULL;
        free(needed);
        text_free(&text);
        c_program_free(&program);
    }
    ck_assert_int_gt(rewritten, 50);
    text_free(&original);
}
