file(READ layout.cl layout_source)
file(CONFIGURE OUTPUT layout.cl.inc CONTENT "R\"opencl(@layout_source@)opencl\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS layout.cl)

add_library(cu2cl_fft SHARED api.cpp core_transform.cpp layout_kernels.cpp plan.cpp problem.cpp)
target_include_directories(cu2cl_fft PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(cu2cl_fft SYSTEM PRIVATE "${VKFFT_INCLUDE_DIR}")
target_link_libraries(cu2cl_fft PUBLIC cu2cl::runtime PRIVATE $<BUILD_INTERFACE:cu2cl_runtime_internal>)
# VkFFT is 30,000 lines that print kernel source once for each plan: optimising them takes minutes and gains nothing.
set_source_files_properties(core_transform.cpp PROPERTIES COMPILE_OPTIONS -O0)
cu2cl_export(cu2cl_fft fft)
