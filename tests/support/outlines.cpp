#include "tests/support/outlines.h"

#include "models/scenario/document.h"

namespace cubesim {

RunOutline outline_with(const NamedFigures& figures) {
  Summary summary = summarize(Chip{}, RunCounters{});
  for (Figure& figure : summary.figures) {
    const auto found = figures.find(std::string(figure.key));
    figure.value = found == figures.end() ? 0 : found->second;
  }
  return {summary};
}

Scenario measured_scenario(const std::string& name, const Measured& measured) {
  Scenario scenario = parse_scenario("{chip: Ascend910B1, matmul: {m: 64, n: 64, k: 64}}");
  scenario.name = name;
  scenario.measured = measured;
  return scenario;
}

}  // namespace cubesim
