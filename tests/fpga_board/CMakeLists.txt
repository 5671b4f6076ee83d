# The runtime and the intel-fpga form, under a driver that behaves like that of Intel's boards.
add_library(cu2cl_fpga_board MODULE buffers.cpp driver.cpp images.cpp queues.cpp)
set_target_properties(cu2cl_fpga_board PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cu2cl_fpga_board PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(cu2cl_fpga_board PRIVATE cu2cl_base)

# For OCL_ICD_VENDORS: the board, beside the machine's drivers.
set(vendors "${CMAKE_CURRENT_BINARY_DIR}/vendors")
file(GLOB installed /etc/OpenCL/vendors/*.icd)
file(COPY ${installed} DESTINATION "${vendors}" FOLLOW_SYMLINK_CHAIN)
file(GENERATE OUTPUT "${vendors}/board.icd" CONTENT "$<TARGET_FILE:cu2cl_fpga_board>\n")

# fpga_board_test(NAME FIXTURE COMMAND...)
function(fpga_board_test name fixture)
    cu2cl_device_test(fpga_board.${name} fpga-emu NEEDS "${fixture}"
        COMMAND env "OCL_ICD_VENDORS=${vendors}" CU2CL_DEVICE=accelerator ${ARGN})
endfunction()

add_executable(fpga_board_test board_test.cpp)
target_link_libraries(fpga_board_test PRIVATE runtime_test_support)
target_compile_definitions(fpga_board_test PRIVATE "CU2CL_BOARD_DRIVER=\"$<TARGET_FILE:cu2cl_fpga_board>\"")
add_dependencies(fpga_board_test cu2cl_fpga_board)
fpga_board_test(runtime "" $<TARGET_FILE:fpga_board_test>)

if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

cu2cl_port_fixture(fpga_board.port "${CMAKE_CURRENT_SOURCE_DIR}/arithmetic.cu" None program)
set_tests_properties(fpga_board.port PROPERTIES ENVIRONMENT "PORT_OPTIONS=--target intel-fpga")
fpga_board_test(arithmetic fpga_board.port "${program}")
cu2cl_device_test(fpga_board.arithmetic.rehearsal fpga-emu NEEDS fpga_board.port COMMAND "${program}")

foreach(name atomics_everywhere callbacks_and_events nested_arguments stored_pointers struct_argument_layout)
    fpga_board_test(${name} targets.port.${name} "${CU2CL_HARNESS}/expect-output"
        "${PROJECT_SOURCE_DIR}/tests/conformance/core/${name}.expected" "${PROJECT_BINARY_DIR}/tests/targets/${name}/build/${name}")
endforeach()
if(TARGET fft_test)
    fpga_board_test(fft "" $<TARGET_FILE:fft_test> --gtest_filter=Fft.OnePlan*:Fft.APlan*:*x10125_*)
endif()
if(TARGET interop_test)
    # That one test measures the host's memory, in which this driver keeps the board's.
    fpga_board_test(interop "" $<TARGET_FILE:interop_test> --gtest_filter=-Routed.StagingHasTheOnlyCopiesOnTheHost)
endif()
