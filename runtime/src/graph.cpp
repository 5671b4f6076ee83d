// Nodes, and the API that builds, updates and launches graphs.
#include <cu2cl/runtime.h>

#include <algorithm>
#include <cstring>
#include <queue>
#include <span>

#include "runtime.hpp"
#include "transfer.hpp"

namespace cu2cl::runtime {

void Graphs::clear() {
    executables.clear();
    graphs.clear();
    places.clear();
}

cu2clGraph_t create_graph(Nodes nodes) {
    Graphs& all = runtime().graphs;
    cu2clGraph_t graph = all.graphs.create();
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].handle = all.places.create(NodePlace{graph, i});
    all.graphs.at(graph) = std::move(nodes);
    return graph;
}

Schedule schedule_of(Nodes nodes) {
    std::vector<std::vector<std::size_t>> followers(nodes.size());
    std::vector<std::size_t> awaited(nodes.size());
    // The earliest first, so that a captured graph keeps the order of its calls.
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const std::size_t earlier : nodes[i].after) followers[earlier].push_back(i);
        awaited[i] = nodes[i].after.size();
        if (awaited[i] == 0) ready.push(i);
    }
    std::vector<std::size_t> order;
    while (!ready.empty()) {
        order.push_back(ready.top());
        ready.pop();
        for (const std::size_t follower : followers[order.back()]) {
            if (--awaited[follower] == 0) ready.push(follower);
        }
    }
    require(order.size() == nodes.size(), "the graph has a cycle");
    return {std::move(nodes), std::move(order)};
}

cu2clError_t run_schedule(const Schedule& schedule, cu2clStream_t stream) {
    for (const std::size_t position : schedule.order) {
        const Node& node = schedule.nodes[position];
        if (const cu2clError_t status = node.run ? node.run(stream) : cu2clSuccess; status != cu2clSuccess)
            return status;
    }
    return cu2clSuccess;
}

Node kernel_node(const cu2clKernelNodeParams& launch) {
    const std::vector<ParameterInfo>& parameters =
        runtime().registry.ready_kernel(launch.func).routed->info->parameters;
    require(launch.extra == nullptr && (launch.kernelParams != nullptr || parameters.empty()),
            "a kernel node takes its arguments from kernelParams, and extra must be null");
    const auto call = std::make_shared<KernelCall>(KernelCall{launch, {}, {}});
    for (const ParameterInfo& parameter : parameters) {
        const auto* bytes = static_cast<const std::byte*>(launch.kernelParams[call->values.size()]);
        call->values.emplace_back(bytes, bytes + parameter.size);
    }
    for (Bytes& value : call->values) call->addresses.push_back(value.data());
    call->launch.kernelParams = call->addresses.data();
    const auto run = [call](cu2clStream_t stream) {
        const cu2clKernelNodeParams& kept = call->launch;
        return cu2clLaunchKernel(kept.func, kept.gridDim, kept.blockDim, kept.kernelParams, kept.sharedMemBytes,
                                 stream);
    };
    return {cu2clGraphNodeTypeKernel, run, call};
}

Node host_node(cu2clHostFn_t function, void* user_data) {
    require(function != nullptr, "the function is null");
    return {cu2clGraphNodeTypeHost, [=](cu2clStream_t in) { return cu2clLaunchHostFunc(in, function, user_data); }};
}

Node event_record_node(cu2clEvent_t event) {
    runtime().events.at(event);
    return {cu2clGraphNodeTypeEventRecord, [=](cu2clStream_t stream) { return cu2clEventRecord(event, stream); }};
}

Node event_wait_node(cu2clEvent_t event) {
    runtime().events.at(event);
    return {cu2clGraphNodeTypeWaitEvent, [=](cu2clStream_t stream) { return cu2clStreamWaitEvent(stream, event); }};
}

namespace {

template <class T>
const T& input(const T* pointer) {
    require(pointer != nullptr, "the parameters of the node are null");
    return *pointer;
}

Node& node_at(cu2clGraphNode_t handle) {
    const NodePlace place = runtime().graphs.places.at(handle);
    return runtime().graphs.graphs.at(place.graph)[place.position];
}

std::size_t position_in(cu2clGraph_t graph, cu2clGraphNode_t node) {
    const NodePlace place = runtime().graphs.places.at(node);
    require(place.graph == graph, "the node belongs to another graph");
    return place.position;
}

template <class Make>
cu2clError_t add_node(cu2clGraphNode_t* added, cu2clGraph_t graph, const cu2clGraphNode_t* after, std::size_t count,
                      Make make) {
    return api_call([&](Runtime& state) {
        require(added != nullptr && (after != nullptr || count == 0), "the result or the dependencies are null");
        Nodes& nodes = state.graphs.graphs.at(graph);
        Node node = make();
        for (cu2clGraphNode_t earlier : std::span(after, count)) node.after.push_back(position_in(graph, earlier));
        *added = node.handle = state.graphs.places.create(NodePlace{graph, nodes.size()});
        nodes.push_back(std::move(node));
    });
}

/// Gives a node the work of another, and keeps its place.
void replace_work(Node& node, Node with) {
    require(node.type == with.type, "the node is of another type");
    with.after = std::move(node.after);
    with.handle = node.handle;
    node = std::move(with);
}

template <class Make>
cu2clError_t update_node(cu2clGraphExec_t exec, cu2clGraphNode_t node, Make make) {
    return api_call([&](Runtime& state) {
        std::shared_ptr<Schedule>& schedule = state.graphs.executables.at(exec).schedule;
        const std::size_t position = state.graphs.places.at(node).position;
        require(position < schedule->nodes.size() && schedule->nodes[position].handle == node,
                "the node is not in the graph that was instantiated");
        if (schedule.use_count() > 1) schedule = std::make_shared<Schedule>(*schedule);
        replace_work(schedule->nodes[position], make());
    });
}

Node copy_node_1d(void* to, const void* from, std::size_t size, cu2clMemcpyKind kind) {
    return copy_node({{address_of(to)}, {address_of(from)}, {size, 1, 1}, kind});
}

Node memset_node(const cu2clMemsetParams& fill) {
    const unsigned size = fill.elementSize;
    require(size == 1 || size == 2 || size == 4, "the size of an element is not 1, 2 or 4");
    const cu2clExtent extent{fill.width * size, fill.height, 1};
    require(fill.height <= 1 || extent.width <= fill.pitch, "a row is wider than its pitch");
    return fill_node({address_of(fill.dst), fill.pitch}, {fill.value, size}, extent);
}

cu2clError_t list_nodes(cu2clGraph_t graph, cu2clGraphNode_t* nodes, std::size_t* count, bool only_roots) {
    return api_call([&](Runtime& state) {
        const std::size_t room = output(count);
        std::vector<cu2clGraphNode_t> found;
        for (const Node& node : state.graphs.graphs.at(graph)) {
            if (!only_roots || node.after.empty()) found.push_back(node.handle);
        }
        *count = nodes != nullptr ? std::min(room, found.size()) : found.size();
        if (nodes == nullptr) return;
        found.resize(room);
        std::ranges::copy(found, nodes);
    });
}

cu2clGraphExecUpdateResultInfo compare_shapes(const Nodes& old, const Nodes& fresh) {
    if (old.size() != fresh.size()) return {cu2clGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    for (std::size_t i = 0; i < old.size(); ++i) {
        if (old[i].after != fresh[i].after) return {cu2clGraphExecUpdateErrorTopologyChanged, fresh[i].handle, nullptr};
        if (old[i].type != fresh[i].type) return {cu2clGraphExecUpdateErrorNodeTypeChanged, fresh[i].handle, nullptr};
    }
    return {cu2clGraphExecUpdateSuccess, nullptr, nullptr};
}

}  // namespace
}  // namespace cu2cl::runtime

using namespace cu2cl::runtime;

cu2clError_t cu2clGraphCreate(cu2clGraph_t* graph, unsigned int flags) {
    return api_call([&](Runtime&) {
        require(flags == 0 && graph != nullptr, "the flags are not 0, or the pointer for the result is null");
        *graph = create_graph({});
    });
}

cu2clError_t cu2clGraphClone(cu2clGraph_t* clone, cu2clGraph_t original) {
    return api_call([&](Runtime& state) { output(clone) = create_graph(state.graphs.graphs.at(original)); });
}

cu2clError_t cu2clGraphDestroy(cu2clGraph_t graph) {
    return release_call([&](Runtime& state) {
        for (const Node& node : state.graphs.graphs.at(graph)) state.graphs.places.erase(node.handle);
        state.graphs.graphs.erase(graph);
    });
}

cu2clError_t cu2clGraphAddKernelNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clKernelNodeParams* launch) {
    return add_node(node, graph, after, count, [&] { return kernel_node(input(launch)); });
}

cu2clError_t cu2clGraphAddMemcpyNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clMemcpy3DParms* copy) {
    return add_node(node, graph, after, count, [&] { return copy_node(box_copy(copy)); });
}

cu2clError_t cu2clGraphAddMemcpyNode1D(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                       size_t count, void* to, const void* from, size_t size, cu2clMemcpyKind kind) {
    return add_node(node, graph, after, count, [&] { return copy_node_1d(to, from, size, kind); });
}

cu2clError_t cu2clGraphAddMemsetNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                     size_t count, const cu2clMemsetParams* fill) {
    return add_node(node, graph, after, count, [&] { return memset_node(input(fill)); });
}

cu2clError_t cu2clGraphAddHostNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                   size_t count, const cu2clHostNodeParams* call) {
    return add_node(node, graph, after, count, [&] { return host_node(input(call).fn, input(call).userData); });
}

cu2clError_t cu2clGraphAddChildGraphNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                         size_t count, cu2clGraph_t child) {
    return add_node(node, graph, after, count, [&] {
        const auto inner = std::make_shared<const Schedule>(schedule_of(runtime().graphs.graphs.at(child)));
        return Node{cu2clGraphNodeTypeGraph, [inner](cu2clStream_t stream) { return run_schedule(*inner, stream); }};
    });
}

cu2clError_t cu2clGraphAddEmptyNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                    size_t count) {
    return add_node(node, graph, after, count, [] { return Node{}; });
}

cu2clError_t cu2clGraphAddEventRecordNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                          size_t count, cu2clEvent_t event) {
    return add_node(node, graph, after, count, [&] { return event_record_node(event); });
}

cu2clError_t cu2clGraphAddEventWaitNode(cu2clGraphNode_t* node, cu2clGraph_t graph, const cu2clGraphNode_t* after,
                                        size_t count, cu2clEvent_t event) {
    return add_node(node, graph, after, count, [&] { return event_wait_node(event); });
}

cu2clError_t cu2clGraphAddDependencies(cu2clGraph_t graph, const cu2clGraphNode_t* from, const cu2clGraphNode_t* to,
                                       const void* edge_data, size_t count) {
    return api_call([&](Runtime& state) {
        require(edge_data == nullptr && (count == 0 || (from != nullptr && to != nullptr)),
                "the nodes are null, or the edges have data");
        Nodes& nodes = state.graphs.graphs.at(graph);
        for (std::size_t i = 0; i < count; ++i) {
            std::vector<std::size_t>& after = nodes[position_in(graph, to[i])].after;
            const std::size_t earlier = position_in(graph, from[i]);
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
    return api_call([&](Runtime&) { output(type) = node_at(node).type; });
}

cu2clError_t cu2clGraphKernelNodeGetParams(cu2clGraphNode_t node, cu2clKernelNodeParams* launch) {
    return api_call([&](Runtime&) {
        require(node_at(node).kernel != nullptr, "the node does not launch one of the program's kernels");
        output(launch) = node_at(node).kernel->launch;
    });
}

cu2clError_t cu2clGraphKernelNodeSetParams(cu2clGraphNode_t node, const cu2clKernelNodeParams* launch) {
    return api_call([&](Runtime&) { replace_work(node_at(node), kernel_node(input(launch))); });
}

cu2clError_t cu2clGraphInstantiate(cu2clGraphExec_t* exec, cu2clGraph_t graph, unsigned long long flags) {
    return api_call([&](Runtime& state) {
        constexpr auto known =
            0ULL | cu2clGraphInstantiateFlagAutoFreeOnLaunch | cu2clGraphInstantiateFlagUseNodePriority;
        require((flags & ~known) == 0 && exec != nullptr,
                "the flags are unknown, or the pointer for the result is null");
        const auto schedule = std::make_shared<Schedule>(schedule_of(state.graphs.graphs.at(graph)));
        *exec = state.graphs.executables.create(
            Executable{schedule, (flags & cu2clGraphInstantiateFlagAutoFreeOnLaunch) != 0});
    });
}

cu2clError_t cu2clGraphInstantiateWithFlags(cu2clGraphExec_t* exec, cu2clGraph_t graph, unsigned long long flags) {
    return cu2clGraphInstantiate(exec, graph, flags);
}

// Kernels are built when their nodes are made, so nothing is left to prepare.
cu2clError_t cu2clGraphUpload(cu2clGraphExec_t exec, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        state.graphs.executables.at(exec);
        find_stream(stream).pass();
    });
}

cu2clError_t cu2clGraphLaunch(cu2clGraphExec_t exec, cu2clStream_t stream) {
    std::shared_ptr<LaunchOrder> order;
    cu2clError_t status = api_call([&](Runtime& state) { order = state.graphs.executables.at(exec).order; });
    if (status != cu2clSuccess) return status;

    const std::scoped_lock one_launch(order->launching);
    std::shared_ptr<const Schedule> schedule;
    status = api_call([&](Runtime& state) {
        const Executable& executable = state.graphs.executables.at(exec);
        require_no_capture(find_stream(stream));
        for (const Node& node : executable.schedule->nodes) {
            require(node.type != cu2clGraphNodeTypeMemAlloc || !node.memory->live || executable.frees_on_launch,
                    "memory that the graph's last launch allocated has not been freed");
        }
        schedule = executable.schedule;
        find_stream(stream).follow(order->latest);
    });
    if (status != cu2clSuccess) return status;

    status = run_schedule(*schedule, stream);
    const cu2clError_t ended = api_call([&](Runtime&) {
        // Deferred nodes need the graph's memory, even if the graph is destroyed.
        find_stream(stream).keep(schedule);
        order->latest = find_stream(stream).end();
    });
    return status != cu2clSuccess ? status : ended;
}

cu2clError_t cu2clGraphExecUpdate(cu2clGraphExec_t exec, cu2clGraph_t graph, cu2clGraphExecUpdateResultInfo* info) {
    return api_call([&](Runtime& state) {
        std::shared_ptr<Schedule>& schedule = state.graphs.executables.at(exec).schedule;
        Nodes fresh = state.graphs.graphs.at(graph);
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
    return update_node(exec, node, [&] { return kernel_node(input(launch)); });
}

cu2clError_t cu2clGraphExecMemcpyNodeSetParams1D(cu2clGraphExec_t exec, cu2clGraphNode_t node, void* to,
                                                 const void* from, size_t size, cu2clMemcpyKind kind) {
    return update_node(exec, node, [&] { return copy_node_1d(to, from, size, kind); });
}

cu2clError_t cu2clGraphExecDestroy(cu2clGraphExec_t exec) {
    return release_call([&](Runtime& state) {
        state.graphs.executables.at(exec);
        state.graphs.executables.erase(exec);
    });
}
