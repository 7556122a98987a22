#include "sim/machine/path_graph.h"

#include <algorithm>
#include <boost/graph/depth_first_search.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/property_map/property_map.hpp>

namespace cubesim {
namespace path_graph_view {

// Boost.Graph's view of the vertices. An edge is named by the vertex that it leaves.
struct Graph {
  using vertex_descriptor = std::uint32_t;
  using edge_descriptor = std::uint32_t;
  using out_edge_iterator = boost::counting_iterator<std::uint32_t>;
  using degree_size_type = std::uint32_t;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  using traversal_category = boost::incidence_graph_tag;

  const std::vector<Moment>& vertices;
  std::size_t folded;
};

inline std::uint32_t source(std::uint32_t edge, const Graph& /*graph*/) { return edge; }
inline std::uint32_t target(std::uint32_t edge, const Graph& graph) { return graph.vertices[edge].vertex(); }
inline std::uint32_t out_degree(std::uint32_t vertex, const Graph& graph) { return vertex < graph.folded ? 0 : 1; }
inline std::pair<Graph::out_edge_iterator, Graph::out_edge_iterator> out_edges(std::uint32_t vertex,
                                                                               const Graph& graph) {
  return {vertex, vertex + out_degree(vertex, graph)};
}

// Lists each reachable vertex after the one that it waited for, and marks those at which paths meet.
struct PathLister : boost::default_dfs_visitor {
  std::vector<std::uint32_t>& order;
  std::vector<char>& is_junction;

  void forward_or_cross_edge(std::uint32_t edge, const Graph& graph) const { is_junction[target(edge, graph)] = 1; }
  void finish_vertex(std::uint32_t vertex, const Graph& /*graph*/) const { order.push_back(vertex); }
};

}  // namespace path_graph_view

void PathGraph::fold(const std::function<void(const MomentVisitor&)>& visit_live) {
  const path_graph_view::Graph graph{vertices_, folded_.size()};
  std::vector<boost::default_color_type> colours(vertices_.size(), boost::white_color);
  std::vector<std::uint32_t> order;
  std::vector<char> is_kept(vertices_.size(), 0);
  is_kept[0] = 1;
  order.push_back(0);
  colours[0] = boost::black_color;
  visit_live([&](const Moment& moment) {
    is_kept[moment.vertex()] = 1;
    if (colours[moment.vertex()] != boost::white_color) return;
    boost::depth_first_visit(graph, moment.vertex(), path_graph_view::PathLister{{}, order, is_kept}, colours.data());
  });

  // The list is made of unbroken stretches, each of which starts from a folded vertex or from a kept one.
  std::vector<Moment> kept;
  std::vector<PathTotals> totals;
  std::vector<std::uint32_t> new_number(vertices_.size());
  PathTotals total{};
  std::uint32_t previous = 0;
  for (const std::uint32_t number : order) {
    const Moment& stretch = vertices_[number];
    if (number < folded_.size()) {
      total = folded_[number];
    } else {
      if (stretch.vertex() != previous) total = totals[new_number[stretch.vertex()]];
      total[stretch.cause()] += stretch.time - vertices_[stretch.vertex()].time;
    }
    previous = number;
    if (is_kept[number] == 0) continue;
    new_number[number] = static_cast<std::uint32_t>(kept.size());
    kept.push_back(Moment().at(stretch.time));
    totals.push_back(total);
  }

  std::size_t live = 0;
  visit_live([&](Moment& moment) {
    moment = {moment.time, new_number[moment.vertex()], moment.cause()};
    ++live;
  });
  vertices_.assign(kept.begin(), kept.end());
  folded_ = std::move(totals);
  fold_at_ = std::max(kSmallestFold, 32 * live);
}

void PathGraph::account(Moment end, RunCounters& counters) {
  fold([&](const MomentVisitor& visit) { visit(end); });
  PathTotals path = folded_[end.vertex()];
  path[end.cause()] += end.time - vertices_[end.vertex()].time;
  std::copy_n(path.begin(), kCauses.size(), counters.critical_path.begin());
  for (const Cause wait : kMemoryCauses) {
    for (const Pipe pipe : {Pipe::kMte2, Pipe::kFix, Pipe::kMte3}) {
      counters.critical_waits[pipe][wait] = path[suffered_by(pipe, wait)];
      if (pipe != Pipe::kMte2) counters.critical_path[wait] += path[suffered_by(pipe, wait)];
    }
  }
}

}  // namespace cubesim
