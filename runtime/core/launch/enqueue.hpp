// Turns one CUDA launch into an OpenCL one: chooses the kernel, checks the limits, and sets the arguments.
#pragma once

#include <span>

#include "core/launch/pointers.hpp"
#include "core/log/kernel_log.hpp"
#include "core/memory/stray_pointers.hpp"
#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// The memory that a launch runs in: the program's own, or one made for that launch.
struct LaunchMemory {
    AddressSpace& space;
    /// In the order of the manifest of the kernel's form.
    std::span<Allocation* const> variables;
    KernelLog& log;
    /// Only for the program's own memory.
    StrayPointers* strays = nullptr;
    /// cudaLimitStackSize.
    std::size_t stack_bytes = 0;
};

/// The lock must be held without a break from its construction until it is enqueued.
class PreparedLaunch {
public:
    /// Chooses the form and variant in which the launch runs, and builds that. `parameters` points to the bytes of each
    /// CUDA parameter. A kernel with channels is refused unless it `has_partners`; see channel_groups.hpp.
    PreparedLaunch(BuiltKernel& wanted, const Geometry& geometry, void* const* parameters, const LaunchMemory& memory,
                   bool has_partners = false);

    Point enqueue(Queue& queue) { return enqueue(queue, *kernel_); }

private:
    Point enqueue(Queue& queue, BuiltKernel& kernel);

    Geometry geometry_;
    void* const* parameters_;
    LaunchMemory memory_;
    LaunchPointers pointers_;
    BuiltKernel* kernel_;
};

}  // namespace cu2cl::runtime
