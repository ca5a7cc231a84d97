# The screens: their coefficients, their builds for the CPU, and their text for the GPU compilers.
set(generated "${PROJECT_BINARY_DIR}/generated")
set(coefficients device_code/screens/coefficients.h)

add_executable(ulpscope_make_coefficients
    tools/coefficients/main.c tools/coefficients/bessel.c tools/coefficients/fit.c
    tools/coefficients/special.c)
target_link_libraries(ulpscope_make_coefficients PRIVATE ulpscope_settings ulpscope_MPFR m)
add_custom_command(
    OUTPUT "${generated}/${coefficients}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${generated}/device_code/screens"
    COMMAND ulpscope_make_coefficients "${generated}/${coefficients}"
    DEPENDS ulpscope_make_coefficients
    VERBATIM)
add_custom_target(ulpscope_coefficients DEPENDS "${generated}/${coefficients}")

# Sets `output` to a C file that holds the named files as the table `table`.
function(ulpscope_embed_files output table)
    set(paths "")
    foreach(name IN LISTS ARGN)
        if(name STREQUAL coefficients)
            list(APPEND paths "${generated}/${name}" ulpscope_coefficients)
        else()
            list(APPEND paths "${PROJECT_SOURCE_DIR}/${name}")
        endif()
    endforeach()
    list(JOIN ARGN "|" names)
    add_custom_command(
        OUTPUT "${generated}/${table}.c"
        COMMAND "${CMAKE_COMMAND}" -DTABLE=${table} "-DOUTPUT=${generated}/${table}.c"
                "-DROOTS=${PROJECT_SOURCE_DIR}|${generated}" "-DFILES=${names}"
                -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
        DEPENDS ${paths} cmake/embed.cmake
        VERBATIM)
    set(${output} "${generated}/${table}.c" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE device_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     generators/*.h device_code/*.h)
ulpscope_embed_files(embedded_device_code DEVICE_SOURCES ${device_headers} ${coefficients})

set(cpu_checker_objects "")
function(ulpscope_add_cpu_checker target source)
    add_library(${target} OBJECT ${source})
    add_dependencies(${target} ulpscope_coefficients)
    target_link_libraries(${target} PRIVATE ulpscope_settings)
    # Optimised in every kind of build: without that, fma and sqrt would be calls of libm.
    # With the sanitizers' checks in every inlined copy, -O3 is too slow to compile.
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${ULPSCOPE_SANITIZE}>,-O1,-O3> -g1 ${ARGN})
    set(cpu_checker_objects ${cpu_checker_objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

function(ulpscope_add_cpu_screens variant lanes)
    foreach(width narrow wide)
        set(target cpu_screen_${variant}_${width})
        ulpscope_add_cpu_checker(${target} device_code/cpu/cpu_screen.c ${ARGN})
        target_compile_definitions(${target} PRIVATE
            LANES=${lanes} WIDE=$<STREQUAL:${width},wide> CPU_SCREEN=${target})
    endforeach()
    set(cpu_checker_objects ${cpu_checker_objects} PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    ulpscope_add_cpu_checker(cpu_slow_path device_code/cpu/cpu_slow_path.c -mfma)
    # This one sweeps only on CPUs with FMA and without AVX2, and they are rare.
    ulpscope_add_cpu_screens(scalar 1 -mfma -O2 -DUNFORCED_INLINING)
    ulpscope_add_cpu_screens(avx2 4 -mfma -mavx2)
    if(ULPSCOPE_AVX512)
        ulpscope_add_cpu_screens(avx512 8 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw)
        set_property(SOURCE providers/platforms/cpu/cpu_features.c
                     PROPERTY COMPILE_DEFINITIONS HAVE_AVX512_SCREENS)
    endif()
else()
    ulpscope_add_cpu_checker(cpu_slow_path device_code/cpu/cpu_slow_path.c)
    ulpscope_add_cpu_screens(scalar 1)
endif()
