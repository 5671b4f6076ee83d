add_executable(long_runs long_runs.cpp)
target_link_libraries(long_runs PRIVATE runtime_test_support driver_layer)

# Both need both devices.
cu2cl_device_test(long_runs.cpu fpga-emu
    COMMAND "${CMAKE_COMMAND}" -E env CU2CL_DEVICE=cpu CU2CL_ROUTE=routed=fpga-emu $<TARGET_FILE:long_runs>)
cu2cl_device_test(long_runs.fpga-emu fpga-emu
    COMMAND "${CMAKE_COMMAND}" -E env CU2CL_ROUTE=routed=cpu $<TARGET_FILE:long_runs>)
set_tests_properties(long_runs.cpu long_runs.fpga-emu PROPERTIES TIMEOUT 1800)
