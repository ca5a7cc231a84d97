// A baseline that is lost or damaged never lets a regression pass.
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define NIGHT "ulpscope nightly n.ini"
#define FIRST "history/$(ls history | head -1)"

// sqrt is in the baseline, and sqrtf comes with the second night. The third and fourth are worse
// in the function that `broken` names.
static void make_history(const char *broken) {
    write_c_file("my.c", "#include <string.h>\n"
                         "#define IS(name) (strcmp(getenv(\"BROKEN\"), name) == 0)\n"
                         "double my_sqrt(double x) { return sqrt(x) + IS(\"sqrt\") * 0x1p-52; }\n"
                         "float my_sqrtf(float x) { return sqrtf(x) + IS(\"sqrtf\") * 0x1p-23f; }");
    write_scratch("n.ini", "library = my.so\nsymbol = my_{}\nrange = 1:2\nrandom = 50\nmax-ulp = "
                           "9\nfunctions = sqrt\n");
    CHECK_STATUS(run_formatted("rm -rf history good; cc -shared -fPIC -o my.so my.c -lm; export "
                               "BROKEN=; " NIGHT " && echo functions = sqrtf >>n.ini && " NIGHT
                               " && BROKEN=%s && ! " NIGHT " && ! " NIGHT " && cp -rp history good",
                               broken),
                 0);
}

static void check_two_nights(const char *broken, const char *loss, const char *said) {
    CHECK_STATUS(run_formatted("rm -r history; cp -rp good history; %s", loss), 0);
    for (int night = 0; night < 2; night++) {
        const Outcome *outcome = run_formatted("BROKEN=%s " NIGHT, broken);
        CHECK(outcome->status == 3, "status %d after: %s\n%s", outcome->status, loss, outcome->out);
        CHECK_CONTAINS(outcome->out, said);
    }
    CHECK_STATUS(run_formatted("export BROKEN=%s; " NIGHT " --accept && " NIGHT, broken), 0);
}

TEST(a_lost_baseline_is_status_3_until_another_is_accepted) {
    static const char *const LOSSES[] = {
        "rm " FIRST " history/.baseline", "truncate -s 99 " FIRST "; rm history/.baseline",
        "rm " FIRST "; : >history/.baseline; BROKEN=sqrt " NIGHT "; rm history/.baseline",
        "rm " FIRST " history/.baseline; BROKEN=sqrt ulpscope run sqrt sqrtf --library my.so "
        "--symbol my_{} --range 1:2 --random 50 --max-ulp 9 --json - | sed 's/\"date\": "
        "\"20/\"date\": \"21/' >history/own.json",
        ("rm history/.baseline $(ls history/* | tail -n +2); truncate -s 99 " FIRST)};
    make_history("sqrt");
    for (size_t i = 0; i < COUNT_OF(LOSSES); i++)
        check_two_nights("sqrt", LOSSES[i], "the baseline is lost");
    const Outcome *outcome =
        run_shell("rm good/.baseline good/$(ls good | head -1); ulpscope report good");
    CHECK_CONTAINS(outcome->out, "the baseline is lost");
}

TEST(so_is_a_lost_first_measurement_of_a_later_row) {
    make_history("sqrtf");
    check_two_nights("sqrtf", "rm $(ls history/* | sed -n 2p)", "held to its first run");
    // A night that no row is held to may go.
    const Outcome *outcome = run_shell(
        "rm -r history; cp -rp good history; rm $(ls history/* | sed -n 3p); BROKEN= " NIGHT);
    CHECK_STATUS(outcome, 0);
}

TEST(a_baseline_that_changed_without_accept_is_named) {
    make_history("sqrt");
    const Outcome *outcome =
        run_shell("ls history | sed -n 3p >history/.baseline; BROKEN=sqrt " NIGHT);
    CHECK_CONTAINS(outcome->err, "but the last night's was");
    CHECK_CONTAINS(run_shell("rm history/.baseline; BROKEN=sqrt " NIGHT)->err,
                   ".baseline is missing");
}
