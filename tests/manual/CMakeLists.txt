if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

foreach(case links flags variables paths)
    add_test(NAME manual.${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.py" "${PROJECT_BINARY_DIR}" ${case})
endforeach()
