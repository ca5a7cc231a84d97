// --device all, on the several devices that PoCL can make of one CPU.
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"
#include "tests/harness/sweeps.h"

TEST(several_devices_give_the_result_of_one) {
    const char *run = "ulpscope run logf --provider opencl,system --range 1:4 --json -";
    setenv("POCL_DEVICES", "pthread pthread pthread", 1);
    test_platform(PLATFORM_OPENCL);
    const Outcome *outcome = run_shell(run);
    CHECK_STATUS(outcome, 0);
    if (strstr(text_at(outcome->json, "environment/providers/0/version"), "Portable") == NULL)
        skip_test(NEED_PACKAGE, "it needs PoCL as the first OpenCL device");
    json_t *one = essence_of(outcome);
    outcome = run_formatted("%s --device all", run);
    ck_assert(number_at(outcome->json, "environment/devices") == 3);
    check_same_essence(one, outcome);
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
