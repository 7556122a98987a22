#include "models/scenario/overrides.h"

#include <algorithm>

#include "models/chip/chip.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/names.h"
#include "models/scenario/spellings.h"

namespace cubesim {
namespace {

Names settable_keys(const std::string& path) {
  if (path != "chip") return scenario_names::keys_at(path);
  Names keys{"base", "name"};
  for (const ParameterSpec& spec : parameter_specs()) keys.push_back(spec.key);
  return keys;
}

std::string unknown_override_remedy(const std::string& path, const std::string& name) {
  if (path.empty()) {
    for (const std::string section : {"schedule", "tiling", "matmul", "copy", "chip"}) {
      std::string key = section;
      key = usual_key(key.append(".").append(name));
      const std::string_view rest = std::string_view(key).substr(section.size() + 1);
      const Names keys = settable_keys(section);
      if (std::ranges::count(keys, rest.substr(0, rest.find('.'))) > 0) return "Did you mean " + key + "?";
    }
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
  if (node.kind == Node::Kind::kScalar && (keys.front() == "base" || keys.front() == "dtype")) values.push_back(node);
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
    if (std::ranges::count(keys, folded(name), folded) == 0) {
      throw InputError({flag}, path, "unknown key " + in_quotes(name), unknown_override_remedy(path, name));
    }
    widen_to_map(*node, path);
    Node* child = node->find(name);
    node = child != nullptr ? child : &node->add(name, {.where = {flag}});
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
