find_package(CLI11 REQUIRED)

add_executable(cu2cl main.cpp)
target_link_libraries(cu2cl PRIVATE CLI11::CLI11 fmt::fmt-header-only)
target_sources(cu2cl PRIVATE devices.cpp)
target_link_libraries(cu2cl PRIVATE cu2cl_runtime_internal nlohmann_json::nlohmann_json)
cu2cl_export(cu2cl cli)
target_sources(cu2cl PRIVATE compare.cpp)
target_link_libraries(cu2cl PRIVATE cu2cl::verify cu2cl_verify_internal)
# The work is done in the libraries and the translator; optimising CLI11 only slows the build.
target_compile_options(cu2cl PRIVATE -O0)
