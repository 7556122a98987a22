#include "models/scenario/writer.h"

#include <algorithm>
#include <map>

#include "models/input/yaml_writer.h"
#include "models/scenario/keys.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {

namespace {

Node keys_node(const Operator& workload) {
  Node keys = map_node();
  workload.write(keys);
  return keys;
}

bool reads_as(const Node& keys, const Family& family, const std::string& text) {
  try {
    Field::Places places;
    return keys.find(family.name) != nullptr && json_line(keys_node(*family.read({keys, "", places}))) == text;
  } catch (const InputError&) {
    return false;
  }
}

// `map` is `keys` or a part of it.
void drop_needless_keys(Node& map, const Node& keys, const Family& family, const std::string& text) {
  for (std::size_t index = map.children.size(); index-- > 0;) {
    Node entry = std::move(map.children[index]);
    const auto next = map.children.erase(map.children.begin() + static_cast<std::ptrdiff_t>(index));
    if (reads_as(keys, family, text)) continue;
    Node& kept = *map.children.insert(next, std::move(entry));
    if (kept.kind == Node::Kind::kMap) drop_needless_keys(kept, keys, family, text);
  }
}

}  // namespace

Node short_steps_node(const Scenario& list) {
  Node root = scenario_node(list);
  std::map<const Operator*, Node> shortened;
  auto map = root.find(StepsOperator::kName)->children.begin();
  for (const Step& step : steps_of(*list.workload)->steps) {
    std::vector<Node>& entries = (map++)->children;
    if (!step.workload) continue;
    const Node whole = keys_node(*step.workload);
    const auto [known, is_new] = shortened.try_emplace(step.workload.get(), whole);
    if (is_new) drop_needless_keys(known->second, known->second, step.workload->family(), json_line(whole));
    const auto first = std::ranges::find(entries, whole.children.front().key, &Node::key);
    entries.insert(entries.erase(first, first + std::ssize(whole.children)), known->second.children.begin(),
                   known->second.children.end());
  }
  return root;
}

Node scenario_node(Scenario scenario) {
  if (scenario.context) scenario = whole_list(std::move(scenario));
  Node root = map_node();
  write_keys(leading_keys(scenario), root);
  scenario.workload->write(root);
  if (scenario.measured) write_keys(measured_keys(*scenario.measured), root);
  return root;
}

std::string to_yaml(const Scenario& scenario) { return yaml_document(scenario_node(scenario)); }
std::string to_json_text(const Scenario& scenario) { return json_line(scenario_node(scenario)); }

}  // namespace cubesim
