# Doubles that become floats: unasked where the bits stay the same, and all of them with --single-precision.
if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

cu2cl_port_fixture(doubles.port "${CMAKE_CURRENT_SOURCE_DIR}/narrowed.cu" None program)
set_tests_properties(doubles.port PROPERTIES ENVIRONMENT "PORT_OPTIONS=--target nvidia,cpu,hexagon")
foreach(device cpu fpga-emu dsp gpu)
    cu2cl_device_test(doubles.${device}.narrowed ${device} NEEDS doubles.port COMMAND "${program}")
endforeach()

foreach(case needs single_precision cmake_option)
    cu2cl_device_test(doubles.${case} cpu COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}" ${case})
endforeach()
