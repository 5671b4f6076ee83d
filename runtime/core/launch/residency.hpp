// How many blocks of a kernel run together, so that they can wait for each other.
#pragma once

#include "core/modules/registry.hpp"

namespace cu2cl::runtime {

/// Whatever the kernel.
std::size_t most_blocks_per_multiprocessor(const cu2clDeviceProp& device, std::size_t threads);

/// The answer to an occupancy query. It is for each multiprocessor of `reported`, the device that the program sees,
/// though the kernel may be routed to another.
int blocks_per_multiprocessor(const RegisteredKernel& kernel, const Device& reported, std::size_t threads,
                              std::size_t shared_bytes);

/// Throws cu2clErrorCooperativeLaunchTooLarge unless all of the grid is resident.
void check_residency(const RegisteredKernel& kernel, const Geometry& geometry);

/// Whether the driver decides how many of the launch's blocks are resident, and they may wait for each other. The
/// kernel must then be built with register_limit(), which is what the answers above count on.
bool needs_register_limit(const BuiltKernel& kernel, const Geometry& geometry);
/// The build option with which any block fits a multiprocessor. A kernel that requires a group size ignores it.
std::string register_limit(const Device& device);

}  // namespace cu2cl::runtime
