// What was asked for and not done is said.
#include "providers/base/provider.h"
#include "providers/registry.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define SWEEP "ulpscope run sqrtf --range 1:1 "
#define SAMPLE "ulpscope run sqrtf --range 1:2 --random 9 "
#define OWN "--library my.so "

// A command with its note, and a like one with none.
static const char *const NOTES[][3] = {
    {"ulpscope run logf --range 1e-50:1e-49", "no value of f32 lies in",
     "ulpscope run logf --range 0:1e-49"},
    {"ulpscope run log --range 1e400:1e401", "so inf:inf is used",
     "ulpscope run log --range 1e400:inf"},
    {"ulpscope run log --range 1e-400:1e-399", "no value of f64",
     "ulpscope run log --range 0.1:0.1"},
    {"ulpscope generate ldexpf --range 1.00000001:1.00000011 --range -2:-1 --output -",
     "no value of f32", "ulpscope run ldexpf --range 1:1.0 --range -2:-1"},
    {SWEEP "--seed 3", "--seed had no effect", SAMPLE "--seed 3"},
    {SWEEP "--raw-seed", "--raw-seed had no effect", "ulpscope search sqrt --budget 99 --seed 3"},
    {SWEEP "--distribution value", "--distribution had", SAMPLE "--distribution value"},
    {SWEEP "--fresh 9 --fresh-seed 1", "--fresh had", SAMPLE "--fresh 9 --fresh-seed 1"},
    {SWEEP "--search 99 --fresh-seed 1", "--search had", SAMPLE "--search 99 --fresh-seed 1"},
    {SAMPLE "--fresh-seed 1", "--fresh-seed had", SAMPLE},
    {SWEEP "--replay r.json", "--replay had", SAMPLE "--replay r.json"},
    {"ulpscope search sqrt --budget 99 --from r.json", "--from had",
     "ulpscope search sqrtf --budget 99 --from r.json"},
    {SWEEP "--raw", "--raw had", "ulpscope run sqrtf --raw --inputs <(printf abcd)"},
    {SWEEP "--overflow saturate", "--overflow had",
     "ulpscope eval exp_e4m3 9 --got 448 --overflow saturate"},
    {SWEEP "--device 1", "--device had", SWEEP},
    {SWEEP OWN "--platform cuda", "--platform had", SWEEP OWN "--platform cpu"},
    {SWEEP OWN "--no-errno", "--no-errno had", SWEEP OWN "--no-errno --check errno"},
    {SWEEP OWN "--native-bf16", "--native-bf16 had", SWEEP OWN},
    {SWEEP "--title T", "--title is not used", SWEEP "--title T --markdown -"},
    {"ULPSCOPE_CUDA_DRIVER=/none " SWEEP "--provider 'system,cuda-m*'", "matches 'cuda-m*'",
     SWEEP "--provider 'sys*'"},
    {"ULPSCOPE_CUDA_DRIVER=/none " SWEEP "--provider system,all:cuda", "cannot run here: llvm-libm",
     SWEEP},
    {"ulpscope run --suite llvm logf 'j*' --random 9", "no function that matches 'j*'",
     "ulpscope run --suite llvm 'log?' --random 9"},
    {SWEEP "--known-failures <(echo logf system) --json -", "matches no result", SWEEP "--json -"},
    {SWEEP "--checkpoint kept; " SWEEP "--checkpoint kept", "is not run again",
     SWEEP "--checkpoint new"},
    {"ulpscope run logf " OWN "--edges --json none.json; cp none.json also.json; ulpscope diff "
     "none.json also.json",
     "nothing was compared", "cp r.json s.json; ulpscope diff r.json s.json --strict"},
    {"ulpscope diff r.json ./r.json", "with itself", "true"},
    {"ulpscope diff r.json <(grep -v '\"checksum' r.json) --strict", "without a checksum", "true"},
};

LOOP_TEST(an_option_without_effect_gets_a_note, COUNT_OF(NOTES)) {
    write_c_file("my.c", "float sqrtf(float x) { return sqrt(x); }");
    run_shell("test -f my.so || { cc -fno-builtin -shared -fPIC -o my.so my.c -lm; " SAMPLE
              "--json r.json; }");
    const Outcome *outcome = run_shell(NOTES[_i][0]);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, NOTES[_i][1]);
    outcome = run_shell(NOTES[_i][2]);
    CHECK_STATUS(outcome, 0);
    CHECK(strstr(outcome->err, "note:") == NULL, "%s: %s", NOTES[_i][2], outcome->err);
}

TEST(so_does_errno_of_a_library_that_never_sets_it) {
    Provider provider;
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE,
                     provider_open(&provider, provider_kind_named("musl", PLATFORM_CPU),
                                   &(ProviderOptions){0}, 0, &error));
    provider_close(&provider);
    const char *notes = run_shell(SWEEP "--provider musl,system --check errno")->err;
    CHECK_CONTAINS(notes, "musl never sets errno");
    ck_assert_ptr_null(strstr(notes, "system"));
}
