// unit-tests SUITE runs one suite, such as generators/range.
#include "tests/harness/harness.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "providers/platforms/gpu/rtc_job.h"
#include "support/new_file.h"

enum { MAX_TESTS = 2048, STATUS_SKIPPED = 77 };

static struct {
    const char *file;
    const TTest *test;
    int count;
} tests[MAX_TESTS];
static int test_count;
static Path scratch;

void harness_add(const char *file, const TTest *test, int count) {
    if (test_count == MAX_TESTS) {
        fprintf(stderr, "over %d tests: raise MAX_TESTS in %s\n", MAX_TESTS, __FILE__);
        abort();
    }
    tests[test_count].file = file;
    tests[test_count].test = test;
    tests[test_count++].count = count;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_tree(void) { nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

static jmp_buf test_end;
static int skipped_count;

void harness_run(void (*body)(int), int i) {
    if (setjmp(test_end) == 0)
        body(i);
}

void skip_test(Need need, const char *reason) {
    static const char *const NAMES[NEED_COUNT] = {"gpu", "cuda", "x86", "package", "conda"};
    static char last_line[512];
    const char *allowed = setting("ULPSCOPE_TEST_MAY_SKIP");
    CHECK(allowed == NULL || list_has(allowed, NAMES[need]), "an unexpected skip (%s): %s",
          NAMES[need], reason);
    char line[sizeof last_line];
    PRINT_TO(line, "%s: %s", tcase_name(), reason);
    if (!same_text(line, last_line)) // as it is for each turn of a LOOP_TEST
        printf("skipped %s\n", line);
    PRINT_TO(last_line, "%s", line);
    skipped_count++;
    longjmp(test_end, 1);
}

void skip_if_missing(Need need, const Error *error) {
    CHECK(error->kind == ERROR_UNAVAILABLE, "%s", error->message);
    skip_test(need, error->message);
}

static pid_t unfinished_process;

// Tests run in this process, so code under test that calls exit(0) would pass them all.
static void refuse_early_exit(void) {
    if (unfinished_process != getpid())
        return;
    fprintf(stderr, "%s ended the process\n", tcase_name());
    remove_scratch_tree();
    _Exit(1);
}

bool thorough(void) { return setting("ULPSCOPE_TEST_THOROUGH") != NULL; }

static const char *joined(const char *folder, const char *name) {
    static Path paths[8];
    static size_t next;
    char *path = paths[next++ % COUNT_OF(paths)];
    print_to(path, sizeof(Path), "%s/%s", folder, name);
    return path;
}

const char *built_file(const char *name) {
    Path folder;
    return joined(program_folder(folder) ? folder : ".", name);
}

// Tests run in the root of the source tree, so that a build can be copied to another machine.
const char *source_file(const char *name) { return joined(".", name); }
const char *scratch_file(const char *name) { return joined(scratch, name); }

const char *write_scratch(const char *name, const char *contents) {
    Error error;
    const char *path = scratch_file(name);
    CHECK_OK(write_file(path, contents, strlen(contents), &error));
    return path;
}

int main(int argc, char **argv) {
    Error error;
    if (argc > 2 && same_text(argv[1], COMPILER_FLAG))
        return !compiler_main(argv);
    allow_compiler_processes();
    if (argc != 2 || !make_scratch(scratch, &error)) {
        fprintf(stderr, "usage: %s SUITE, from the root of the source tree\n", argv[0]);
        return 2;
    }
    if (setting("ULPSCOPE_CACHE") == NULL)
        setenv("ULPSCOPE_CACHE", built_file("cache"), 1);
    Path file;
    const char *name = base_name(argv[1]);
    PRINT_TO(file, "tests/%.*stest_%s.c", (int)(name - argv[1]), argv[1], name);
    Suite *suite = suite_create(argv[1]);
    for (int i = 0; i < test_count; i++)
        if (ends_with(tests[i].file, file)) {
            TCase *group = tcase_create(tests[i].test->name);
            tcase_add_loop_test(group, tests[i].test, 0, tests[i].count);
            suite_add_tcase(suite, group);
        }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK); // a fork is unsafe after threads or a GPU's start
    unfinished_process = getpid();
    atexit(refuse_early_exit);
    srunner_run_all(runner, CK_ENV);
    unfinished_process = 0;
    int failed = srunner_ntests_failed(runner);
    int passed = srunner_ntests_run(runner) - failed - skipped_count;
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped_count);
    srunner_free(runner);
    remove_scratch_tree();
    return failed > 0 || passed + skipped_count == 0 ? 1 : passed == 0 ? STATUS_SKIPPED : 0;
}
