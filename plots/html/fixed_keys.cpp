#include "plots/html/fixed_keys.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "models/input/yaml_writer.h"
#include "models/scenario/writer.h"

namespace cubesim::html {
namespace {

using DottedKeys = std::vector<Fact>;

void add_dotted_keys(DottedKeys& keys, const std::string& path, const Node& value) {
  constexpr std::size_t kLongestValue = 200;
  if (value.kind == Node::Kind::kMap) {
    for (const Node& child : value.children) add_dotted_keys(keys, path + '.' + child.key, child);
    return;
  }
  const std::string text = value.kind == Node::Kind::kList ? yaml_line(value) : value.text;
  const bool is_program = text.find('\n') != std::string::npos || text.size() > kLongestValue;
  if (!is_program) keys.push_back({path, text});
}

DottedKeys dotted_keys(const Scenario& scenario) {
  constexpr std::array<std::string_view, 4> kNotSimulated{"version", "name", "description", "measured"};
  const Node document = scenario_node(scenario);
  DottedKeys keys;
  for (const Node& top : document.children) {
    if (std::ranges::count(kNotSimulated, top.key) == 0) add_dotted_keys(keys, top.key, top);
  }
  return keys;
}

void keep_keys_among(DottedKeys& keys, const DottedKeys& others) {
  std::erase_if(keys, [&](const Fact& key) { return std::ranges::count(others, key) == 0; });
}

std::vector<Fact> by_top_level_key(const DottedKeys& keys) {
  std::vector<Fact> facts;
  for (const Fact& key : keys) {
    const std::size_t dot = key.label.find('.');
    const std::string top = key.label.substr(0, dot);
    const std::string phrase = dot == std::string::npos ? key.value : key.label.substr(dot + 1) + ' ' + key.value;
    if (facts.empty() || facts.back().label != top) {
      facts.push_back({top, phrase});
    } else {
      facts.back().value += ", " + phrase;
    }
  }
  return facts;
}

}  // namespace

FixedKeys fixed_keys(std::span<const SweepRow* const> rows, const ScenarioOfRow& scenario_of) {
  // One point for each value of each axis shows all that varies, however many combinations there are.
  std::set<std::tuple<std::string, std::size_t, std::string>> seen;
  std::map<std::string, DottedKeys> by_scenario;
  for (const SweepRow* row : rows) {
    const std::size_t seen_before = seen.size();
    for (std::size_t axis = 0; axis < row->values.size(); ++axis) seen.insert({row->name, axis, row->values[axis]});
    if (seen.size() == seen_before) continue;
    const DottedKeys keys = dotted_keys(scenario_of(*row));
    keep_keys_among(by_scenario.try_emplace(row->name, keys).first->second, keys);
  }
  if (by_scenario.empty()) return {};

  DottedKeys shared = by_scenario.begin()->second;
  for (const auto& entry : by_scenario) keep_keys_among(shared, entry.second);
  FixedKeys fixed{by_top_level_key(shared)};
  for (auto& [name, keys] : by_scenario) {
    std::erase_if(keys, [&](const Fact& key) { return std::ranges::count(shared, key) > 0; });
    if (!keys.empty()) fixed.own.emplace_back(name, by_top_level_key(keys));
  }
  return fixed;
}

}  // namespace cubesim::html
