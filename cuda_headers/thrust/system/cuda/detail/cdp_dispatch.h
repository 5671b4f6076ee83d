// Chooses between an algorithm's kernels, on the host, and its loop, inside a kernel.
#pragma once

#include <thrust/detail/config.h>
#include <cub/config.cuh>
#include <nv/target>

#ifdef __CUDA_ARCH__
namespace cu2cl::parallel {
struct AnyResult {
    template <class... Parts>
    AnyResult(const Parts&...);
};
}  // namespace cu2cl::parallel

// The lambda is never called. It makes the device's side instantiate the kernels that the host's will launch.
#define THRUST_CDP_DISPATCH(on_host, in_kernel)                                                                  \
    static_cast<void>([&]() __host__ -> ::cu2cl::parallel::AnyResult { NV_IF_TARGET(NV_ANY_TARGET, on_host); }); \
    NV_IF_TARGET(NV_ANY_TARGET, in_kernel)
#else
#define THRUST_CDP_DISPATCH(on_host, in_kernel) NV_IF_TARGET(NV_ANY_TARGET, on_host)
#endif
