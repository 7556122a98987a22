#include "sim/studies/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "models/scenario/keys.h"
#include "models/scenario/plan.h"
#include "sim/studies/batch.h"
#include "sim/studies/peak_time.h"
#include "sim/studies/tuning/changes.h"
#include "sim/trust/record.h"

namespace cubesim {
namespace {

using Settings = std::vector<std::string>;

constexpr double kLeastGain = 0.005;

std::string key_of_setting(const std::string& setting) { return setting.substr(0, setting.find('=')); }

// Whether one key is the other, or lies below it.
bool overlap(const std::string& one, const std::string& other) {
  return (one + ".").starts_with(other + ".") || (other + ".").starts_with(one + ".");
}

bool touches(const Settings& settings, const std::string& key) {
  return std::ranges::any_of(settings,
                             [&](const std::string& setting) { return overlap(key_of_setting(setting), key); });
}

Settings joined(Settings first, const Settings& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

// Each change costs a run of the whole list, so only the steps with the most to win get theirs tried.
void keep_those_of_the_main_steps(std::vector<Change>& changes, const StepsResult& list) {
  constexpr std::size_t kStepsAdvised = 3;
  std::vector<const StepResult*> steps;
  for (const StepResult& step : list.steps) steps.push_back(&step);
  std::ranges::stable_sort(steps, std::greater<>(), &StepResult::to_win);
  steps.resize(std::min(steps.size(), kStepsAdvised));
  std::erase_if(changes, [&](const Change& change) {
    return std::ranges::none_of(steps,
                                [&](const StepResult* step) { return change.meaning.starts_with(step->name + ": "); });
  });
}

class Advisor {
 public:
  Advisor(const ScenarioDocument& document, const Result& baseline, const PoolOptions& options)
      : document_(document), baseline_(baseline), options_(options) {}

  void advise(Advice& advice) {
    const std::vector<Change> changes = distinct_changes(advice.inapplicable);
    const std::vector<RunOutline> runs = simulate_all(changes);
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if (runs[i].summary) {
        credit(trial_of(changes[i], *runs[i].summary), advice.trials);
      } else {
        advice.inapplicable.push_back({changes[i].settings, runs[i].reason});
      }
    }
    if (best_choices_) advice.trials.push_back(*best_choices_);
    std::ranges::stable_sort(advice.trials, std::greater<>(), &ToggleTrial::gain);
    if (std::optional<ToggleTrial> together = combined(advice.trials))
      advice.trials.insert(advice.trials.begin(), std::move(*together));
  }

 private:
  [[nodiscard]] Scenario scenario_with(const Settings& settings) const {
    return with_settings(document_, settings, "--advise").scenario();
  }

  [[nodiscard]] std::vector<RunOutline> simulate_all(const std::vector<Change>& changes) const {
    const Job job = [&](std::size_t index) { return simulate_encoded(scenario_with(changes[index].settings)); };
    return outlines_of(run_jobs(changes.size(), job, options_));
  }

  [[nodiscard]] ToggleTrial trial_of(const Change& change, const Summary& summary) const {
    const Microseconds duration{summary["task_duration_us"]};
    const CaseKind kind = kind_of(plan(scenario_with(change.settings)).scenario);
    return {
        change.meaning, change.settings,
        duration,       1 - ratio(duration, baseline_.duration()),
        summary.bound,  difference_noise(baseline_.error_scale, estimate_error(validated_record().cases, kind).scale)};
  }

  [[nodiscard]] std::optional<ToggleTrial> tried(const Change& change) const {
    const std::optional<Summary> summary = simulate_all({change}).front().summary;
    return summary ? std::optional(trial_of(change, *summary)) : std::nullopt;
  }

  [[nodiscard]] std::vector<KeyValue> effect_of(const Settings& settings) const {
    return changed_keys(baseline_.scenario, plan(scenario_with(settings)).scenario);
  }

  // False for settings that change nothing, or that come to the same kernel as earlier ones. Throws InputError.
  bool is_new(const Settings& settings) {
    std::string effect;
    for (const KeyValue& key : effect_of(settings)) effect += key.path + "=" + key.value + "\n";
    return !effect.empty() && effects_.insert(effect).second;
  }

  std::vector<Change> distinct_changes(std::vector<InapplicableToggle>& refused) {
    const Scenario& scenario = baseline_.scenario;
    std::vector<Change> offered = scenario.workload->changes_worth_trying(scenario.chip);
    if (baseline_.list) keep_those_of_the_main_steps(offered, *baseline_.list);
    offered.push_back({"Use the vendor's library", scenario.workload->library_settings()});
    std::vector<Change> changes;
    for (Change& change : offered) {
      // A key that the scenario does not give is left to be chosen already.
      std::erase_if(change.settings, [&](const std::string& setting) {
        return setting.ends_with("=null") && !baseline_.list && !scenario.source.keys.contains(key_of_setting(setting));
      });
      try {
        if (is_new(change.settings)) changes.push_back(change);
      } catch (const InputError& error) {
        refused.push_back({change.settings, error.reason()});
      }
    }
    return changes;
  }

  // A change has what the scenario leaves open chosen anew. Where those choices alone bring most of its gain, they get
  // the credit, and the change is offered only if it adds to them.
  void credit(ToggleTrial trial, std::vector<ToggleTrial>& trials) {
    Change choices;
    Names names;
    for (const KeyValue& key : trial.gain < kLeastGain ? std::vector<KeyValue>{} : effect_of(trial.settings)) {
      const Key* known = find_key(key.path);
      if (known == nullptr || touches(trial.settings, key.path)) continue;
      choices.settings.push_back(key.path + "=" + key.value);
      names.push_back(known->name());
    }
    choices.meaning = "Change " + listed(names, "and");
    const std::optional<ToggleTrial> alone = names.empty() ? std::nullopt : tried(choices);
    if (alone && alone->gain > trial.gain / 2) {
      if ((!best_choices_ || alone->gain > best_choices_->gain) && is_new(choices.settings)) best_choices_ = alone;
      if (trial.gain < alone->gain + kLeastGain) return;
      trial.meaning += fmt::format(", which gains {:.1f}% besides the new {}", 100 * (trial.gain - alone->gain),
                                   listed(names, "and"));
    }
    trials.push_back(std::move(trial));
  }

  // Adds the gainers to the best one in turn, and keeps each that the plan accepts and that gains more.
  [[nodiscard]] std::optional<ToggleTrial> combined(const std::vector<ToggleTrial>& by_gain) const {
    std::optional<ToggleTrial> together;
    for (const ToggleTrial& next : by_gain) {
      const ToggleTrial& best = together ? *together : by_gain.front();
      const auto clashes = [&](const std::string& setting) { return touches(best.settings, key_of_setting(setting)); };
      if (next.gain < kLeastGain || std::ranges::any_of(next.settings, clashes)) continue;
      const std::optional<ToggleTrial> more = tried({"Several together", joined(best.settings, next.settings)});
      if (more && more->gain >= best.gain + kLeastGain) together = more;
    }
    return together;
  }

  const ScenarioDocument& document_;
  const Result& baseline_;
  const PoolOptions& options_;
  std::set<std::string> effects_;
  std::optional<ToggleTrial> best_choices_;
};

}  // namespace

Advice advise(const ScenarioDocument& document, const Result& baseline, const PoolOptions& options) {
  const PeakTime peak = peak_time(baseline);
  Advice advice{baseline.duration(), peak.time, peak.limit, baseline.error_scale.of_ratio};
  Advisor(document, baseline, options).advise(advice);
  return advice;
}

}  // namespace cubesim
