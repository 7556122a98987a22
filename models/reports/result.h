// One run's outcome, with the scenario that it is of.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "models/isa/workload.h"
#include "models/reports/error_scale.h"
#include "models/results/line_cost.h"
#include "models/results/summary.h"
#include "models/scenario/scenario.h"

namespace cubesim {

// One step of a list. Its figures are the means over the repeats.
struct StepResult {
  std::string name;
  std::string kind;  // As Step::kind().
  bool is_simulated = false;
  Summary summary;
  Microseconds floor;  // What the chip's peaks allow; the whole time for a step that is not simulated.
  std::string floor_limit;
  std::optional<double> expected_error;
  std::optional<Microseconds> measured;
  std::vector<Tensor> tensors;
  std::shared_ptr<const SourceText> source;

  [[nodiscard]] Microseconds duration() const { return {summary["task_duration_us"]}; }
  [[nodiscard]] Microseconds to_win() const { return std::max(duration() - floor, Microseconds{}); }
};

struct LaunchSpan {
  std::size_t step = 0;
  std::int64_t repeat = 0;
  Cycles start;
  Cycles end;
};

struct StepsResult {
  std::vector<StepResult> steps;
  std::int64_t repeat = 1;
  Microseconds gaps;                 // These two are over all repeats.
  Microseconds fixed;                // The critical path leaves it out.
  std::vector<LaunchSpan> launches;  // In a very long run, only the first.
  // From here on, launches that repeat an earlier one took its result, so no events were observed.
  std::optional<Cycles> observed_until;
  std::int64_t simulated_launches = 0;

  [[nodiscard]] const StepResult& step_at(Cycles time) const {
    return steps[std::prev(std::ranges::upper_bound(launches, time, {}, &LaunchSpan::start))->step];
  }
};

struct Result {
  Scenario scenario;  // Resolved: see Plan.
  std::vector<Tensor> tensors;
  RunCounters counters;
  Summary summary;
  std::vector<std::string> warnings;
  // How far silicon may be from this time, as a share of it. Empty where nothing like it was measured.
  std::optional<double> expected_error;
  ErrorScale error_scale;
  std::optional<StepsResult> list;  // For `steps`, where the rest is the whole and `tensors` is empty.
  std::shared_ptr<const SourceText> source;
  std::vector<LineCost> lines;  // Of Ascend C.

  [[nodiscard]] Microseconds duration() const { return counters.task_duration / scenario.chip.clock; }
  [[nodiscard]] Cycles observed_time() const {
    return list && list->observed_until ? *list->observed_until : counters.task_duration;
  }
  // What an instruction which starts then refers to.
  [[nodiscard]] const std::vector<Tensor>& tensors_at(Cycles time) const {
    return list ? list->step_at(time).tensors : tensors;
  }
  [[nodiscard]] const SourceText& source_at(Cycles time) const {
    static const SourceText kUnknown;
    const auto& text = list ? list->step_at(time).source : source;
    return text ? *text : kUnknown;
  }
};

inline double difference_noise(const Result& one, const Result& other) {
  return difference_noise(one.error_scale, other.error_scale);
}

}  // namespace cubesim
