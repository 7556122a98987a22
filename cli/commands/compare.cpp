#include "api/commands/comparing.h"
#include "cli/runs.h"
#include "plots/html/run_report.h"
#include "plots/json/result_json.h"

namespace cubesim {
namespace {

constexpr Option kToggleOption{"toggle", "KEY[=V1,V2,...]", "Run with a key off and on, or with each of its values",
                               true};
constexpr Option kLibraryOption{"library", "", "Also run each scenario as the vendor's library would"};

void compare_files(const Arguments& arguments) {
  const Inputs inputs = read_inputs_to_run(arguments);
  const auto [scenarios, group_size] = compared_scenarios(inputs.documents, arguments);
  Outputs outputs(inputs.files);
  std::ostream* json = outputs.open(arguments, kJsonOption.name);
  std::ostream* html = outputs.open(arguments, kHtmlOption.name);

  Failures none_to_spare;
  const std::vector<RecordedRun> runs = run_scenarios(scenarios, arguments, outputs, none_to_spare);
  const std::vector<Result> results = results_of(runs);
  outputs.terminal() << comparisons_text(results, group_size);
  if (json != nullptr) *json << results_json(results);
  if (html != nullptr) *html << comparison_report(runs, group_size);
  outputs.commit();
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Show a kernel beside the library's, with and without a toggle, or beside others",
          .operands = "FILE...",
          .options = with_run_options({kToggleOption, kLibraryOption}),
          .examples = {"cubesim compare scenarios/k-stagger.yaml",
                       "cubesim compare scenarios/k-stagger.yaml --toggle k_stagger",
                       "cubesim compare scenarios/k-stagger.yaml --toggle chip=910B1,910B4 --html report.html",
                       "cubesim compare scenarios/silicon/k-stagger.yaml"},
          .run = compare_files};
}

}  // namespace cubesim
