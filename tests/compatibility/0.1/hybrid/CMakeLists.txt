cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX CUDA)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
    # As under nvcc, assert stays on.
    set(CMAKE_CUDA_FLAGS_RELEASE -O2)
endif()
set(CMAKE_CUDA_STANDARD 17)

find_package(cu2cl REQUIRED)

add_executable(app app.cu)
cu2cl_embed(app MODULE app SOURCES app.cl app.nvidia.cl)
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
cu2cl_link_cuda_libraries(app cufft)
target_link_libraries(app PRIVATE cu2cl::interop)
