// Launches steps on one device, and simulates a launch only once for each way in which it finds L2.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "models/scenario/steps/sequence.h"
#include "sim/machine/machine.h"

namespace cubesim {

// L2 evicts its oldest lines first, so what it holds is what the last launches brought in: the window. Two launches of
// one kernel whose windows have the same kernels, sharing tensors in the same way and bringing in about as much, take
// the same time. Until L2 is full nothing is evicted, and all that matters is who has used the launch's own tensors.
class Launcher {
 public:
  struct Outcome {
    std::shared_ptr<const RunCounters> counters;
    bool is_reused = false;
  };
  using State = std::vector<std::int64_t>;

  // Both must outlive it.
  Launcher(const Sequence& sequence, const Chip& chip);

  // The options are not used for a launch that is reused.
  Outcome launch(std::size_t step, std::int64_t repeat, bool may_reuse, const RunOptions& options = {});

  // Equal for two moments at which L2 is alike. Empty until L2 has been filled.
  [[nodiscard]] State state() const;

 private:
  struct Past {
    std::size_t step = 0;
    std::int64_t repeat = 0;
    Bytes intake;  // What it brought into L2.
  };

  struct Known {
    std::vector<Bytes> intakes;  // Of its window, if L2 was full.
    std::shared_ptr<const RunCounters> counters;
  };

  [[nodiscard]] bool is_full() const { return window_intake_ >= chip_.l2_size; }
  [[nodiscard]] std::vector<Bytes> intakes() const;
  [[nodiscard]] std::shared_ptr<const RunCounters> recall(const State& state) const;
  [[nodiscard]] State state_with(const std::optional<Past>& next) const;
  [[nodiscard]] State state_of_own_tensors(const Past& launch) const;
  [[nodiscard]] bool has_room_for(Bytes intake) const { return preloaded_ + window_intake_ + intake < chip_.l2_size; }
  std::vector<TensorId> place(const Past& launch);
  void restore(const Past& launch);
  void catch_up();
  void remember(const Past& launch);

  const Sequence& sequence_;
  const Chip& chip_;

  std::optional<Device> device_;
  std::map<Address, TensorId> placed_;
  std::deque<Past> window_;
  Bytes window_intake_;
  Bytes preloaded_;
  std::map<Address, std::set<std::int64_t>> users_;  // Until L2 is full: kernels, each with the tensor's place in it.
  std::size_t unseen_ = 0;  // The last launches, which were reused, so that the device has not run them.
  std::multimap<State, Known> known_;
};

}  // namespace cubesim
