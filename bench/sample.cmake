# The benchmarks that time the sample: its second start as a full port, and its frame as a hybrid program.
if(NOT CU2CL_BUILD_TRANSLATOR OR NOT TARGET cu2cl_fft)
    return()
endif()
set(sample "${PROJECT_SOURCE_DIR}/samples/cufft_kthlaw/cufft_kthlaw.cu")

add_executable(ported_sample EXCLUDE_FROM_ALL "${sample}")
set_property(TARGET ported_sample PROPERTY EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(ported_sample PRIVATE -Wno-unused-parameter)
target_link_libraries(ported_sample PRIVATE cu2cl::fft)
cu2cl_port(ported_sample TARGETS nvidia intel-fpga)

add_executable(second_start EXCLUDE_FROM_ALL second_start.cpp)
target_link_libraries(second_start PRIVATE cu2cl::runtime)
add_dependencies(bench ported_sample second_start)

if(NOT CU2CL_CUDART OR NOT TARGET cu2cl_interop)
    return()
endif()
find_library(CU2CL_CUFFT cufft HINTS "${CU2CL_CUDA_INCLUDE_DIR}/.." PATH_SUFFIXES lib64 lib)
if(NOT CU2CL_CUFFT)
    return()
endif()

set(port "${CMAKE_CURRENT_BINARY_DIR}/hybrid-sample/cufft_kthlaw")
set(forms "${port}.cl" "${port}.nvidia.cl" "${port}.intel-fpga.cl")
list(TRANSFORM forms APPEND .json OUTPUT_VARIABLE manifests)
add_custom_command(
    OUTPUT "${port}.cu" ${forms} ${manifests}
    COMMAND cu2cl "${sample}" -o hybrid-sample --force --only kthLaw --target nvidia --target intel-fpga
    DEPENDS "${sample}" cu2cl cu2cl-translate
    VERBATIM)
add_executable(hybrid_frame EXCLUDE_FROM_ALL kernel_alone.cpp)
cu2cl_add_cuda_source(hybrid_frame hybrid_frame.cu "${port}.cu")
cu2cl_embed(hybrid_frame MODULE cufft_kthlaw SOURCES ${forms})
target_link_libraries(hybrid_frame PRIVATE cu2cl::interop "${CU2CL_CUFFT}")
add_dependencies(bench hybrid_frame)
