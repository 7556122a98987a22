#include "sim/studies/validate.h"

#include <fmt/format.h>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/study_options.h"
#include "plots/html/study_reports.h"
#include "plots/json/study_json.h"
#include "plots/terminal/validation_tables.h"
#include "sim/trust/record.h"

namespace cubesim {
namespace {

Validation validate_with_progress(const Arguments& arguments, const std::vector<Scenario>& scenarios) {
  ProgressBar bar("Validating");
  return validate(scenarios, pool_options(arguments, bar));
}

void run_validate(const Arguments& arguments) {
  const Inputs inputs = read_inputs(arguments);
  std::vector<Scenario> scenarios = measured_scenarios(inputs);
  if (arguments.has("skip-low")) {
    std::erase_if(scenarios, [](const Scenario& one) { return one.measured->confidence == Confidence::kLow; });
    if (scenarios.empty()) refuse_option("skip-low", "every scenario is of low confidence", "Leave the option out");
  }
  Outputs outputs(inputs.files);
  std::ostream* json = outputs.open(arguments, "json");
  std::ostream* html = outputs.open(arguments, "html");
  std::ostream* markdown = outputs.open(arguments, "markdown");
  std::ostream* record = outputs.open(arguments, "record");

  const Validation validation = validate_with_progress(arguments, scenarios);
  outputs.terminal() << validation_text(validation);
  if (validation.scenarios.empty()) {
    throw InputError(scenarios.front().source.document, "", "no scenario could run",
                     "`cubesim run` names the line at fault");
  }
  if (!validation.failed.empty()) {
    print_warning(fmt::format("{} of {} scenarios could not run", validation.failed.size(), scenarios.size()));
  }
  if (json != nullptr) *json << validation_json(validation);
  if (html != nullptr) *html << validation_report(validation);
  if (markdown != nullptr) *markdown << validation_markdown(validation);
  if (record != nullptr) *record << record_text(make_record(scenarios, validation));
  outputs.commit();
}

}  // namespace

Command validate_command() {
  return {
      .name = "validate",
      .summary = "Set predictions beside measurements, and sum up the errors",
      .operands = "DIR_OR_FILE...",
      .options = {kSetOption,
                  kAllowSourceOption,
                  kOnlyOption,
                  {"skip-low", "", "Leave out the scenarios of low confidence"},
                  kJobsOption,
                  kJsonOption,
                  kHtmlOption,
                  kMarkdownOption,
                  {"record", "PATH", "Write the errors and what the scenarios cover, as scripts/refit builds them in"}},
      .examples = {"cubesim validate scenarios/silicon/k-stagger.yaml",
                   "cubesim validate scenarios/silicon --json errors.json"},
      .run = run_validate};
}

}  // namespace cubesim
