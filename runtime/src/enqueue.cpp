#include "enqueue.hpp"

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

#include "form_fit.hpp"
#include "heap.hpp"
#include "large_shared.hpp"
#include "variants.hpp"

namespace cu2cl::runtime {
namespace {

using std::to_string;
using Sizes = std::array<std::size_t, 3>;

/// OpenCL refuses a local argument of no size.
constexpr std::size_t least_local_bytes = 16;

template <class T>
std::string extent_text(const std::array<T, 3>& extent) {
    return to_string(extent[0]) + " x " + to_string(extent[1]) + " x " + to_string(extent[2]);
}

std::size_t thread_count(const Geometry& geometry) {
    return std::size_t{geometry.block[0]} * geometry.block[1] * geometry.block[2];
}

bool fits(const std::array<unsigned, 3>& extent, const std::array<unsigned, 3>& largest) {
    return std::equal(extent.begin(), extent.end(), largest.begin(),
                      [](unsigned size, unsigned limit) { return size >= 1 && size <= limit; });
}

void check_device_limits(const BuiltKernel& kernel, const Geometry& geometry, const Sizes& group, const Sizes& range) {
    const Device& device = *kernel.device;
    const DeviceLimits& limits = device.limits;
    const auto too_much = [&](const std::string& needs, const std::string& has) {
        refuse(*kernel.info, device, cu2clErrorLaunchOutOfResources, needs, has);
    };
    if (group[0] * group[1] * group[2] > kernel.group_size_limit) {
        too_much(to_string(thread_count(geometry)) + " threads in a block", to_string(kernel.group_size_limit));
    }
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        if (group[axis] > limits.group_extent[axis]) {
            too_much("a block of " + extent_text(group), "at most " + extent_text(limits.group_extent));
        }
        if (limits.address_bits == 32 && range[axis] > std::numeric_limits<std::uint32_t>::max()) {
            too_much(to_string(range[axis]) + " threads along one axis", "32-bit indices");
        }
    }
    if (kernel.required_group[0] != 0 && kernel.required_group != group) {
        too_much("a block of " + extent_text(group), "it built for " + extent_text(kernel.required_group));
    }
    // Unused dynamic memory is not passed, and takes no room.
    const std::size_t dynamic_bytes =
        geometry.shared_bytes != 0 && kernel.info->find(ArgumentKind::dynamic_shared) ? geometry.shared_bytes : 0;
    if (dynamic_bytes > limits.local_bytes || kernel.local_bytes + dynamic_bytes > limits.local_bytes) {
        too_much(to_string(kernel.local_bytes + dynamic_bytes) + " bytes of local memory",
                 to_string(limits.local_bytes));
    }
}

class ArgumentSetter {
public:
    ArgumentSetter(Operation& operation, const BuiltKernel& kernel, const Geometry& geometry, void* const* parameters,
                   const LaunchMemory& memory)
        : operation_(operation), kernel_(kernel), geometry_(geometry), parameters_(parameters), memory_(memory) {}

    void set_all() {
        const std::vector<ArgumentInfo>& arguments = kernel_.info->arguments;
        for (cl_uint index = 0; index < arguments.size(); ++index) {
            const cl_int status = set(index, arguments[index]);
            if (status == CL_SUCCESS) continue;
            throw_opencl_error(
                status, ("setting argument " + to_string(index + 1) + " of " + kernel_label(*kernel_.info)).c_str());
        }
    }

private:
    cl_int set(cl_uint index, const ArgumentInfo& argument) {
        cl_kernel handle = kernel_.handle.get();
        const auto set_buffer = [&](cl_mem buffer) { return clSetKernelArg(handle, index, sizeof(cl_mem), &buffer); };
        const auto set_size = [&](cl_uint size) { return clSetKernelArg(handle, index, sizeof size, &size); };
        switch (argument.kind) {
        case ArgumentKind::value:
            return clSetKernelArg(handle, index, kernel_.info->parameters[argument.parameter].size,
                                  parameters_[argument.parameter]);
        case ArgumentKind::buffer: return set_buffer(buffer_for(argument));
        case ArgumentKind::buffer_offset: {
            const Address pointer = pointer_of(argument, parameters_);
            const Allocation* owner = memory_.space.owner_of(pointer);
            const cl_ulong offset = owner != nullptr ? owner->offset_of(pointer) : stray(pointer).offset;
            return clSetKernelArg(handle, index, sizeof offset, &offset);
        }
        case ArgumentKind::variable:
            return set_buffer(operation_.use(*memory_.variables[argument.variable], argument.access).buffer);
        case ArgumentKind::dynamic_shared:
            return clSetKernelArg(handle, index, std::max(geometry_.shared_bytes, least_local_bytes), nullptr);
        case ArgumentKind::local:
            return clSetKernelArg(handle, index, std::max<std::size_t>(argument.size, 1), nullptr);
        case ArgumentKind::pointer_table: return set_buffer(memory_.space.pointer_table(operation_, argument.access));
        case ArgumentKind::log: return set_buffer(memory_.log.use(operation_));
        case ArgumentKind::value_buffer:
            value_buffers_.push_back(create_buffer(kernel_.device->context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                   kernel_.info->parameters[argument.parameter].size,
                                                   parameters_[argument.parameter]));
            return set_buffer(value_buffers_.back().get());
        case ArgumentKind::block_size: return set_size(geometry_.block[argument.axis]);
        case ArgumentKind::grid_size: return set_size(geometry_.grid[argument.axis]);
        case ArgumentKind::global_size: return set_size(geometry_.grid[argument.axis] * geometry_.block[argument.axis]);
        }
        return CL_INVALID_ARG_VALUE;
    }

    cl_mem buffer_for(const ArgumentInfo& argument) {
        const Address pointer = pointer_of(argument, parameters_);
        if (Allocation* owner = memory_.space.owner_of(pointer)) return operation_.use(*owner, argument.access).buffer;
        // Not an error, since the kernel may never follow it.
        if (is_device_address(pointer) && argument.access != Access::none) {
            print_message_once("warning: " + argument.name + " of " + kernel_label(*kernel_.info) +
                               " points to device memory that is freed, or was never allocated");
        }
        return stray(pointer).buffer;
    }

    StrayPointers::Arguments stray(Address pointer) const {
        if (memory_.strays == nullptr) return {nullptr, pointer};
        return memory_.strays->divert(pointer, *kernel_.device);
    }

    Operation& operation_;
    const BuiltKernel& kernel_;
    const Geometry& geometry_;
    void* const* parameters_;
    const LaunchMemory& memory_;
    /// Once the kernel is enqueued, the driver keeps them.
    std::vector<Handle<cl_mem>> value_buffers_;
};

/// `kernel`, or its portable form if the launch breaks what its own form assumes.
BuiltKernel& form_that_fits(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters,
                            const LaunchMemory& memory) {
    const KernelInfo& info = *kernel.info;
    const std::string problem = broken_assumption(info, geometry, parameters, memory.space, memory.variables);
    if (problem.empty()) return kernel;
    const std::string cause =
        kernel_label(info) + " cannot run in its " + kernel.form->manifest.target + " form, because " + problem;
    const Form& portable = kernel.program->forms().front();
    if (&portable == kernel.form || portable.manifest.find_kernel(info.name) == nullptr) {
        throw PortError(cu2clErrorInvalidConfiguration, cause);
    }
    if (kernel.device->is_fpga() || kernel.form->edited) {
        print_message_once("note: " + cause + "; such launches use the portable form");
    }
    return build_kernel(*kernel.program, portable, *kernel.device, info.name);
}

}  // namespace

std::uint64_t pointer_of(const ArgumentInfo& argument, void* const* parameters) {
    std::uint64_t pointer = 0;
    std::memcpy(&pointer, static_cast<const std::byte*>(parameters[argument.parameter]) + argument.offset,
                sizeof pointer);
    return pointer;
}

void check_geometry(const KernelInfo& kernel, const Geometry& geometry) {
    // Before version 13, CUDA returned cudaErrorInvalidConfiguration for the first two.
    const auto reject = [&](const std::string& cause) {
        throw Error(cu2clErrorInvalidValue, kernel_label(kernel) + " was not launched: " + cause);
    };
    if (!fits(geometry.grid, largest_grid)) {
        reject("its grid is " + extent_text(geometry.grid) + ", and CUDA allows 1 to " + extent_text(largest_grid));
    }
    if (!fits(geometry.block, largest_block) || thread_count(geometry) > most_threads_per_block) {
        reject("its block is " + extent_text(geometry.block) + ", and CUDA allows 1 to 1024 threads within " +
               extent_text(largest_block));
    }
    if (kernel.max_threads != 0 && thread_count(geometry) > kernel.max_threads) {
        reject("its block has " + to_string(thread_count(geometry)) + " threads, and its __launch_bounds__ allow " +
               to_string(kernel.max_threads));
    }
}

BuiltKernel& kernel_for_launch(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters,
                               const LaunchMemory& memory) {
    BuiltKernel* chosen = &form_that_fits(kernel, geometry, parameters, memory);
    chosen = &kernel_with_room(*chosen, geometry.shared_bytes);
    if (!chosen->handle) {
        chosen = &variant_for(*chosen, facts_of(*chosen->info, geometry, parameters, memory.space, memory.variables));
    }
    return chosen->lean != nullptr && thread_count(geometry) > chosen->group_size_limit ? *chosen->lean : *chosen;
}

Point enqueue_kernel(Queue& queue, BuiltKernel& wanted, const Geometry& geometry, void* const* parameters,
                     const LaunchMemory& memory) {
    BuiltKernel& kernel = kernel_for_launch(wanted, geometry, parameters, memory);
    Geometry items = kernel.info->loop_axes != 0 ? Geometry{} : geometry;
    if (kernel.info->loops_over_block) items.block = {1, 1, 1};
    const Sizes group{items.block[0], items.block[1], items.block[2]};
    const Sizes range{group[0] * items.grid[0], group[1] * items.grid[1], group[2] * items.grid[2]};
    check_device_limits(kernel, geometry, group, range);

    Operation operation(queue);
    ArgumentSetter arguments(operation, kernel, geometry, parameters, memory);
    arguments.set_all();
    const cl_int status = clEnqueueNDRangeKernel(queue.native(), kernel.handle.get(), 3, nullptr, range.data(),
                                                 group.data(), 0, nullptr, nullptr);
    const bool refused_block = status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE;
    if (refused_block && kernel.device->nvidia && thread_count(geometry) > 256) {
        // NVIDIA's OpenCL compiler may take more registers than nvcc did. With this many, any block fits.
        const unsigned registers = registers_per_block / most_threads_per_block;
        BuiltKernel& lean = build_variant(kernel, " -cl-nv-maxrregcount=" + to_string(registers));
        if (&lean != &kernel) {
            const Point point = enqueue_kernel(queue, lean, geometry, parameters, memory);
            kernel.lean = &lean;
            kernel.group_size_limit = thread_count(geometry) - 1;
            return point;
        }
    }
    if (status != CL_SUCCESS) {
        throw PortError(refused_block ? cu2clErrorLaunchOutOfResources : opencl_error_code(status),
                        "launching " + kernel_label(*kernel.info) + " on " + kernel.device->label() + " failed with " +
                            opencl_error_name(status));
    }
    if (logging(Topic::launches)) {
        print_message("launched " + kernel.info->name + " on " + kernel.device->found.kind + ", " +
                      kernel.form->manifest.target + " form, grid " + extent_text(geometry.grid) + ", block " +
                      extent_text(geometry.block));
    }
    const Point point = operation.commit();
    if (kernel.info->find(ArgumentKind::log) != nullptr) memory.log.written_at(point);
    return point;
}

}  // namespace cu2cl::runtime
