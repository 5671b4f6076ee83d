# Each pass by itself, and each rule of the verifier.
if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_executable(verifier_test verifier_test.cpp support_code_test.cpp)
target_link_libraries(verifier_test PRIVATE cu2cl_translator_core GTest::gtest_main GTest::gmock)
add_test(NAME passes.verifier COMMAND verifier_test)

set(check "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}")
add_test(NAME passes.each_has_a_case COMMAND ${check})
file(GLOB cases CONFIGURE_DEPENDS cases/*.cu)
foreach(case IN LISTS cases)
    cmake_path(GET case STEM pass)
    add_test(NAME passes.${pass} COMMAND ${check} ${pass})
    set_tests_properties(passes.${pass} PROPERTIES TIMEOUT 120)
endforeach()
