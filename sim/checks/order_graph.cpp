#include "sim/checks/order_graph.h"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>

namespace cubesim::checks {
namespace {

using StepGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                     boost::no_property, StepId, StepId>;

// One search gives both the reverse of a topological order and, if there is none, the earliest edge that closes a
// cycle.
struct OrderVisitor : boost::default_dfs_visitor {
  std::vector<StepId>* finished = nullptr;
  std::optional<Edge>* closing = nullptr;

  void finish_vertex(StepId id, const StepGraph& /*graph*/) const { finished->push_back(id); }
  void back_edge(StepGraph::edge_descriptor edge, const StepGraph& graph) const {
    const Edge found{boost::source(edge, graph), boost::target(edge, graph)};
    if (!*closing || found < **closing) *closing = found;
  }
};

std::vector<StepId> shortest_cycle(const StepGraph& graph, Edge closing) {
  std::vector<StepId> parents(boost::num_vertices(graph));
  std::vector<boost::default_color_type> colors(parents.size());
  boost::queue<StepId> queue;
  boost::breadth_first_search(
      graph, closing.second, queue,
      boost::make_bfs_visitor(boost::record_predecessors(parents.data(), boost::on_tree_edge())), colors.data());
  std::vector<StepId> cycle{closing.first};
  while (cycle.back() != closing.second) cycle.push_back(parents[cycle.back()]);
  std::reverse(cycle.begin(), cycle.end());
  return cycle;
}

}  // namespace

struct OrderGraph::Adjacency : StepGraph {
  using StepGraph::StepGraph;
};

OrderGraph::OrderGraph(std::size_t steps, std::vector<Edge> edges)
    : adjacency_(std::make_unique<Adjacency>(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                                             static_cast<StepId>(steps))) {
  if (steps == 0) return;
  const StepGraph& graph = *adjacency_;
  std::optional<Edge> closing;
  std::vector<boost::default_color_type> colors(steps);
  order_.reserve(steps);
  boost::depth_first_search(graph, OrderVisitor{{}, &order_, &closing}, colors.data());
  std::reverse(order_.begin(), order_.end());
  if (closing) cycle_ = shortest_cycle(graph, *closing);
}

OrderGraph::~OrderGraph() = default;

void OrderGraph::list_successors(StepId id, std::vector<StepId>& successors) const {
  const auto [first, last] = boost::adjacent_vertices(id, static_cast<const StepGraph&>(*adjacency_));
  successors.assign(first, last);
}

}  // namespace cubesim::checks
