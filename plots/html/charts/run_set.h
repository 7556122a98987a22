// Runs that are drawn together, on one time axis.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "models/reports/recorded_run.h"
#include "plots/html/chart.h"

namespace cubesim::html {

struct NamedRun {
  const RecordedRun& recorded;
  const Result& result;
  std::string name;
  std::string tone;

  [[nodiscard]] double microseconds(Cycles time) const { return (time / result.scenario.chip.clock).count; }
  [[nodiscard]] std::int64_t nanoseconds(Cycles time) const;
  [[nodiscard]] std::string core_name(int core) const;  // "AIC 3"
};

struct RunSet {
  std::vector<NamedRun> runs;
  std::string time_axis;
  std::size_t runs_in_report = 1;

  // A report has a fixed room for each kind of detail, which its runs share. When one run has `items`, every how many
  // can be kept.
  [[nodiscard]] std::size_t stride(std::size_t items, std::size_t room) const;
  [[nodiscard]] Chart on_time_axis(Chart chart) const;
  [[nodiscard]] std::string panel_title(const NamedRun& run) const;  // Its name, duration and gain.
};

// To a thousandth, which keeps the file small.
double rounded(double value);

}  // namespace cubesim::html
