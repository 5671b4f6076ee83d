// What `kernel<<<grid, block, shared, stream>>>(arguments...)` becomes:
//
//     cu2cl::launch(kernel, grid, block, shared, stream)(arguments...);
#pragma once

#include <cu2cl/runtime.h>
#include <cu2cl/launch_forms.hpp>

namespace cu2cl {
#ifdef CU2CL_PER_THREAD_DEFAULT_STREAM
// Other names, or the linker would keep one meaning of the null stream for all files.
inline namespace per_thread_default_stream {
#endif

struct RuntimeLauncher {
    using Dimensions = dim3;
    using Stream = cu2clStream_t;
    static void enqueue(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                        Stream stream) {
        // As in CUDA, a failed launch is reported by the next cu2clGetLastError().
        static_cast<void>(cu2clLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream));
    }
};

/// `Signatures` is needed only for an overloaded kernel or one whose template arguments are deduced.
template <class... Signatures, class Kernel>
detail::Launch<RuntimeLauncher, Kernel, Signatures...> launch(Kernel kernel, dim3 grid, dim3 block,
                                                              std::size_t shared_bytes = 0,
                                                              cu2clStream_t stream = nullptr) {
    return {kernel, {grid, block, shared_bytes, stream}};
}

#ifdef CU2CL_PER_THREAD_DEFAULT_STREAM
}  // namespace per_thread_default_stream
#endif
}  // namespace cu2cl
