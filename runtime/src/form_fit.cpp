#include "form_fit.hpp"

#include <cu2cl/internal/hybrid.hpp>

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

std::string broken_assumption(const KernelInfo& kernel, const Geometry& geometry, void* const* parameters,
                              const AddressSpace& space, std::span<Allocation* const> variables) {
    std::string problem = shape_problem(kernel, geometry);
    if (!problem.empty() || !kernel.distinct_buffers) return problem;
    const auto allocation_of = [&](const ArgumentInfo& argument) -> const Allocation* {
        if (argument.access == Access::none) return nullptr;
        if (argument.kind == ArgumentKind::variable) return variables[argument.variable];
        return argument.kind == ArgumentKind::buffer ? space.owner_of(pointer_of(argument, parameters)) : nullptr;
    };
    for (const ArgumentInfo& written : kernel.arguments) {
        const Allocation* allocation = writes(written.access) ? allocation_of(written) : nullptr;
        for (const ArgumentInfo& other : kernel.arguments) {
            if (allocation == nullptr || &other == &written || allocation_of(other) != allocation) continue;
            return written.name + " and " + other.name + " point into one allocation (--fpga " + kernel.name +
                   "=aliased allows that)";
        }
    }
    return {};
}

}  // namespace cu2cl::runtime
