// Graphs. A node is a call of the API that is made again at each launch, so a graph does exactly what its stream would
// have done. All of it is guarded by runtime_mutex().
#pragma once

#include <vector>

#include "core/graphs/work.hpp"
#include "core/support/handle_table.hpp"

namespace cu2cl::runtime {

struct Node {
    Work work;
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

/// Throws if the graph has a cycle.
Schedule schedule_of(Nodes nodes);
/// Gives a node other work of its type.
void replace_work(Node& node, Work with);
/// Whether one may take the other's place in an executable graph.
cu2clGraphExecUpdateResultInfo compare_shapes(const Nodes& old, const Nodes& fresh);

class Graphs {
public:
    /// Registers the graph and its nodes.
    cu2clGraph_t create(Nodes nodes);
    void destroy(cu2clGraph_t graph);
    void clear();
    cu2clGraphNode_t add(cu2clGraph_t graph, Node node);

    Nodes& at(cu2clGraph_t graph) { return graphs_.at(graph); }
    Node& at(cu2clGraphNode_t node) { return at(places_.at(node).graph)[position_of(node)]; }
    std::size_t position_of(cu2clGraphNode_t node) { return places_.at(node).position; }
    /// Throws if the node is another graph's.
    std::size_t position_in(cu2clGraph_t graph, cu2clGraphNode_t node);

private:
    struct Place {
        cu2clGraph_t graph;
        std::size_t position;
    };

    HandleTable<Nodes, cu2clGraph_t> graphs_;
    HandleTable<Place, cu2clGraphNode_t> places_;
};

}  // namespace cu2cl::runtime
