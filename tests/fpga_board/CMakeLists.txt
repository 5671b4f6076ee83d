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
