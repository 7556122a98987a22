// A list's steps as the rows of a table, and in sentences.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/reports/result.h"
#include "plots/text/grid.h"

namespace cubesim {

// One step, or all of one kind. Its times are those of one repeat.
struct StepRow {
  std::string name;
  std::string kind;
  bool is_simulated = false;
  std::int64_t steps = 0;
  Microseconds time;
  Microseconds to_win;
  Microseconds fixed;
  std::optional<Microseconds> measured;
  double hits = 0;  // Bytes, as is the next.
  double reads = 0;
  const StepResult* longest = nullptr;
};

std::vector<StepRow> rows_in_order(const StepsResult& list);
// In order for a short list. A long one has a row for each kind, the longest first, and a last one for the small ones.
std::vector<StepRow> main_rows(const StepsResult& list);
bool is_long(const StepsResult& list);

Grid step_grid(const Result& result, std::span<const StepRow> rows);
// Each run's time for the steps that differ most. It has no rows unless all are lists.
Grid step_comparison_grid(std::span<const Result> results, std::span<const std::string> names);

// Where the time goes and where it could be won.
std::string steps_sentences(const Result& result);
// How the simulated steps compare with their measurements. Empty without any.
std::string measured_steps_sentence(const StepsResult& list);
// The step that makes most of the difference between two lists.
std::string step_change_sentence(const StepsResult& baseline, const StepsResult& other);

}  // namespace cubesim
