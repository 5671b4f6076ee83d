#include "form_fit.hpp"

#include <cu2cl/internal/hybrid.hpp>

#include <algorithm>
#include <limits>

namespace cu2cl::runtime {
namespace {

std::string shape_problem(const KernelInfo& kernel, const Geometry& geometry) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        const std::uint64_t threads = std::uint64_t{geometry.grid[axis]} * geometry.block[axis];
        const auto along = [&](const std::string& what) { return what + " along " + "xyz"[axis]; };
        if (kernel.max_block[axis] != 0 && geometry.block[axis] > kernel.max_block[axis]) {
            return along("its blocks have more than " + std::to_string(kernel.max_block[axis]) + " threads") +
                   " (--fpga " + kernel.name + "=XxYxZ states another size)";
        }
        if (kernel.loop_axes == 0) continue;
        if (axis >= kernel.loop_axes && threads > 1) return along("it has no loop");
        if (threads > std::numeric_limits<std::uint32_t>::max()) return along("it has over 2^32 threads");
    }
    return {};
}

}  // namespace

std::optional<Overlap> find_overlap(const KernelInfo& kernel, void* const* parameters, const AddressSpace& space,
                                    std::span<Allocation* const> variables) {
    std::vector<std::pair<const ArgumentInfo*, const Allocation*>> seen;
    seen.reserve(kernel.arguments.size());
    for (const ArgumentInfo& argument : kernel.arguments) {
        const Allocation* allocation = nullptr;
        if (argument.kind == ArgumentKind::variable) allocation = variables[argument.variable];
        if (argument.kind == ArgumentKind::buffer) allocation = space.owner_of(pointer_of(argument, parameters));
        if (allocation == nullptr || argument.access == Access::none) continue;
        for (const auto& [other, its_allocation] : seen) {
            const bool are_neighbours = allocation->cluster && allocation->cluster == its_allocation->cluster;
            // Variables are named, and so never taken for each other.
            const bool are_named = argument.kind == ArgumentKind::variable && other->kind == ArgumentKind::variable;
            if (its_allocation != allocation && (!are_neighbours || are_named)) continue;
            if (writes(other->access)) return Overlap{other, &argument};
            if (writes(argument.access)) return Overlap{&argument, other};
        }
        seen.emplace_back(&argument, allocation);
    }
    return std::nullopt;
}

std::string broken_assumption(const KernelInfo& kernel, const Geometry& geometry, void* const* parameters,
                              const AddressSpace& space, std::span<Allocation* const> variables) {
    std::string problem = shape_problem(kernel, geometry);
    if (!problem.empty() || !kernel.distinct_buffers) return problem;
    const std::optional<Overlap> overlap = find_overlap(kernel, parameters, space, variables);
    if (!overlap) return {};
    return overlap->written->name + " and " + overlap->other->name + " point into one allocation (--fpga " +
           kernel.name + "=aliased allows that)";
}

void check_pointer_width(const KernelInfo& kernel, const Device& device, void* const* parameters,
                         const AddressSpace& space) {
    if (device.limits.address_bits != 32 || std::ranges::count(kernel.needs, "pointer_differences") == 0) return;
    for (const ArgumentInfo& argument : kernel.arguments) {
        if (argument.kind != ArgumentKind::buffer) continue;
        const Address pointer = pointer_of(argument, parameters);
        const Allocation* owner = space.owner_of(pointer);
        if (owner == nullptr) continue;
        const Address span = std::max(pointer, owner->end()) - std::min(pointer, owner->address);
        if (span <= std::numeric_limits<std::int32_t>::max()) continue;
        throw PortError(cu2clErrorNotSupported, kernel_label(kernel) + " was not launched: it subtracts pointers, " +
                                                    argument.name + " is 2 GiB or more from the data it is for, and " +
                                                    device.label() + " has pointers of 32 bits");
    }
}

}  // namespace cu2cl::runtime
