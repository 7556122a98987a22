// The search itself: which candidates are simulated, in what order, and why the others are not.
#pragma once

#include <deque>
#include <limits>
#include <map>
#include <set>

#include "models/operators/kernel_review.h"
#include "models/reports/tuning.h"
#include "models/scenario/plan.h"
#include "sim/studies/tuning/packed_run.h"
#include "sim/studies/tuning/tune.h"

namespace cubesim {

// It works in batches of a fixed size and prunes only between them, so its result does not depend on the workers.
class TuningSearch {
 public:
  struct Trial : TuningTrial {
    [[nodiscard]] Scenario scenario() const;
    [[nodiscard]] Result result() const;

    const Scenario* context = nullptr;  // All but the workload.
    OperatorPtr workload;
    std::optional<std::size_t> index;  // Among all candidates; none for a kernel from outside the spaces.
    KernelReview review;
    std::optional<PackedRun> run;  // Kept while it is one of the best.
  };

  // Both must outlive it. Throws InputError if there is nothing to search.
  TuningSearch(const Scenario& scenario, const TuneOptions& options);

  // Also simulates the user's own candidates, whatever the budget.
  void begin_with(const Plan& baseline, const Result& result);

  void run(Deadline deadline);

  [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }
  // The fastest of each design, and if those are too few, the fastest of the rest. No two take the very same time.
  [[nodiscard]] std::vector<const Trial*> best() const;
  // Fills in the trials, the counts and the bound.
  void account(Tuning& tuning) const;

 private:
  static constexpr Microseconds kNoTime{std::numeric_limits<double>::infinity()};

  // The candidates of one variant.
  struct Space {
    const Scenario* scenario = nullptr;
    std::string settings;
    std::string task;
    std::unique_ptr<SearchSpace> candidates;
    std::size_t first = 0;  // The index of its first candidate.
  };

  struct Region {
    const Space* space = nullptr;
    std::size_t first = 0;
    std::size_t unvisited = 0;
    Cycles estimate;
    Microseconds lower_bound;
  };

  // The fastest first, of those that break the fewest of the vendor's rules: none, unless the given keys force it.
  [[nodiscard]] std::vector<const Trial*> ranking() const;
  [[nodiscard]] bool is_spent() const;
  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t index);

  [[nodiscard]] Region& region_of(std::size_t index);
  [[nodiscard]] bool is_late() const;
  void add_space(const Scenario& scenario, const std::string& settings);

  void seed();
  void climb();
  void sweep();
  void visit(std::size_t index);
  void queue(const Space& space, const std::optional<SearchSpace::Candidate>& candidate,
             std::optional<std::size_t> index);
  void simulate_batch();
  void note_the_best();
  void report_progress(std::size_t done) const;
  void drop_rest_of(Region& region, const std::string& reason);

  const Scenario& scenario_;
  const TuneOptions& options_;
  Space given_;
  std::deque<Space> spaces_;
  std::size_t size_ = 0;  // Of all the spaces.
  std::vector<Region> regions_;
  std::vector<Region*> ranked_;  // The most promising first.
  std::set<std::size_t> visited_;
  std::set<std::string> kernels_;  // What each queued candidate comes to, so that none is simulated twice.
  std::vector<Trial> batch_;
  std::vector<Trial> trials_;
  std::map<std::string, std::size_t> dropped_;

  Deadline deadline_;
  std::size_t fruitless_jobs_ = 0;
  std::size_t fewest_broken_rules_ = std::numeric_limits<std::size_t>::max();

  Microseconds time_to_beat_ = kNoTime;  // That of the last of the best few.
  std::optional<Microseconds> least_untried_bound_;
};

}  // namespace cubesim
