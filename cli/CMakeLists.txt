find_package(CLI11 REQUIRED)

# The work is done in the libraries and the translator; optimising this code only slows the build.
add_compile_options(-O0)

# Starts the translator and other programs.
add_library(cu2cl_launcher STATIC process.cpp translate.cpp)
target_link_libraries(cu2cl_launcher PRIVATE fmt::fmt)

add_executable(cu2cl compare.cpp devices.cpp main.cpp run.cpp)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS CU2CL_VERSION="${PROJECT_VERSION}")
target_link_libraries(cu2cl PRIVATE
    cu2cl_launcher cu2cl::verify cu2cl_verify_internal cu2cl_runtime_internal
    CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
cu2cl_export(cu2cl cli)

if(TARGET cu2cl-translate)
    add_subdirectory(nvcc)
    add_dependencies(cu2cl cu2cl_toolkit)
endif()
