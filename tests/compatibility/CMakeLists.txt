# Each folder here holds what one release wrote and offered; docs/compatibility.md has the promise that they test.
if(NOT (TARGET cu2cl-nvcc AND TARGET cu2cl_fft AND TARGET cu2cl_blas AND TARGET cu2cl_interop))
    return()
endif()

file(GLOB interfaces CONFIGURE_DEPENDS */interface.txt)
find_program(CU2CL_CLANG clang-22 HINTS "${CU2CL_LLVM_ROOT}/bin")
add_test(NAME compatibility.interface COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/interface.py" "${PROJECT_BINARY_DIR}"
    "${CU2CL_CLANG}" "${CU2CL_CUDA_INCLUDE_DIR}" ${interfaces})
if(NOT CU2CL_CLANG)
    set_tests_properties(compatibility.interface PROPERTIES DISABLED ON)
endif()

function(add_kept_port release kind)
    set(name compatibility.port.${release}.${kind})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${release}/${kind}")
    add_test(NAME ${name}.build COMMAND "${CMAKE_CTEST_COMMAND}"
        --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/${release}/${kind}" "${folder}" --build-generator "${CMAKE_GENERATOR}"
        --build-options "-Dcu2cl_DIR=${PROJECT_BINARY_DIR}" -DCMAKE_BUILD_TYPE=None "-DCMAKE_CUDA_COMPILER=${CU2CL_NVCC}")
    set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name} TIMEOUT 300)
    foreach(device IN LISTS ARGN)
        cu2cl_device_test(${name}.${device} ${device} NEEDS ${name}
            COMMAND "${CU2CL_HARNESS}/expect-output" "${CMAKE_CURRENT_SOURCE_DIR}/${release}/app.expected" "${folder}/app")
    endforeach()
endfunction()

foreach(interface IN LISTS interfaces)
    cmake_path(GET interface PARENT_PATH release)
    cmake_path(GET release FILENAME release)
    add_kept_port(${release} full cpu fpga-emu dsp gpu)
    if(CU2CL_CUDART)
        add_kept_port(${release} hybrid gpu)
    endif()
endforeach()
