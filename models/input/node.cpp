#include "models/input/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/input/spelling.h"

namespace cubesim {

void Node::set_key(std::string_view name) {
  key = name;
  folded_key = folded(name);
}

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(children, folded(name), &Node::folded_key);
  return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }

Node& Node::add(std::string_view name, Node child) {
  child.set_key(name);
  return children.emplace_back(std::move(child));
}

std::vector<std::string> warnings_in(const Node& node) {
  constexpr std::size_t kMostWarnings = 10;
  std::vector<std::string> warnings;
  if (!node.warning.empty()) warnings.push_back(node.warning);
  for (const Node& child : node.children) {
    for (std::string& warning : warnings_in(child)) {
      if (warnings.size() < kMostWarnings && std::ranges::count(warnings, warning) == 0)
        warnings.push_back(std::move(warning));
    }
  }
  return warnings;
}

Node map_node() { return {.kind = Node::Kind::kMap}; }
Node list_node(std::vector<Node> items) { return {.kind = Node::Kind::kList, .children = std::move(items)}; }
Node text_node(std::string_view text) { return {.kind = Node::Kind::kText, .text = std::string(text)}; }
Node number_node(double value) { return {.kind = Node::Kind::kScalar, .text = fmt::format("{}", value)}; }
Node integer_node(std::int64_t value) { return {.kind = Node::Kind::kScalar, .text = std::to_string(value)}; }
Node boolean_node(bool value) { return {.kind = Node::Kind::kScalar, .text = value ? "true" : "false"}; }

}  // namespace cubesim
