# The DSP driver, used through the system's OpenCL loader as any application would use it.
if(NOT TARGET cu2cl_dsp)
    add_test(NAME dsp.is_built
        COMMAND sh -c "echo 'The dsp device was not built: run scripts/setup.'; [ \"$CI\" = true ] || exit 77; exit 1")
    set_tests_properties(dsp.is_built PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 10)
    return()
endif()

find_package(OpenCL REQUIRED)

# The loader sees the DSP, and PoCL as an independent implementation to compare with.
set(vendors "${CMAKE_CURRENT_BINARY_DIR}/vendors")
file(GENERATE OUTPUT "${vendors}/dsp.icd" CONTENT "$<TARGET_FILE:cu2cl_dsp>\n")
file(GENERATE OUTPUT "${vendors}/with-pocl/dsp.icd" CONTENT "$<TARGET_FILE:cu2cl_dsp>\n")
file(GENERATE OUTPUT "${vendors}/with-pocl/pocl.icd" CONTENT "libpocl.so.2\n")

add_executable(dsp_tests fixture.cpp commands_test.cpp kernels_test.cpp faults_test.cpp builtins_test.cpp
    random_programs_test.cpp)
target_include_directories(dsp_tests PRIVATE "${PROJECT_SOURCE_DIR}/dsp/include")
target_compile_definitions(dsp_tests PRIVATE "VENDORS=\"${vendors}/\"")
target_link_libraries(dsp_tests PRIVATE OpenCL::OpenCL GTest::gmock GTest::gtest_main)
add_dependencies(dsp_tests cu2cl_dsp)
gtest_discover_tests(dsp_tests TEST_PREFIX dsp. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 180)

find_program(CU2CL_CLINFO clinfo)
if(CU2CL_CLINFO)
    add_test(NAME dsp.clinfo COMMAND "${CU2CL_CLINFO}")
    set_tests_properties(dsp.clinfo PROPERTIES TIMEOUT 60
        ENVIRONMENT "OCL_ICD_VENDORS=$<TARGET_FILE:cu2cl_dsp>"
        PASS_REGULAR_EXPRESSION "Device Name +Qualcomm Hexagon" FAIL_REGULAR_EXPRESSION "error -[0-9]")
endif()
