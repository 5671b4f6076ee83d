// The allocations that the arguments of one launch point into, looked up once.
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "core/memory/address_space.hpp"

namespace cu2cl::runtime {

/// Two arguments that point into one allocation.
struct Overlap {
    const ArgumentInfo* written;
    const ArgumentInfo* other;
};

/// It is valid only while the lock is held without a break.
class LaunchPointers {
public:
    struct Target {
        Address pointer = 0;
        /// Null for a pointer into no allocation, and for an argument that is no pointer.
        Allocation* owner = nullptr;
    };

    /// `parameters` points to the bytes of each CUDA parameter, and `variables` are in the order of the manifest.
    LaunchPointers(const KernelInfo& kernel, void* const* parameters, const AddressSpace& space,
                   std::span<Allocation* const> variables);

    /// For when the launch turns to another version of its kernel, whose arguments may differ.
    void turn_to(const KernelInfo& kernel);

    const KernelInfo& kernel() const { return *kernel_; }
    /// Of a `buffer`, `buffer_offset` or `variable` argument.
    const Target& operator[](std::size_t argument) const { return targets_[argument]; }

    std::optional<Overlap> find_overlap() const;
    /// Whether any pointer is not at the start of its buffer.
    bool has_offsets() const;

private:
    Target look_up(const ArgumentInfo& argument) const;

    const KernelInfo* kernel_ = nullptr;
    void* const* parameters_;
    const AddressSpace& space_;
    std::span<Allocation* const> variables_;
    /// So that a launch does not allocate for them.
    alignas(Target) std::array<std::byte, 128 * sizeof(Target)> room_;
    std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
    std::pmr::vector<Target> targets_{&memory_};
};

}  // namespace cu2cl::runtime
