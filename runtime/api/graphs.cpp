// The API that builds, updates and launches graphs.
#include <cu2cl/runtime.h>

#include <algorithm>
#include <span>

#include "api/runtime.hpp"
#include "api/transfer.hpp"
#include "core/streams/stream_capture.hpp"

using namespace cu2cl::runtime;

namespace {

template <class T>
const T& input(const T* pointer) {
    require(pointer != nullptr, "the parameters of the node are null");
    return *pointer;
}

Work kernel_work(cu2clKernelNodeParams launch) {
    const KernelInfo& kernel = *runtime().registry.ready_kernel(launch.func).routed->info;
    ViewedArguments viewed = runtime().textures.with_views(kernel, launch.kernelParams);
    launch.kernelParams = viewed.get();
    return work::Kernel(launch, kernel);
}

Work host_work(const cu2clHostNodeParams& call) {
    require(call.fn != nullptr, "the function is null");
    return work::HostFunction{call.fn, call.userData};
}

cu2clEvent_t existing(cu2clEvent_t event) {
    runtime().streams.events.at(event);
    return event;
}

template <class Make>
cu2clError_t add_node(cu2clGraphNode_t* added, cu2clGraph_t graph, const cu2clGraphNode_t* after, std::size_t count,
                      Make make) {
    return api_call([&](Runtime& state) {
        require(added != nullptr && (after != nullptr || count == 0), "the result or the dependencies are null");
        state.graphs.at(graph);
        Node node{make()};
        for (cu2clGraphNode_t earlier : std::span(after, count))
            node.after.push_back(state.graphs.position_in(graph, earlier));
        *added = state.graphs.add(graph, std::move(node));
    });
}

template <class Make>
cu2clError_t update_node(cu2clGraphExec_t exec, cu2clGraphNode_t node, Make make) {
    return api_call([&](Runtime& state) {
        std::shared_ptr<Schedule>& schedule = state.executables.at(exec).schedule;
        const std::size_t position = state.graphs.position_of(node);
        require(position < schedule->nodes.size() && schedule->nodes[position].handle == node,
                "the node is not in the graph that was instantiated");
        if (schedule.use_count() > 1) schedule = std::make_shared<Schedule>(*schedule);
        replace_work(schedule->nodes[position], make());
    });
}

Work copy_work(void* to, const void* from, std::size_t size, cu2clMemcpyKind kind) {
    return work::Memcpy{{{address_of(to)}, {address_of(from)}, {size, 1, 1}, kind}};
}

Work fill_work(const cu2clMemsetParams& fill) {
    const unsigned size = fill.elementSize;
    require(size == 1 || size == 2 || size == 4, "the size of an element is not 1, 2 or 4");
    const cu2clExtent extent{fill.width * size, fill.height, 1};
    require(fill.height <= 1 || extent.width <= fill.pitch, "a row is wider than its pitch");
    return work::Memset{{{address_of(fill.dst), fill.pitch}, {fill.value, size}, extent}};
}

cu2clError_t list_nodes(cu2clGraph_t graph, cu2clGraphNode_t* nodes, std::size_t* count, bool only_roots) {
    return api_call([&](Runtime& state) {
        const std::size_t room = output(count);
        std::vector<cu2clGraphNode_t> found;
        for (const Node& node : state.graphs.at(graph)) {
            if (!only_roots || node.after.empty()) found.push_back(node.handle);
        }
        *count = nodes != nullptr ? std::min(room, found.size()) : found.size();
        if (nodes == nullptr) return;
        found.resize(room);
        std::ranges::copy(found, nodes);
    });
}

}  // namespace

cu2clError_t cu2clGraphCreate(cu2clGraph_t* graph, unsigned int flags) {
    return api_call([&](Runtime& state) {
        require(flags == 0 && graph != nullptr, "the flags are not 0, or the pointer for the result is null");
        *graph = state.graphs.create({});
    });
}

cu2clError_t cu2clGraphClone(cu2clGraph_t* clone, cu2clGraph_t original) {
    return api_call([&](Runtime& state) { output(clone) = state.graphs.create(state.graphs.at(original)); });
}

cu2clError_t cu2clGraphDestroy(cu2clGraph_t graph) {
    return release_call([&](Runtime& state) { state.graphs.destroy(graph); });
}

cu2clError_t cu2clGraphAddKernelNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clKernelNodeParams* launch) {
    return add_node(node, graph, after, count, [&] { return kernel_work(input(launch)); });
}

cu2clError_t cu2clGraphAddMemcpyNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clMemcpy3DParms* copy) {
    return add_node(node, graph, after, count, [&] { return work::Memcpy{box_copy(runtime().textures.arrays, copy)}; });
}

cu2clError_t cu2clGraphAddMemcpyNode1D(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                       size_t count, void* to, const void* from, size_t size, cu2clMemcpyKind kind) {
    return add_node(node, graph, after, count, [&] { return copy_work(to, from, size, kind); });
}

cu2clError_t cu2clGraphAddMemsetNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clMemsetParams* fill) {
    return add_node(node, graph, after, count, [&] { return fill_work(input(fill)); });
}

cu2clError_t cu2clGraphAddHostNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                   size_t count, const cu2clHostNodeParams* call) {
    return add_node(node, graph, after, count, [&] { return host_work(input(call)); });
}

cu2clError_t cu2clGraphAddChildGraphNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                         size_t count, cu2clGraph_t child) {
    return add_node(node, graph, after, count, [&] {
        return work::ChildGraph{std::make_shared<const Schedule>(schedule_of(runtime().graphs.at(child)))};
    });
}

cu2clError_t cu2clGraphAddEmptyNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                    size_t count) {
    return add_node(node, graph, after, count, [] { return work::Nothing{}; });
}

cu2clError_t cu2clGraphAddEventRecordNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                          size_t count, cu2clEvent_t event) {
    return add_node(node, graph, after, count, [&] { return work::RecordEvent{existing(event)}; });
}

cu2clError_t cu2clGraphAddEventWaitNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                        size_t count, cu2clEvent_t event) {
    return add_node(node, graph, after, count, [&] { return work::WaitEvent{existing(event)}; });
}

cu2clError_t cu2clGraphAddDependencies(cu2clGraph_t graph, const cu2clGraphNode_t* from, const cu2clGraphNode_t* to,
                                       const void* edge_data, size_t count) {
    return api_call([&](Runtime& state) {
        require(edge_data == nullptr && (count == 0 || (from != nullptr && to != nullptr)),
                "the nodes are null, or the edges have data");
        Nodes& nodes = state.graphs.at(graph);
        for (std::size_t i = 0; i < count; ++i) {
            std::vector<std::size_t>& after = nodes[state.graphs.position_in(graph, to[i])].after;
            const std::size_t earlier = state.graphs.position_in(graph, from[i]);
            require(from[i] != to[i] && std::ranges::count(after, earlier) == 0,
                    "the edge is a loop, or exists already");
            after.push_back(earlier);
        }
    });
}

cu2clError_t cu2clGraphGetNodes(cu2clGraph_t graph, cu2clGraphNode_t* nodes, size_t* count) {
    return list_nodes(graph, nodes, count, false);
}

cu2clError_t cu2clGraphGetRootNodes(cu2clGraph_t graph, cu2clGraphNode_t* nodes, size_t* count) {
    return list_nodes(graph, nodes, count, true);
}

cu2clError_t cu2clGraphNodeGetType(cu2clGraphNode_t node, cu2clGraphNodeType* type) {
    return api_call([&](Runtime& state) { output(type) = node_type(state.graphs.at(node).work); });
}

cu2clError_t cu2clGraphKernelNodeGetParams(cu2clGraphNode_t node, cu2clKernelNodeParams* launch) {
    return api_call([&](Runtime& state) {
        const auto* kernel = std::get_if<work::Kernel>(&state.graphs.at(node).work);
        require(kernel != nullptr, "the node does not launch one of the program's kernels");
        output(launch) = kernel->call->launch();
    });
}

cu2clError_t cu2clGraphKernelNodeSetParams(cu2clGraphNode_t node, const cu2clKernelNodeParams* launch) {
    return api_call([&](Runtime& state) { replace_work(state.graphs.at(node), kernel_work(input(launch))); });
}

cu2clError_t cu2clGraphInstantiate(cu2clGraphExec_t* exec, cu2clGraph_t graph, unsigned long long flags) {
    return api_call([&](Runtime& state) {
        constexpr auto known =
            0ULL | cu2clGraphInstantiateFlagAutoFreeOnLaunch | cu2clGraphInstantiateFlagUseNodePriority;
        require((flags & ~known) == 0 && exec != nullptr,
                "the flags are unknown, or the pointer for the result is null");
        const auto schedule = std::make_shared<Schedule>(schedule_of(state.graphs.at(graph)));
        *exec =
            state.executables.create(Executable{schedule, (flags & cu2clGraphInstantiateFlagAutoFreeOnLaunch) != 0});
    });
}

cu2clError_t cu2clGraphInstantiateWithFlags(cu2clGraphExec_t* exec, cu2clGraph_t graph, unsigned long long flags) {
    return cu2clGraphInstantiate(exec, graph, flags);
}

// Kernels are built when their nodes are made, so nothing is left to prepare.
cu2clError_t cu2clGraphUpload(cu2clGraphExec_t exec, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        state.executables.at(exec);
        state.streams.find(stream).pass();
    });
}

cu2clError_t cu2clGraphLaunch(cu2clGraphExec_t exec, cu2clStream_t stream) {
    std::shared_ptr<LaunchOrder> order;
    cu2clError_t status = api_call([&](Runtime& state) { order = state.executables.at(exec).order; });
    if (status != cu2clSuccess) return status;

    const std::scoped_lock one_launch(order->launching);
    std::shared_ptr<const Schedule> schedule;
    status = api_call([&](Runtime& state) {
        const Executable& executable = state.executables.at(exec);
        require_no_stream_capture(state.streams.find(stream));
        for (const Node& node : executable.schedule->nodes) {
            const auto* allocation = std::get_if<work::Allocate>(&node.work);
            require(allocation == nullptr || !allocation->memory->live || executable.frees_on_launch,
                    "memory that the graph's last launch allocated has not been freed");
        }
        schedule = executable.schedule;
        state.streams.find(stream).follow(order->latest);
    });
    if (status != cu2clSuccess) return status;

    status = run_work(work::ChildGraph{schedule}, stream);
    const cu2clError_t ended = api_call([&](Runtime& state) {
        // Deferred nodes need the graph's memory, even if the graph is destroyed.
        state.streams.find(stream).keep(schedule);
        order->latest = state.streams.find(stream).end();
    });
    return status != cu2clSuccess ? status : ended;
}

cu2clError_t cu2clGraphExecUpdate(cu2clGraphExec_t exec, cu2clGraph_t graph, cu2clGraphExecUpdateResultInfo* info) {
    return api_call([&](Runtime& state) {
        std::shared_ptr<Schedule>& schedule = state.executables.at(exec).schedule;
        Nodes fresh = state.graphs.at(graph);
        output(info) = compare_shapes(schedule->nodes, fresh);
        if (info->result != cu2clGraphExecUpdateSuccess) {
            throw Error(cu2clErrorGraphExecUpdateFailure, "the graph has other nodes or edges than the executable");
        }
        // Its nodes are still named by the handles of the graph that it was made from.
        for (std::size_t i = 0; i < fresh.size(); ++i) fresh[i].handle = schedule->nodes[i].handle;
        schedule = std::make_shared<Schedule>(Schedule{std::move(fresh), schedule->order});
    });
}

cu2clError_t cu2clGraphExecKernelNodeSetParams(cu2clGraphExec_t exec, cu2clGraphNode_t node,
                                               const cu2clKernelNodeParams* launch) {
    return update_node(exec, node, [&] { return kernel_work(input(launch)); });
}

cu2clError_t cu2clGraphExecMemcpyNodeSetParams1D(cu2clGraphExec_t exec, cu2clGraphNode_t node, void* to,
                                                 const void* from, size_t size, cu2clMemcpyKind kind) {
    return update_node(exec, node, [&] { return copy_work(to, from, size, kind); });
}

cu2clError_t cu2clGraphExecDestroy(cu2clGraphExec_t exec) {
    return release_call([&](Runtime& state) {
        state.executables.at(exec);
        state.executables.erase(exec);
    });
}
