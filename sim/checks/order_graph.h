// The steps as a graph, in which an edge means "is done before".
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/checks/links.h"

namespace cubesim::checks {

class OrderGraph {
 public:
  OrderGraph(std::size_t steps, std::vector<Edge> edges);
  OrderGraph(const OrderGraph&) = delete;
  OrderGraph& operator=(const OrderGraph&) = delete;
  ~OrderGraph();

  // A shortest cycle through one of its steps, each before the next. Empty if the graph has none.
  [[nodiscard]] const std::vector<StepId>& cycle() const { return cycle_; }
  // Every step after all that it waits for. Only for a graph without a cycle.
  [[nodiscard]] const std::vector<StepId>& order() const { return order_; }
  void list_successors(StepId id, std::vector<StepId>& successors) const;

 private:
  struct Adjacency;
  std::unique_ptr<Adjacency> adjacency_;
  std::vector<StepId> cycle_;
  std::vector<StepId> order_;
};

}  // namespace cubesim::checks
