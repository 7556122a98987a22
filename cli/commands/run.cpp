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

constexpr Option kAdviseOption{"advise", "", "Also simulate each toggle that applies, and list what it would gain"};

Advice advice_for(const ScenarioDocument& document, const Result& result, const Arguments& arguments) {
  ProgressBar bar("Trying toggles");
  return advise(document, result, pool_options(arguments, bar));
}

std::string run_json(const std::vector<RecordedRun>& runs, const std::vector<Advice>& advice) {
  const std::string text = runs.size() == 1 ? result_json(runs.front().result) : results_json(results_of(runs));
  return advice.empty() ? text : with_advice_json(text, advice);
}

void run_files(const Arguments& arguments) {
  const Inputs inputs = read_inputs_to_run(arguments);
  const std::vector<Scenario> scenarios = inputs.scenarios();
  Outputs outputs(inputs.files);
  std::ostream* json = outputs.open(arguments, kJsonOption.name);
  std::ostream* html = outputs.open(arguments, kHtmlOption.name);

  const std::vector<RecordedRun> runs = run_scenarios(scenarios, arguments, outputs);
  std::vector<Advice> advice;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    outputs.terminal() << (i > 0 ? "\n" : "") << summary_text(runs[i].result);
    if (!arguments.has(kAdviseOption.name)) continue;
    advice.push_back(advice_for(inputs.documents[i], runs[i].result, arguments));
    outputs.terminal() << '\n' << advice_text(advice.back());
  }
  if (json != nullptr) *json << run_json(runs, advice);
  if (html != nullptr) *html << run_report(runs, advice);
  outputs.commit();
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Simulate scenarios, and show how long each takes and what limits it",
          .operands = "FILE...",
          .options = with_run_options({kAdviseOption, kJobsOption}),
          .examples = {"cubesim run scenarios/k-stagger.yaml", "cubesim run scenarios/k-stagger.yaml --advise",
                       "cubesim run scenarios/k-stagger.yaml --set chip=Ascend910B4 --trace trace.json"},
          .run = run_files};
}

}  // namespace cubesim
