#include "core/graphs/graph.hpp"

#include <queue>

#include "core/support/calls.hpp"

namespace cu2cl::runtime {

Schedule schedule_of(Nodes nodes) {
    std::vector<std::vector<std::size_t>> followers(nodes.size());
    std::vector<std::size_t> awaited(nodes.size());
    // The earliest first, so that a graph from a stream capture keeps the order of its calls.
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

void replace_work(Node& node, Work with) {
    require(node_type(node.work) == node_type(with), "the node is of another type");
    node.work = std::move(with);
}

cu2clGraphExecUpdateResultInfo compare_shapes(const Nodes& old, const Nodes& fresh) {
    if (old.size() != fresh.size()) return {cu2clGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    for (std::size_t i = 0; i < old.size(); ++i) {
        if (old[i].after != fresh[i].after) return {cu2clGraphExecUpdateErrorTopologyChanged, fresh[i].handle, nullptr};
        if (node_type(old[i].work) != node_type(fresh[i].work))
            return {cu2clGraphExecUpdateErrorNodeTypeChanged, fresh[i].handle, nullptr};
    }
    return {cu2clGraphExecUpdateSuccess, nullptr, nullptr};
}

cu2clGraph_t Graphs::create(Nodes nodes) {
    cu2clGraph_t graph = graphs_.create();
    for (Node& node : nodes) add(graph, std::move(node));
    return graph;
}

void Graphs::destroy(cu2clGraph_t graph) {
    for (const Node& node : at(graph)) places_.erase(node.handle);
    graphs_.erase(graph);
}

void Graphs::clear() {
    graphs_.clear();
    places_.clear();
}

cu2clGraphNode_t Graphs::add(cu2clGraph_t graph, Node node) {
    Nodes& nodes = at(graph);
    node.handle = places_.create(Place{graph, nodes.size()});
    return nodes.emplace_back(std::move(node)).handle;
}

std::size_t Graphs::position_in(cu2clGraph_t graph, cu2clGraphNode_t node) {
    require(places_.at(node).graph == graph, "the node belongs to another graph");
    return position_of(node);
}

}  // namespace cu2cl::runtime
