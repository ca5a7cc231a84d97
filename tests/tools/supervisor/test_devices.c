// --device all, on the several devices that PoCL can make of one CPU.
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"
#include "tests/harness/sweeps.h"

static json_t *providers_of(const Outcome *outcome) {
    return json_object_get(json_object_get(outcome->json, "environment"), "providers");
}

TEST(several_devices_give_the_result_of_one) {
    const char *run = "ulpscope run logf --provider opencl,system --range 1:4 --json -";
    setenv("POCL_DEVICES", "pthread pthread pthread", 1);
    test_platform(PLATFORM_OPENCL);
    const Outcome *outcome = run_shell(run);
    CHECK_STATUS(outcome, 0);
    if (strstr(text_at(outcome->json, "environment/providers/0/version"), "Portable") == NULL)
        skip_test(NEED_PACKAGE, "it needs PoCL as the first OpenCL device");
    json_t *one = essence_of(outcome);
    json_t *providers = json_incref(providers_of(outcome));
    outcome = run_formatted("%s --device all", run);
    ck_assert(number_at(outcome->json, "environment/devices") == 3);
    check_same_essence(one, outcome);
    CHECK(json_equal(providers, providers_of(outcome)), "replay commands would have %s",
          json_dumps(providers_of(outcome), 0));
    json_decref(providers);
}

TEST(several_workers_on_one_device_give_the_result_of_one) {
    const char *run = "ulpscope run 'log*' --format f32,f64 --random 999 --json -";
    json_t *one = essence_of(run_shell(run));
    const Outcome *outcome = run_formatted("%s --workers 3", run);
    ck_assert_ptr_null(json_object_get(json_object_get(outcome->json, "environment"), "devices"));
    check_same_essence(one, outcome);
    CHECK_CONTAINS(run_formatted("%s --workers 2 --device all", run)->err, "leave out --workers");
}

// Only the first process may load it, and that one waits until the second has tried.
TEST(a_run_goes_on_without_a_worker_that_cannot_start) {
    write_scratch("once.c", "#include <stdlib.h>\n#include <sys/stat.h>\n#include <unistd.h>\n"
                            "__attribute__((constructor)) static void start(void) {\n"
                            "    if (mkdir(\"first\", 0700) != 0) abort();\n}\n"
                            "static void wait(void) { while (system(\"grep -qs without err\")); }\n"
                            "float fabsf(float x) { wait(); return __builtin_fabsf(x); }\n"
                            "double fabs(double x) { return __builtin_fabs(x); }\n");
    const Outcome *outcome = run_shell(
        "cc -shared -fPIC once.c -o once.so && ulpscope run fabsf fabs --library ./once.so "
        "--random 1 --workers 2 2>err && cat err");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "worker 1 is not like the others");
}

TEST(without_a_gpu_it_is_an_ordinary_run) {
    json_t *one = essence_of(run_shell("ulpscope run logf --random 999 --json -"));
    check_same_essence(one, run_shell("ulpscope run logf --random 999 --device all --json -"));
    CHECK_STATUS(run_shell("ulpscope eval logf 1 --device all"), 2);
}

TEST(shards_of_an_opencl_source_merge_unless_its_header_has_changed) {
    const char *shard = "echo '#define K %d' >k.h; ulpscope run expf --source my.cl --random 9 "
                        "--shard %d/2 --json %d.json >/dev/null;"
                        "ulpscope merge [12].json";
    write_scratch("my.cl", "#include \"k.h\"\nfloat expf(float x) { return K; }\n");
    run_formatted(shard, 1, 1, 1);
    CHECK_STATUS(run_formatted(shard, 1, 2, 2), 1);
    CHECK_CONTAINS(run_formatted(shard, 7, 2, 2)->err, "another build of the library");
}
