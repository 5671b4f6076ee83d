if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_executable(generate_kernels generate.cpp)
target_link_libraries(generate_kernels PRIVATE fmt::fmt)

set(first 1)
foreach(device_and_count oclgrind:60 cpu:12 fpga-emu:12 dsp:12)
    string(REGEX MATCH "(.+):(.+)" match ${device_and_count})
    cu2cl_device_test(random.${CMAKE_MATCH_1} ${CMAKE_MATCH_1}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}" ${first} ${CMAKE_MATCH_2} ${CMAKE_MATCH_1})
    math(EXPR first "${first} + ${CMAKE_MATCH_2}")
endforeach()
# Two whose threads each decide on the way to a barrier, one with barriers and a goto, and one with an assert.
cu2cl_device_test(random.cpu.own_form cpu COMMAND env "LEFT_OUT=k108 k110 k112 k116"
    "${CMAKE_CURRENT_SOURCE_DIR}/check" --target cpu "${PROJECT_BINARY_DIR}" ${first} 24 cpu)
