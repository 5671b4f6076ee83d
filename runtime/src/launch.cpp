// The API for kernels: launches, the hook that may watch them, attributes and occupancy.
#include <cu2cl/runtime.h>
#include <cu2cl/internal/messages.hpp>
#include <cu2cl/internal/system.hpp>

#include <algorithm>
#include <cstring>

#include "enqueue.hpp"
#include "form_fit.hpp"
#include "kernel_faults.hpp"
#include "properties.hpp"
#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

/// Empty until it is settled whether there is a hook.
std::optional<LaunchHook*> launch_hook;

LaunchHook* load_hook() {
    if (system::environment("CU2CL_VERIFY").empty() && system::environment("CU2CL_CAPTURE").empty()) return nullptr;
    std::string failure = "it has no hook";
    void* library = system::load_library(system::library_folder() / "libcu2cl_verify.so", failure);
    void* create = library != nullptr ? system::find_symbol(library, "cu2cl_create_launch_hook") : nullptr;
    if (create == nullptr) {
        throw SetupError(cu2clErrorNotSupported, "CU2CL_VERIFY and CU2CL_CAPTURE need libcu2cl_verify.so: " + failure);
    }
    try {
        return reinterpret_cast<decltype(&cu2cl_create_launch_hook)>(create)();
    } catch (const std::exception& error) {
        throw SetupError(cu2clErrorInvalidValue, error.what());
    }
}

LaunchHook* current_hook() {
    if (!launch_hook) launch_hook = load_hook();
    return *launch_hook;
}

Queue& enqueue(Runtime& state, RegisteredKernel& kernel, const Geometry& geometry, void* const* parameters,
               Stream& stream) {
    check_pointer_width(*kernel.built->info, *kernel.built->device, parameters, state.heap.space);
    Queue& queue = stream.enter(*kernel.built->device);
    // The program or a driver's compiler may have set a handler since. Asking costs little beside waking a queue.
    if (queue.end().known_reached() || !catches_kernel_faults()) catch_kernel_faults(queue.device());
    enqueue_kernel(queue, *kernel.built, geometry, parameters,
                   {state.heap.space, kernel.variables, state.log, &state.strays});
    return queue;
}

/// A full port's launch, as the hook sees it. The lock is held throughout.
class PortLaunch : public Launch {
public:
    PortLaunch(RegisteredKernel& registered, const Geometry& launch_geometry, void* const* arguments, Stream& stream)
        : registered_(registered), arguments_(arguments), stream_(stream) {
        describe_launch(*this, *registered.routed, launch_geometry, arguments);
    }

    void run() override { enqueue(runtime(), registered_, geometry, arguments_, stream_).end().wait_locked(); }

    void run_on(Device& other) override {
        RegisteredKernel moved{registered_.module, registered_.name};
        runtime().registry.prepare(moved, other);
        enqueue(runtime(), moved, geometry, arguments_, stream_).end().wait_locked();
    }

    void run_on_cuda() override { throw PortError(cu2clErrorNotSupported, "a full port has no CUDA kernels"); }

    std::vector<MemoryImage> read_memory() override {
        Queue& queue = stream_.enter(*device);
        queue.end().wait_locked();
        std::vector<MemoryImage> images;
        for (const auto& [address, access] : reachable()) {
            Allocation& allocation = *runtime().heap.space.all().at(address);
            MemoryImage& image = images.emplace_back(address, Bytes(), variable_name(allocation), access);
            if (allocation.host_visible()) {
                image.bytes.assign(pointer_to(address), pointer_to(allocation.end()));
            } else {
                read_allocation(queue, allocation, image.bytes);
            }
        }
        return images;
    }

private:
    /// Empty for another module's variable, whose name may be one of this module's too.
    std::string variable_name(const Allocation& allocation) const {
        for (const auto& [name, variable] : registered_.module->variables) {
            if (variable->allocation == &allocation) return name;
        }
        return {};
    }

    std::map<Address, Access> reachable() const {
        const AddressSpace& space = runtime().heap.space;
        std::map<Address, Access> found;
        const auto add = [&](const Allocation* allocation, Access access) {
            if (allocation != nullptr) found[allocation->address] = found[allocation->address] | access;
        };
        for (const ArgumentInfo& argument : kernel->arguments) {
            if (argument.kind == ArgumentKind::buffer) {
                add(space.owner_of(pointer_of(argument, arguments_)), argument.access);
            } else if (argument.kind == ArgumentKind::variable) {
                add(registered_.variables[argument.variable], argument.access);
            } else if (argument.kind == ArgumentKind::pointer_table) {
                for (const auto& entry : space.all()) add(entry.second.get(), argument.access | Access::read);
            }
        }
        return found;
    }

    RegisteredKernel& registered_;
    void* const* arguments_;
    Stream& stream_;
};

std::size_t dynamic_shared_limit(const RegisteredKernel& kernel) {
    const std::size_t fixed = std::min(kernel.routed->info->static_shared_bytes, default_shared_bytes);
    return kernel.dynamic_shared_limit.value_or(default_shared_bytes - fixed);
}

void check_launch(const RegisteredKernel& kernel, const Geometry& geometry, void* const* parameters) {
    const KernelInfo& info = *kernel.routed->info;
    try {
        check_geometry(info, geometry);
        require(parameters != nullptr || info.parameters.empty(), "a kernel's arguments are null");
        if (geometry.shared_bytes > dynamic_shared_limit(kernel)) {
            throw Error(cu2clErrorInvalidValue,
                        kernel_label(info) + " was not launched: it asks for " + std::to_string(geometry.shared_bytes) +
                            " bytes of dynamic shared memory, and its cudaFuncAttributeMaxDynamicSharedMemorySize is " +
                            std::to_string(dynamic_shared_limit(kernel)) + "; " + kernel.routed->device->label() +
                            " has " + std::to_string(kernel.routed->device->limits.local_bytes));
        }
    } catch (const Error& error) {
        // CUDA is silent here, but a launch that did not happen is the first thing to rule out in a port.
        print_message_once(std::string("warning: ") + error.what());
        throw;
    }
}

unsigned block_limit(const RegisteredKernel& kernel) {
    const BuiltKernel& built = kernel.built->lean != nullptr ? *kernel.built->lean : *kernel.built;
    const unsigned bound = built.info->max_threads != 0 ? built.info->max_threads : most_threads_per_block;
    return static_cast<unsigned>(std::min<std::size_t>(bound, built.group_size_limit));
}

}  // namespace

void set_launch_hook(LaunchHook* hook) {
    const std::scoped_lock lock(runtime_mutex());
    launch_hook = hook;
}

bool offer_to_hook(const KernelInfo& kernel, const std::function<std::unique_ptr<Launch>()>& describe) {
    const std::scoped_lock lock(runtime_mutex());
    LaunchHook* hook = current_hook();
    if (hook == nullptr || !hook->wants(kernel)) return false;
    hook->intercept(*describe());
    return true;
}

void describe_launch(Launch& launch, const RoutedKernel& kernel, const Geometry& geometry, void* const* parameters) {
    launch.program = kernel.program;
    launch.form = kernel.form;
    launch.kernel = kernel.info;
    launch.device = kernel.device;
    launch.geometry = geometry;
    for (const ParameterInfo& parameter : kernel.info->parameters) {
        const auto* bytes = static_cast<const std::byte*>(parameters[launch.parameters.size()]);
        launch.parameters.emplace_back(bytes, bytes + parameter.size);
    }
}

}  // namespace cu2cl::runtime

using namespace cu2cl::runtime;

cu2clError_t cu2clLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        const Geometry geometry{{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
        try {
            RegisteredKernel& registered = state.registry.ready_kernel(kernel);
            check_launch(registered, geometry, arguments);
            const auto as_node = [&] {
                const auto shared = static_cast<unsigned>(shared_bytes);
                return kernel_node({const_cast<void*>(kernel), grid, block, shared, arguments, nullptr});
            };
            if (Stream& captured = find_stream(stream); captured.capture) return capture_node(captured, as_node());
            // Those of a deferred launch were sent when it was made.
            if (!inside_backlog()) send_texture_references(stream);
            Stream& target = find_stream(stream);
            if (target.held()) return target.defer(as_node().run);
            const auto describe = [&] { return std::make_unique<PortLaunch>(registered, geometry, arguments, target); };
            if (current_hook() != nullptr && offer_to_hook(*registered.routed->info, describe)) return;
            enqueue(state, registered, geometry, arguments, target).throttle();
        } catch (const PortError&) {
            // Even for lack of memory, which CUDA would have reported from the allocation.
            note_unseen_failure();
            throw;
        }
    });
}

cu2clError_t cu2clFuncGetAttributes(cu2clFuncAttributes* attributes, const void* kernel) {
    return api_call([&](Runtime& state) {
        cu2clFuncAttributes& result = output(attributes);
        const RegisteredKernel& registered = state.registry.ready_kernel(kernel);
        const cu2clDeviceProp& device = properties_of(*registered.built->device);
        result = {};
        result.sharedSizeBytes = registered.built->info->static_shared_bytes;
        result.maxThreadsPerBlock = static_cast<int>(block_limit(registered));
        // OpenCL does not tell. Programs divide by it, and this many never limit a block.
        result.numRegs = device.regsPerMultiprocessor / device.maxThreadsPerMultiProcessor;
        result.ptxVersion = result.binaryVersion = registered.built->form->manifest.architecture;
        result.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(registered));
        result.preferredShmemCarveout = registered.shared_carveout;
    });
}

cu2clError_t cu2clFuncSetAttribute(const void* kernel, cu2clFuncAttribute attribute, int value) {
    return api_call([&](Runtime& state) {
        RegisteredKernel& registered = state.registry.ready_kernel(kernel);
        if (attribute == cu2clFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= cu2clSharedmemCarveoutDefault && value <= cu2clSharedmemCarveoutMaxShared,
                    "the carve-out is not a percentage");
            registered.shared_carveout = value;
            return;
        }
        require(attribute == cu2clFuncAttributeMaxDynamicSharedMemorySize && value >= 0,
                "the attribute is unknown, or its value is negative");
        const BuiltKernel& built = *registered.built;
        const std::size_t needed = built.info->static_shared_bytes + static_cast<std::size_t>(value);
        if (needed > built.device->limits.local_bytes) {
            refuse(*built.info, *built.device, cu2clErrorInvalidValue,
                   std::to_string(needed) + " bytes of local memory", std::to_string(built.device->limits.local_bytes));
        }
        registered.dynamic_shared_limit = value;
    });
}

cu2clError_t cu2clFuncSetCacheConfig(const void* kernel, cu2clFuncCache config) {
    return api_call([&](Runtime& state) {
        require(config <= cu2clFuncCachePreferEqual, "the cache configuration is unknown");
        state.registry.ready_kernel(kernel);
    });
}

cu2clError_t cu2clFuncSetSharedMemConfig(const void* kernel, cu2clSharedMemConfig config) {
    return api_call([&](Runtime& state) {
        require(config <= cu2clSharedMemBankSizeEightByte, "the bank size is unknown");
        state.registry.ready_kernel(kernel);
    });
}

cu2clError_t cu2clOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                            size_t shared_bytes) {
    return cu2clOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_size, shared_bytes,
                                                                   cu2clOccupancyDefault);
}

cu2clError_t cu2clOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size,
                                                                     size_t shared_bytes, unsigned int flags) {
    return api_call([&](Runtime& state) {
        int& result = output(blocks);
        require(block_size > 0 && flags <= cu2clOccupancyDisableCachingOverride, "the block size or flags are invalid");
        const RegisteredKernel& registered = state.registry.ready_kernel(kernel);
        const cu2clDeviceProp& device = properties_of(*registered.built->device);
        result = 0;
        const auto threads = static_cast<std::size_t>(block_size);
        if (threads > block_limit(registered) || shared_bytes > dynamic_shared_limit(registered)) return;
        const auto whole_warps = static_cast<int>(round_up(threads, static_cast<std::size_t>(device.warpSize)));
        result = std::clamp(device.maxThreadsPerMultiProcessor / whole_warps, 1, device.maxBlocksPerMultiProcessor);
        if (const std::size_t shared = registered.built->info->static_shared_bytes + shared_bytes; shared != 0) {
            result = std::min(result, static_cast<int>(device.sharedMemPerMultiprocessor / shared));
        }
    });
}
