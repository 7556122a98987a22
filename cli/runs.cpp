#include "cli/runs.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "api/output/pending_file.h"
#include "cli/progress.h"
#include "cli/trace_options.h"
#include "plots/profiler/profiler_csv.h"
#include "plots/trace/chrome_trace.h"
#include "sim/recording/record.h"
#include "sim/simulate.h"

namespace cubesim {
namespace {

constexpr Option kProfilerCsvOption{"csv", "DIR", "Write the vendor profiler's CSV files into a folder"};

struct PlannedRun {
  std::size_t index = 0;
  Plan plan;
  std::ostream* trace = nullptr;
  std::vector<std::ostream*> csv_files;
};

// Tells the files of several runs apart: "2-k-stagger-on". Empty for a lone run.
std::string file_label(const std::vector<Scenario>& scenarios, std::size_t index) {
  if (scenarios.size() == 1) return "";
  constexpr std::size_t kLongestName = 80;
  std::string label = std::to_string(index + 1) + "-";
  for (const char letter : scenarios[index].name.substr(0, kLongestName)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
      label += letter;
    } else if (label.back() != '-') {
      label += '-';
    }
  }
  if (label.back() == '-') label.pop_back();
  return label;
}

std::ostream& open_trace(std::filesystem::path path, const std::string& label, Outputs& outputs) {
  if (label.empty()) return outputs.open(path, kTraceOption.name);
  if (is_standard_output(path)) {
    refuse_option(kTraceOption.name, "several traces cannot go to standard output",
                  "Name a file, or pick a scenario with --only");
  }
  return outputs.open(path.replace_filename(path.stem().string() + "-" + label + path.extension().string()),
                      kTraceOption.name);
}

std::vector<std::ostream*> open_csv_files(std::filesystem::path folder, const std::string& label, Outputs& outputs) {
  outputs.make_folder(folder, kProfilerCsvOption.name);
  if (!label.empty()) outputs.make_folder(folder /= label, kProfilerCsvOption.name);
  std::vector<std::ostream*> files;
  files.reserve(kProfilerCsvNames.size());
  for (const std::string_view name : kProfilerCsvNames)
    files.push_back(&outputs.open(folder / name, kProfilerCsvOption.name));
  return files;
}

std::vector<PlannedRun> plan_runs(const std::vector<Scenario>& scenarios, const Arguments& arguments, Outputs& outputs,
                                  Failures& failures) {
  std::vector<PlannedRun> runs;
  for (const Scenario& scenario : scenarios) {
    const std::string label = file_label(scenarios, runs.size());
    PlannedRun& run = runs.emplace_back(PlannedRun{runs.size()});
    failures.attempt(run.index, [&] {
      run.plan = plan(scenario);
      check_instruction_limit(run.plan);
      if (arguments.has(kProfilerCsvOption.name) && run.plan.sequence && !scenario.context)
        refuse_option(kProfilerCsvOption.name, "these files describe one launch", "Pick a step with --step NAME");
    });
    if (failures.has(run.index)) continue;
    if (const auto path = arguments.value(kTraceOption.name)) run.trace = &open_trace(*path, label, outputs);
    if (const auto folder = arguments.value(kProfilerCsvOption.name))
      run.csv_files = open_csv_files(*folder, label, outputs);
  }
  return runs;
}

void write_run_files(const PlannedRun& planned, const RecordedRun& run, const std::string& prefix) {
  if (planned.trace != nullptr) {
    ProgressBar bar("Writing the trace");
    write_chrome_trace(*planned.trace, run, [&](double share) { bar.update(share); });
    if (const auto notice = trace_notice(run)) print_note(prefix + *notice);
  }
  if (planned.csv_files.empty()) return;
  const auto texts = profiler_csv_files(run.result);
  for (std::size_t i = 0; i < texts.size(); ++i) *planned.csv_files[i] << texts[i];
}

// A warning that every run has is printed once, and without a name.
void print_run_warnings(const std::vector<RecordedRun>& runs) {
  for (const RecordedRun& run : runs) {
    for (const std::string& warning : run.result.warnings) {
      const auto has_it = [&](const RecordedRun& other) {
        return std::ranges::count(other.result.warnings, warning) > 0;
      };
      if (!std::ranges::all_of(runs, has_it)) {
        print_warning(run.result.scenario.name + ": " + warning);
      } else if (&run == &runs.front()) {
        print_warning(warning);
      }
    }
  }
}

}  // namespace

std::vector<Option> with_run_options(std::vector<Option> first) {
  first.insert(first.end(), {kSetOption, kOnlyOption, kStepOption, kJsonOption, kHtmlOption, kProfilerCsvOption,
                             kTraceOption, kTraceWindowOption, kTraceCoresOption, kTraceLimitOption});
  return with_source_options(first);
}

Inputs read_inputs_to_run(const Arguments& arguments) {
  Inputs inputs = read_inputs(arguments);
  forget_changed_measurements(inputs.documents, arguments);
  return inputs;
}

std::vector<RecordedRun> run_scenarios(const std::vector<Scenario>& scenarios, const Arguments& arguments,
                                       Outputs& outputs, Failures& failures) {
  const bool traced = arguments.has(kTraceOption.name);
  const bool reported = arguments.has(kHtmlOption.name);
  const TimelineScope scope = timeline_scope(arguments, traced ? TimelineScope{} : report_scope(scenarios.size()));
  const std::vector<PlannedRun> planned_runs = plan_runs(scenarios, arguments, outputs, failures);
  const auto weight = [](const PlannedRun& run) {
    return 1 + static_cast<double>(run.plan.workload.estimated_instructions);
  };
  double total = 0;
  for (const PlannedRun& planned : planned_runs) total += weight(planned);

  ProgressBar bar("Simulating");
  std::vector<RecordedRun> runs;
  double done = 0;
  for (const PlannedRun& planned : planned_runs) {
    const std::string& name = planned.plan.scenario.name;
    const RunOptions options{
        .progress = [&](double share) { bar.update((done + share * weight(planned)) / total, name); }};
    options.progress(0);
    failures.attempt(planned.index, [&] {
      runs.push_back(traced || reported ? record(planned.plan, scope, options)
                                        : RecordedRun{simulate(planned.plan, options)});
    });
    if (failures.has(planned.index)) {
      outputs.close(planned.trace);
      for (const std::ostream* file : planned.csv_files) outputs.close(file);
      continue;
    }
    RecordedRun& run = runs.back();
    write_run_files(planned, run, scenarios.size() > 1 ? name + ": " : "");
    if (!reported) run.timeline = {};
    done += weight(planned);
  }
  print_run_warnings(runs);
  return runs;
}

}  // namespace cubesim
