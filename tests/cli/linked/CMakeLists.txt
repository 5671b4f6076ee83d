# As a CUDA project has it.
cmake_minimum_required(VERSION 3.25)
project(linked LANGUAGES CUDA)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(shapes STATIC shapes.cu)
add_executable(app main.cu)
target_link_libraries(app PRIVATE shapes)
