# A user's project, for the test `edits`.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(cu2cl REQUIRED)

function(add_program name)
    add_executable(${name} main.cu other.cu)
    target_include_directories(${name} PRIVATE include)
    target_compile_definitions(${name} PRIVATE OFFSET=5)
endfunction()

add_program(full)
target_sources(full PRIVATE from_c.c)
target_compile_definitions(full PRIVATE WITH_C)
cu2cl_port(full)

if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    add_program(hybrid)
    cu2cl_port(hybrid KERNELS scale)
endif()
