# libFuzzer targets for the readers of cu2cl's own; docs/testing.md says how to fuzz. In an ordinary build they get a
# main function that runs their seeds, whole and damaged.
set(stored "${PROJECT_SOURCE_DIR}/tests/verify")
add_compile_definitions("STORED_CAPTURE=\"${stored}/captures/version1\"")

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_library(fuzz_main INTERFACE)
    target_link_options(fuzz_main INTERFACE -fsanitize=fuzzer)
    set(seeds_only -runs=0)
else()
    add_library(fuzz_main STATIC run_seeds.cpp)
endif()

add_library(fuzz_scratch STATIC scratch.cpp)
target_link_libraries(fuzz_scratch PUBLIC cu2cl::verify cu2cl_verify_internal)

function(add_fuzzer name library seeds)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_main ${library})
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${seeds_only} "${seeds}")
    set_tests_properties(fuzz.${name} PROPERTIES TIMEOUT 300)
endfunction()

add_fuzzer(frames fuzz_scratch "${stored}/frames")
add_fuzzer(captures fuzz_scratch "${stored}/captures/version1/launches")
add_fuzzer(manifests fuzz_scratch "${stored}/captures/version1/kernels")
add_fuzzer(routes fuzz_scratch "${CMAKE_CURRENT_SOURCE_DIR}/seeds/routes")
target_include_directories(fuzz_routes PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
add_fuzzer(nvcc_flags cu2cl_translator_base "${CMAKE_CURRENT_SOURCE_DIR}/seeds/nvcc_flags")
