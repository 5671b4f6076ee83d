# Signal and image kernels beside plain loops, for the `dsp` device.
if(NOT CU2CL_BUILD_TRANSLATOR)
    return()
endif()

add_executable(dsp_kernels EXCLUDE_FROM_ALL dsp_kernels.cu)
# For ../kernels/harness.cuh and what that includes.
target_include_directories(dsp_kernels PRIVATE ../kernels ..)
set_property(TARGET dsp_kernels PROPERTY EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(dsp_kernels PRIVATE -Wno-unused-parameter -Wno-sign-compare)
cu2cl_port(dsp_kernels TARGETS hexagon)
add_dependencies(bench dsp_kernels)
