# Each library is optional, both here and for the programs that link the runtime.
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT VkFFT)
if(VKFFT_INCLUDE_DIR)
    add_subdirectory(fft)
else()
    message(NOTICE "VkFFT was not found, so cu2cl::fft is not built and programs that use cuFFT cannot be linked")
endif()
