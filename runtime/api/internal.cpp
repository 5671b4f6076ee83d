// The entry points for interop and verify.
#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/launch_hook.hpp>
#include <cu2cl/internal/program.hpp>
#include <cu2cl/internal/stack_limit.hpp>

#include "api/runtime.hpp"
#include "core/build/programs.hpp"
#include "core/launch/sandbox.hpp"
#include "core/launch/variants.hpp"

namespace cu2cl::runtime {

Device& open_device(std::string_view selector) {
    const std::scoped_lock lock(runtime_mutex());
    return runtime().devices.open(selector);
}

const std::string& device_kind(const Device& device) { return device.found.kind; }
const std::string& device_name(const Device& device) { return device.found.name; }

std::string build_binary(Device& device, const std::string& source, const std::string& options,
                         const std::string& label) {
    const std::scoped_lock lock(runtime_mutex());
    std::string binary = binary_of(build_from_source(device, source, options, label).get());
    if (binary.empty()) throw PortError(cu2clErrorNotSupported, device.label() + " gives no binary of " + label);
    return binary;
}

cu2clNativeQueue side_queue(Device& device) {
    const std::scoped_lock lock(runtime_mutex());
    return device.describe(device.side_queue());
}

void catch_kernel_faults(Device& device) {
    const std::scoped_lock lock(runtime_mutex());
    device.catch_kernel_faults();
}

std::vector<const KernelInfo*> registered_kernels() {
    const std::scoped_lock lock(runtime_mutex());
    return runtime().registry.kernels();
}

std::optional<RoutedKernel> route_hybrid_kernel(const void* address) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().devices.require_open();
    const RegisteredKernel* kernel = runtime().registry.find_kernel(address, true);
    return kernel != nullptr ? kernel->routed : std::nullopt;
}

void set_stack_limit(std::size_t bytes) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().resources.set_limit(cu2clLimitStackSize, bytes);
}

void set_launch_hook(LaunchHook* hook) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().launcher.set_hook(hook);
}

bool offer_to_hook(const KernelInfo& kernel, const std::function<std::unique_ptr<Launch>()>& describe) {
    const std::scoped_lock lock(runtime_mutex());
    LaunchHook* hook = runtime().launcher.hook_for(kernel);
    if (hook == nullptr) return false;
    hook->intercept(*describe());
    return true;
}

KernelOutput Program::run(Device& device, std::string_view kernel, const Geometry& geometry,
                          const std::vector<Bytes>& parameters, std::vector<MemoryImage>& memory) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().devices.require_open();
    return run_on_images(build_kernel(*this, device, kernel), geometry, parameters, memory, runtime().side_log,
                         runtime().resources.stack_bytes());
}

cl_kernel kernel_for_plain_pointers(const RoutedKernel& kernel, const Geometry& geometry, bool is_aligned) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().devices.require_open();
    BuiltKernel* built = &build_kernel(*kernel.program, *kernel.device, kernel.info->name);
    if (!built->handle) built = &variant_for(*built, {.block = geometry.block, .has_no_offsets = true});
    // An edited file has this attribute too. A compiler ignores one that it does not know.
    if (!is_aligned) built = &build_variant(*built, " -Dalign_value=cu2cl_not_aligned");
    return with_stack(*built, runtime().resources.stack_bytes()).handle.get();
}

KernelOutput run_on_buffers(const RoutedKernel& kernel, const Geometry& geometry, void* const* parameters,
                            std::span<const LentBuffer> buffers) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().devices.require_open();
    BuiltKernel& built = build_kernel(*kernel.program, *kernel.device, kernel.info->name);
    return run_on_lent(built, geometry, parameters, buffers, runtime().side_log, runtime().resources.stack_bytes());
}

}  // namespace cu2cl::runtime
