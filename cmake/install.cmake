# cmake --install. Each installed file finds the others by relative paths, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ulpscope)

set_target_properties(ulpscope PROPERTIES EXPORT_NAME cli)
install(TARGETS ulpscope ulpscope_shared ulpscope_static EXPORT ulpscope-targets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TARGET ulpscope-mpi) # it is built for one MPI, so packages leave it out
    set_target_properties(ulpscope-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ulpscope-mpi COMPONENT mpi OPTIONAL)
endif()
install(FILES ${public_headers} TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)

# The program knows that it is installed by this folder, even when it is empty. The kernels are
# other people's code, so they are a component of their own, which packages leave out.
set(kernels "${CMAKE_INSTALL_LIBDIR}/ulpscope")
install(DIRECTORY DESTINATION "${kernels}")
foreach(bundle llvm-libm hip-math) # with /./, a link to a folder is followed
    install(DIRECTORY "${PROJECT_BINARY_DIR}/${bundle}/./" DESTINATION "${kernels}/${bundle}"
            COMPONENT kernels OPTIONAL MESSAGE_NEVER)
endforeach()
file(RELATIVE_PATH kernels_from_program
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/ulpscope")
set_property(SOURCE providers/toolchain/bundle_place.c APPEND PROPERTY
             COMPILE_DEFINITIONS INSTALLED_KERNELS="${kernels_from_program}")

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/ulpscope")
write_basic_package_version_file(ulpscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ulpscope-targets NAMESPACE ulpscope:: DESTINATION "${package}")
install(FILES cmake/ulpscope-config.cmake cmake/ulpscope-add-tests.cmake
              "${PROJECT_BINARY_DIR}/ulpscope-config-version.cmake"
        DESTINATION "${package}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
foreach(kind BINDIR LIBDIR INCLUDEDIR)
    file(RELATIVE_PATH pc_${kind} "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_${kind}}")
endforeach()
configure_file(cmake/ulpscope.pc.in ulpscope.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ulpscope.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(page "${PROJECT_BINARY_DIR}/ulpscope.1")
add_custom_command(
    OUTPUT "${page}"
    COMMAND sh tools/manual/man-page $<TARGET_FILE:ulpscope> docs/commands.md "${page}"
    DEPENDS ulpscope tools/manual/man-page tools/manual/man-page.awk docs/commands.md
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)
add_custom_target(man-page ALL DEPENDS "${page}")
install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES tools/manual/completion.bash RENAME ulpscope
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
