// One run, and its forms.
#include "api/commands/timeline.h"
#include "api/contents.h"
#include "api/output/pending_file.h"
#include "models/base/interruption.h"
#include "models/scenario/steps/steps.h"
#include "models/scenario/writer.h"
#include "plots/html/run_report.h"
#include "plots/json/result_json.h"
#include "plots/json/study_json.h"
#include "plots/terminal/advice_table.h"
#include "plots/terminal/summary.h"
#include "plots/trace/chrome_trace.h"
#include "sim/recording/record.h"
#include "sim/simulate.h"
#include "sim/studies/advice.h"

namespace cubesim::api {
namespace {

RecordedRun recorded_again(const Scenario& scenario, const Flags& flags, const TimelineScope& usual) {
  const Options options = options_from(flags, {"trace-window", "trace-cores", "trace-limit"});
  return record(plan(scenario), chosen_timeline(options, usual));
}

}  // namespace

Run run_holding(Run::Contents contents) { return Run(std::make_shared<const Run::Contents>(std::move(contents))); }

Prediction Run::prediction() const {
  const Result& result = contents_->result;
  Prediction plain{{}, result.summary.bound, result.warnings, yaml(), json()};
  for (const Figure& figure : result.summary.figures) plain.summary.emplace(figure.key, figure.value);
  if (result.expected_error) plain.expected_error_pct = expected_error_pct(*result.expected_error);
  return plain;
}

std::string Run::summary_json() const { return cubesim::summary_json(contents_->result.summary); }

std::string Run::json() const {
  const std::string plain = result_json(contents_->result);
  return contents_->advice.empty() ? plain : with_advice_json(plain, contents_->advice);
}

std::string Run::text(bool details) const {
  std::string lines = (details ? summary_text : brief_text)(contents_->result);
  for (const Advice& advice : contents_->advice) lines += '\n' + advice_text(advice, details);
  return lines;
}

std::string Run::yaml() const { return to_yaml(contents_->result.scenario); }

std::optional<std::string> Run::step() const {
  const std::optional<StepContext>& context = contents_->given.context;
  return context ? std::optional(steps_of(*context->steps)->steps[context->step].name) : std::nullopt;
}

std::string Run::html(const Flags& flags) const {
  const RecordedRun recorded = recorded_again(contents_->given, flags, report_scope(1));
  return run_report({&recorded, 1}, contents_->advice);
}

std::optional<std::string> Run::save_trace(const std::string& path, const Flags& flags) const {
  PendingFile file(path, "--trace");
  const RecordedRun recorded = recorded_again(contents_->given, flags, {});
  write_chrome_trace(file.stream(), recorded, [](double /*share*/) { stop_if_interrupted(); });
  file.commit();
  return trace_notice(recorded);
}

Run simulate(const Document& document, const Flags& flags) {
  const Options options = options_from(flags, {"advise", "jobs"});
  const PoolOptions pool{.workers = worker_count(options)};
  const ScenarioDocument& written = document.contents().document;
  Run::Contents contents{written.scenario()};
  contents.result = cubesim::simulate(contents.given);
  if (options.has("advise")) contents.advice.push_back(advise(written, contents.result, pool));
  return run_holding(std::move(contents));
}

Prediction run(const Document& document) { return simulate(document).prediction(); }

}  // namespace cubesim::api
