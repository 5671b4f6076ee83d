// Forms and programs, and launches in memory that is not the program's own.
#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/program.hpp>
#include <cu2cl/internal/system.hpp>

#include <algorithm>
#include <chrono>

#include "enqueue.hpp"
#include "form_fit.hpp"
#include "kernel_faults.hpp"
#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

/// The targets whose forms a device can run, the best first.
std::vector<std::string_view> targets_for(const Device& device) {
    if (system::environment("CU2CL_PORTABLE") == "1") return {"portable"};
    if (device.is_fpga()) return {"intel-fpga", "portable"};
    if (device.found.name.find("C66") != std::string::npos) return {"ti-c66x", "portable"};
    if (device.found.kind == "dsp") return {"hexagon", "ti-c66x", "portable"};
    if (device.nvidia) return {"nvidia", "portable"};
    if (device.found.kind == "cpu" && device.found.platform_name == pocl_platform) return {"cpu", "portable"};
    return {"portable"};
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

    KernelOutput run(BuiltKernel& kernel, const Geometry& geometry, void* const* parameters) {
        const std::vector<Allocation*> variables = variables_of(kernel);
        KernelLog& log = runtime().side_log;
        const LaunchMemory memory{space_, variables, log};
        // Not to be timed.
        kernel_for_launch(kernel, geometry, parameters, memory);
        check_pointer_width(*kernel.info, *kernel.device, parameters, space_);
        const auto start = std::chrono::steady_clock::now();
        enqueue_kernel(kernel.device->side_queue(), kernel, geometry, parameters, memory).wait_locked();
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        KernelOutput output = log.take();
        if (take_kernel_fault()) {
            throw PortError(cu2clErrorIllegalAddress,
                            kernel_label(*kernel.info) + " has used an invalid address on " + kernel.device->label());
        }
        output.seconds = elapsed.count();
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

Form::Form(std::string form_source, std::string form_manifest)
    : source(std::move(form_source)),
      manifest_text(std::move(form_manifest)),
      manifest(parse_manifest(manifest_text)),
      edited(source_checksum(source) != manifest.checksum) {
    if (!edited) return;
    for (KernelInfo& kernel : manifest.kernels) {
        kernel.number = 0;
        for (ArgumentInfo& argument : kernel.arguments) {
            if (argument.kind == ArgumentKind::buffer || argument.kind == ArgumentKind::variable) {
                argument.access = argument.is_const ? Access::read : Access::read_write;
            } else if (argument.kind == ArgumentKind::pointer_table) {
                argument.access = Access::read_write;
            }
        }
    }
}

Program::Program(std::vector<Form> forms) : forms_(std::move(forms)), builds_(std::make_unique<Builds>()) {}

Program::~Program() {
    const std::scoped_lock lock(runtime_mutex());
    builds_.reset();
}

const Form& Program::form_for(const Device& device, std::string_view kernel) const {
    const Form* best = nullptr;
    for (const std::string_view target : targets_for(device)) {
        for (const Form& form : forms_) {
            if (form.manifest.target != target || form.manifest.find_kernel(kernel) == nullptr) continue;
            if (best == nullptr || (form.edited && !best->edited)) best = &form;
        }
    }
    if (best != nullptr) return *best;
    for (const Form& form : forms_) {
        if (form.manifest.find_kernel(kernel) != nullptr) return form;
    }
    throw PortError(cu2clErrorInvalidDeviceFunction, "the module has no kernel " + std::string(kernel));
}

KernelOutput Program::run(Device& device, std::string_view kernel, const Geometry& geometry,
                          const std::vector<Bytes>& parameters, std::vector<MemoryImage>& memory) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().require_open();
    BuiltKernel& built = build_kernel(*this, device, kernel);
    const KernelInfo& info = *built.info;
    check_geometry(info, geometry);
    if (!std::equal(parameters.begin(), parameters.end(), info.parameters.begin(), info.parameters.end(),
                    [](const Bytes& given, const ParameterInfo& wanted) { return given.size() == wanted.size; })) {
        throw Error(cu2clErrorInvalidValue, kernel_label(info) + " takes other parameters than it was given");
    }
    std::vector<void*> pointers;
    pointers.reserve(parameters.size());
    for (const Bytes& parameter : parameters) pointers.push_back(const_cast<std::byte*>(parameter.data()));

    Sandbox sandbox;
    Queue& queue = device.side_queue();
    std::vector<std::pair<Allocation*, Ticket>> uploads;
    for (const MemoryImage& image : memory) {
        Allocation& allocation = sandbox.add(image.address, image.bytes.size(), image.variable);
        write_allocation(queue, allocation, image.bytes);
        uploads.emplace_back(&allocation, queue.end().ticket);
    }
    catch_kernel_faults(device);
    KernelOutput output = sandbox.run(built, geometry, pointers.data());
    for (std::size_t i = 0; i < memory.size(); ++i) {
        const auto& [allocation, uploaded] = uploads[i];
        // This form's own accesses decide: an edited one may write more than the image says.
        if (!memory[i].bytes.empty() && allocation->replicas.front().uses.front().write > uploaded) {
            read_allocation(queue, *allocation, memory[i].bytes);
        }
    }
    return output;
}

KernelOutput run_on_buffers(const RoutedKernel& kernel, const Geometry& geometry, void* const* parameters,
                            std::span<const LentBuffer> buffers) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().require_open();
    BuiltKernel& built = build_kernel(*kernel.program, *kernel.device, kernel.info->name);
    Sandbox sandbox;
    for (const LentBuffer& lent : buffers) {
        sandbox.add(lent.address, lent.size, lent.variable).borrow(*kernel.device, lent.buffer);
    }
    return sandbox.run(built, geometry, parameters);
}

}  // namespace cu2cl::runtime
