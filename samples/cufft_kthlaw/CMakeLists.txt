# The steps of a migration from CUDA to OpenCL, all from one source file.
cmake_minimum_required(VERSION 3.25)
project(cufft_kthlaw LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
find_package(cu2cl REQUIRED)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)

    add_executable(step0_cuda cufft_kthlaw.cu)
    target_link_libraries(step0_cuda PRIVATE CUDA::cufft)

    add_executable(step1_kthlaw cufft_kthlaw.cu)
    target_link_libraries(step1_kthlaw PRIVATE CUDA::cufft)
    cu2cl_port(step1_kthlaw KERNELS kthLaw)

    add_executable(step2_several cufft_kthlaw.cu)
    target_link_libraries(step2_several PRIVATE CUDA::cufft)
    cu2cl_port(step2_several KERNELS kthLaw multiplyConjugate findPeak)

    # Step 1 again, without the translator.
    add_executable(by_hand by_hand.cu)
    target_link_libraries(by_hand PRIVATE CUDA::cufft cu2cl::interop)
else()
    message(NOTICE "Without nvcc, only the last step is built")
endif()

add_executable(step3_opencl cufft_kthlaw.cu)
target_link_libraries(step3_opencl PRIVATE cu2cl::fft)
cu2cl_port(step3_opencl)
