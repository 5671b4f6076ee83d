find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
# Tests spend their time in drivers and child processes, so compile them quickly.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0>")

add_subdirectory(dsp)
add_subdirectory(harness)
add_subdirectory(runtime)
add_subdirectory(interop)
add_subdirectory(fft)
add_subdirectory(libraries)
add_subdirectory(verify)
add_subdirectory(conformance)
add_subdirectory(sample)
add_subdirectory(targets)
add_subdirectory(cli)
