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

add_test(NAME builtins.manual_states_bounds COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/manual_states_bounds.py")
add_test(NAME builtins.every_row_is_tested COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/untested-rows")
