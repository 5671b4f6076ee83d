// Graphs, and the capture of streams into them. A node is a call of the API that is made again at each launch, so a
// graph does exactly what its stream would have done. All of it is guarded by runtime_mutex().
#pragma once

#include <cu2cl/graphs.h>

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "pools.hpp"
#include "streams.hpp"

namespace cu2cl::runtime {

/// A launch that owns its arguments.
struct KernelCall {
    cu2clKernelNodeParams launch;
    std::vector<Bytes> values;
    std::vector<void*> addresses;
};

struct Node {
    cu2clGraphNodeType type = cu2clGraphNodeTypeEmpty;
    /// Called outside the lock. Empty if there is nothing to do.
    StreamWork run{};
    std::shared_ptr<const KernelCall> kernel{};
    /// What the node allocates or frees.
    std::shared_ptr<GraphMemory> memory{};
    /// The positions in the graph of the nodes that it follows.
    std::vector<std::size_t> after{};
    cu2clGraphNode_t handle = nullptr;
};

using Nodes = std::vector<Node>;

struct Schedule {
    Nodes nodes;
    /// Positions in `nodes`, each after those that it follows.
    std::vector<std::size_t> order;
};

/// Each launch of an executable graph follows the one before it, in whatever stream that was.
struct LaunchOrder {
    /// Held throughout a launch, and taken before runtime_mutex().
    std::mutex launching;
    Progress latest;
};

struct Executable {
    /// Shared with launches in progress, which an update must not disturb.
    std::shared_ptr<Schedule> schedule;
    bool frees_on_launch = false;
    std::shared_ptr<LaunchOrder> order = std::make_shared<LaunchOrder>();
};

struct NodePlace {
    cu2clGraph_t graph;
    std::size_t position;
};

struct Capture {
    Nodes nodes;
    /// The first began it.
    std::vector<Stream*> streams;
    bool invalidated = false;
};

struct Graphs {
    void clear();

    HandleTable<Nodes, cu2clGraph_t> graphs;
    HandleTable<NodePlace, cu2clGraphNode_t> places;
    HandleTable<Executable, cu2clGraphExec_t> executables;
    std::vector<std::shared_ptr<Capture>> captures;
};

/// Registers the graph and its nodes.
cu2clGraph_t create_graph(Nodes nodes);
/// Throws if the graph has a cycle.
Schedule schedule_of(Nodes nodes);
/// Call outside the lock.
cu2clError_t run_schedule(const Schedule& schedule, cu2clStream_t stream);

Node kernel_node(const cu2clKernelNodeParams& launch);
Node host_node(cu2clHostFn_t function, void* user_data);
Node event_record_node(cu2clEvent_t event);
Node event_wait_node(cu2clEvent_t event);

/// Adds the next operation of a stream that is being captured.
void capture_node(Stream& stream, Node node);
/// Makes `stream` follow an event that was recorded in a capture, which it thereby joins.
void capture_wait(Stream& stream, const Event& event);
/// Throws, and spoils the capture, if `stream` is being captured or would wait for one that is.
void require_no_capture(const Stream& stream);
void require_no_capture(const Event& event);
void require_no_capture_on_device();
/// For a stream that is destroyed.
void leave_capture(Stream& stream);

}  // namespace cu2cl::runtime
