#include "sim/steps/launcher.h"

#include <algorithm>

#include "models/scenario/steps/stand_in.h"

namespace cubesim {
namespace {

constexpr std::int64_t kPartsOfL2 = 32;  // Less than one such part makes no difference.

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
    if (!tensor.starts_in_l2) continue;
    placed_.emplace(sequence_.address_of(storage, 0), device_->allocate(tensor));
    users_[sequence_.address_of(storage, 0)].insert(0);
    preloaded_ += tensor.size();
  }
}

Launcher::Outcome Launcher::launch(std::size_t step, std::int64_t repeat, bool may_reuse, const RunOptions& options) {
  static const auto kNothing = std::make_shared<const RunCounters>();
  if (sequence_.kernel_of(step).workload.programs.empty()) return {kNothing};
  Past launch{step, repeat};
  State state = is_full() ? state_with(launch) : state_of_own_tensors(launch);
  Outcome outcome{may_reuse ? recall(state) : nullptr};
  outcome.is_reused = outcome.counters != nullptr;
  if (outcome.is_reused) {
    ++unseen_;
  } else {
    catch_up();
    outcome.counters = std::make_shared<const RunCounters>(
        device_.value().launch(sequence_.kernel_of(step).workload, place(launch), options));
    if (is_full() || has_room_for(intake_of(*outcome.counters)))
      known_.emplace(std::move(state), Known{intakes(), outcome.counters});
  }
  launch.intake = intake_of(*outcome.counters);
  remember(launch);
  return outcome;
}

Launcher::State Launcher::state() const {
  State state = is_full() ? state_with(std::nullopt) : State{};
  for (const Bytes intake : intakes()) state.push_back(intake.count);
  return state;
}

std::vector<Bytes> Launcher::intakes() const {
  std::vector<Bytes> all;
  if (is_full()) std::ranges::transform(window_, std::back_inserter(all), &Past::intake);
  return all;
}

std::shared_ptr<const RunCounters> Launcher::recall(const State& state) const {
  const std::vector<Bytes> now = intakes();
  const auto is_near = [&](Bytes one, Bytes other) {
    return std::max(one - other, other - one) * kPartsOfL2 < chip_.l2_size;
  };
  for (auto [entry, end] = known_.equal_range(state); entry != end; ++entry) {
    const Known& known = entry->second;
    if (is_full() ? std::ranges::equal(known.intakes, now, is_near) : has_room_for(intake_of(*known.counters)))
      return known.counters;
  }
  return nullptr;
}

// Addresses are numbered as they appear, so that other weights in the same places make no difference.
Launcher::State Launcher::state_with(const std::optional<Past>& next) const {
  State state;

  std::map<Address, std::int64_t> numbers;
  const auto add = [&](const Past& past) {
    const Launch& launch = sequence_.launches[past.step];
    state.push_back(static_cast<std::int64_t>(launch.kernel));

    for (const std::size_t storage : launch.storages)
      state.push_back(
          numbers.try_emplace(sequence_.address_of(storage, past.repeat), std::ssize(numbers)).first->second);
  };
  for (const Past& past : window_) add(past);
  if (next) add(*next);
  return state;
}

Launcher::State Launcher::state_of_own_tensors(const Past& launch) const {
  constexpr std::int64_t kMark = -1;
  const Launch& uses = sequence_.launches[launch.step];
  State state{kMark, static_cast<std::int64_t>(uses.kernel)};
  for (const std::size_t storage : uses.storages) {
    state.insert(state.end(), {kMark, std::ranges::find(uses.storages, storage) - uses.storages.begin()});
    if (const auto users = users_.find(sequence_.address_of(storage, launch.repeat)); users != users_.end())
      state.insert(state.end(), users->second.begin(), users->second.end());
  }
  return state;
}

std::vector<TensorId> Launcher::place(const Past& launch) {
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
  return placed;
}

// The order in which small tensors came into L2 hardly matters, so they are only streamed through it.
void Launcher::restore(const Past& launch) {
  const StepKernel& kernel = sequence_.kernel_of(launch.step);
  const std::vector<TensorId> placed = place(launch);
  std::vector<Streamed> streams;
  std::vector<TensorId> streamed;
  Bytes size;
  for (TensorId id = 0; id < std::ssize(placed); ++id) {
    const Tensor& tensor = kernel.workload.tensors[id];
    if (tensor.bypasses_l2) continue;
    const auto is_in = [&](const std::vector<TensorId>& ids) { return std::ranges::count(ids, id) > 0; };
    streams.push_back({tensor.size(), is_in(kernel.roles.outputs) || is_in(kernel.roles.scratch)});
    streamed.push_back(placed[id]);
    size += tensor.size();
  }
  if (size * kPartsOfL2 > chip_.l2_size) {
    device_.value().launch(kernel.workload, placed);
  } else if (!streams.empty()) {
    device_.value().launch(stand_in(streams, chip_.l2_size), streamed);
  }
}

void Launcher::catch_up() {
  if (unseen_ > window_.size()) {
    device_.emplace(chip_);
    placed_.clear();
    unseen_ = window_.size();
  }
  for (; unseen_ > 0; --unseen_) restore(window_[window_.size() - unseen_]);
}

void Launcher::remember(const Past& launch) {
  const Launch& uses = sequence_.launches[launch.step];
  for (std::size_t place = 0; place < uses.storages.size() && !is_full(); ++place) {
    if (sequence_.storages[uses.storages[place]].tensor.bypasses_l2) continue;
    users_[sequence_.address_of(uses.storages[place], launch.repeat)].insert(
        static_cast<std::int64_t>(1 + uses.kernel + place * sequence_.kernels.size()));
  }
  window_.push_back(launch);
  window_intake_ += launch.intake;
  while (window_.size() > 1 && window_intake_ - window_.front().intake >= chip_.l2_size) {
    window_intake_ -= window_.front().intake;
    window_.pop_front();
  }
}

}  // namespace cubesim
