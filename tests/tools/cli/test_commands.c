// The command line, as scripts rely on it.
#include <pty.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

#define SHORT "--range", "1:1.1"

TEST(results_have_the_documented_fields) {
    const Outcome *outcome = ULPSCOPE("run", "logf", "sincosf", SHORT, "--json", "-");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(json_text(outcome->json, "format"), "ulpscope-results");
    ck_assert_uint_eq(json_count_at(outcome->json, "version"), 1);
    ck_assert_str_eq(json_text(result_row(outcome, 2), "function"), "sincosf.cos");
    json_t *row = result_row(outcome, 0);
    const char *text = NULL;
    json_int_t count = 0;
    double real = 0;
    int complete = 0;
    json_error_t problem;
    CHECK(json_unpack_ex(row, &problem, 0,
                         "{s:s, s:s, s:s, s:s, s:b, s:I, s:I, s:f, s:I, s:{s:[s], s:s, s:s}, "
                         "s:{s:I, s:I}, s:I, s:f, s:{s:s}}",
                         "provider", &text, "platform", &text, "rounding", &text, "fidelity", &text,
                         "complete", &complete, "misrounded", &count, "violations", &count,
                         "max_ulp", &real, "max_steps", &count, "worst", "args", &text, "got",
                         &text, "correct", &text, "faults", "zero-sign", &count, "nan-for-number",
                         &count, "mpfr_calls", &count, "seconds", &real, "bound", "source",
                         &text) == 0,
          "%s", problem.text);
    ck_assert(complete);
    ck_assert_uint_eq(json_count_at(row, "inputs"), 0x3f8ccccd - 0x3f800000 + 1);
    CHECK(json_unpack_ex(json_object_get(outcome->json, "environment"), &problem, 0,
                         "{s:s, s:s, s:{s:s, s:[]}, s:[{s:s}]}", "compiler", &text, "mpfr", &text,
                         "host", "device", &text, "features", "providers", "version", &text) == 0,
          "%s", problem.text);
}

TEST(a_failure_names_its_first_violation_and_how_to_replay_it) {
    const Outcome *outcome = ULPSCOPE("run", "tanhf", SHORT, "--profile", "correctly-rounded",
                                      "--json", scratch_file("out.json"));
    CHECK_STATUS(outcome, 1);
    json_t *stored = json_load_file(scratch_file("out.json"), 0, NULL);
    const json_t *row = json_array_get(json_object_get(stored, "results"), 0);
    ck_assert_uint_eq(json_count_at(row, "violations"), json_count_at(row, "misrounded"));
    char line[256];
    PRINT_TO(line, "eval tanhf %s --provider system:cpu --profile correctly-rounded\n",
             first_argument(row, "first_violation"));
    CHECK_CONTAINS(outcome->out, line);
    CHECK_STATUS(ULPSCOPE("eval", "tanhf", first_argument(row, "first_violation"), "--profile",
                          "correctly-rounded"),
                 1);
    json_decref(stored);
}

TEST(equal_runs_are_equal_and_another_seed_is_not) {
    json_t *first = comparable_rows(ULPSCOPE("run", "log", "--random", "2e4", "--json", "-"));
    json_t *again = comparable_rows(ULPSCOPE("run", "log", "--random=20000", "--seed", "42",
                                             "--threads", "5", "--oracle", "mpfr", "--json", "-"));
    ck_assert(json_equal(first, again));
    const Outcome *other = ULPSCOPE("run", "log", "--random", "2e4", "--seed", "43", "--json", "-");
    ck_assert_str_ne(first_argument(result_row(other, 0), "worst"),
                     first_argument(json_array_get(first, 0), "worst"));
    json_decref(first);
    json_decref(again);
}

TEST(negative_numbers_are_values) {
    const Outcome *outcome = ULPSCOPE("eval", "expf", "-0x1p-3", "--got", "-1", "--json", "-");
    CHECK_STATUS(outcome, 1);
    ck_assert_str_eq(json_text(result_row(outcome, 0), "class"), "wrong-sign");
    outcome = ULPSCOPE("run", "expf", "--range", "-0x1p-148:0", "--json", "-");
    ck_assert_uint_eq(json_count_at(result_row(outcome, 0), "inputs"), 4);
}

TEST(what_was_named_must_run) {
    const char *lacking = "log_e4m3";
    CHECK_STATUS(ULPSCOPE("run", "logf", lacking, SHORT), 3);
    CHECK_STATUS(ULPSCOPE("run", "log_e*"), 3);
    const Outcome *outcome = ULPSCOPE("run", "log[f_]*", SHORT);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "skipped");
}

TEST(a_provider_that_cannot_run_wins_over_a_violation) {
    setenv("ULPSCOPE_CUDA_DRIVER", "/no/such/driver", 1);
    const Outcome *outcome = ULPSCOPE("run", "tanhf", SHORT, "--max-ulp", "0.5", "--test-configs",
                                      "system,cuda-math", "--json", "-");
    CHECK_STATUS(outcome, 3);
    ck_assert_str_eq(json_text(result_row(outcome, 0), "verdict"), "fail");
    ck_assert_str_eq(json_text(result_row(outcome, 1), "verdict"), "error");
    CHECK_CONTAINS(outcome->err, "no CUDA driver");
    CHECK_STATUS(ULPSCOPE("run", "tanhf", SHORT, "--provider", "all"), 0);
    unsetenv("ULPSCOPE_CUDA_DRIVER");
}

TEST(a_function_without_a_bound_is_unrated) {
    const Outcome *outcome = ULPSCOPE("run", "logf", SHORT, "--rounding", "up");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "is unrated");
}

static const char *const WRONG_CALLS[][8] = {
    {"unknown command", "walk"},
    {"needs a function", "run"},
    {"limited to -128..128", "run", "jn", "--range", "0:1000", "--range", "1:2"},
    {"limited to -128..128", "eval", "ynf", "100000", "1"},
    {"unknown suite", "run", "--suite", "gcc"},
    {"expected flags or errno", "run", "logf", "--check", "traps"},
    {"--distribution bits", "run", "log", "--raw-seed", "--distribution", "value"},
    {"unknown function 'lgof'", "run", "lgof"},
    {"no function matches", "run", "q*"},
    {"no option --frob", "run", "logf", "--frob"},
    {"no option --got", "run", "logf", "--got", "1"},
    {"needs a value", "run", "logf", "--range"},
    {"unknown provider 'system:cuda'", "run", "logf", "--provider", "system:cuda"},
    {"is empty", "run", "logf", "--range", "2:1"},
    {"not a number", "run", "logf", "--range", "nan:1"},
    {"once for each", "run", "logf", "--range", "1:2", "--range", "1:2"},
    {"too many for --exhaustive", "run", "log", "--exhaustive"},
    {"--random", "run", "logf", "--random", "0"},
    {"--random", "run", "logf", "--random", "1e30"},
    {"--threads", "run", "logf", "--threads", "0"},
    {"--max-ulp", "run", "logf", "--max-ulp", "nan"},
    {"not both", "run", "logf", "--max-ulp", "1", "--profile", "opencl"},
    {"nor one of the profiles", "run", "logf", "--profile", "opengl"},
    {"cannot write", "run", "logf", "--json", "/no/such/folder/out.json"},
    {"--format leaves out", "run", "logf", "--format", "f64"},
    {"needs --library", "run", "logf", "--symbol", "mine"},
    {"no checkout of LLVM", "build-kernels", "--llvm-source", "/", "--target", "nvptx"},
    {"takes 1 argument", "eval", "logf", "1", "2"},
    {"'one' is not a number", "eval", "logf", "one"},
    {"sincosf.sin", "eval", "sincosf", "1", "--got", "1"},
    {"cannot list", "list", "fruit"},
};

LOOP_TEST(a_wrong_call_is_status_2_with_its_cause, COUNT_OF(WRONG_CALLS)) {
    const Outcome *outcome = run_words(NULL, WRONG_CALLS[_i] + 1);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, WRONG_CALLS[_i][0]);
    ck_assert_str_eq(outcome->out, "");
}

TEST(results_survive_a_file_that_cannot_be_written) {
    const Outcome *outcome = ULPSCOPE("run", "logf", SHORT, "--json", "/dev/full");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "\"ulpscope-results\"");
}

TEST(list_and_doctor_give_json) {
    const Outcome *outcome = ULPSCOPE("list", "--json", "-");
    ck_assert_uint_ge(json_array_size(json_object_get(outcome->json, "functions")), 27);
    ck_assert_uint_ge(json_array_size(json_object_get(outcome->json, "profiles")), 2);
    setenv("ULPSCOPE_LLVM_ARCHIVE", "/no/such/archive", 1);
    setenv("ULPSCOPE_NVRTC", "/no/such/nvrtc", 1);
    outcome = ULPSCOPE("doctor", "--json", "-");
    unsetenv("ULPSCOPE_LLVM_ARCHIVE");
    unsetenv("ULPSCOPE_NVRTC");
    CHECK_STATUS(outcome, 0);
    ck_assert_ptr_nonnull(outcome->json);
    CHECK_CONTAINS(outcome->out, "/no/such/archive, which is no file");
    CHECK_CONTAINS(outcome->out, "Install the CUDA toolkit");
}

// The run would take hours; it is stopped once it has said so.
TEST(a_terminal_is_told_the_time_left) {
    int terminal = -1;
    const char *program = built_file("../ulpscope");
    pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    if (child == 0) {
        execl(program, program, "run", "logf", "--oracle", "mpfr", NULL);
        _exit(127);
    }
    Text seen = {0};
    char chunk[256];
    for (ssize_t got; strstr(text_string(&seen), " left") == NULL &&
                      (got = read(terminal, chunk, sizeof chunk)) > 0;)
        text_append(&seen, chunk, (size_t)got);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    close(terminal);
    CHECK_CONTAINS(text_string(&seen), "logf will be slow, about ");
    CHECK_CONTAINS(text_string(&seen), "logf: ");
    CHECK_CONTAINS(text_string(&seen), " left");
    text_free(&seen);
}

TEST(a_reader_that_stops_early_does_not_cost_the_json) {
    const Outcome *outcome = run_shell("{ until [ -e closed ]; do sleep 0.01; done; ulpscope run "
                                       "logf --random 9 --json piped.json; } |"
                                       "{ exec <&-; touch closed; }; cat piped.json");
    ck_assert_uint_eq(json_count_at(result_row(outcome, 0), "inputs"), 9);
}

TEST(help_takes_a_command) {
    const Outcome *outcome = ULPSCOPE("help", "merge");
    CHECK_STATUS(outcome, 0);
    CHECK(starts_with(outcome->out, "usage: ulpscope merge"), "%s", outcome->out);
    CHECK_CONTAINS(ULPSCOPE("help")->out, "usage: ulpscope COMMAND");
}
