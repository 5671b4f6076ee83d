// What kernels have by CUDA's limits: a stack, a heap, and room for their own launches. docs/module-format.md describes
// the last two.
#pragma once

#include "core/modules/registry.hpp"

namespace cu2cl::runtime {

/// CUDA's, and that of a form that is built without CU2CL_STACK_BYTES.
inline constexpr std::size_t default_stack_bytes = 1024;

/// The kernel with a stack for that cudaLimitStackSize; itself if it has none.
BuiltKernel& with_stack(BuiltKernel& kernel, std::size_t bytes);

bool launches_children(const KernelInfo& kernel);

class KernelResources {
public:
    explicit KernelResources(Heap& memory) : memory_(memory) {}

    /// Throws what CUDA returns. Other limits are ignored.
    void set_limit(cu2clLimit limit, std::size_t value);
    /// Gives a prepared kernel the heap and the room for launches, which are allocated on first use.
    void provide(RegisteredKernel& kernel);
    /// The records that kernels have written since the last call. Those kernels must have ended.
    Bytes take_launches(Device& device);
    /// Forgets the memory and the limits.
    void reset() { state_ = {}; }

    std::size_t stack_bytes() const { return state_.stack_bytes; }

private:
    Allocation& heap(Device& device);
    Allocation& launches(Device& device);

    Heap& memory_;
    struct State {
        std::size_t stack_bytes = default_stack_bytes;
        std::size_t heap_bytes = std::size_t{8} << 20U;
        std::size_t pending_launches = 0;
        Allocation* heap = nullptr;
        Allocation* launches = nullptr;
    } state_;
};

}  // namespace cu2cl::runtime
