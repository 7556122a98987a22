#include "plots/text/step_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr std::size_t kMostStepRows = 32;

void add_to_row(StepRow& row, const StepRow& more) {
  row.steps += more.steps;
  row.time += more.time;
  row.to_win += more.to_win;
  row.fixed += more.fixed;
  row.is_simulated |= more.is_simulated;
  row.measured = row.measured && more.measured ? std::optional(*row.measured + *more.measured) : std::nullopt;
  row.hits += more.hits;
  row.reads += more.reads;
  if (more.longest->duration() > row.longest->duration()) row.longest = more.longest;
}

std::vector<StepRow> rows_by_kind(const StepsResult& list) {
  std::vector<StepRow> rows;
  std::map<std::string, std::size_t> places;
  for (const StepRow& step : rows_in_order(list)) {
    const auto [place, is_new] = places.try_emplace(step.kind, rows.size());
    is_new ? rows.push_back(step) : add_to_row(rows[place->second], step);
  }
  for (StepRow& row : rows) {
    if (row.steps > 1) row.name = fmt::format("{} +{}", row.longest->name, row.steps - 1);
  }
  std::ranges::stable_sort(rows, std::greater{}, &StepRow::time);
  return rows;
}

double share_of_whole(const Result& result, Microseconds in_one_repeat) {
  return ratio(in_one_repeat * static_cast<double>(result.list.value().repeat), result.duration());
}

std::map<std::string, Microseconds> total_times(const StepsResult& list) {
  std::map<std::string, Microseconds> times;
  for (const StepResult& step : list.steps) times[step.name] = step.duration() * static_cast<double>(list.repeat);
  return times;
}

}  // namespace

bool is_long(const StepsResult& list) { return list.steps.size() > kMostStepRows; }

std::vector<StepRow> rows_in_order(const StepsResult& list) {
  std::vector<StepRow> rows;
  for (const StepResult& step : list.steps) {
    const double reads = step.summary["gm_to_l1_bytes"] + step.summary["gm_to_ub_bytes"];
    rows.push_back({step.name, step.kind, step.is_simulated, 1, step.duration(), step.to_win(),
                    step.is_simulated ? Microseconds{} : step.duration(), step.measured,
                    reads * step.summary["l2_hit_rate"], reads, &step});
  }
  return rows;
}

std::vector<StepRow> main_rows(const StepsResult& list) {
  if (!is_long(list)) return rows_in_order(list);
  std::vector<StepRow> rows = rows_by_kind(list);
  if (rows.size() <= kMostStepRows) return rows;
  StepRow& rest = rows[kMostStepRows - 1];
  for (const StepRow& row : std::span(rows).subspan(kMostStepRows)) add_to_row(rest, row);
  rest.name = fmt::format("{} others", rest.steps);
  rest.kind = fmt::format("{} kinds", rows.size() - kMostStepRows + 1);

  rest.longest = nullptr;
  rows.resize(kMostStepRows);
  return rows;
}

Grid step_grid(const Result& result, std::span<const StepRow> rows) {
  Grid grid{{{"Step"},
             {"What"},
             {"time", Align::kRight},
             {"share", Align::kRight},
             {"bound"},
             {"L2 hits", Align::kRight},
             {"could win", Align::kRight}}};
  if (std::ranges::any_of(rows, [](const StepRow& row) { return row.measured.has_value(); }))
    grid.columns.push_back({"measured", Align::kRight});
  for (const StepRow& row : rows) {
    std::vector<std::string>& cells = grid.rows.emplace_back(std::vector<std::string>{
        row.name, row.steps == 1 && row.kind == row.name ? "not simulated" : row.kind, to_text(row.time),
        percent_text(share_of_whole(result, row.time)), row.longest != nullptr ? row.longest->summary.bound : "",
        row.reads > 0 ? fmt::format("{:.0f}%", 100 * row.hits / row.reads) : "",
        row.is_simulated ? to_text(row.to_win) : ""});
    if (row.measured) cells.push_back(to_text(*row.measured));
  }
  return grid;
}

Grid step_comparison_grid(std::span<const Result> results, std::span<const std::string> names) {
  if (!std::ranges::all_of(results, [](const Result& result) { return result.list.has_value(); })) return {};
  Grid grid{{{"Step, all repeats"}}};
  std::vector<std::map<std::string, Microseconds>> times;
  std::vector<std::pair<std::string, double>> steps;  // With the largest change.
  for (std::size_t run = 0; run < results.size(); ++run) {
    grid.columns.push_back({names[run], Align::kRight});
    for (const StepResult& step : results[run].list.value().steps) {
      if (std::ranges::none_of(times, [&](const auto& earlier) { return earlier.contains(step.name); }))
        steps.emplace_back(step.name, 0);
    }
    times.push_back(total_times(results[run].list.value()));
  }
  const auto time_of = [&](std::size_t run, const std::string& step) {
    return times[run].contains(step) ? times[run].at(step) : Microseconds{};
  };
  if (steps.size() > kMostStepRows) {
    for (auto& [step, change] : steps) {
      for (std::size_t run = 1; run < times.size(); ++run)
        change = std::max(change, std::abs((time_of(run, step) - time_of(0, step)).count));
    }
    std::ranges::stable_sort(steps, std::greater{}, [](const auto& step) { return step.second; });
    steps.resize(kMostStepRows);
    grid.columns.front().title = "Steps that change most";
  }
  for (const auto& [step, change] : steps) {
    std::vector<std::string>& cells = grid.rows.emplace_back(1, step);
    for (const auto& run : times) cells.push_back(run.contains(step) ? to_text(run.at(step)) : "");
  }
  return grid;
}

std::string steps_sentences(const Result& result) {
  const StepsResult& list = result.list.value();
  std::vector<StepRow> rows = is_long(list) ? rows_by_kind(list) : rows_in_order(list);
  std::erase_if(rows, [](const StepRow& row) { return !row.is_simulated; });
  if (rows.empty()) return "No step is simulated.";
  const auto called = [](const StepRow& row) { return row.steps > 1 ? row.kind : row.name; };
  const StepRow& longest = *std::ranges::max_element(rows, {}, &StepRow::time);
  const StepRow& best = *std::ranges::max_element(rows, {}, &StepRow::to_win);
  Microseconds to_win;
  for (const StepRow& row : rows) to_win += row.to_win;
  std::string text = fmt::format(
      "Of what is simulated, {} takes the longest: {} of the time, bound by {}. With every step at the floor that the "
      "chip's peaks allow, {} could be won, and {} has the most of that, {}.",
      called(longest), percent_text(share_of_whole(result, longest.time)), longest.longest->summary.bound,
      percent_text(share_of_whole(result, to_win)), called(best), percent_text(share_of_whole(result, best.to_win)));
  if (list.fixed > Microseconds{})
    text +=
        fmt::format(" {} of the time is fixed, and not simulated.", percent_text(ratio(list.fixed, result.duration())));
  return text;
}

std::string measured_steps_sentence(const StepsResult& list) {
  std::int64_t steps = 0;
  Microseconds simulated;
  Microseconds measured;
  Microseconds errors;
  for (const StepResult& step : list.steps) {
    if (!step.is_simulated || !step.measured) continue;
    ++steps;
    simulated += step.duration();
    measured += *step.measured;
    errors += {std::abs((step.duration() - *step.measured).count)};
  }
  if (steps == 0) return "";
  return fmt::format(
      "The simulated steps that were measured ({}) take {}, against {} on silicon: {}. Their absolute errors add up to "
      "{} of that.",
      steps, to_text(simulated), to_text(measured), change_text(ratio(simulated, measured) - 1),
      percent_text(ratio(errors, measured)));
}

std::string step_change_sentence(const StepsResult& baseline, const StepsResult& other) {
  std::map<std::string, std::pair<Microseconds, Microseconds>> times;
  for (const auto& [step, time] : total_times(baseline)) times[step].first = time;
  for (const auto& [step, time] : total_times(other)) times[step].second = time;
  const auto& [step, pair] = *std::ranges::max_element(
      times, {}, [](const auto& one) { return std::abs((one.second.second - one.second.first).count); });
  if (pair.first == pair.second) return " No step changes.";
  return fmt::format(" The step that changes most is {}, from {} to {} over all repeats.", step, to_text(pair.first),
                     to_text(pair.second));
}

}  // namespace cubesim
