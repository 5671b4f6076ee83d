# Each folder here holds what one release wrote and showed; docs/compatibility.md has the promises that they test.
if(NOT (TARGET cu2cl-nvcc AND TARGET cu2cl_fft AND TARGET cu2cl_blas AND TARGET cu2cl_interop))
    return()
endif()

find_program(CU2CL_CLANG clang-22 HINTS "${CU2CL_LLVM_ROOT}/bin")

function(add_kept_port release kind expected)
    set(name compatibility.port.${release}.${kind})
    set(kept "${CMAKE_CURRENT_SOURCE_DIR}/${release}")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${release}/${kind}")
    add_test(NAME ${name}.build COMMAND "${CMAKE_CTEST_COMMAND}"
        --build-and-test "${kept}/${kind}" "${folder}" --build-generator "${CMAKE_GENERATOR}"
        --build-options "-Dcu2cl_DIR=${PROJECT_BINARY_DIR}" -DCMAKE_BUILD_TYPE=None "-DCMAKE_CUDA_COMPILER=${CU2CL_NVCC}")
    set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name} TIMEOUT 300)
    foreach(device IN LISTS ARGN)
        cu2cl_device_test(${name}.${device} ${device} NEEDS ${name}
            COMMAND "${CU2CL_HARNESS}/expect-output" "${kept}/${expected}" "${folder}/app")
    endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */names.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH kept)
    cmake_path(GET kept FILENAME release)

    cu2cl_device_test(compatibility.names.${release} cpu COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/names.py" check
        "${PROJECT_BINARY_DIR}" "${CU2CL_CLANG}" "${CU2CL_CUDA_INCLUDE_DIR}" "${kept}")
    if(NOT CU2CL_CLANG)
        set_tests_properties(compatibility.names.${release} PROPERTIES DISABLED ON)
    endif()

    add_kept_port(${release} full app.expected cpu fpga-emu dsp gpu)
    add_kept_port(${release} edited edited.expected cpu fpga-emu dsp gpu)
    if(CU2CL_CUDART)
        add_kept_port(${release} hybrid app.expected gpu)
    endif()
    add_test(NAME compatibility.edits.${release}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/translate-again" $<TARGET_FILE:cu2cl::cli> "${kept}")

    foreach(device cpu fpga-emu dsp)
        cu2cl_device_test(compatibility.capture.${release}.${device} ${device}
            COMMAND $<TARGET_FILE:cu2cl::cli> replay "${kept}/capture" --device ${device})
    endforeach()
endforeach()
