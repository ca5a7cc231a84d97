# ulpscope_add_tests(<TARGET library | SOURCE file> FUNCTIONS name...
#                    [SYMBOL pattern] [PREFIX text] [OPTIONS word...] [PROPERTIES name value...])
#
# Registers the CTest test PREFIX/FUNCTION for each function. See docs/library.md.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Sets `code` to the words that name the code under test, and `name` to what it is called.
function(_ulpscope_code_under_test target source)
    if(NOT source STREQUAL "")
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source STEM name)
        get_source_file_property(generated "${source}" GENERATED)
        if(NOT EXISTS "${source}" AND NOT generated)
            message(FATAL_ERROR "ulpscope_add_tests: there is no file ${source}")
        endif()
        set(option --source)
        set(file "${source}")
    elseif(TARGET "${target}")
        get_target_property(type "${target}" TYPE)
        if(NOT type MATCHES "^(SHARED|MODULE|STATIC|UNKNOWN)_LIBRARY$")
            message(FATAL_ERROR "ulpscope_add_tests: ${target} is an ${type}, "
                                "not a shared, module or static library")
        endif()
        set(name "${target}")
        set(option --library)
        set(file "$<TARGET_FILE:${target}>")
    else()
        message(FATAL_ERROR "ulpscope_add_tests: there is no target ${target}")
    endif()
    set(code "${option}" "${file}" PARENT_SCOPE)
    set(name "${name}" PARENT_SCOPE)
endfunction()

# ctest builds nothing, so the default build has to make what the tests need.
function(_ulpscope_build_with_all)
    string(MD5 folder "${CMAKE_CURRENT_BINARY_DIR}") # one for each, as some may be left out of all
    string(SUBSTRING "${folder}" 0 8 folder)
    if(NOT TARGET ulpscope_tests_${folder})
        add_custom_target(ulpscope_tests_${folder} ALL)
    endif()
    add_dependencies(ulpscope_tests_${folder} ${ARGN})
endfunction()

function(ulpscope_add_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;SOURCE;SYMBOL;PREFIX"
                          "FUNCTIONS;OPTIONS;PROPERTIES")
    list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES OPTIONS PROPERTIES)
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ulpscope_add_tests: unknown argument ${arg_UNPARSED_ARGUMENTS}")
    elseif(arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "ulpscope_add_tests: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
    elseif(NOT DEFINED arg_FUNCTIONS)
        message(FATAL_ERROR "ulpscope_add_tests: give FUNCTIONS")
    elseif((DEFINED arg_TARGET AND DEFINED arg_SOURCE) OR "${arg_TARGET}${arg_SOURCE}" STREQUAL "")
        message(FATAL_ERROR "ulpscope_add_tests: give either TARGET or SOURCE")
    endif()

    _ulpscope_code_under_test("${arg_TARGET}" "${arg_SOURCE}")
    _ulpscope_build_with_all(ulpscope::cli ${arg_TARGET})
    if(DEFINED arg_SYMBOL)
        list(APPEND code --symbol "${arg_SYMBOL}")
    endif()
    if(DEFINED arg_PREFIX)
        set(name "${arg_PREFIX}")
    endif()
    foreach(function IN LISTS arg_FUNCTIONS)
        add_test(NAME "${name}/${function}"
                 COMMAND ulpscope::cli run "${function}" ${code} ${arg_OPTIONS})
        set_tests_properties("${name}/${function}" PROPERTIES LABELS ulpscope ${arg_PROPERTIES})
    endforeach()
endfunction()

cmake_policy(POP)
