# `cmake --build build --target bench` builds them all.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")

add_executable(launch_cost launch_cost.cpp)
target_link_libraries(launch_cost PRIVATE cu2cl::runtime)
cu2cl_embed(launch_cost MODULE handoff SOURCES handoff.cl)
add_custom_target(bench DEPENDS launch_cost)

if(CU2CL_CUDART)
    add_executable(handoff EXCLUDE_FROM_ALL)
    cu2cl_add_cuda_source(handoff handoff.cu)
    target_link_libraries(handoff PRIVATE cu2cl::interop)
    cu2cl_embed(handoff MODULE handoff SOURCES handoff.cl)
    add_dependencies(bench handoff)
endif()

include(sample.cmake)
add_subdirectory(kernels)
add_subdirectory(dsp)
