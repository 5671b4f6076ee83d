if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

cu2cl_port_fixture(libraries.port.texture_references "${CMAKE_CURRENT_SOURCE_DIR}/texture_references.cu" None program)
foreach(device cpu fpga-emu gpu)
    cu2cl_device_test(libraries.${device}.texture_references ${device} NEEDS libraries.port.texture_references
        COMMAND "${program}")
endforeach()

add_test(NAME libraries.uncovered
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-uncovered" "${PROJECT_BINARY_DIR}/bin/cu2cl" "${CMAKE_CURRENT_BINARY_DIR}/uncovered")
