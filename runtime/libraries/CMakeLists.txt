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
