add_executable(board_tests link_test.cpp)
target_link_libraries(board_tests PRIVATE cu2cl_board GTest::gmock GTest::gtest_main)
gtest_discover_tests(board_tests TEST_PREFIX board. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 60)

if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

foreach(case two_files streams channels other_stream)
    cu2cl_device_test(board.${case} fpga-emu COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}" ${case})
endforeach()

# from_image(CASE STEM [ARGUMENT...]), for a program that tests/targets has ported.
function(from_image case stem)
    cu2cl_device_test(board.${stem} fpga-emu NEEDS targets.port.${stem} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check"
        "${PROJECT_BINARY_DIR}" ${case} "${PROJECT_BINARY_DIR}/tests/targets/${stem}/build/${stem}" ${ARGN})
endfunction()

from_image(recording designs "${PROJECT_SOURCE_DIR}/tests/targets/designs.expected")
from_image(recording atomic_histogram "${PROJECT_SOURCE_DIR}/tests/conformance/core/atomic_histogram.expected")
if(TARGET cu2cl_fft)
    from_image(sample cufft_kthlaw)
endif()
