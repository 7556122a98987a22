#include "sim/steps/launcher.h"

#include <cmath>

namespace cubesim {
namespace {

constexpr double kIntakeSteps = 32;  // Intakes that round to the same such part of L2 count as equal.

Bytes intake_of(const RunCounters& counters) {
  Bytes intake;
  for (const CoreCounters& core : counters.cores) intake += kSectorBytes * (core.l2.read_misses + core.l2.write_misses);
  return intake;
}

}  // namespace

Launcher::Launcher(const Sequence& sequence, const Chip& chip)
    : sequence_(sequence), chip_(chip), device_(std::in_place, chip) {
  for (std::size_t storage = 0; storage < sequence.storages.size(); ++storage) {
    const Tensor& tensor = sequence.storages[storage].tensor;
    if (tensor.starts_in_l2) placed_.emplace(sequence_.address_of(storage, 0), device_->allocate(tensor));
  }
}

Launcher::Outcome Launcher::launch(std::size_t step, std::int64_t repeat, bool may_reuse, const RunOptions& options) {
  static const auto kNothing = std::make_shared<const RunCounters>();
  if (sequence_.kernel_of(step).workload.programs.empty()) return {kNothing};
  Past launch{step, repeat};
  State state = state_with(launch);
  const auto known = known_.find(state);
  Outcome outcome{.is_reused = may_reuse && known != known_.end()};
  if (outcome.is_reused) {
    outcome.counters = known->second;
    ++unseen_;
  } else {
    catch_up();
    outcome.counters = std::make_shared<const RunCounters>(simulate(launch, options));
    if (!state.empty()) known_.emplace(std::move(state), outcome.counters);
  }
  launch.intake = intake_of(*outcome.counters);
  remember(launch);
  return outcome;
}

Launcher::State Launcher::state() const { return state_with(std::nullopt); }

// Addresses are numbered as they appear, so that other weights in the same places make no difference.
Launcher::State Launcher::state_with(const std::optional<Past>& next) const {
  State state;
  if (window_intake_ < chip_.l2_size) return state;
  std::map<Address, std::int64_t> numbers;
  const auto add = [&](const Past& past) {
    const Launch& launch = sequence_.launches[past.step];
    state.push_back(static_cast<std::int64_t>(launch.kernel));
    state.push_back(std::llround(kIntakeSteps * std::min(1.0, ratio(past.intake, chip_.l2_size))));
    for (const std::size_t storage : launch.storages)
      state.push_back(
          numbers.try_emplace(sequence_.address_of(storage, past.repeat), std::ssize(numbers)).first->second);
  };
  for (const Past& past : window_) add(past);
  if (next) add(*next);
  return state;
}

RunCounters Launcher::simulate(const Past& launch, const RunOptions& options) {
  std::vector<TensorId> placed;
  for (const std::size_t storage : sequence_.launches[launch.step].storages) {
    const auto [entry, is_new] = placed_.try_emplace(sequence_.address_of(storage, launch.repeat));
    if (is_new) {
      Tensor tensor = sequence_.storages[storage].tensor;
      tensor.starts_in_l2 = false;
      entry->second = device_.value().allocate(tensor);
    }
    placed.push_back(entry->second);
  }
  return device_.value().launch(sequence_.kernel_of(launch.step).workload, placed, options);
}

void Launcher::catch_up() {
  if (unseen_ > window_.size()) {
    device_.emplace(chip_);
    placed_.clear();
    unseen_ = window_.size();
  }
  for (; unseen_ > 0; --unseen_) simulate(window_[window_.size() - unseen_], {});
}

void Launcher::remember(const Past& launch) {
  window_.push_back(launch);
  window_intake_ += launch.intake;
  while (window_.size() > 1 && window_intake_ - window_.front().intake >= chip_.l2_size) {
    window_intake_ -= window_.front().intake;
    window_.pop_front();
  }
}

}  // namespace cubesim
