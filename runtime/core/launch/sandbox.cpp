#include "core/launch/sandbox.hpp"

#include <cu2cl/dsp_ext.h>

#include <algorithm>
#include <chrono>

#include "core/faults/kernel_faults.hpp"
#include "core/launch/enqueue.hpp"
#include "core/memory/spacing.hpp"

namespace cu2cl::runtime {
namespace {

std::uint64_t packets_of_last_kernel(const Queue& queue) {
    cl_ulong packets = 0;
    if (queue.device().found.kind != "dsp") return 0;
    // A vendor's driver for a DSP does not know the name.
    const cl_int status =
        clGetCommandQueueInfo(queue.native(), CL_QUEUE_LAST_PACKETS_CU2CL, sizeof packets, &packets, nullptr);
    return status == CL_SUCCESS ? packets : 0;
}

/// The address space of a single launch.
class Sandbox {
public:
    Allocation& add(Address address, std::size_t size, std::string_view variable) {
        if (space_.all().contains(address)) throw Error(cu2clErrorInvalidValue, "two buffers have the same address");
        Allocation& allocation = space_.add(std::make_shared<Allocation>(address, size, MemoryKind::device));
        allocation.variable = variable;
        if (!variable.empty()) allocation.lead = 0;
        // The heap has left each pointer nearest to its own allocation.
        if (is_device_address(address) || host_zone.contains(address)) {
            allocation.reach = std::max(allocation.reach, farthest_reach);
        }
        return allocation;
    }

    KernelOutput run(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters, KernelLog& log,
                     std::size_t stack_bytes) {
        const std::vector<Allocation*> variables = variables_of(kernel);
        PreparedLaunch launch(kernel, geometry, parameters, {space_, variables, log, nullptr, stack_bytes});
        const auto start = std::chrono::steady_clock::now();
        launch.enqueue(kernel.device->side_queue()).wait_locked();
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        KernelOutput output = log.take();
        if (take_kernel_fault()) {
            throw PortError(cu2clErrorIllegalAddress,
                            kernel_label(*kernel.info) + " has used an invalid address on " + kernel.device->label());
        }
        output.seconds = elapsed.count();
        output.packets = packets_of_last_kernel(kernel.device->side_queue());
        return output;
    }

private:
    std::vector<Allocation*> variables_of(const BuiltKernel& kernel) const {
        const std::vector<VariableInfo>& declared = kernel.form->manifest.variables;
        std::vector<Allocation*> variables(declared.size());
        for (const ArgumentInfo& argument : kernel.info->arguments) {
            if (argument.kind != ArgumentKind::variable) continue;
            Allocation*& variable = variables[argument.variable];
            for (const auto& [address, allocation] : space_.all()) {
                if (allocation->variable == argument.name) variable = allocation.get();
            }
            if (variable == nullptr || variable->size < declared[argument.variable].size) {
                throw Error(cu2clErrorInvalidSymbol,
                            kernel_label(*kernel.info) + " was not given the bytes of the variable " + argument.name);
            }
        }
        return variables;
    }

    AddressSpace space_;
};

}  // namespace

KernelOutput run_on_images(BuiltKernel& kernel, const Geometry& geometry, const std::vector<Bytes>& parameters,
                           std::vector<MemoryImage>& memory, KernelLog& log, std::size_t stack_bytes) {
    const KernelInfo& info = *kernel.info;
    check_geometry(info, geometry);
    if (!std::equal(parameters.begin(), parameters.end(), info.parameters.begin(), info.parameters.end(),
                    [](const Bytes& given, const ParameterInfo& wanted) { return given.size() == wanted.size; })) {
        throw Error(cu2clErrorInvalidValue, kernel_label(info) + " takes other parameters than it was given");
    }
    std::vector<void*> pointers;
    pointers.reserve(parameters.size());
    for (const Bytes& parameter : parameters) pointers.push_back(const_cast<std::byte*>(parameter.data()));

    Sandbox sandbox;
    Queue& queue = kernel.device->side_queue();
    std::vector<std::pair<Allocation*, Ticket>> uploads;
    for (const MemoryImage& image : memory) {
        Allocation& allocation = sandbox.add(image.address, image.bytes.size(), image.variable);
        write_allocation(queue, allocation, image.bytes);
        uploads.emplace_back(&allocation, queue.end().ticket);
    }
    kernel.device->catch_kernel_faults();
    KernelOutput output = sandbox.run(kernel, geometry, pointers.data(), log, stack_bytes);
    for (std::size_t i = 0; i < memory.size(); ++i) {
        const auto& [allocation, uploaded] = uploads[i];
        // This form's own accesses decide: an edited one may write more than the image says.
        if (!memory[i].bytes.empty() && allocation->replicas.front().uses.front().write > uploaded) {
            read_allocation(queue, *allocation, memory[i].bytes);
        }
    }
    return output;
}

KernelOutput run_on_lent(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters,
                         std::span<const LentBuffer> buffers, KernelLog& log, std::size_t stack_bytes) {
    Sandbox sandbox;
    for (const LentBuffer& lent : buffers) {
        sandbox.add(lent.address, lent.size, lent.variable).borrow(*kernel.device, lent.buffer);
    }
    return sandbox.run(kernel, geometry, parameters, log, stack_bytes);
}

}  // namespace cu2cl::runtime
