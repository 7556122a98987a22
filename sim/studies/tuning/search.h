// The search itself: which candidates are simulated, in what order, and why the others are not.
#pragma once

#include <limits>
#include <map>
#include <set>
#include <span>

#include "models/operators/matmul/tuning_space.h"
#include "models/reports/tuning.h"
#include "models/scenario/plan.h"
#include "sim/studies/tuning/tune.h"

namespace cubesim {

// It works in batches of a fixed size and prunes only between them, so its result does not depend on the workers.
class TuningSearch {
 public:
  struct Trial : TuningTrial {
    MatmulSpec spec;                   // Resolved.
    std::optional<std::size_t> index;  // In the space; none for a kernel from outside it.
  };

  TuningSearch(const Scenario& scenario, const TuneOptions& options);

  void begin_with(const Plan& baseline, Microseconds duration);
  // Simulates kernels from outside the space, whatever the budget.
  void try_all(std::span<const MatmulSpec> specs);
  void run();

  [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }
  [[nodiscard]] std::vector<const Trial*> best(std::size_t count) const;
  // Fills in the trials, the counts and the bound.
  void account(Tuning& tuning) const;

 private:
  static constexpr Microseconds kNoTime{std::numeric_limits<double>::infinity()};

  struct SplitState {
    Cycles estimate;
    Microseconds lower_bound;
    std::size_t unvisited = 0;
  };

  [[nodiscard]] bool is_spent() const;
  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t index) const;

  void rank_splits();
  void seed();
  void climb();
  void sweep();
  void visit(std::size_t index);
  void queue(MatmulSpec spec, std::optional<std::size_t> index);
  void simulate_batch(bool obeys_deadline = true);
  void drop_rest_of(std::size_t split, const std::string& reason);

  const Scenario& scenario_;
  TuneOptions options_;
  TuningSpace space_;
  std::vector<SplitState> splits_;
  std::vector<std::size_t> ranked_splits_;  // The most promising first.
  std::set<std::size_t> visited_;
  std::set<std::string> kernels_;  // What each queued candidate comes to, so that none is simulated twice.
  std::vector<Trial> batch_;
  std::vector<Trial> trials_;
  std::map<std::string, std::size_t> dropped_;
  std::size_t outside_candidates_ = 0;
  std::size_t fruitless_jobs_ = 0;
  Cycles hbm_bound_;
  Microseconds time_to_beat_ = kNoTime;  // That of the last of the best few.
  std::optional<Microseconds> least_untried_bound_;
};

}  // namespace cubesim
