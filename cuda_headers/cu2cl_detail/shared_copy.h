// A copy of bytes that the threads of a group share.
#pragma once

#include <cstddef>

#include "host_device.h"

namespace cu2cl::parallel {

/// The group of one thread.
struct Alone {
    CU2CL_HD static constexpr unsigned thread_rank() { return 0; }
    CU2CL_HD static constexpr unsigned size() { return 1; }
};

/// Both addresses are multiples of `Alignment`.
template <std::size_t Alignment>
CU2CL_HD void copy_share(void* to, const void* from, std::size_t bytes, std::size_t rank, std::size_t threads) {
    std::size_t done = 0;
#ifdef __CUDA_ARCH__
    if constexpr (Alignment >= 4) {
        for (std::size_t i = rank; i < bytes / 4; i += threads)
            static_cast<unsigned*>(to)[i] = static_cast<const unsigned*>(from)[i];
        done = bytes / 4 * 4;
    }
#endif
    for (std::size_t i = done + rank; i < bytes; i += threads)
        static_cast<unsigned char*>(to)[i] = static_cast<const unsigned char*>(from)[i];
}

}  // namespace cu2cl::parallel
