add_executable(base_tests faults_test.cpp files_test.cpp process_test.cpp text_test.cpp)
target_link_libraries(base_tests PRIVATE cu2cl_base GTest::gmock GTest::gtest_main)
gtest_discover_tests(base_tests TEST_PREFIX base. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 60)
