cmake_minimum_required(VERSION 3.25)

find_program(CU2CL_CCACHE ccache)
if(CU2CL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base directory, checkouts in different places share their cache entries.
    set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${CMAKE_CURRENT_SOURCE_DIR}" "${CU2CL_CCACHE}")
endif()

project(cu2cl VERSION 0.1.0 DESCRIPTION "Moves CUDA programs to OpenCL, one kernel at a time" LANGUAGES C CXX)

option(CU2CL_RUNTIME_ONLY "Build only what a ported program links, as for a board" OFF)
option(CU2CL_BUILD_TRANSLATOR "Build the translator, which needs Clang 22" ON)
option(CU2CL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CU2CL_OPTIMISE_TRANSLATOR "Optimise the translator, which takes minutes longer to build" ON)
option(CU2CL_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(CU2CL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Flags of a release build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>"
    "$<$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<BOOL:${CU2CL_WERROR}>>:-Werror>")
if(CU2CL_SANITIZE)
    add_compile_options(-fsanitize=${CU2CL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CU2CL_SANITIZE})
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/Export.cmake)
include(cmake/IncludeText.cmake)
include(cmake/Nvcc.cmake)

add_subdirectory(base)
add_subdirectory(format)
add_subdirectory(runtime)
if(CU2CL_RUNTIME_ONLY)
    include(cmake/Install.cmake)
    return()
endif()
add_subdirectory(interop)
add_subdirectory(translator)
include(cmake/OwnHeaders.cmake)
add_subdirectory(dsp)
add_subdirectory(verify)
add_subdirectory(cli)

include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Debian.cmake)
endif()

if(CU2CL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(bench)
    add_subdirectory(tests)
endif()
