if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_executable(generate_kernels generator/main.cpp generator/language.cpp generator/meetings.cpp generator/plan.cpp
    generator/steps.cpp)
target_link_libraries(generate_kernels PRIVATE fmt::fmt-header-only)
add_library(random_reference STATIC reference/operations.cpp reference/scheduler.cpp)
set_target_properties(random_reference PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
