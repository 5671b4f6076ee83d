# The kernels, as nvcc builds them and as a port.
if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

foreach(program kernels kth_law)
    add_executable(ported_${program} EXCLUDE_FROM_ALL ${program}.cu)
    # For ../timing.hpp, which is no part of the port.
    target_include_directories(ported_${program} PRIVATE ..)
    set_property(TARGET ported_${program} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(ported_${program} PRIVATE -Wno-unused-parameter)
    add_dependencies(bench ported_${program})
endforeach()
cu2cl_port(ported_kernels TARGETS nvidia cpu)
cu2cl_port(ported_kth_law)

# The same host program, with the port by hand as its edited .cl file.
set(by_hand "${CMAKE_CURRENT_BINARY_DIR}/by-hand/kth_law")
add_custom_command(
    OUTPUT "${by_hand}.cpp" "${by_hand}.cl" "${by_hand}.cl.json"
    COMMAND cu2cl "${CMAKE_CURRENT_SOURCE_DIR}/kth_law.cu" "-I${CMAKE_CURRENT_SOURCE_DIR}/.." -o by-hand
        --root "${CMAKE_CURRENT_SOURCE_DIR}" --force --quiet --no-cmake
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/kth_law_by_hand.cl" "${by_hand}.cl"
    DEPENDS kth_law.cu kth_law.cuh harness.cuh kth_law_by_hand.cl cu2cl cu2cl-translate
    VERBATIM)
add_executable(kth_law_by_hand EXCLUDE_FROM_ALL "${by_hand}.cpp")
target_include_directories(kth_law_by_hand PRIVATE . ..)
target_compile_options(kth_law_by_hand PRIVATE -Wno-unused-parameter)
target_link_libraries(kth_law_by_hand PRIVATE cu2cl::cudart)
cu2cl_embed(kth_law_by_hand MODULE kth_law SOURCES "${by_hand}.cl")
add_dependencies(bench kth_law_by_hand)

if(CU2CL_CUDART)
    set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/nvcc_kernels")
    add_custom_command(
        OUTPUT "${program}"
        COMMAND "${CU2CL_NVCC}" -std=c++17 -O3 -arch=all-major -MD -MF nvcc_kernels.d
            "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu" -o "${program}"
        DEPENDS kernels.cu
        DEPFILE nvcc_kernels.d
        VERBATIM)
    add_custom_target(bench_nvcc_kernels DEPENDS "${program}")
    add_dependencies(bench bench_nvcc_kernels)
endif()
