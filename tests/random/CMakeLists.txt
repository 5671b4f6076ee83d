if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_executable(generate_kernels generator/main.cpp generator/language.cpp generator/meetings.cpp generator/plan.cpp
    generator/steps.cpp)
target_link_libraries(generate_kernels PRIVATE fmt::fmt-header-only)
add_library(random_reference STATIC reference/operations.cpp reference/scheduler.cpp)
set_target_properties(random_reference PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_compile_options(random_reference PRIVATE -O2)

set_source_files_properties(undefined.cu PROPERTIES LANGUAGE CXX)
add_executable(random_undefined undefined.cu)
target_compile_definitions(random_undefined PRIVATE REFERENCE)
target_link_libraries(random_undefined PRIVATE random_reference Threads::Threads)
add_test(NAME random.reference_rejects_undefined_kernels
    COMMAND "${CU2CL_HARNESS}/expect-output" "${CMAKE_CURRENT_SOURCE_DIR}/undefined.expected" $<TARGET_FILE:random_undefined>)

# DEVICE:FORM:COUNT. Each has seeds of its own.
set(first 1)
foreach(run cpu:cpu:24 fpga-emu:intel-fpga:24 dsp:hexagon:16 dsp:ti-c66x:16 oclgrind:portable:64)
    string(REGEX MATCH "(.+):(.+):(.+)" match ${run})
    cu2cl_device_test(random.${CMAKE_MATCH_1}.${CMAKE_MATCH_2} ${CMAKE_MATCH_1}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" --target ${CMAKE_MATCH_2} "${PROJECT_BINARY_DIR}" ${first}
                ${CMAKE_MATCH_3} ${CMAKE_MATCH_1})
    math(EXPR first "${first} + ${CMAKE_MATCH_3}")
endforeach()
