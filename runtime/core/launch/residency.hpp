// How many blocks of a kernel run together, so that they can wait for each other.
#pragma once

#include "core/modules/registry.hpp"

namespace cu2cl::runtime {

/// The answer to an occupancy query. It is for each multiprocessor of `reported`, the device that the program sees,
/// though the kernel may be routed to another.
int blocks_per_multiprocessor(const RegisteredKernel& kernel, const Device& reported, std::size_t threads,
                              std::size_t shared_bytes);

/// Throws cu2clErrorCooperativeLaunchTooLarge unless all of the grid is resident.
void check_residency(const RegisteredKernel& kernel, const Geometry& geometry);

}  // namespace cu2cl::runtime
