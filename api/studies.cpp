// The calls that make many runs.
#include <algorithm>
#include <sstream>

#include "api/commands/comparing.h"
#include "api/commands/importing.h"
#include "api/commands/selection.h"
#include "api/commands/sweeping.h"
#include "api/commands/tuning.h"
#include "api/contents.h"
#include "models/input/yaml_writer.h"
#include "plots/csv/sweep_csv.h"
#include "plots/html/run_report.h"
#include "plots/html/study_reports.h"
#include "plots/json/result_json.h"
#include "plots/json/study_json.h"
#include "plots/terminal/sweep_table.h"
#include "sim/recording/record.h"
#include "sim/simulate.h"

namespace cubesim::api {
namespace {

// Notes head the text, as they do on a terminal.
Remarks remarks_into(Report& report) {
  return {.note = [&report](std::string_view note) { report.text += "note: " + std::string(note) + '\n'; },
          .warning = [&report](std::string_view warning) { report.warnings.emplace_back(warning); }};
}

void require_flag(const Options& options, const std::string& flag) {
  if (!options.has(flag)) refuse_option(flag, "this is missing", "Give it a value");
}

std::string comparison_html(const ComparedScenarios& compared) {
  std::vector<RecordedRun> runs;
  runs.reserve(compared.scenarios.size());
  for (const Scenario& scenario : compared.scenarios)
    runs.push_back(record(plan(scenario), report_scope(compared.scenarios.size())));
  return comparison_report(runs, compared.group_size);
}

Run tuned_run(const TunedKernel& kernel) { return run_holding({kernel.result.scenario, kernel.result}); }

ImportReport import_stream(std::istream& csv, const std::string& file_name, const Flags& flags) {
  const Options options = options_from(flags, {"chip", "steps", "all", "lines", "confidence", "top", "jobs"});
  require_flag(options, "chip");
  ImportReport report;
  const ImportOutcome outcome =
      run_import(csv, file_name, options, remarks_into(report), {.workers = worker_count(options)});
  report.text += outcome.text;
  report.yaml = outcome.yaml();
  for (const Node& scenario : outcome.scenarios)
    report.json += (report.json.empty() ? "" : ",\n") + json_line(scenario);
  report.json = '[' + report.json + "]\n";
  return report;
}

}  // namespace

ComparisonReport compare(const std::vector<Document>& documents, const Flags& flags) {
  const ComparedScenarios compared =
      compared_scenarios(documents_in(documents), options_from(flags, {"toggle", "library"}));
  ComparisonReport report;
  std::vector<Result> results;
  for (const Scenario& scenario : compared.scenarios) {
    const Result& result = results.emplace_back(cubesim::simulate(scenario));
    report.runs.push_back(run_holding({scenario, result}));
    for (const std::string& warning : result.warnings) report.warnings.push_back(scenario.name + ": " + warning);
  }
  report.group_size = compared.group_size;
  report.text = comparisons_text(results, compared.group_size);
  report.json = results_json(results);
  report.html = [compared] { return comparison_html(compared); };
  return report;
}

SweepReport sweep(const std::vector<Document>& documents, const Flags& flags) {
  const Options options = options_from(flags, {"vary", "shard", "jobs"});
  require_flag(options, "vary");
  const SweepPoints points = swept_points(documents_in(documents), options);
  const auto swept =
      std::make_shared<const Sweep>(run_sweep(points, nullptr, {.workers = worker_count(options)}).sweep);
  if (ran_no_point(*swept)) refuse_sweep(*swept);
  std::ostringstream json;
  std::ostringstream csv;
  write_sweep_json(json, *swept);
  write_sweep_csv(csv, *swept);
  const auto html = [points, swept] {
    return sweep_report(*swept, [&](const SweepRow& row) { return points.scenario(row.point); });
  };
  return {{sweep_text(*swept, true), json.str(), sweep_warnings(*swept), html}, csv.str()};
}

TuningReport tune(const std::vector<Document>& documents, const Flags& flags, const std::vector<Document>& candidates) {
  const Options options = options_from(flags, {"vary", "try", "trials", "budget", "top", "jobs"});
  Report report;
  const TuningTask task = tuning_task(only_document_of(documents_in(documents), ""),
                                      candidates.empty() ? std::vector<ScenarioDocument>() : documents_in(candidates),
                                      options, remarks_into(report));
  const auto tuning = std::make_shared<const Tuning>(run_tuning(task));
  report.text += tuning_outcome_text(task, *tuning);
  report.json = tuning_json(*tuning);
  report.warnings = tuning_warnings(*tuning);
  report.html = [tuning] { return tuning_report(*tuning); };
  std::vector<Run> best;
  std::ranges::transform(tuning->best, std::back_inserter(best), tuned_run);
  return {std::move(report),           std::move(best),
          tuned_run(tuning->baseline), tuning->library ? std::optional(tuned_run(*tuning->library)) : std::nullopt,
          tuning->lower_bound.count,   tuning->is_exhaustive};
}

ImportReport import_profile(const std::string& path, const Flags& flags) {
  std::ifstream file = open_profile(path);
  return import_stream(file, path, flags);
}

ImportReport import_profile_text(const std::string& csv, const Flags& flags) {
  std::istringstream text(csv);
  return import_stream(text, "profile.csv", flags);
}

}  // namespace cubesim::api
