if(TARGET cu2cl_blas)
    add_executable(gemm_test gemm_test.cpp)
    target_link_libraries(gemm_test PRIVATE cu2cl::blas GTest::gtest_main)
    foreach(device cpu gpu)
        cu2cl_device_test(libraries.${device}.gemm ${device} COMMAND $<TARGET_FILE:gemm_test>)
    endforeach()
endif()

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

if(NOT TARGET cu2cl_blas)
    return()
endif()

# Each type costs four programs for the driver to compile, so the slow devices share the types out.
cu2cl_port_fixture(libraries.port.blas_routines "${CMAKE_CURRENT_SOURCE_DIR}/blas_routines.cu" None program)
set(devices cpu fpga-emu gpu)
set(type_lists S Z SDCZ)
foreach(device types IN ZIP_LISTS devices type_lists)
    cu2cl_device_test(libraries.${device}.blas_routines ${device} NEEDS libraries.port.blas_routines
        COMMAND bash -o pipefail -c "\"$0\" $1 | grep . | diff <(grep \"^[$1]\" \"$2\") -"
            "${program}" ${types} "${CMAKE_CURRENT_SOURCE_DIR}/blas_routines.expected")
endforeach()
