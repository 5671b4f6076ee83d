#include "core/launch/kernel_resources.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <array>

#include "core/memory/operation.hpp"
#include "core/support/calls.hpp"
#include "format/runtime_variables.hpp"

namespace cu2cl::runtime {
namespace {

using Header = std::array<cl_uint, format::runtime_variable_bytes / sizeof(cl_uint)>;

constexpr std::size_t most_stack_bytes = std::size_t{512} << 10U;
constexpr std::size_t heap_unit = 16;
/// Kernels count the units of the heap, and the bytes of their launches, in 32 bits.
constexpr std::uint64_t most_heap_bytes = std::uint64_t{16} << 30U;
constexpr std::size_t most_launch_bytes = std::size_t{1} << 30U;
/// A GPU starts children while their parent runs. Here they all wait, so they have more room than CUDA's limit names.
constexpr std::size_t least_launch_bytes = std::size_t{16} << 20U;
constexpr std::size_t bytes_per_launch = 512;

void write_header(Device& device, Allocation& allocation, const Header& header) {
    Queue& queue = device.side_queue();
    Operation operation(queue, Operation::Kind::exclusive);
    queue.write(operation.use(allocation, Access::read_write).buffer, allocation.lead, sizeof header, header.data());
    operation.commit().wait_locked();
}

Header no_launches(const Allocation& allocation) { return {0, static_cast<cl_uint>(allocation.size - sizeof(Header))}; }

Allocation& allocate(Heap& memory, Device& device, std::string_view name, std::size_t bytes, const Header& header) {
    Allocation& allocation = memory.allocate_device(device, bytes);
    allocation.variable = name;
    try {
        write_header(device, allocation, header);
    } catch (...) {
        memory.free(allocation);
        throw;
    }
    return allocation;
}

}  // namespace

BuiltKernel& with_stack(BuiltKernel& kernel, std::size_t bytes) {
    if (bytes <= default_stack_bytes || !kernel.info->needs.contains(Need::stack)) return kernel;
    return build_variant(kernel, " -DCU2CL_STACK_BYTES=" + std::to_string(bytes));
}

bool launches_children(const KernelInfo& kernel) {
    return std::ranges::any_of(kernel.arguments, [](const ArgumentInfo& argument) {
        return argument.kind == ArgumentKind::variable && argument.name == format::launches_variable;
    });
}

void KernelResources::set_limit(cu2clLimit limit, std::size_t value) {
    if (limit == cu2clLimitStackSize) {
        require(value <= most_stack_bytes, "a thread's stack has at most 512 KiB");
        state_.stack_bytes = value;
    } else if (limit == cu2clLimitMallocHeapSize) {
        require(state_.heap == nullptr, "the heap's size cannot change once a kernel that uses it has been launched");
        state_.heap_bytes = value;
    } else if (limit == cu2clLimitDevRuntimePendingLaunchCount) {
        state_.pending_launches = value;
    }
}

void KernelResources::provide(RegisteredKernel& kernel) {
    Device& device = *kernel.built->device;
    for (const ArgumentInfo& argument : kernel.built->info->arguments) {
        if (argument.kind != ArgumentKind::variable || !format::is_runtime_variable(argument.name)) continue;
        kernel.variables[argument.variable] =
            argument.name == format::heap_variable ? &heap(device) : &launches(device);
    }
}

Allocation& KernelResources::heap(Device& device) {
    if (state_.heap != nullptr) return *state_.heap;
    // Programs ask for gigabytes to be safe. Some room stays for the bits, and for the program's other memory.
    const DeviceLimits& limits = device.limits;
    const std::size_t spare = limits.global_bytes - std::min(memory_.device_bytes(), limits.global_bytes);
    const auto room = std::min<std::uint64_t>({limits.buffer_bytes / 16 * 15, spare / 4 * 3, most_heap_bytes});
    if (state_.heap_bytes > room) {
        print_message_once("warning: kernels have a heap of " + std::to_string(room) + " bytes, since " +
                           device.label() + " has no room for the " + std::to_string(state_.heap_bytes) +
                           " of cudaLimitMallocHeapSize");
    }
    const std::size_t units = std::max<std::size_t>(std::min<std::uint64_t>(state_.heap_bytes, room) / heap_unit, 1);
    const std::size_t data = round_up(sizeof(Header) + round_up(units, 32) / 8, allocation_alignment);
    state_.heap = &allocate(memory_, device, format::heap_variable, data + units * heap_unit,
                            {static_cast<cl_uint>(units), static_cast<cl_uint>(data / sizeof(cl_uint))});
    return *state_.heap;
}

Allocation& KernelResources::launches(Device& device) {
    const std::size_t wanted =
        std::min(state_.pending_launches, most_launch_bytes / bytes_per_launch) * bytes_per_launch;
    const std::size_t bytes = std::min(std::max(wanted, least_launch_bytes), device.limits.buffer_bytes / 2);
    if (state_.launches != nullptr && state_.launches->size >= sizeof(Header) + bytes) return *state_.launches;
    if (state_.launches != nullptr) memory_.free(*std::exchange(state_.launches, nullptr));
    state_.launches =
        &allocate(memory_, device, format::launches_variable, sizeof(Header) + bytes, {0, static_cast<cl_uint>(bytes)});
    return *state_.launches;
}

Bytes KernelResources::take_launches(Device& device) {
    if (state_.launches == nullptr) return {};
    Allocation& allocation = *state_.launches;
    Queue& queue = device.side_queue();
    Operation operation(queue, Operation::Kind::exclusive);
    cl_mem buffer = operation.use(allocation, Access::read).buffer;
    Header header{};
    queue.read(buffer, allocation.lead, sizeof header, header.data());
    Bytes records(std::min<std::size_t>(header[0], allocation.size - sizeof header));
    if (!records.empty()) queue.read(buffer, allocation.lead + sizeof header, records.size(), records.data());
    operation.commit().wait_locked();
    if (!records.empty()) write_header(device, allocation, no_launches(allocation));
    return records;
}

}  // namespace cu2cl::runtime
