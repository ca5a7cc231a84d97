// --source under NVRTC.
#include "tests/checks/source_checks.h"
#include "tests/harness/harness.h"

TEST(the_files_own_function_is_compiled) { check_own_function_is_compiled(PLATFORM_CUDA); }
TEST(the_usual_headers_are_there) { check_usual_headers(PLATFORM_CUDA); }
TEST(what_does_not_fit_is_refused) { check_source_refusals(PLATFORM_CUDA); }
TEST(every_change_is_seen_at_once) { check_source_changes_are_seen(PLATFORM_CUDA); }
TEST(ordinary_c_is_rewritten) { check_c_fixtures(PLATFORM_CUDA); }

TEST(headers_and_weak_definitions_choose_the_code) { check_c_of_several_files(PLATFORM_CUDA); }

LOOP_TEST(a_c_file_has_its_caveat_or_is_refused, thorough() ? C_CASE_COUNT : SANITIZED ? 3 : 10) {
    check_c_case(PLATFORM_CUDA, _i);
}
