if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_executable(within_bounds within_bounds.cpp)
target_link_libraries(within_bounds PRIVATE fmt::fmt)

cu2cl_port_fixture(builtins.port "${CMAKE_CURRENT_SOURCE_DIR}/math_values.cu" None program)
foreach(device cpu fpga-emu dsp)
    cu2cl_device_test(builtins.${device}.accuracy ${device} NEEDS builtins.port
        COMMAND bash -o pipefail -c "\"$0\" | \"$@\"" "${program}" $<TARGET_FILE:within_bounds>
            "${CMAKE_CURRENT_SOURCE_DIR}/bounds.txt" "${CMAKE_CURRENT_SOURCE_DIR}/math_values.expected")
endforeach()

cu2cl_port_fixture(builtins.port.dsp_math "${CMAKE_CURRENT_SOURCE_DIR}/dsp_math.cu" None program)
cu2cl_device_test(builtins.dsp.own_functions dsp NEEDS builtins.port.dsp_math COMMAND "${program}" 2000)
cu2cl_device_test(builtins.dsp.packets dsp NEEDS builtins.port.dsp_math
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/dsp_packets.py" "${program}")
set_tests_properties(builtins.port builtins.port.dsp_math PROPERTIES ENVIRONMENT "PORT_OPTIONS=--target nvidia,cpu,hexagon")

cu2cl_port_fixture(builtins.port.fast_math "${CMAKE_CURRENT_SOURCE_DIR}/fast_math.cu" None program)
cu2cl_device_test(builtins.dsp.fast_math dsp NEEDS builtins.port.fast_math COMMAND "${program}")
set_tests_properties(builtins.port.fast_math PROPERTIES ENVIRONMENT "PORT_OPTIONS=--target ti-c66x")

add_test(NAME builtins.manual_states_bounds COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/manual_states_bounds.py")
add_test(NAME builtins.every_row_is_tested COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/untested-rows")
