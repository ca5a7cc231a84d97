find_path(CHECK_INCLUDE_DIR check.h)
# Static where possible, so that the tests can be copied to a GPU machine.
find_library(CHECK_LIBRARY NAMES libcheck_pic.a check)
find_library(SUBUNIT_LIBRARY NAMES libsubunit.a subunit)
if(NOT CHECK_INCLUDE_DIR OR NOT CHECK_LIBRARY)
    message(STATUS "No unit tests: they need Check (Debian: check)")
    return()
endif()

file(GLOB harness CONFIGURE_DEPENDS harness/*.c checks/*.c)
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.c)
add_executable(unit-tests ${harness} ${suites} fixtures/rough.c)
# These mostly wait for programs, so optimising them would take longer than it saves.
set(waiting_suites ${suites})
list(FILTER waiting_suites INCLUDE REGEX "^(tools|providers|gpu|toolchains)/")
set_property(SOURCE ${waiting_suites} PROPERTY COMPILE_OPTIONS -O0)
target_compile_definitions(unit-tests PRIVATE UNFORCED_INLINING)
target_include_directories(unit-tests SYSTEM PRIVATE "${CHECK_INCLUDE_DIR}")
target_link_libraries(unit-tests PRIVATE ulpscope_core "${CHECK_LIBRARY}"
                      $<$<BOOL:${SUBUNIT_LIBRARY}>:${SUBUNIT_LIBRARY}>)

add_library(fixture MODULE fixtures/library.c fixtures/rough.c)
target_compile_options(fixture PRIVATE -fno-builtin -Wall -Wextra)
target_link_libraries(fixture PRIVATE m)
add_dependencies(unit-tests ulpscope ulpscope_shared fixture)
if(TARGET ulpscope-mpi)
    add_dependencies(unit-tests ulpscope-mpi)
endif()

# Only gcc makes the entry points that "omp declare simd" names.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_library(vectors_static STATIC fixtures/vectors.c)
    target_compile_options(vectors_static PRIVATE -O1 -fPIC -fno-builtin -fopenmp-simd -Wall -Wextra)
    add_library(vectors MODULE $<TARGET_OBJECTS:vectors_static>)
    target_link_libraries(vectors PRIVATE m)
    add_dependencies(unit-tests vectors vectors_static)
    target_compile_definitions(unit-tests PRIVATE HAVE_VECTOR_FIXTURE)
endif()

find_path(OPENCL_INCLUDE_DIR CL/cl.h)
if(OPENCL_INCLUDE_DIR)
    target_include_directories(unit-tests SYSTEM PRIVATE "${OPENCL_INCLUDE_DIR}")
    target_compile_definitions(unit-tests PRIVATE HAVE_OPENCL_HEADERS)
endif()

find_path(ARB_INCLUDE_DIR arb.h PATH_SUFFIXES flint)
if(ARB_INCLUDE_DIR)
    set_property(SOURCE conformance/oracle/test_arb.c PROPERTY COMPILE_OPTIONS
                 -O0 -DHAVE_ARB_HEADERS -idirafter "${ARB_INCLUDE_DIR}")
endif()

find_path(HIP_INCLUDE_DIR hip/hiprtc.h PATHS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(HIP_INCLUDE_DIR)
    add_library(hip_on_cuda MODULE fixtures/hip_on_cuda.c)
    target_include_directories(hip_on_cuda PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_options(hip_on_cuda PRIVATE -Wall -Wextra)
    target_link_libraries(hip_on_cuda PRIVATE ${CMAKE_DL_LIBS})
    foreach(target unit-tests hip_on_cuda)
        target_include_directories(${target} SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
        target_compile_definitions(${target} PRIVATE HAVE_HIP_HEADERS __HIP_PLATFORM_AMD__)
    endforeach()
endif()

find_path(CUDA_INCLUDE_DIR nvrtc.h PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_INCLUDE_DIR)
    target_include_directories(unit-tests SYSTEM PRIVATE "${CUDA_INCLUDE_DIR}")
    target_compile_definitions(unit-tests PRIVATE HAVE_CUDA_HEADERS)
endif()

# These start first, so that no core waits for one of them at the end.
set(long_suites "/(gfx90a|gfx1030|gfx942|gfx1201|agreement|planted|audit|cpu_libraries|sweep|decide|opencl|ocml_5|ocml_6)$")
foreach(file IN LISTS suites)
    string(REGEX REPLACE "test_(.*)\\.c" "\\1" suite "${file}")
    add_test(NAME unit/${suite} COMMAND unit-tests ${suite} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set(labels unit)
    if(suite MATCHES "^gpu/")
        list(APPEND labels gpu)
    elseif(suite MATCHES "^toolchains/") # which only "tools/check thorough" installs
        set(labels toolchains)
    elseif(suite MATCHES "/gfx")
        list(APPEND labels amd-compile)
    endif()
    set_tests_properties(unit/${suite} PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77)
    if(suite MATCHES "${long_suites}")
        set_tests_properties(unit/${suite} PROPERTIES COST 1000)
    endif()
endforeach()

if(NOT ULPSCOPE_SANITIZE)
    add_test(NAME unit/device_code/cpu/no_libm
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/device_code/cpu/no_libm.sh" ${cpu_checker_objects})
    add_test(NAME unit/docs/links COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/docs/links.py")
    add_test(NAME unit/docs/tutorial
             COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/docs/tutorial.py" $<TARGET_FILE_DIR:ulpscope>)
    set_tests_properties(unit/device_code/cpu/no_libm unit/docs/links unit/docs/tutorial
                         PROPERTIES LABELS unit)
endif()
