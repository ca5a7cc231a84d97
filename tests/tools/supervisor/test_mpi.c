// ulpscope-mpi on real ranks of Open MPI.
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define MY "--source my.c --symbol 'my_{}' "
#define ON_RANKS(count) "mpirun --oversubscribe --bind-to none -n " #count " ulpscope-mpi "

// Code under test sees its rank in the environment. The first is slow, so that others get work.
#define RANK "(getenv(\"OMPI_COMM_WORLD_RANK\") ? atoi(getenv(\"OMPI_COMM_WORLD_RANK\")) : -1)"
#define FIRST_AWAITS(file) \
    "if (armed && calls == 1 && " RANK " == 0) while (access(\"" file "\", F_OK)) usleep(10000);"

static void need_mpi(void) {
    Path launcher;
    if (!is_file(built_file("../ulpscope-mpi")) || !find_program("mpirun", launcher))
        skip_test(NEED_PACKAGE, "it needs Open MPI (Debian: libopenmpi-dev and openmpi-bin)");
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1);
    setenv("OMPI_MCA_btl", "self,vader", 1);
    setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "none", 1);
    setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); // Open MPI's own
    run_shell("rm -f kept.json came*");
}

static const char *const RUNS[] = {
    "run expf logf " MY "--provider system,musl --edges --random 50000 --rounding nearest,up",
    "search expf " MY "--budget 60000 --expeditions 6",
};

LOOP_TEST(ranks_share_the_work_and_get_the_result_of_one_process, COUNT_OF(RUNS)) {
    need_mpi();
    write_scripted_library(FIRST_AWAITS("came") "if (armed && calls == 1 && " RANK
                                                " > 0) fclose(fopen(\"came\", \"w\"))");
    json_t *whole = essence_of(run_formatted("ulpscope %s --json -", RUNS[_i]));
    const Outcome *outcome = run_formatted("ARMED=1 " ON_RANKS(3) "%s --json -", RUNS[_i]);
    check_same_essence(whole, outcome);
    ck_assert(number_at(outcome->json, "environment/ranks") == 3);
    ck_assert(is_file(scratch_file("came")));
}

#define SWEEP "run expf " MY "--range 1:1.01 --oracle mpfr --threads 1 --json - "

// The second rank is killed once the checkpoint has something, and Open MPI then ends the job.
TEST(a_lost_rank_loses_no_checkpointed_work) {
    need_mpi();
    write_scripted_library("if (armed && " RANK " == 0 && calls == 3000) usleep(1100000);"
                           "if (armed && " RANK " == 0 && calls == 9000) pause();"
                           "if (armed && " RANK " == 1 && calls == 3000) usleep(1100000);"
                           "if (armed && " RANK
                           " == 1 && calls == 9000) { while (system(\"grep -q '\\\"left\\\": "
                           "..[1-9]' kept.json\")) usleep(10000);"
                           "kill(getppid(), SIGKILL); pause(); }"
                           "if (getenv(\"RESUMED\") && x == 1) abort()");
    json_t *whole = essence_of(run_shell("ulpscope " SWEEP));
    ck_assert_int_ne(run_shell("ARMED=1 " ON_RANKS(2) SWEEP "--checkpoint kept.json")->status, 0);
    check_same_essence(whole, run_shell("RESUMED=1 ulpscope " SWEEP "--checkpoint kept.json"));
}

TEST(the_others_take_over_from_a_rank_that_falls_silent) {
    need_mpi();
    write_scripted_library(
        "if (armed && " RANK " == 0 && access(\"came\", F_OK)) usleep(100);"
        "if (armed && " RANK
        " == 1) { fclose(fopen(\"came\", \"w\")); kill(getppid(), SIGSTOP); pause(); }");
    json_t *whole = essence_of(run_shell("ulpscope " SWEEP));
    const Outcome *outcome = run_shell("ARMED=1 " ON_RANKS(2) SWEEP "--timeout 3");
    CHECK_CONTAINS(outcome->err, "rank 1 has been silent");
    check_same_essence(whole, outcome);
}

TEST(a_rank_with_another_library_is_refused_and_a_wrong_call_is_said_once) {
    need_mpi();
    write_scripted_library("usleep(100)");
    const Outcome *outcome = run_shell("mkdir -p other; (cat my.c; echo //) >other/my.c; " ON_RANKS(
        1) SWEEP ": -n 1 -wdir other ulpscope-mpi " SWEEP);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "is not like the others: it has another build of my.c");
    outcome = run_shell(ON_RANKS(2) "run nothing");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "unknown function");
    ck_assert_ptr_null(strstr(strstr(outcome->err, "unknown function") + 1, "unknown function"));
}

TEST(the_plain_program_does_not_link_mpi) {
    const Outcome *outcome = run_shell("ldd $(command -v ulpscope)");
    CHECK_CONTAINS(outcome->out, "libc.so");
    ck_assert_ptr_null(strstr(outcome->out, "libmpi"));
}
