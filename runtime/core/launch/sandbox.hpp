// Launches in memory that is not the program's own: for verification, replay and hybrid programs.
#pragma once

#include <cu2cl/internal/hybrid.hpp>

#include <span>
#include <vector>

#include "core/log/kernel_log.hpp"
#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// See Program::run().
KernelOutput run_on_images(BuiltKernel& kernel, const Geometry& geometry, const std::vector<Bytes>& parameters,
                           std::vector<MemoryImage>& memory, KernelLog& log, std::size_t stack_bytes);

/// See run_on_buffers().
KernelOutput run_on_lent(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters,
                         std::span<const LentBuffer> buffers, KernelLog& log, std::size_t stack_bytes);

}  // namespace cu2cl::runtime
