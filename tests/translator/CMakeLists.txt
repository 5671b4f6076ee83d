if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_test(NAME translator.refusals COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-refusals" "${PROJECT_BINARY_DIR}")
add_test(NAME translator.golden COMMAND "${PROJECT_SOURCE_DIR}/scripts/update-golden" --check)
set_tests_properties(translator.refusals translator.golden PROPERTIES
    TIMEOUT 300 ENVIRONMENT "CU2CL_BUILD_DIR=${PROJECT_BINARY_DIR}")

foreach(case exported cmake_port architectures link_order sources_are_kept copied_files listed_twice)
    cu2cl_device_test(cli.host-builds.${case} cpu
        COMMAND "${PROJECT_SOURCE_DIR}/tests/cli/host-builds" "${PROJECT_BINARY_DIR}" ${case})
endforeach()
