#include "sim/steps/simulate_steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/input/text.h"
#include "sim/recording/line_recorder.h"
#include "sim/served_order.h"
#include "sim/simulate.h"
#include "sim/steps/launcher.h"
#include "sim/steps/list_observer.h"
#include "sim/studies/peak_time.h"

namespace cubesim {
namespace {

constexpr std::size_t kLaunchesListed = 10'000;
constexpr std::size_t kShortList = 64;  // Its first repeat is simulated in full, so that a timeline shows every step.
constexpr const char* kFixedBound = "fixed";

class ListRun {
 public:
  ListRun(const Plan& planned, const RunOptions& options, bool reuses)
      : planned_(planned),
        sequence_(*planned.sequence),
        list_(sequence_.list()),
        chip_(planned.scenario.chip),
        options_(options),
        reuses_(reuses),
        launcher_(sequence_, chip_) {
    for (const CoreProgram& program : planned.workload.programs) cores_.push_back(program.core);
    for (std::size_t step = 0; step < list_.steps.size(); ++step) work_ += work_of(step);
  }

  Result run() && {
    if (sequence_.warm_l2) run_repeats(nullptr);
    run_repeats(options_.observer);
    CounterTotals whole;
    whole.start_with(cores_);
    for (std::size_t step = 0; step < totals_.size(); ++step) {
      whole.add(totals_[step].sum());
      outcome_.steps.push_back(step_result(step));
      outcome_.fixed += list_.steps[step].fixed.value_or(Microseconds{}) * static_cast<double>(list_.repeat);
    }
    outcome_.repeat = list_.repeat;
    outcome_.gaps = list_.gap * static_cast<double>(list_.repeat * std::ssize(list_.steps) - 1);
    whole.add_gaps(outcome_.gaps * chip_.clock);
    Result result = result_of(planned_, whole.sum());
    weigh_steps(result);
    result.list = std::move(outcome_);
    result.lines = std::move(lines_);
    return result;
  }

 private:
  [[nodiscard]] double work_of(std::size_t step) const {
    return 1 + static_cast<double>(sequence_.kernel_of(step).workload.estimated_instructions);
  }

  [[nodiscard]] bool never_uses_l2() const {
    return std::ranges::all_of(sequence_.storages, [](const Storage& storage) { return storage.tensor.bypasses_l2; });
  }

  // Once a repeat finds L2 as an earlier one did, those between come round again and again, so one round counts for
  // all.
  void run_repeats(Observer* observer) {
    totals_.assign(list_.steps.size(), {});
    outcome_ = {};
    lines_.clear();
    now_ = {};
    std::map<Launcher::State, std::int64_t> starts;
    for (std::int64_t repeat = 0; repeat < list_.repeat;) {
      std::int64_t period = 1;
      std::int64_t rounds = 1;
      if (outcome_.launches.size() >= kLaunchesListed && reuses_) {
        if (const auto state = launcher_.state(); !state.empty() && !starts.try_emplace(state, repeat).second) {
          period = std::min(repeat - starts.at(state), list_.repeat - repeat);
          rounds = (list_.repeat - repeat) / period;
        } else if (never_uses_l2()) {
          rounds = list_.repeat - repeat;
        }
      }
      for (std::int64_t next = repeat; next < repeat + period; ++next) run_once(next, rounds, observer);
      repeat += period * rounds;
    }
  }

  void run_once(std::int64_t repeat, std::int64_t times, Observer* observer) {
    const bool is_listed = outcome_.launches.size() < kLaunchesListed;
    if (!is_listed && !outcome_.observed_until) outcome_.observed_until = now_;
    double done = 0;
    for (std::size_t step = 0; step < list_.steps.size(); done += work_of(step++)) {
      const std::optional<Microseconds>& fixed = list_.steps[step].fixed;
      std::optional<ListObserver> shown;
      if (observer != nullptr && !fixed && !outcome_.observed_until)
        shown.emplace(*observer, cores_, sequence_.kernel_of(step).workload, now_);
      const auto progress = [&](double share) {
        if (options_.progress) options_.progress(share_done(repeat, (done + share * work_of(step)) / work_));
      };
      progress(0);
      const RunOptions options{shown ? &*shown : nullptr, progress};
      LineRecorder lines(sequence_.kernel_of(step).workload);
      const auto [counters, is_reused] = launch(step, repeat, repeat == 0 ? lines.watching(options) : options);
      lines.add_to(lines_);
      const Cycles duration = fixed ? *fixed * chip_.clock : counters->task_duration;
      fixed ? totals_[step].add_unexplained(duration * static_cast<double>(times))
            : totals_[step].add(*counters, times);
      if (is_listed) outcome_.launches.push_back({step, repeat, now_, now_ + duration});
      if (is_reused && !fixed && !outcome_.observed_until) outcome_.observed_until = now_;
      now_ += duration + list_.gap * chip_.clock;

      if (is_reused) continue;
      outcome_.simulated_launches += fixed ? 0 : 1;
      check_instruction_limit(instructions_ += counters->instructions, planned_.scenario.source.document);
    }
  }

  Launcher::Outcome launch(std::size_t step, std::int64_t repeat, const RunOptions& options) {
    try {
      return launcher_.launch(step, repeat, reuses_ && (repeat > 0 || list_.steps.size() > kShortList), options);
    } catch (const KernelFault& fault) {
      throw KernelFault(fmt::format("step {}: {}", in_quotes(list_.steps[step].name), fault.what()));
    }
  }

  // It never goes back, though a warm L2 takes a run of its own.
  double share_done(std::int64_t repeat, double of_list) {
    return share_ = std::max(share_, (static_cast<double>(repeat) + of_list) / static_cast<double>(list_.repeat));
  }

  StepResult step_result(std::size_t index) {
    const Step& step = list_.steps[index];
    const StepKernel& kernel = sequence_.kernel_of(index);
    const RunCounters mean = totals_[index].mean(list_.repeat);
    StepResult row{step.name, step.kind(), step.workload != nullptr, summarize(chip_, mean)};
    if (step.measured && step.measured->figures.contains("task_duration_us"))
      row.measured = Microseconds{step.measured->figures.at("task_duration_us")};
    if (!row.is_simulated) {
      row.summary.bound = kFixedBound;
      row.floor = row.duration();
      return row;
    }
    const auto [entry, is_new] = alone_.try_emplace(sequence_.launches[index].kernel);
    if (is_new)
      entry->second = result_of({{.chip = planned_.scenario.chip, .workload = kernel.resolved}, kernel.workload}, {});
    Result& alone = entry->second;
    alone.counters = mean;
    const PeakTime peak = peak_time(alone);
    row.floor = peak.time;
    row.floor_limit = peak.limit;
    row.expected_error = alone.expected_error;
    row.tensors = alone.tensors;
    row.source = alone.source;
    return row;
  }

  // Steps of one kind err alike, so their errors add up. A few small steps of unknown error do not make the whole's
  // unknown.
  void weigh_steps(Result& whole) const {
    constexpr double kMostUnknown = 0.1;
    double error = 0;
    double unknown = 0;

    for (const StepResult& step : outcome_.steps) {
      const double share = ratio(step.duration() * static_cast<double>(list_.repeat), whole.duration());
      error += share * step.expected_error.value_or(0);
      if (step.is_simulated && !step.expected_error) unknown += share;
    }
    if (unknown <= kMostUnknown && !alone_.empty()) whole.expected_error = error / (1 - unknown);
    if (alone_.empty() || outcome_.fixed > whole.duration() / 2) whole.summary.bound = kFixedBound;
    if (const auto longest =
            std::ranges::max_element(alone_, {}, [](const auto& one) { return one.second.duration(); });
        longest != alone_.end())
      whole.error_scale = longest->second.error_scale;
  }

  const Plan& planned_;
  const Sequence& sequence_;
  const StepsSpec& list_;
  const Chip& chip_;
  const RunOptions& options_;
  bool reuses_;
  Launcher launcher_;
  std::vector<CoreId> cores_;
  std::vector<CounterTotals> totals_;
  std::map<std::size_t, Result> alone_;  // By kernel: what is known of it outside the list.
  StepsResult outcome_;
  std::vector<LineCost> lines_;  // Of the first repeat.
  Cycles now_;
  double work_ = 0;
  double share_ = 0;
  std::int64_t instructions_ = 0;
};

// A launch by its number through the repeats, and through those of a run before that warms L2.
std::pair<std::size_t, std::int64_t> step_and_repeat(const Sequence& sequence, std::int64_t number) {
  const std::int64_t steps = std::ssize(sequence.launches);
  return {static_cast<std::size_t>(number % steps), number / steps % sequence.list().repeat};
}

// Nothing from before it can still be in L2 at launch `last`. Addresses that are reused may all have been there
// already.
std::int64_t first_that_matters(const Sequence& sequence, Bytes l2_size, std::int64_t last) {
  std::set<Address> touched;
  Bytes fresh;
  Bytes reused;
  std::int64_t first = last;
  while (first > 0 && fresh + std::max(0_B, reused - l2_size) < l2_size) {
    const auto [step, repeat] = step_and_repeat(sequence, --first);
    for (const std::size_t place : sequence.launches[step].storages) {
      const Storage& storage = sequence.storages[place];
      if (!storage.tensor.bypasses_l2 && touched.insert(sequence.address_of(place, repeat)).second)
        (storage.is_reused ? reused : fresh) += storage.tensor.payload();
    }
    if (fresh == 0_B && last - first > 2 * std::ssize(sequence.launches)) break;  // Each repeat is the same.
  }
  return first;
}

}  // namespace

Result simulate_steps(const Plan& planned, const RunOptions& options, bool reuses) {
  std::vector<std::string> found;
  for (const StepKernel& kernel : planned.sequence->kernels) {
    std::ranges::move(check_users_workload(planned.scenario.chip, kernel.workload), std::back_inserter(found));
  }
  Result result = ListRun(planned, options, reuses).run();
  result.warnings.insert(result.warnings.begin() + std::ssize(planned.warnings), found.begin(), found.end());
  return result;
}

// The step is taken in the last repeat.
RunCounters replay_in_context(const Plan& planned, const RunOptions& options) {
  const Sequence& sequence = *planned.sequence;
  const std::size_t step = planned.scenario.context.value().step;
  const std::int64_t repeats = sequence.list().repeat * (sequence.warm_l2 ? 2 : 1);
  const std::int64_t last = (repeats - 1) * std::ssize(sequence.launches) + static_cast<std::int64_t>(step);
  Launcher launcher(sequence, planned.scenario.chip);
  for (std::int64_t number = first_that_matters(sequence, planned.scenario.chip.l2_size, last); number < last;
       ++number) {
    const auto [earlier, repeat] = step_and_repeat(sequence, number);
    launcher.launch(earlier, repeat, false);
  }
  return *launcher.launch(step, sequence.list().repeat - 1, false, options).counters;
}

}  // namespace cubesim
