set(sample_dir "${PROJECT_SOURCE_DIR}/samples/cufft_kthlaw")

add_executable(sample_image_files_test image_files_test.cpp)
target_include_directories(sample_image_files_test PRIVATE "${sample_dir}")
target_link_libraries(sample_image_files_test PRIVATE GTest::gmock GTest::gtest_main)
gtest_discover_tests(sample_image_files_test TEST_PREFIX sample. PROPERTIES TIMEOUT 30)

if(NOT CU2CL_BUILD_TRANSLATOR OR NOT TARGET cu2cl_fft)
    return()
endif()

add_library(sample_growth_probe MODULE growth_probe.cpp)
target_link_libraries(sample_growth_probe PRIVATE cu2cl::runtime ${CMAKE_DL_LIBS})
set_target_properties(sample_growth_probe PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

cu2cl_port_fixture(sample.port "${sample_dir}/cufft_kthlaw.cu" Release program)
set(check "${CMAKE_CURRENT_SOURCE_DIR}/check")
foreach(device cpu fpga-emu gpu)
    cu2cl_device_test(sample.${device}.track ${device} NEEDS sample.port COMMAND "${check}" track "${program}")
endforeach()
cu2cl_device_test(sample.cpu.files cpu NEEDS sample.port COMMAND "${check}" files "${program}")
cu2cl_device_test(sample.fpga-emu.growth fpga-emu NEEDS sample.port
    COMMAND "${check}" growth "${program}" $<TARGET_FILE:sample_growth_probe>)

cu2cl_device_test(sample.steps cpu COMMAND "${CMAKE_CTEST_COMMAND}"
    --build-and-test "${sample_dir}" "${CMAKE_CURRENT_BINARY_DIR}/steps" --build-generator "${CMAKE_GENERATOR}"
    --build-noclean --build-options "-Dcu2cl_DIR=${PROJECT_BINARY_DIR}" --test-command "${check}" track ./step3_opencl)
