#include "sim/studies/advice.h"

#include <algorithm>
#include <map>

#include "sim/studies/batch.h"
#include "sim/studies/peak_time.h"
#include "sim/studies/toggles.h"
#include "sim/trust/record.h"

namespace cubesim {
namespace {

constexpr double kGainWorthCombining = 0.005;

using Combination = std::vector<ToggleChange>;

std::vector<RunOutline> simulate_combinations(const ScenarioDocument& document,
                                              const std::vector<Combination>& combinations,
                                              const PoolOptions& options) {
  const Job job = [&](std::size_t index) {
    ScenarioDocument changed = document;
    for (const ToggleChange& change : combinations[index]) changed = changed.with(change.key, change.value, "--advise");
    return simulate_encoded(changed.scenario());
  };
  std::vector<RunOutline> runs;
  for (const JobOutcome& outcome : run_jobs(combinations.size(), job, options)) runs.push_back(outline_of(outcome));
  return runs;
}

std::vector<std::string> settings_of(const Combination& combination) {
  std::vector<std::string> settings;
  for (const ToggleChange& change : combination) settings.push_back(change.key + '=' + change.value);
  return settings;
}

ToggleTrial trial_of(const Combination& combination, const Summary& summary, const Result& baseline) {
  const Microseconds duration{summary["task_duration_us"]};
  return {combination.size() == 1 ? combination.front().meaning : "These together", settings_of(combination), duration,
          1 - ratio(duration, baseline.duration()), summary.bound};
}

// Adds the gainers to the best one by one, and keeps each that the plan accepts and that gains more.
void add_combined_trial(Advice& advice, const std::multimap<double, ToggleChange, std::greater<>>& gainers,
                        const ScenarioDocument& document, const Result& baseline, const PoolOptions& options) {
  if (gainers.empty()) return;
  Combination kept{gainers.begin()->second};
  ToggleTrial best{.gain = gainers.begin()->first};
  for (const auto& [gain, change] : gainers) {
    if (std::ranges::count(kept, change.key, &ToggleChange::key) > 0) continue;
    Combination more = kept;
    more.push_back(change);
    const std::optional<Summary> summary = simulate_combinations(document, {more}, options).front().summary;
    if (!summary) continue;
    if (ToggleTrial trial = trial_of(more, *summary, baseline); trial.gain >= best.gain + kGainWorthCombining) {
      best = std::move(trial);
      kept = std::move(more);
    }
  }
  if (kept.size() > 1) advice.trials.push_back(best);
}

}  // namespace

Advice advise(const ScenarioDocument& document, const Result& baseline, const PoolOptions& options) {
  const PeakTime peak = peak_time(baseline);
  Advice advice{baseline.duration(), peak.time, peak.limit, validated_record().ratio_error()};
  std::vector<Combination> singles;
  for (const ToggleChange& change : toggle_changes(baseline.scenario)) singles.push_back({change});
  const std::vector<RunOutline> runs = simulate_combinations(document, singles, options);

  std::multimap<double, ToggleChange, std::greater<>> gainers;
  for (std::size_t i = 0; i < singles.size(); ++i) {
    const std::optional<Summary>& summary = runs[i].summary;
    if (!summary) {
      advice.inapplicable.push_back({settings_of(singles[i]), runs[i].reason});
      continue;
    }
    const ToggleTrial& trial = advice.trials.emplace_back(trial_of(singles[i], *summary, baseline));
    if (trial.gain >= kGainWorthCombining) gainers.emplace(trial.gain, singles[i].front());
  }
  add_combined_trial(advice, gainers, document, baseline, options);
  std::ranges::stable_sort(advice.trials, std::greater<>(), &ToggleTrial::gain);
  return advice;
}

}  // namespace cubesim
