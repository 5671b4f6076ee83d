if(NOT TARGET cu2cl_fft)
    return()
endif()

add_executable(fft_test fft_test.cpp)
target_link_libraries(fft_test PRIVATE cu2cl::fft GTest::gtest_main)
foreach(device cpu fpga-emu gpu)
    cu2cl_device_test(fft.${device} ${device} COMMAND $<TARGET_FILE:fft_test>)
endforeach()
