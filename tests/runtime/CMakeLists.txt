add_library(test_module STATIC test_module.cpp)
target_include_directories(test_module PUBLIC .)
target_link_libraries(test_module PUBLIC cu2cl_runtime_internal)

add_executable(runtime_test launch_test.cpp memory_test.cpp process_test.cpp stream_test.cpp support.cpp)
target_link_libraries(runtime_test PRIVATE test_module GTest::gtest_main)

foreach(device cpu fpga-emu oclgrind dsp gpu)
    cu2cl_device_test(runtime.${device} ${device} COMMAND $<TARGET_FILE:runtime_test> --gtest_filter=-Process*)
endforeach()
set_property(TEST runtime.gpu PROPERTY LABELS gpu)

# Each of these needs the emulator beside the CPU.
set(on_cpu "${CMAKE_COMMAND}" -E env CU2CL_DEVICE=cpu)
cu2cl_device_test(runtime.processes fpga-emu COMMAND ${on_cpu} $<TARGET_FILE:runtime_test> --gtest_filter=Process*)
cu2cl_device_test(runtime.two_devices fpga-emu
    COMMAND ${on_cpu} CU2CL_ROUTE=routed=fpga-emu,increment=fpga-emu,swap_rows=fpga-emu,use_variables=fpga-emu
        $<TARGET_FILE:runtime_test> --gtest_filter=Streams*:Memory*)
