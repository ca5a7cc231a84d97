cmake_minimum_required(VERSION 3.20)
project(ulpscope VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Measures the accuracy of math libraries on GPUs and CPUs")

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" top_level)
option(ULPSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(ULPSCOPE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(ULPSCOPE_AVX512 "On x86-64, also build the screens for AVX-512" ON)
option(ULPSCOPE_TESTS "Build the unit tests if Check is installed, and register the suites"
       ${top_level})

if(top_level)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    include(GNUInstallDirs)
else()
    include(cmake/subproject.cmake)
endif()
set(CMAKE_C_STANDARD 11)

include(cmake/dependencies.cmake)

add_library(ulpscope_settings INTERFACE)
target_include_directories(ulpscope_settings INTERFACE
    "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(ulpscope_settings INTERFACE _GNU_SOURCE
    ULPSCOPE_VERSION="${PROJECT_VERSION}"
    ULPSCOPE_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
# The error arguments hold only if each operation is done as written.
target_compile_options(ulpscope_settings INTERFACE
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
    $<$<BOOL:${ULPSCOPE_WERROR}>:-Werror>)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # As on x86-64, where all the tests run. On aarch64 a plain char would be unsigned.
    target_compile_options(ulpscope_settings INTERFACE -fsigned-char)
endif()
# One set of objects makes the program and the libraries. Calls within a file are still inlined.
target_compile_options(ulpscope_settings INTERFACE
    -fPIC -fno-semantic-interposition -fvisibility=default -fno-lto)
# Linking with -ffast-math or -Ofast would flush subnormals in every process that loads the result.
target_link_options(ulpscope_settings INTERFACE -fno-fast-math -fno-unsafe-math-optimizations -O2)
if(ULPSCOPE_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(ulpscope_settings INTERFACE ${sanitizers} -DUNFORCED_INLINING)
    target_link_options(ulpscope_settings INTERFACE ${sanitizers})
endif()

include(cmake/device_code.cmake)

file(GLOB profiles CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" conformance/profiles/*.profile)
ulpscope_embed_files(embedded_profiles PROFILE_FILES ${profiles})
ulpscope_embed_files(embedded_suites SUITE_FILES conformance/request/llvm.suite)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS support/*.c generators/*.c device_code/functions/*.c
     device_code/composed/*.c providers/*.c conformance/*.c)
add_library(ulpscope_core STATIC
    ${core_sources} ${cpu_checker_objects} ${embedded_device_code} ${embedded_profiles}
    ${embedded_suites})
target_link_libraries(ulpscope_core PUBLIC
    ulpscope_settings ulpscope_MPFR ulpscope_JANSSON Threads::Threads ${CMAKE_DL_LIBS} m)

# Forced inlining makes the device code several times as slow to compile. It pays only in loops over
# all inputs, where it makes a format constant.
file(GLOB_RECURSE unforced_sources conformance/*.c providers/*.c tools/*.c)
foreach(hot conformance/arrays/ conformance/hard/ conformance/search/ conformance/inputs/narrow
            providers/native/ providers/ocml/ providers/platforms/cpu/ tools/benchmark/cpu
            tools/benchmark/llvm_method)
    list(FILTER unforced_sources EXCLUDE REGEX "/${hot}[^/]*$")
endforeach()
set_property(SOURCE ${unforced_sources} APPEND PROPERTY COMPILE_DEFINITIONS UNFORCED_INLINING)

# These run in every rounding mode, and their flags are checked.
set_source_files_properties(providers/base/operators.c PROPERTIES
                            COMPILE_OPTIONS "-frounding-math;-ftrapping-math")

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS tools/options/*.c
     tools/supervisor/*.c tools/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main[.]c$")
add_library(ulpscope_cli STATIC ${cli_sources})
target_link_libraries(ulpscope_cli PUBLIC ulpscope_core)
add_executable(ulpscope tools/cli/main.c)
target_link_libraries(ulpscope PRIVATE ulpscope_cli)
if(ULPSCOPE_SANITIZE)
    # The tests start it thousands of times, and relocating the sanitizers' tables is slow.
    target_link_options(ulpscope PRIVATE -no-pie)
endif()
add_executable(ulpscope::cli ALIAS ulpscope)

include(cmake/mpi.cmake)

include(cmake/libraries.cmake)
include(cmake/ulpscope-add-tests.cmake)

file(GLOB benchmark_sources CONFIGURE_DEPENDS tools/benchmark/*.c)
add_executable(ulpscope-benchmark ${benchmark_sources})
target_link_libraries(ulpscope-benchmark PRIVATE ulpscope_core)

if(ULPSCOPE_TESTS)
    enable_testing()
    configure_file(cmake/suites.cmake.in suites.cmake @ONLY)
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/suites.cmake")
    add_subdirectory(tests)
endif()

include(cmake/report.cmake)

if(top_level)
    include(cmake/install.cmake)
    include(cmake/packages.cmake)
endif()
