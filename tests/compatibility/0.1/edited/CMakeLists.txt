cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
    # As under nvcc, assert stays on.
    set(CMAKE_CXX_FLAGS_RELEASE -O2)
endif()
set(CMAKE_CXX_STANDARD 17)

find_package(cu2cl 0.1 REQUIRED)
add_compile_definitions(EDITED_BUILD=true)

add_executable(app app.cpp)
cu2cl_embed(app MODULE app SOURCES app.cl app.cpu.cl)
# nvcc allows narrowing in braces, as in dim3{n, n}.
target_compile_options(app PRIVATE -Wno-narrowing)
target_link_libraries(app PRIVATE cu2cl::runtime cu2cl::fft)
