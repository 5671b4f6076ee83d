# The ti-c66x form and the runtime, under a driver with the restrictions of TI's. scripts/test-arm has the 32-bit host.
if(NOT TARGET cu2cl_dsp OR NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

# With this name, CU2CL_DEVICE=dsp finds it before the driver that it wraps.
add_library(cu2cl_dsp_board MODULE board_driver.cpp)
set_target_properties(cu2cl_dsp_board PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cu2cl_dsp_board
    PRIVATE CL_TARGET_OPENCL_VERSION=300 "CU2CL_DSP_DRIVER=\"$<TARGET_FILE:cu2cl_dsp>\"")
target_link_libraries(cu2cl_dsp_board PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(cu2cl_dsp_board cu2cl_dsp)

# board_test(NAME FIXTURE COMMAND...)
function(board_test name fixture)
    cu2cl_device_test(ti.${name} dsp NEEDS "${fixture}"
        COMMAND env "OCL_ICD_VENDORS=$<TARGET_FILE:cu2cl_dsp_board>" ${ARGN})
endfunction()

set(check "${CMAKE_CURRENT_SOURCE_DIR}/check")
set(tests "${PROJECT_BINARY_DIR}/tests")
board_test(run "" "${check}" run "${PROJECT_BINARY_DIR}/bin/cu2cl")
board_test(struct_in_another_form conformance.port.core.struct_argument_layout
    "${check}" struct_in_another_form "${tests}/conformance/struct_argument_layout/build/struct_argument_layout")
board_test(extended_memory targets.port.stored_pointers
    "${check}" extended_memory "${tests}/targets/stored_pointers/build/stored_pointers")

foreach(name callbacks_and_events copies_3d nested_arguments struct_argument_layout)
    board_test(${name} targets.port.${name} "${CU2CL_HARNESS}/expect-output"
        "${PROJECT_SOURCE_DIR}/tests/conformance/core/${name}.expected" "${tests}/targets/${name}/build/${name}")
endforeach()
if(TARGET fft_test)
    board_test(fft "" $<TARGET_FILE:fft_test> --gtest_filter=*_1x7x10_*:*_1x1x50000_*)
endif()
