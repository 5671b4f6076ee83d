add_library(test_module STATIC test_module.cpp)
target_include_directories(test_module PUBLIC .)
target_link_libraries(test_module PUBLIC cu2cl_runtime_internal)

add_executable(runtime_test launch_test.cpp memory_test.cpp process_test.cpp stream_test.cpp support.cpp)
target_link_libraries(runtime_test PRIVATE test_module GTest::gtest_main)
