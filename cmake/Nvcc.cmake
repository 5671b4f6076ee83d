# Finds CUDA's headers, and nvcc for the tests and benchmarks that run on a GPU. Both are optional.
find_program(CU2CL_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
get_filename_component(cuda_root "${CU2CL_NVCC}/../.." ABSOLUTE)
find_path(CU2CL_CUDA_INCLUDE_DIR cuda_runtime.h
    HINTS ENV CUDA_HOME ENV CUDA_PATH "${cuda_root}"
    PATHS /usr/local/cuda "$ENV{XDG_DATA_HOME}/cu2cl/cuda" "$ENV{HOME}/.local/share/cu2cl/cuda"
    PATH_SUFFIXES include)
if(CU2CL_NVCC)
    find_library(CU2CL_CUDART cudart_static HINTS "${cuda_root}" PATH_SUFFIXES lib64 lib)
endif()

# Compiles one CUDA file into `target`; needs CU2CL_CUDART. Enabling the language would slow every configuration.
# Further arguments are generated files that it includes, from the current build folder.
function(cu2cl_add_cuda_source target source)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${source}.o")
    add_custom_command(
        OUTPUT "${object}"
        COMMAND "${CU2CL_NVCC}" -std=c++17 -O2 -Xcompiler=-fPIC "-I${PROJECT_SOURCE_DIR}/interop/include"
            "-I${PROJECT_SOURCE_DIR}/runtime/include" "-I${CMAKE_CURRENT_BINARY_DIR}" -MD -MF "${object}.d"
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}"
        DEPENDS "${source}" ${ARGN}
        DEPFILE "${object}.d"
        VERBATIM)
    target_sources(${target} PRIVATE "${object}")
    target_link_libraries(${target} PRIVATE "${CU2CL_CUDART}" Threads::Threads ${CMAKE_DL_LIBS} rt)
endfunction()
