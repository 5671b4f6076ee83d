# Lets `target` include NAME.cl as a string literal, from "NAME.cl.inc".
function(cu2cl_include_kernels target name)
    file(READ ${name}.cl source)
    file(CONFIGURE OUTPUT ${name}.cl.inc CONTENT "R\"opencl(@source@)opencl\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cl)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# Each library is optional, both here and for the programs that link the runtime.
add_subdirectory(rand)

find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT VkFFT)
if(VKFFT_INCLUDE_DIR)
    add_subdirectory(fft)
else()
    message(NOTICE "VkFFT was not found, so cu2cl::fft is not built and programs that use cuFFT cannot be linked")
endif()

find_path(CLBLAST_INCLUDE_DIR clblast.h)
find_library(CLBLAST_LIBRARY clblast)
if(CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
    add_subdirectory(blas)
else()
    message(NOTICE "CLBlast was not found, so cu2cl::blas is not built and programs that use cuBLAS cannot be linked")
endif()
