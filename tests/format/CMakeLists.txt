add_executable(format_tests capture_test.cpp manifest_test.cpp)
target_compile_definitions(format_tests PRIVATE "RELEASE=\"${PROJECT_SOURCE_DIR}/tests/compatibility/0.1\"")
target_link_libraries(format_tests PRIVATE cu2cl_format GTest::gmock GTest::gtest_main)
gtest_discover_tests(format_tests TEST_PREFIX format. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 60)
