# The hardware report, and the counting of DDR bytes. The figures of report.expected were counted by hand in image.cl.
if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

set(check "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}")
foreach(what report traffic_of_channels)
    add_test(NAME hardware.${what} COMMAND ${check} ${what})
    set_tests_properties(hardware.${what} PROPERTIES TIMEOUT 120)
endforeach()
cu2cl_device_test(hardware.oclgrind.traffic oclgrind COMMAND ${check} traffic)
