add_compile_definitions("VERIFY_TESTS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
link_libraries(cu2cl::runtime cu2cl::verify cu2cl_verify_internal)

add_executable(verify_pipeline pipeline/main.cpp)

add_executable(verify_tests command_test.cpp compare_test.cpp frames_test.cpp launch_test.cpp sample_test.cpp
    support.cpp tables_test.cpp)
target_link_libraries(verify_tests PRIVATE GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(verify_tests PRIVATE
    "CU2CL_PROGRAM=\"$<TARGET_FILE:cu2cl>\"" "PIPELINE_PROGRAM=\"$<TARGET_FILE:verify_pipeline>\"")
target_compile_definitions(verify_tests PRIVATE "RUNTIME_LIBRARY=\"$<TARGET_SONAME_FILE:cu2cl::runtime>\"")
add_dependencies(verify_tests cu2cl verify_pipeline)
gtest_discover_tests(verify_tests TEST_PREFIX verify. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 180 ENVIRONMENT "CU2CL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")

if(CU2CL_BUILD_TRANSLATOR AND TARGET cu2cl_interop)
    cu2cl_device_test(verify.gpu.planted_faults gpu COMMAND sh -c "\"$0\" build \"$@\" && \"$0\" run \"$@\""
        "${CMAKE_CURRENT_SOURCE_DIR}/gpu-check" "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/hybrid")
    set_tests_properties(verify.gpu.planted_faults PROPERTIES LABELS gpu)
endif()
