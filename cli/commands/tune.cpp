#include <algorithm>

#include "api/commands/tuning.h"
#include "cli/outputs.h"
#include "cli/study_options.h"
#include "models/scenario/writer.h"
#include "plots/html/study_reports.h"

namespace cubesim {
namespace {

// Adds the files that it reads to `files`.
std::vector<ScenarioDocument> candidates_in_files(const Arguments& arguments, std::vector<std::string>& files) {
  std::vector<ScenarioDocument> candidates;
  for (const std::string& path : arguments.values("candidates")) {
    files.push_back(path);
    for (const ScenarioDocument& candidate : read_documents(path)) {
      std::ranges::move(candidate.chip_files(), std::back_inserter(files));
      candidates.push_back(candidate);
    }
  }
  return candidates;
}

Tuning tune_with_progress(const TuningTask& task) {
  ProgressBar bar("Tuning");
  return run_tuning(task,
                    [&](double share, std::size_t done) { bar.update(share, std::to_string(done) + " simulated"); });
}

void tune_file(const Arguments& arguments) {
  Inputs inputs = read_inputs(arguments);
  const ScenarioDocument& document = inputs.only_document();
  const TuningTask task =
      tuning_task(document, candidates_in_files(arguments, inputs.files), arguments, {print_note, print_warning});
  Outputs outputs(with_varied_files(inputs.files, task.axes));
  std::ostream* out = outputs.open(arguments, "out");
  std::ostream* json = outputs.open(arguments, kJsonOption.name);
  std::ostream* html = outputs.open(arguments, kHtmlOption.name);

  const Tuning tuning = tune_with_progress(task);
  std::ranges::for_each(tuning_warnings(tuning), print_warning);
  outputs.terminal() << tuning_outcome_text(task, tuning);
  if (out != nullptr) *out << to_yaml(tuning.best.front().result.scenario);
  if (json != nullptr) *json << tuning_json(tuning);
  if (html != nullptr) *html << tuning_report(tuning);
  outputs.commit();
}

}  // namespace

Command tune_command() {
  return {.name = "tune",
          .summary = "Search what a scenario leaves open for the fastest kernel",
          .operands = "FILE",
          .options = with_source_options(
              {kVaryOption,
               kSetOption,
               kOnlyOption,
               kStepOption,
               kJobsOption,
               {"trials", "N", "Simulate at most this many candidates; 500 by default"},
               {"budget", "SECONDS", "End after this long with the best so far; 60 by default"},
               {"try", "KEY=VALUE;...", "A candidate of your own: the scenario with these keys changed", true},
               {"candidates", "FILE", "Candidates of your own: scenarios of the same task", true},
               {"top", "N", "Show this many of the best kernels that differ; 5 by default"},
               {"out", "PATH", "Save the winner as a scenario"},
               kJsonOption,
               kHtmlOption}),
          .examples = {"cubesim tune scenarios/minimal.yaml --trials 40 --out best.yaml",
                       "cubesim tune scenarios/kernels/step5.yaml --vary constants.TM=64,128"},
          .run = tune_file};
}

}  // namespace cubesim
