// From a tree to text that parses back to it.
#pragma once

#include <string>
#include <string_view>

#include "models/input/node.h"

namespace cubesim {

// A map as a document, laid out as people write it: what fits on a line stands on one.
std::string yaml_document(const Node& map);
std::string yaml_line(const Node& node);
std::string json_line(const Node& node);

}  // namespace cubesim
