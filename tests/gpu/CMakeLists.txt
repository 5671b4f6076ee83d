# The programs that scripts/test-gpu needs nvcc for. This is a project of its own, as a user's would be.
# PORTS is the folder of the conformance programs' full ports, whose manifests name the kernels.
cmake_minimum_required(VERSION 3.25)
project(cu2cl_gpu_tests LANGUAGES CXX CUDA)
set(CMAKE_CUDA_STANDARD 17)
find_package(cu2cl REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/sample")
add_subdirectory(../../samples/cufft_kthlaw sample-build)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/hybrid")
file(GLOB sources CONFIGURE_DEPENDS ../conformance/core/*.cu)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    file(READ "${PORTS}/${name}/${name}.cl.json" manifest)
    string(JSON count LENGTH "${manifest}" kernels)
    math(EXPR last "${count} - 1")
    set(kernels "")
    foreach(index RANGE ${last})
        string(JSON kernel GET "${manifest}" kernels ${index} cuda_name)
        list(APPEND kernels ${kernel})
    endforeach()
    list(REMOVE_DUPLICATES kernels)
    list(JOIN kernels "\n" lines)
    file(WRITE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}.kernels" "${lines}\n")

    add_executable(${name} "${source}")
    target_compile_options(${name} PRIVATE -w)
    # PoCL 4 and later miscompile barrier_shapes in the portable form, which `gpu` runs here.
    cu2cl_port(${name} KERNELS ${kernels} TARGETS cpu)
endforeach()
