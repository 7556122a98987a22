#include "sim/studies/compare.h"

#include "cli/runs.h"
#include "models/input/text.h"
#include "plots/html/run_report.h"
#include "plots/json/result_json.h"
#include "plots/terminal/comparison.h"

namespace cubesim {
namespace {

constexpr Option kToggleOption{"toggle", "KEY[=V1,V2,...]", "Run with a key off and on, or with each of its values",
                               true};
constexpr Option kLibraryOption{"library", "", "Also run each scenario as the vendor's library would"};

void compare_files(const Arguments& arguments) {
  const std::vector<Toggle> toggles = parse_toggles(arguments.values(kToggleOption.name));
  const Inputs inputs = read_inputs_to_run(arguments);
  const bool asks_for_library = arguments.has(kLibraryOption.name);
  const bool is_alone = toggles.empty() && inputs.documents.size() == 1;
  std::vector<Scenario> scenarios;
  for (const ScenarioDocument& document : inputs.documents) {
    std::ranges::move(toggle_variants(document, toggles), std::back_inserter(scenarios));
    if (!asks_for_library && !is_alone) continue;
    if (std::optional<Scenario> library = library_variant(document)) {
      scenarios.push_back(std::move(*library));
    } else if (asks_for_library) {
      throw InputError({"--library"}, "",
                       in_quotes(document.name()) + " runs the library already, or is nothing that the library has",
                       "Leave the flag out");
    }
  }
  if (scenarios.size() < 2) {
    throw InputError({}, "", "one scenario has nothing to be compared with",
                     "Give another, or a toggle such as --toggle k_stagger");
  }
  Outputs outputs(inputs.files);
  std::ostream* json = outputs.open(arguments, kJsonOption.name);
  std::ostream* html = outputs.open(arguments, kHtmlOption.name);

  Failures none_to_spare;
  const std::vector<RecordedRun> runs = run_scenarios(scenarios, arguments, outputs, none_to_spare);
  const std::vector<Result> results = results_of(runs);
  // With toggles or the library, each scenario is its own baseline.
  const std::size_t per_table = results.size() / (toggles.empty() && !asks_for_library ? 1 : inputs.documents.size());
  for (std::size_t first = 0; first < results.size(); first += per_table) {
    outputs.terminal() << (first > 0 ? "\n" : "") << comparison_text(std::span(results).subspan(first, per_table));
  }
  if (json != nullptr) *json << results_json(results);
  if (html != nullptr) *html << comparison_report(runs, per_table);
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
