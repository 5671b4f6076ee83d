// What the interop library needs from the runtime to run a registered kernel on memory that CUDA owns.
#pragma once

#include <cu2cl/native.h>
#include <cu2cl/internal/launch_hook.hpp>
#include <cu2cl/internal/lock.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace cu2cl::runtime {

/// Calls `release` when the program ends, while the drivers still work.
void before_devices_close(std::function<void()> release);

/// The device's queue for work outside the program's streams.
cu2clNativeQueue side_queue(Device& device);

struct RoutedKernel {
    std::shared_ptr<Program> program;
    /// Null for CUDA.
    Device* device = nullptr;
    const Form* form = nullptr;
    const KernelInfo* info = nullptr;
    /// The host object of each kernel and variable of the module, by name.
    const std::map<std::string, const void*, std::less<>>* bindings = nullptr;
};

/// Nothing for an address that no module has registered.
std::optional<RoutedKernel> route_hybrid_kernel(const void* address);

/// The same kernel, in the form that `device` takes.
RoutedKernel reroute(const RoutedKernel& kernel, Device& device);

/// Throws what CUDA returns for a launch that it refuses on any GPU.
void check_geometry(const KernelInfo& kernel, const Geometry& geometry);

/// Gives the launch that `describe` makes to the hook, if that wants the kernel. Otherwise returns false.
bool offer_to_hook(const KernelInfo& kernel, const std::function<std::unique_ptr<Launch>()>& describe);

/// Fills in the parts of `launch` that come from the kernel and its arguments.
void describe_launch(Launch& launch, const RoutedKernel& kernel, const Geometry& geometry, void* const* parameters);

/// The pointer that a `buffer` or `buffer_offset` argument stands for.
std::uint64_t pointer_of(const ArgumentInfo& argument, void* const* parameters);

/// An allocation whose bytes the caller has put into a buffer on the device, from offset `address % 128`.
struct LentBuffer {
    std::uint64_t address = 0;
    std::size_t size = 0;
    cl_mem buffer = nullptr;
    /// The name of the module's variable that this is, if any. A variable starts at offset 0.
    std::string_view variable;
};

/// Makes an invalid access by a kernel that runs in this process an error of run_on_buffers(). A handler of SIGSEGV
/// that is set afterwards must pass on the faults that are not its own.
void catch_kernel_faults(Device& device);

/// Runs the kernel on side_queue() and waits for it.
KernelOutput run_on_buffers(const RoutedKernel& kernel, const Geometry& geometry, void* const* parameters,
                            std::span<const LentBuffer> buffers);

/// The kernel as its device's driver compiles it for blocks of that size. Each buffer argument is taken for the pointer
/// itself, with no offset, and any two may overlap. `is_aligned` says that they are all multiples of 16.
cl_kernel kernel_for_plain_pointers(const RoutedKernel& kernel, const Geometry& geometry, bool is_aligned);
/// What the driver has made of the program that has `kernel`; empty if it does not tell.
std::string binary_of(cl_kernel kernel);

/// How the buffer of printf and assert begins; see docs/module-format.md.
struct LogHeader {
    std::uint32_t requested;
    std::uint32_t capacity;
    std::uint32_t status;
    std::uint32_t unused;
};

/// Adds what a log holds to `output`.
void read_log(const LogHeader& header, std::span<const std::uint32_t> records, KernelOutput& output);

/// Writes what a kernel printed to the program's own streams.
void print_output(const KernelOutput& output);

}  // namespace cu2cl::runtime
