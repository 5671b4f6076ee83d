add_library(driver_layer STATIC driver_layer.cpp)
target_include_directories(driver_layer PUBLIC .)
target_link_libraries(driver_layer PUBLIC cu2cl_runtime_internal)

add_executable(slow_build_test slow_build_test.cpp)
target_link_libraries(slow_build_test PRIVATE runtime_test_support driver_layer)
cu2cl_device_test(faults.slow_build cpu COMMAND $<TARGET_FILE:slow_build_test>)

if(NOT TARGET cu2cl_fft OR NOT TARGET cu2cl_blas)
    return()
endif()

add_executable(faults_test faults_test.cpp)
target_link_libraries(faults_test PRIVATE runtime_test_support driver_layer cu2cl::fft cu2cl::blas cu2cl::rand)

# Both need both devices.
cu2cl_device_test(faults.cpu fpga-emu
    COMMAND "${CMAKE_COMMAND}" -E env CU2CL_DEVICE=cpu CU2CL_ROUTE=routed=fpga-emu $<TARGET_FILE:faults_test>)
cu2cl_device_test(faults.fpga-emu fpga-emu
    COMMAND "${CMAKE_COMMAND}" -E env CU2CL_ROUTE=routed=cpu $<TARGET_FILE:faults_test>)
