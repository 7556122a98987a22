#include "sim/studies/advice.h"

#include <algorithm>
#include <map>

#include "sim/studies/batch.h"
#include "sim/studies/peak_time.h"
#include "sim/trust/record.h"

namespace cubesim {
namespace {

constexpr double kGainWorthCombining = 0.005;

using Gainers = std::multimap<double, Change, std::greater<>>;

std::string key_of_setting(const std::string& setting) { return setting.substr(0, setting.find('=')); }

std::vector<RunOutline> simulate_changes(const ScenarioDocument& document, const std::vector<Change>& changes,
                                         const PoolOptions& options) {
  const Job job = [&](std::size_t index) {
    ScenarioDocument changed = document;
    for (const std::string& setting : changes[index].settings) {
      const std::string key = key_of_setting(setting);
      changed = changed.with(key, setting.substr(key.size() + 1), "--advise");
    }
    return simulate_encoded(changed.scenario());
  };
  return outlines_of(run_jobs(changes.size(), job, options));
}

ToggleTrial trial_of(const Change& change, const Summary& summary, const Result& baseline) {
  const Microseconds duration{summary["task_duration_us"]};
  return {change.meaning, change.settings, duration, 1 - ratio(duration, baseline.duration()), summary.bound};
}

// Adds the gainers to the best one in turn, and keeps each that the plan accepts and that gains more.
std::optional<ToggleTrial> combined_trial(const Gainers& gainers, const ScenarioDocument& document,
                                          const Result& baseline, const PoolOptions& options) {
  std::optional<ToggleTrial> best;
  for (const auto& [gain, change] : gainers) {
    Change more{"Several together", best ? best->settings : gainers.begin()->second.settings};
    if (std::ranges::find_first_of(more.settings, change.settings, {}, key_of_setting, key_of_setting) !=
        more.settings.end())
      continue;
    more.settings.insert(more.settings.end(), change.settings.begin(), change.settings.end());
    const std::optional<Summary> summary = simulate_changes(document, {more}, options).front().summary;
    if (!summary) continue;
    const ToggleTrial trial = trial_of(more, *summary, baseline);
    if (trial.gain >= (best ? best->gain : gainers.begin()->first) + kGainWorthCombining) best = trial;
  }
  return best;
}

}  // namespace

Advice advise(const ScenarioDocument& document, const Result& baseline, const PoolOptions& options) {
  const PeakTime peak = peak_time(baseline);
  Advice advice{baseline.duration(), peak.time, peak.limit, validated_record().ratio_error()};
  const std::vector<Change> changes = baseline.scenario.workload->changes_worth_trying(baseline.scenario.chip);
  const std::vector<RunOutline> runs = simulate_changes(document, changes, options);
  Gainers gainers;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const std::optional<Summary>& summary = runs[i].summary;
    if (!summary) {
      advice.inapplicable.push_back({changes[i].settings, runs[i].reason});
      continue;
    }
    const ToggleTrial& trial = advice.trials.emplace_back(trial_of(changes[i], *summary, baseline));
    if (trial.gain >= kGainWorthCombining) gainers.emplace(trial.gain, changes[i]);
  }
  if (auto combined = combined_trial(gainers, document, baseline, options))
    advice.trials.push_back(std::move(*combined));
  std::ranges::stable_sort(advice.trials, std::greater<>(), &ToggleTrial::gain);
  return advice;
}

}  // namespace cubesim
