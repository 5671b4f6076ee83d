#include "core/launch/child_launches.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "core/launch/checks.hpp"
#include "core/support/threads.hpp"
#include "format/runtime_variables.hpp"

namespace cu2cl::runtime {
namespace {

enum class RecordKind : cl_uint { kernel, copy, fill };

struct RecordHead {
    cl_uint bytes;
    RecordKind kind;
    cl_uint is_tail;
    cl_uint number;
    std::array<cl_uint, 3> grid;
    cl_uint shared_bytes;
    std::array<cl_uint, 3> block;
    cl_uint unused;
};

std::size_t room_for(std::size_t bytes) { return round_up(bytes, format::child_parameter_alignment); }

/// A parent gives the handle of a texture object even where its child takes the view, which begins with it.
std::size_t recorded_size(const ParameterInfo& parameter) {
    return parameter.type == "cu2clTextureView" ? sizeof(Address) : parameter.size;
}

bool answers(const KernelInfo& kernel, const RecordHead& head) {
    std::size_t bytes = sizeof head;
    for (const ParameterInfo& parameter : kernel.parameters) bytes += room_for(recorded_size(parameter));
    return bytes == head.bytes && (head.number == format::kernel_number(kernel.cuda_name, "") ||
                                   head.number == format::kernel_number(kernel.cuda_name, kernel.name));
}

std::vector<const void*> kernels_in(const ModuleRecord& module, const RecordHead& head) {
    std::vector<const void*> found;
    if (!module.program) return found;
    for (const KernelInfo& kernel : module.program->forms().front().manifest.kernels) {
        const auto bound = module.bindings.find(kernel.name);
        if (bound != module.bindings.end() && answers(kernel, head)) found.push_back(bound->second);
    }
    return found;
}

}  // namespace

struct ChildLaunches::Child {
    const void* parent = nullptr;
    RecordHead head{};
    Bytes parameters;

    /// Of a copy or a fill.
    std::uint64_t word(std::size_t position) const {
        std::uint64_t value = 0;
        std::memcpy(&value, &parameters.at(position * format::child_parameter_alignment), sizeof value);
        return value;
    }
};

void ChildLaunches::run_family(const void* kernel, const Geometry& geometry, void** arguments, cu2clStream_t stream,
                               const Launch& launch) {
    // So that it holds up no other family while it cannot begin.
    streams_.find(stream).end().wait();
    turn_.wait(runtime_mutex(), [&] { return !runner_; });
    runner_ = std::this_thread::get_id();
    const auto pass_on = [](ChildLaunches* self) {
        self->runner_.reset();
        self->turn_.notify_one();
    };
    const std::unique_ptr<ChildLaunches, decltype(pass_on)> turn(this, pass_on);

    std::deque<Child> pending;
    launch(kernel, geometry, arguments);
    collect(kernel, stream, pending);
    while (!pending.empty()) {
        Child child = std::move(pending.front());
        pending.pop_front();
        run(child, stream, launch, pending);
    }
}

void ChildLaunches::collect(const void* parent, cu2clStream_t stream, std::deque<Child>& pending) {
    streams_.synchronize(stream);
    const RegisteredKernel& registered = registry_.ready_kernel(parent);
    const Bytes records = resources_.take_launches(*registered.built->device);
    std::vector<Child> children;
    for (std::size_t at = 0; at < records.size(); at += children.back().head.bytes) {
        Child& child = children.emplace_back(Child{parent, {}, {}});
        std::memcpy(&child.head, &records[at], std::min(sizeof child.head, records.size() - at));
        if (child.head.bytes < sizeof child.head || child.head.bytes > records.size() - at) {
            throw PortError(cu2clErrorLaunchFailure,
                            kernel_label(*registered.built->info) + " has damaged the records of its launches");
        }
        const std::span own = std::span(records).subspan(at, child.head.bytes).subspan(sizeof child.head);
        child.parameters.assign(own.begin(), own.end());
    }
    std::ranges::stable_partition(children, [](const Child& child) { return child.head.is_tail == 0; });
    pending.insert(pending.begin(), std::make_move_iterator(children.begin()), std::make_move_iterator(children.end()));
}

const void* ChildLaunches::kernel_for(const Child& child) {
    const RegisteredKernel& parent = registry_.ready_kernel(child.parent);
    std::vector<const void*> found = kernels_in(*parent.module, child.head);
    if (found.size() == 1) return found[0];
    for (const ModuleRecord& module : registry_.modules()) {
        for (const void* kernel : kernels_in(module, child.head)) {
            if (std::ranges::count(found, kernel) == 0) found.push_back(kernel);
        }
    }
    if (found.size() == 1) return found[0];
    throw PortError(cu2clErrorInvalidDeviceFunction,
                    kernel_label(*parent.built->info) + " launches a kernel that " +
                        (found.empty() ? "is in no file of this program" : "has its name in common with another"));
}

void ChildLaunches::run(Child& child, cu2clStream_t stream, const Launch& launch, std::deque<Child>& pending) {
    if (child.head.kind != RecordKind::kernel) {
        const cu2clExtent extent{static_cast<std::size_t>(child.word(2)), 1, 1};
        if (child.head.kind == RecordKind::fill)
            return transfers_.fill({child.word(0)}, {static_cast<std::uint32_t>(child.word(1)), 1}, extent, stream);
        return transfers_.copy({child.word(0)}, {child.word(1)}, extent, cu2clMemcpyDefault, stream, Timing::in_graph);
    }
    const void* kernel = kernel_for(child);
    const RegisteredKernel& registered = registry_.ready_kernel(kernel);
    std::deque<Bytes> values;
    std::vector<void*> arguments;
    std::size_t offset = 0;
    for (const ParameterInfo& parameter : registered.routed->info->parameters) {
        arguments.push_back(values.emplace_back(parameter.size).data());
        std::memcpy(arguments.back(), &child.parameters[offset], recorded_size(parameter));
        offset += room_for(recorded_size(parameter));
    }
    const Geometry geometry{child.head.grid, child.head.block, child.head.shared_bytes};
    try {
        check_launch(registered, geometry, arguments.data());
    } catch (const Error&) {
        // CUDA would have told only the parent. The check has printed a warning.
        return;
    }
    const bool has_children = launches_children(*registered.routed->info);
    launch(kernel, geometry, arguments.data());
    if (has_children) collect(kernel, stream, pending);
}

}  // namespace cu2cl::runtime
