#include "models/scenario/overrides.h"

#include <fnmatch.h>

#include <algorithm>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/keys.h"
#include "models/scenario/spellings.h"
#include "models/scenario/steps/steps.h"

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

// Inside a list, a number picks an item, from 0.
Node& item_of(Node& list, const std::string& name, const std::string& path, const std::string& flag) {
  for (std::size_t index = 0; index < list.children.size(); ++index) {
    if (name == std::to_string(index)) return list.children[index];
  }
  throw InputError({flag}, path, "there is no item " + in_quotes(name), "Give its place in the list, counted from 0");
}

// `names` are the keys that the map itself may have.
void set_key(Node& map, const Names& names, const std::string& key, std::string_view value, const std::string& flag) {
  Node* node = &map;
  std::string path;
  bool is_in_a_list = false;
  for (std::size_t start = 0; start <= key.size();) {
    const std::size_t end = std::min(key.size(), key.find('.', start));
    const std::string name = key.substr(start, end - start);
    const Names keys = path.empty() ? names : settable_keys(path);
    const Key* parent = find_key(path);
    is_in_a_list |= parent != nullptr && parent->binding.form.type == "array" && node->kind == Node::Kind::kList;
    if (is_in_a_list && node->kind == Node::Kind::kList) {
      node = &item_of(*node, name, path, flag);
      path = key.substr(0, end);
      start = end + 1;
      continue;
    }
    const bool is_open = is_in_a_list || (parent != nullptr && parent->is_open());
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

std::string first_part(const std::string& key) { return key.substr(0, key.find('.')); }

bool is_key_of_a_step(const std::string& key) {
  return std::ranges::count(keys_of_a_step(), folded(first_part(key)), folded) > 0;
}

// A key of a workload needs that family, and any other needs a value that it can change.
bool step_takes(const Node& step, const std::string& key) {
  bool is_of_a_family = false;
  for (const Family* family : families()) {
    std::string known = key;
    while (find_key(known) == nullptr && known != first_part(known)) known.resize(known.rfind('.'));
    if (std::ranges::count(family->keys, known, &Key::path) == 0) continue;
    if (step.find(family->name) != nullptr) return true;
    is_of_a_family = true;
  }
  return !is_of_a_family && step.find(first_part(key)) != nullptr;
}

class StepOverride {
 public:
  StepOverride(Node& list, std::string_view value, const std::string& flag)
      : steps_(list.children), value_(value), flag_(flag) {
    for (const Node& step : steps_) names_.push_back(name_of_step(step, names_.size()));
  }

  // For NAME.KEY, where the name may hold dots. False if it names no step.
  bool set_named(const std::string& text) {
    for (std::size_t dot = text.rfind('.'); dot != std::string::npos && dot > 0; dot = text.rfind('.', dot - 1)) {
      const auto name = std::ranges::find(names_, text.substr(0, dot));
      if (name == names_.end()) continue;
      set_key(steps_[name - names_.begin()], keys_of_a_step(), full_key(text.substr(dot + 1)), value_, flag_);
      return true;
    }
    for (std::size_t dot = text.find('.'); dot != std::string::npos; dot = text.find('.', dot + 1)) {
      const std::string pattern = text.substr(0, dot);
      const std::string key = full_key(text.substr(dot + 1));
      if (pattern.find_first_of("*?[") == std::string::npos || !is_key_of_a_step(key)) continue;
      require(set_matching(pattern, key), text);
      return true;
    }
    return false;
  }

  bool set_matching(const std::string& pattern, const std::string& key) {
    bool any = false;
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      if (fnmatch(pattern.c_str(), names_[step].c_str(), 0) != 0 || !step_takes(steps_[step], key)) continue;
      set_key(steps_[step], keys_of_a_step(), key, value_, flag_);
      any = true;
    }
    return any;
  }

  void require(bool any, const std::string& key) const {
    if (!any) throw InputError({flag_}, printable(key), "no step has this key", "Name one, as in steps.NAME.KEY");
  }

  [[noreturn]] void refuse_name(const std::string& text) const {
    if (std::ranges::count(names_, text) > 0)
      throw InputError({flag_}, "steps", "the key is missing", "Write steps.NAME.KEY, such as steps.up.tiling.cores");
    throw InputError({flag_}, "steps", "no step is named " + in_quotes(first_part(text)),
                     step_name_remedy(first_part(text), names_));
  }

 private:
  static std::string full_key(const std::string& typed) {
    const std::string key = usual_key(typed);
    return is_key_of_a_step(key) || with_section(typed).empty() ? key : with_section(typed);
  }

  std::vector<Node>& steps_;
  std::vector<std::string> names_;
  std::string_view value_;
  const std::string& flag_;
};

}  // namespace

void override_key(Node& document, std::string_view dotted_key, std::string_view value, const std::string& flag,
                  const std::optional<std::string>& only_step) {
  const std::string key = usual_key(dotted_key);
  Node* list = document.find(StepsOperator::kName);
  if (list == nullptr || list->kind != Node::Kind::kList || list->children.empty())
    return set_key(document, keys_at(""), key, value, flag);
  StepOverride steps(*list, value, flag);
  const std::string typed(dotted_key);
  const std::string head = first_part(key);
  if (head == StepsOperator::kName && key != head) {
    const std::string rest = typed.substr(typed.find('.') + 1);
    if (!steps.set_named(rest)) steps.refuse_name(rest);
  } else if (is_key_of_a_step(key) && head != "name" && head != "description" && head != "measured") {
    if (!only_step || !steps.set_named(*only_step + "." + key)) steps.require(steps.set_matching("*", key), key);
  } else if (std::ranges::count(keys_at(""), head) > 0 || !steps.set_named(typed)) {
    if (key == "measured" && value == "null") steps.set_matching("*", key);
    set_key(document, keys_at(""), key, value, flag);
  }
}

}  // namespace cubesim
