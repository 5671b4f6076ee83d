# find_package(cu2cl) gives the targets cu2cl::runtime, cu2cl::cudart, cu2cl::fft, cu2cl::blas, cu2cl::rand,
# cu2cl::interop and cu2cl::verify, as far as they were built, the program cu2cl::cli, and the functions of cu2clFunctions.cmake.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

include("${CMAKE_CURRENT_LIST_DIR}/cu2clTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cu2clFunctions.cmake")
