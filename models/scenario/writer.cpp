#include "models/scenario/writer.h"

#include "models/input/yaml_writer.h"
#include "models/scenario/keys.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {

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
