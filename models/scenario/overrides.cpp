#include "models/scenario/overrides.h"

#include <algorithm>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/keys.h"
#include "models/scenario/spellings.h"

namespace cubesim {
namespace {

Names settable_keys(const std::string& path) { return path == "chip" ? chip_keys() : keys_at(path); }

std::string unknown_override_remedy(const std::string& path, const std::string& name) {
  if (path.empty()) {
    if (const std::string key = with_section(name); !key.empty()) return "Did you mean " + key + "?";
    if (std::ranges::count(chip_keys(), name) > 0) return "Did you mean chip." + name + "?";
    Names known = keys_at("");
    for (const Key& key : all_keys()) known.push_back(key.name());
    if (const auto near = nearest_spelling(name, known);
        near && !with_section(*near).empty() && find_key(*near) == nullptr)
      return "Did you mean " + with_section(*near) + "?";
  }
  const Names keys = settable_keys(path);
  return keys.empty() ? "It takes a value, and has no keys of its own" : spelling_remedy(name, keys);
}

// Turns a short form into the map that it stands for, so that one of its keys can be changed and the rest kept.
void widen_to_map(Node& node, const std::string& path) {
  if (node.kind == Node::Kind::kMap) return;
  const Names keys = settable_keys(path);
  std::vector<Node> values;
  if (node.kind == Node::Kind::kList && node.children.size() == keys.size()) values = std::move(node.children);
  if (node.kind == Node::Kind::kScalar && !keys.empty() && (keys.front() == "base" || keys.front() == "dtype"))
    values.push_back(node);
  node.kind = Node::Kind::kMap;
  node.children.clear();
  for (std::size_t i = 0; i < values.size(); ++i) node.add(keys[i], std::move(values[i]));
}

}  // namespace

void override_key(Node& document, std::string_view dotted_key, std::string_view value, const std::string& flag) {
  const std::string key = usual_key(dotted_key);
  Node* node = &document;
  std::string path;
  for (std::size_t start = 0; start <= key.size();) {
    const std::size_t end = std::min(key.size(), key.find('.', start));
    const std::string name = key.substr(start, end - start);
    const Names keys = settable_keys(path);
    const Key* parent = find_key(path);
    const bool is_open = parent != nullptr && parent->is_open();
    if (!is_open && std::ranges::count(keys, folded(name), folded) == 0) {
      throw InputError({flag}, path, "unknown key " + in_quotes(name), unknown_override_remedy(path, name));
    }
    widen_to_map(*node, path);
    // In the user's own names, letter case matters.
    const auto child =
        std::ranges::find(node->children, is_open ? name : folded(name), is_open ? &Node::key : &Node::folded_key);
    node = child != node->children.end() ? &*child : &node->add(name, {.where = {flag}});
    path = key.substr(0, end);
    start = end + 1;
  }
  if (value.find_first_not_of(' ') == std::string_view::npos) {
    throw InputError({flag}, key, "the value is missing", "Write KEY=VALUE, or KEY=null for the default");
  }
  Node replacement = parse_yaml_value(value, flag);
  respell_keys(replacement, key);
  replacement.key = node->key;
  replacement.folded_key = node->folded_key;
  *node = std::move(replacement);
}

}  // namespace cubesim
