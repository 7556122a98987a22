// A YAML or JSON document as a tree of plain values, each of which knows where it was written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/errors.h"

namespace cubesim {

struct Node {
  // kText is a scalar that is written in quotes where it could be taken for anything else. Parsing gives only kScalar.
  enum class Kind : std::uint8_t { kNull, kScalar, kText, kList, kMap };

  Kind kind = Kind::kNull;
  std::string text;
  std::vector<Node> children;
  std::string key;         // As written, for a child of a map.
  std::string folded_key;  // What lookups compare.
  Location where;          // Of the key, if there is one.
  int text_line = 0;       // Where a scalar's first character is, which for a block is below its key.
  int text_column = 0;
  bool anchored = false;
  std::string warning;  // A doubt about how this value was typed, with its place.

  void set_key(std::string_view name);
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  Node& add(std::string_view name, Node child);
};

// Of the node and all below it, each once.
std::vector<std::string> warnings_in(const Node& node);

Node map_node();
Node list_node(std::vector<Node> items);
Node text_node(std::string_view text);
Node number_node(double value);
Node integer_node(std::int64_t value);
Node boolean_node(bool value);

}  // namespace cubesim
