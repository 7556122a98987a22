

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "models/scenario/plan.h"
#include "models/scenario/writer.h"
#include "sim/served_order.h"

namespace cubesim {
namespace {

constexpr Option kExpandOutOption{"out", "PATH", "Write the scenario there instead of to standard output"};

void expand_file(const Arguments& arguments) {
  const Inputs inputs = read_inputs(arguments);
  Outputs outputs(inputs.files);
  std::ostream& out = outputs.open(arguments.value(kExpandOutOption.name).value_or("-"), kExpandOutOption.name);
  std::string text;
  for (const Scenario& scenario : inputs.scenarios()) {
    const Plan planned = plan(scenario);
    for (const std::string& warning : planned.warnings) print_warning(warning);
    text += (text.empty() ? "" : "---\n") + to_yaml(expanded(in_served_order(planned)));
  }
  out << text;
  outputs.commit();
}

}  // namespace

Command expand_command() {
  return {.name = "expand",
          .summary = "Write a scenario as a kernel, instruction by instruction, as a starting point to edit",
          .operands = "FILE",
          .options = with_source_options({kExpandOutOption, kSetOption, kOnlyOption, kStepOption}),
          .examples = {"cubesim expand scenarios/k-stagger.yaml --out my-kernel.yaml"},
          .run = expand_file};
}

}  // namespace cubesim
