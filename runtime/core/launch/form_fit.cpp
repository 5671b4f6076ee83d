#include "core/launch/form_fit.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <limits>

#include "core/launch/checks.hpp"
#include "core/launch/shares.hpp"
#include "core/modules/forms.hpp"

namespace cu2cl::runtime {
namespace {

std::string size_advice(const KernelInfo& kernel) { return " (--fpga " + kernel.name + "=XxYxZ states another size)"; }

/// Of the memory that hardware is built with.
std::string room_problem(const KernelInfo& kernel, const Geometry& geometry) {
    if (kernel.thread_slots != 0 && thread_count(geometry) > kernel.thread_slots) {
        return "its blocks have more than " + std::to_string(kernel.thread_slots) + " threads" + size_advice(kernel);
    }
    if (kernel.fixed_block && !std::ranges::equal(kernel.max_block, geometry.block)) {
        return "its blocks are not " + extent_text(kernel.max_block) + size_advice(kernel);
    }
    const ArgumentInfo* dynamic = kernel.find(ArgumentKind::dynamic_shared);
    if (dynamic != nullptr && dynamic->local_mem_size != 0 &&
        geometry.shared_bytes + dynamic->size > dynamic->local_mem_size) {
        return "it has more than " + std::to_string(dynamic->local_mem_size - dynamic->size) +
               " bytes of dynamic shared memory";
    }
    return {};
}

std::string shape_problem(const KernelInfo& kernel, const Geometry& geometry) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        const std::uint64_t threads = std::uint64_t{geometry.grid[axis]} * geometry.block[axis];
        const auto along = [&](const std::string& what) { return what + " along " + "xyz"[axis]; };
        if (kernel.max_block[axis] != 0 && geometry.block[axis] > kernel.max_block[axis]) {
            return along("its blocks have more than " + std::to_string(kernel.max_block[axis]) + " threads") +
                   (kernel.loops_over_block ? "" : size_advice(kernel));
        }
        if (shares_blocks(kernel) && geometry.grid[axis] > most_shared_blocks) return along("it has over 2^20 blocks");
        if (kernel.loop_axes == 0 || shares_blocks(kernel)) continue;
        if (axis >= kernel.loop_axes && threads > 1) return along("it has no loop");
        if (threads > std::numeric_limits<std::uint32_t>::max()) return along("it has over 2^32 threads");
    }
    const bool has_rows = geometry.block[1] * geometry.block[2] > 1;
    if (kernel.needs.contains(Need::whole_warps) && has_rows && geometry.block[0] > 32 && geometry.block[0] % 32 != 0)
        return "it tells warps apart by threadIdx.x alone, and the warps of this block span rows";
    return room_problem(kernel, geometry);
}

/// What the kernel's form assumes and this launch breaks, as the end of a sentence; empty if the form fits.
std::string broken_assumption(const KernelInfo& kernel, const Geometry& geometry, const LaunchPointers& pointers) {
    std::string problem = shape_problem(kernel, geometry);
    if (!problem.empty() || !kernel.distinct_buffers) return problem;
    const std::optional<Overlap> overlap = pointers.find_overlap();
    if (!overlap) return {};
    return overlap->written->name + " and " + overlap->other->name + " point into one allocation (--fpga " +
           kernel.name + "=aliased allows that)";
}

}  // namespace

BuiltKernel& form_that_fits(BuiltKernel& kernel, const Geometry& geometry, const LaunchPointers& pointers) {
    const KernelInfo& info = *kernel.info;
    const std::string problem = broken_assumption(info, geometry, pointers);
    if (problem.empty()) return kernel;
    const std::string cause =
        kernel_label(info) + " cannot run in its " + kernel.form->manifest.target + " form, because " + problem;
    for (const Form* other : forms_for(*kernel.program, *kernel.device, info.name)) {
        const KernelInfo& candidate = *other->manifest.find_kernel(info.name);
        // Its arguments may differ, so an overlap among them cannot be looked for.
        if (other == kernel.form || candidate.distinct_buffers || !shape_problem(candidate, geometry).empty()) continue;
        if (kernel.device->traits.needs_own_form || kernel.form->edited) {
            print_message_once("note: " + cause + "; such launches use the " + other->manifest.target + " form");
        }
        return build_kernel(*kernel.program, *other, *kernel.device, info.name);
    }
    throw PortError(cu2clErrorInvalidConfiguration, cause);
}

}  // namespace cu2cl::runtime
