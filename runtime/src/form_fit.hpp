// A target's form of a kernel may hold only for some launches. The others run in the portable form.
#pragma once

#include <optional>
#include <span>

#include "build.hpp"
#include "memory.hpp"

namespace cu2cl::runtime {

/// Two arguments that point into one allocation.
struct Overlap {
    const ArgumentInfo* written;
    const ArgumentInfo* other;
};

std::optional<Overlap> find_overlap(const KernelInfo& kernel, void* const* parameters, const AddressSpace& space,
                                    std::span<Allocation* const> variables);

/// What the kernel's form assumes and this launch breaks, as the end of a sentence; empty if the form fits.
std::string broken_assumption(const KernelInfo& kernel, const Geometry& geometry, void* const* parameters,
                              const AddressSpace& space, std::span<Allocation* const> variables);

/// Throws if the kernel subtracts pointers, and one is further outside its allocation than the device can count.
void check_pointer_width(const KernelInfo& kernel, const Device& device, void* const* parameters,
                         const AddressSpace& space);

}  // namespace cu2cl::runtime
