#include <fmt/format.h>

#include "api/commands/sweeping.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/study_options.h"
#include "plots/csv/sweep_csv.h"
#include "plots/html/study_reports.h"
#include "plots/json/study_json.h"
#include "plots/terminal/sweep_table.h"

namespace cubesim {
namespace {

// The first output that is a file has the journal beside it.
std::optional<std::string> journaled_output(const Arguments& arguments) {
  for (const std::string_view option : {"csv", "json", "html"}) {
    if (auto path = arguments.value(option); path && partial_path(*path)) return path;
  }
  return std::nullopt;
}

Sweep resume_sweep(const SweepPoints& points, const std::string& partial, const PoolOptions& pool) {
  SweepJournal journal(partial);
  SweepOutcome outcome = run_sweep(points, &journal, pool);
  if (outcome.resumed > 0) print_note(fmt::format("Points resumed from {}: {}", partial, outcome.resumed));
  if (const std::size_t stale = journal.earlier_rows() - outcome.resumed; stale > 0) {
    print_note(
        fmt::format("Points in {} that were not used, since the sweep or cubesim has changed: {}", partial, stale));
  }
  return std::move(outcome.sweep);
}

Sweep sweep_with_progress(const Arguments& arguments, const SweepPoints& points,
                          const std::optional<std::string>& journaled) {
  ProgressBar bar("Sweeping");
  const PoolOptions pool = pool_options(arguments, bar);
  return journaled ? resume_sweep(points, partial_path(*journaled).value(), pool)
                   : run_sweep(points, nullptr, pool).sweep;
}

void run_sweep_command(const Arguments& arguments) {
  const Inputs inputs = read_inputs(arguments);
  const SweepPoints points = swept_points(inputs.documents, arguments);
  Outputs outputs(with_varied_files(inputs.files, points.axes()));
  std::ostream* csv = outputs.open(arguments, "csv");
  std::ostream* json = outputs.open(arguments, "json");
  std::ostream* html = outputs.open(arguments, "html");

  const std::optional<std::string> journaled = journaled_output(arguments);
  const Sweep sweep = sweep_with_progress(arguments, points, journaled);
  if (ran_no_point(sweep)) {
    outputs.terminal() << sweep_text(sweep, true);
    if (journaled) remove_partial(*journaled);
    refuse_sweep(sweep);
  }
  if (csv != nullptr) write_sweep_csv(*csv, sweep);
  if (json != nullptr) write_sweep_json(*json, sweep);
  if (html != nullptr) *html << sweep_report(sweep, [&](const SweepRow& row) { return points.scenario(row.point); });
  outputs.terminal() << sweep_text(sweep, csv != nullptr || json != nullptr);
  std::ranges::for_each(sweep_warnings(sweep), print_warning);
  outputs.commit();
  if (journaled) remove_partial(*journaled);
}

}  // namespace

Command sweep_command() {
  Option vary = kVaryOption;
  vary.required = true;
  return {.name = "sweep",
          .summary = "Simulate every combination of some keys' values",
          .operands = "FILE...",
          .options =
              with_source_options({vary,
                                   kSetOption,
                                   kOnlyOption,
                                   kStepOption,
                                   kJobsOption,
                                   {"shard", "I/N", "Take every Nth point, starting with the Ith; I runs from 1 to N"},
                                   {"csv", "PATH", "Write a row for each point"},
                                   kJsonOption,
                                   kHtmlOption}),
          .examples = {"cubesim sweep scenarios/silicon/k-stagger.yaml --vary matmul.k=1024..4096:x2 --csv k.csv"},
          .run = run_sweep_command};
}

}  // namespace cubesim
