cmake_minimum_required(VERSION 3.25)
project(steps LANGUAGES C CXX)
find_package(cu2cl REQUIRED)

add_executable(app src/main.cpp src/upload.c src/half.cu src/a/step.cu src/b/step.cu)
target_include_directories(app PRIVATE include)
set_property(SOURCE src/a/step.cu PROPERTY COMPILE_DEFINITIONS AMOUNT=3)
set_property(SOURCE src/b/step.cu PROPERTY COMPILE_DEFINITIONS AMOUNT=4)
cu2cl_port(app)
