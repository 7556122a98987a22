#include "cli/runs.h"
#include "cli/study_options.h"
#include "plots/html/run_report.h"
#include "plots/json/result_json.h"
#include "plots/json/study_json.h"
#include "plots/terminal/advice_table.h"
#include "plots/terminal/summary.h"
#include "sim/studies/advice.h"

namespace cubesim {
namespace {

constexpr Option kAdviseOption{"advise", "", "Also simulate each change that applies, and list what it would gain"};
constexpr Option kDetailsOption{"details", "",
                                "Show every pipe, all traffic and the critical path, and all of the advice"};

Advice advice_for(const ScenarioDocument& document, const Result& result, const Arguments& arguments) {
  ProgressBar bar("Trying changes");
  return advise(document, result, pool_options(arguments, bar));
}

std::string run_json(const std::vector<RecordedRun>& runs, bool is_alone, const std::vector<Advice>& advice) {
  const std::string text = is_alone ? result_json(runs.front().result) : results_json(results_of(runs));
  return advice.empty() ? text : with_advice_json(text, advice);
}

void run_files(const Arguments& arguments) {
  const Inputs inputs = read_inputs_to_run(arguments);
  std::vector<Scenario> scenarios(inputs.documents.size());
  Failures failures(scenarios.size());
  for (std::size_t i = 0; i < scenarios.size(); ++i)
    failures.attempt(i, [&] { scenarios[i] = inputs.documents[i].scenario(); });
  Outputs outputs(inputs.files);
  std::ostream* json = outputs.open(arguments, kJsonOption.name);
  std::ostream* html = outputs.open(arguments, kHtmlOption.name);

  const std::vector<RecordedRun> runs = run_scenarios(scenarios, arguments, outputs, failures);
  if (runs.empty()) failures.finish("");
  const bool details = arguments.has(kDetailsOption.name);
  const bool advises = arguments.has(kAdviseOption.name);
  std::vector<Advice> advice;
  auto run = runs.begin();
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    if (failures.has(i)) continue;
    outputs.terminal() << (run == runs.begin() ? "" : "\n") << (details ? summary_text : brief_text)(run->result);
    if (advises) {
      advice.push_back(advice_for(inputs.documents[i], run->result, arguments));
      outputs.terminal() << '\n' << advice_text(advice.back(), details);
    }
    ++run;
  }
  const auto has_advice = [](const RecordedRun& one) { return one.result.lines.empty(); };  // Source is not rewritten.
  if (!advises && std::ranges::any_of(runs, has_advice)) {
    outputs.terminal() << "\nAdd --advise to see what would make it faster"
                       << (details ? ".\n" : ", or --details for every figure.\n");
  } else if (!advises && html == nullptr) {
    outputs.terminal() << "\nAdd --html PATH to see the source with each line's time beside it.\n";
  }
  if (json != nullptr) *json << run_json(runs, scenarios.size() == 1, advice);
  if (html != nullptr) *html << run_report(runs, advice);
  if (failures.any())
    failures.finish(outputs.commit_new_files() ? ", so the earlier output files were not replaced" : "");
  outputs.commit();
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Simulate scenarios, and show how long each takes and what limits it",
          .operands = "FILE...",
          .options = with_run_options({kAdviseOption, kDetailsOption, kJobsOption}),
          .examples = {"cubesim run scenarios/k-stagger.yaml", "cubesim run scenarios/k-stagger.yaml --advise",
                       "cubesim run scenarios/k-stagger.yaml --set chip=Ascend910B4 --trace trace.json"},
          .run = run_files};
}

}  // namespace cubesim
