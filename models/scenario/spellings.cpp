#include "models/scenario/spellings.h"

#include <algorithm>
#include <array>

#include "models/input/field.h"
#include "models/input/yaml_parser.h"
#include "models/operators/family.h"
#include "models/scenario/keys.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {
namespace {

std::string joined_key(const std::string& path, std::string_view key) {
  return (path.empty() ? "" : path + ".") + std::string(key);
}

// The usual name of a key of the map at `path`. It has a dot where the key is one axis of a size.
std::string usual_child_key(const std::string& path, const std::string& key) {
  const Names keys = keys_at(path);
  if (const auto found = std::ranges::find(keys, folded(key), folded); found != keys.end()) return std::string(*found);
  for (const Key& known : all_keys()) {
    if (known.parent() != path) continue;
    if (const std::string_view usual = usual_name(key, known.spellings); usual != key) return std::string(usual);
  }
  return key;
}

bool holds_an_anchor(const Node& node) { return node.anchored || std::ranges::any_of(node.children, holds_an_anchor); }

bool is_only_a_holder(const Node& entry) {
  if (entry.key.starts_with("x-") || entry.key.starts_with('.') || entry.key == "$schema") return true;
  // A slip for a real key is refused later, even if it holds an anchor.
  return holds_an_anchor(entry) && usual_child_key("", entry.key) == entry.key &&
         !nearest_spelling(entry.key, keys_at(""));
}

void add_once(Node& map, const std::string& name, Node entry) {
  if (const Node* first = map.find(name)) refuse_duplicate_key(*first, entry);
  entry.folded_key = folded(name);  // Messages still quote the key as it was written.
  map.children.push_back(std::move(entry));
}

void add_axis(Node& map, const std::string& name, const std::string& axis, Node entry) {
  if (map.find(name) == nullptr) {
    add_once(map, name, {.kind = Node::Kind::kMap, .key = entry.key, .where = entry.where});
  }
  Node& size = *map.find(name);
  if (size.kind != Node::Kind::kMap) refuse_duplicate_key(size, entry);
  add_once(size, axis, std::move(entry));
}

void respell_entries(Node& node, const std::string& path, const Names& keys) {
  if (node.kind != Node::Kind::kMap || keys.empty()) return;
  std::vector<Node> entries = std::move(node.children);
  node.children.clear();
  for (Node& entry : entries) {
    const auto known = std::ranges::find(keys, entry.folded_key, folded);
    const std::string name = known != keys.end() ? std::string(*known) : usual_child_key(path, entry.key);
    const std::size_t dot = name.find('.');
    if (std::ranges::count(keys, name) > 0) {
      respell_keys(entry, joined_key(path, name));
      add_once(node, name, std::move(entry));
    } else if (dot != std::string::npos && name != entry.key) {
      add_axis(node, name.substr(0, dot), name.substr(dot + 1), std::move(entry));
    } else {
      node.children.push_back(std::move(entry));
      return;  // The reader refuses this key, so the rest does not matter.
    }
  }
}

}  // namespace

void respell_keys(Node& node, const std::string& path) {
  if (path == StepsOperator::kName) {
    for (Node& step : node.children) respell_step(step);
  } else if (node.kind == Node::Kind::kMap) {
    if (path.empty()) std::erase_if(node.children, is_only_a_holder);
    respell_entries(node, path, keys_at(path));
  }
}

void respell_step(Node& step) { respell_entries(step, "", keys_of_a_step()); }

std::string with_section(std::string_view name) {
  for (const Family* family : families()) {
    Names sections = names_below(family->keys, "");
    std::ranges::reverse(sections);
    for (const std::string_view section : sections) {
      std::string key = usual_key(joined_key(std::string(section), name));
      const std::string_view rest = std::string_view(key).substr(section.size() + 1);
      if (std::ranges::count(keys_at(section), rest.substr(0, rest.find('.'))) > 0) return key;
    }
  }
  return "";
}

std::string usual_key(std::string_view dotted_key) {
  std::string path;
  for (std::size_t start = 0; start <= dotted_key.size();) {
    const std::size_t end = std::min(dotted_key.size(), dotted_key.find('.', start));
    path = joined_key(path, usual_child_key(path, std::string(dotted_key.substr(start, end - start))));
    start = end + 1;
  }
  return path;
}

}  // namespace cubesim
