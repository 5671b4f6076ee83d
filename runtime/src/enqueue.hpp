// Turns one CUDA launch into an OpenCL one: checks the limits, resolves the pointers, and sets the arguments.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <span>

#include "build.hpp"
#include "kernel_log.hpp"
#include "memory.hpp"
#include "stray_pointers.hpp"

namespace cu2cl::runtime {

inline constexpr unsigned most_threads_per_block = 1024;
inline constexpr std::array<unsigned, 3> largest_block{1024, 1024, 64};
inline constexpr std::array<unsigned, 3> largest_grid{0x7fffffff, 65535, 65535};
/// What a kernel may use without asking for more through cu2clFuncSetAttribute.
inline constexpr std::size_t default_shared_bytes = std::size_t{48} << 10U;
inline constexpr unsigned registers_per_block = 65536;

/// The memory that a launch runs in: the program's own, or one made for that launch.
struct LaunchMemory {
    AddressSpace& space;
    /// In the order of the manifest of the kernel's form.
    std::span<Allocation* const> variables;
    KernelLog& log;
    /// Only for the program's own memory.
    StrayPointers* strays = nullptr;
};

/// The form and variant of the kernel in which this launch runs, built.
BuiltKernel& kernel_for_launch(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters,
                               const LaunchMemory& memory);

/// `parameters` points to the bytes of each CUDA parameter.
Point enqueue_kernel(Queue& queue, BuiltKernel& wanted, const Geometry& geometry, void* const* parameters,
                     const LaunchMemory& memory);

}  // namespace cu2cl::runtime
