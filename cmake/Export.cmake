# The CMake package: find_package(cu2cl) works with the build folder as well as with an installation.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include("${CMAKE_CURRENT_LIST_DIR}/cu2clFunctions.cmake")

find_package(OpenCL REQUIRED GLOBAL)
find_package(Threads REQUIRED)

# Installs `target`, and makes it cu2cl::<name> both here and in the package.
function(cu2cl_export target name)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
        add_executable(cu2cl::${name} ALIAS ${target})
    else()
        add_library(cu2cl::${name} ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        INSTALL_RPATH "$ORIGIN;$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
    install(TARGETS ${target} EXPORT cu2clTargets)
endfunction()

function(cu2cl_write_package)
    set(files "${PROJECT_BINARY_DIR}/cu2clConfigVersion.cmake")
    write_basic_package_version_file("${files}" COMPATIBILITY SameMinorVersion)
    foreach(file cu2clConfig.cmake cu2clFunctions.cmake cu2clEmbed.cmake)
        configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${file}" "${PROJECT_BINARY_DIR}/${file}" COPYONLY)
        list(APPEND files "${PROJECT_BINARY_DIR}/${file}")
    endforeach()
    export(EXPORT cu2clTargets NAMESPACE cu2cl:: FILE "${PROJECT_BINARY_DIR}/cu2clTargets.cmake")
    install(EXPORT cu2clTargets NAMESPACE cu2cl:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/cu2cl")
    install(FILES ${files} DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/cu2cl")
endfunction()

# After every subdirectory has added its targets.
cmake_language(DEFER CALL cu2cl_write_package)
