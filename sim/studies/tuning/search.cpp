#include "sim/studies/tuning/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/blocks/tiling/estimate.h"
#include "models/operators/matmul/matmul.h"
#include "sim/simulate.h"
#include "sim/studies/lower_bound.h"
#include "sim/studies/tuning/changes.h"

namespace cubesim {
namespace {

constexpr std::size_t kTrialsPerBatch = 16;
constexpr std::size_t kSeedTrials = 48;
constexpr std::size_t kClimbers = 3;
constexpr std::size_t kBoundsPerTrial = 10;  // A pass for a lower bound costs about a tenth of a simulation.

constexpr const char* kBreaksARule = "they overflow a buffer or break a rule of the template";
constexpr const char* kSameKernel = "they come to the same kernel as another";
constexpr const char* kCannotWin = "a lower bound shows that they cannot be among the best";
constexpr const char* kBudgetSpent = "the budget was spent first";

// Resolves `spec` in place. Empty if it is refused.
std::optional<MatmulJob> accepted_job(MatmulSpec& spec, const Scenario& scenario) {
  std::vector<std::string> ignored;
  Findings findings(scenario.source, ignored);
  try {
    return resolve_matmul(spec, scenario.chip, findings);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Equal for two jobs only if their programs are.
std::string kernel_identity(const MatmulJob& job) {
  MatmulSpec acting{.shape = job.problem.shape, .tiling = as_keys(job.tiling), .schedule = job.schedule};
  const bool has_one_row = job.tiling.tiles_along(Axis::kM) == 1 || job.tiling.tiles_along(Axis::kN) == 1;
  if (has_one_row && job.problem.staging != Staging::kBaseTiles) acting.tiling.iterate_order = Axis::kM;
  if (const std::optional<GridPoint> l2_block = job.blocks.l2_block()) {
    acting.schedule.l2_tiling = {L2Tiling::Form::kBlock,
                                 std::min(l2_block->m, ceil_div(acting.shape.m, job.tiling.block.m)),
                                 std::min(l2_block->n, ceil_div(acting.shape.n, job.tiling.block.n))};
  }
  std::string identity = kernel_label(acting);
  for (const InputTiling& input : job.tiling.inputs)
    identity += fmt::format(" {} {} {}", input.step, input.depth, input.l0_buffers);
  const Schedule& schedule = job.schedule;
  return identity + fmt::format(" {} {} {} {} {} {}", job.tiling.cores, job.lanes, static_cast<int>(schedule.ibshare),
                                static_cast<int>(schedule.iterate), schedule.async, static_cast<int>(schedule.preload));
}

}  // namespace

TuningSearch::TuningSearch(const Scenario& scenario, const TuneOptions& options)
    : scenario_(scenario), options_(options), space_(scenario) {}

void TuningSearch::begin_with(const Plan& baseline, Microseconds duration) {
  ++outside_candidates_;
  queue(std::get<MatmulSpec>(baseline.scenario.workload), std::nullopt);
  trials_ = std::exchange(batch_, {});
  trials_.at(0).lower_bound = lower_bound(baseline) / scenario_.chip.clock;
  trials_.at(0).duration = duration;
  hbm_bound_ = hbm_lower_bound(baseline);
}

void TuningSearch::try_all(std::span<const MatmulSpec> specs) {
  outside_candidates_ += specs.size();
  for (const MatmulSpec& spec : specs) queue(spec, std::nullopt);
  simulate_batch(false);
}

void TuningSearch::run() {
  rank_splits();
  seed();
  climb();
  sweep();
}

void TuningSearch::rank_splits() {
  splits_.resize(space_.splits(), {.unvisited = space_.points_per_split()});
  for (std::size_t split = 0; split < splits_.size(); ++split) {
    MatmulSpec spec = space_.split(split);
    const std::optional<MatmulJob> job = accepted_job(spec, scenario_);
    if (!job) {
      drop_rest_of(split, kBreaksARule);
      continue;
    }
    const CubeTiling& tiling = job->tiling;
    splits_[split].estimate =
        estimated_time(job->problem, {tiling.block, tiling.base}, tiling.cores * job->problem.callers_per_aic) *
        static_cast<double>(job->blocks.rounds());
    splits_[split].lower_bound = std::max(hbm_bound_, split_lower_bound(*job, scenario_.chip)) / scenario_.chip.clock;
    ranked_splits_.push_back(split);
  }
  std::ranges::stable_sort(ranked_splits_, {}, [&](std::size_t split) { return splits_[split].estimate.count; });
}

// The most promising splits, each with the values that are usually best.
void TuningSearch::seed() {
  const std::size_t enough = trials_.size() + kSeedTrials;
  for (const std::size_t split : ranked_splits_) {
    if (is_spent() || trials_.size() + batch_.size() >= enough) break;
    visit(split * space_.points_per_split());
  }
  simulate_batch();
}

// Changes one thing at a time in the best kernel whose neighbours have not been tried, while that is one of the
// leaders.
void TuningSearch::climb() {
  std::set<std::size_t> climbed;
  while (!is_spent()) {
    std::vector<std::size_t> leaders;
    for (const Trial* trial : best(trials_.size())) {
      if (trial->index && leaders.size() < kClimbers) leaders.push_back(*trial->index);
    }
    const auto next = std::ranges::find_if(leaders, [&](std::size_t index) { return !climbed.contains(index); });
    if (next == leaders.end()) return;
    climbed.insert(*next);
    for (const std::size_t index : neighbours(*next)) {
      if (!is_spent()) visit(index);
    }
    simulate_batch();
  }
}

// Everything else, beginning with the splits that have done best.
void TuningSearch::sweep() {
  std::vector<std::size_t> order;
  for (const Trial* trial : best(trials_.size())) {
    if (trial->index) order.push_back(*trial->index / space_.points_per_split());
  }
  order.insert(order.end(), ranked_splits_.begin(), ranked_splits_.end());
  for (const std::size_t split : order) {
    if (splits_[split].lower_bound >= time_to_beat_) drop_rest_of(split, kCannotWin);
    for (std::size_t point = 0; point < space_.points_per_split() && splits_[split].unvisited > 0 && !is_spent();
         ++point)
      visit(split * space_.points_per_split() + point);
  }
  simulate_batch();
  for (const std::size_t split : ranked_splits_) {
    if (splits_[split].unvisited == 0) continue;
    const Microseconds bound = splits_[split].lower_bound;
    if (bound < time_to_beat_) least_untried_bound_ = std::min(bound, least_untried_bound_.value_or(bound));
    drop_rest_of(split, bound < time_to_beat_ ? kBudgetSpent : kCannotWin);
  }
}

// Toggles first: they are few, and a short budget should reach them.
std::vector<std::size_t> TuningSearch::neighbours(std::size_t index) const {
  std::vector<std::size_t> found;
  for (std::size_t dimension = TuningSpace::kDimensions; dimension-- > 0;) {
    TuningSpace::Point point = space_.point(index);
    for (std::size_t value = 0; value < space_.values(static_cast<TuningSpace::Dimension>(dimension)); ++value) {
      point[dimension] = value;
      found.push_back(space_.index(point));
    }
  }
  return found;
}

void TuningSearch::visit(std::size_t index) {
  SplitState& split = splits_[index / space_.points_per_split()];
  if (split.unvisited == 0 || !visited_.insert(index).second) return;
  --split.unvisited;
  if (split.lower_bound >= time_to_beat_) {
    ++dropped_[kCannotWin];
    return;
  }
  queue(space_.candidate(index), index);
  if (batch_.size() == kTrialsPerBatch) simulate_batch();
}

void TuningSearch::queue(MatmulSpec spec, std::optional<std::size_t> index) {
  const std::optional<MatmulJob> job = accepted_job(spec, scenario_);
  if (!job || !kernels_.insert(kernel_identity(*job)).second) {
    ++dropped_[job ? kSameKernel : kBreaksARule];
    return;
  }
  // The search does not recommend a toggle that does nothing.
  const Schedule& given = std::get<MatmulSpec>(scenario_.workload).schedule;
  if (index && !given.k_stagger) spec.schedule.k_stagger = job->schedule.k_stagger;
  if (index && given.preload == Preload::kOff) spec.schedule.preload = job->schedule.preload;
  batch_.push_back({{.label = kernel_label(spec)}, spec, index});
}

// A worker finds the candidate's lower bound, and simulates it only if it could still be among the best.
void TuningSearch::simulate_batch(bool obeys_deadline) {
  const Microseconds to_beat = obeys_deadline ? time_to_beat_ : kNoTime;
  const auto work = [&](std::size_t place) {
    Scenario scenario = scenario_;
    scenario.workload = batch_[place].spec;
    const Plan planned = plan(scenario);
    check_instruction_limit(planned);
    const Microseconds bound = lower_bound(planned) / scenario.chip.clock;
    return bound >= to_beat ? "" : fmt::format("{} {}", bound.count, simulate(planned).duration().count);
  };
  PoolOptions pool{.workers = options_.pool.workers};
  if (obeys_deadline) pool.deadline = options_.pool.deadline;
  const std::vector<JobOutcome> outcomes = run_jobs(batch_.size(), work, pool);

  for (std::size_t place = 0; place < batch_.size(); ++place) {
    const JobOutcome& outcome = outcomes[place];
    Trial& trial = batch_[place];
    if (outcome.status == JobOutcome::Status::kNotRun) {
      const Microseconds bound = splits_[trial.index.value() / space_.points_per_split()].lower_bound;
      least_untried_bound_ = std::min(bound, least_untried_bound_.value_or(bound));
      ++dropped_[kBudgetSpent];
    } else if (!outcome.done() || outcome.bytes.empty()) {
      ++dropped_[outcome.done() ? kCannotWin : "they could not be simulated"];
      ++fruitless_jobs_;
    } else {
      std::size_t length = 0;
      trial.lower_bound = {std::stod(outcome.bytes, &length)};
      trial.duration = {std::stod(outcome.bytes.substr(length))};
      trials_.push_back(std::move(trial));
    }
  }
  batch_.clear();
  const std::vector<const Trial*> leaders = best(options_.top);
  if (leaders.size() == options_.top) time_to_beat_ = leaders.back()->duration;
  if (options_.pool.progress) options_.pool.progress(std::min(trials_.size(), options_.trials), options_.trials);
}

void TuningSearch::drop_rest_of(std::size_t split, const std::string& reason) {
  if (splits_[split].unvisited > 0) dropped_[reason] += std::exchange(splits_[split].unvisited, 0);
}

bool TuningSearch::is_spent() const {
  const Deadline& deadline = options_.pool.deadline;
  return trials_.size() + batch_.size() + fruitless_jobs_ / kBoundsPerTrial >= options_.trials ||
         (deadline && std::chrono::steady_clock::now() >= *deadline);
}

std::vector<const TuningSearch::Trial*> TuningSearch::best(std::size_t count) const {
  std::vector<const Trial*> ranked;
  ranked.reserve(trials_.size());
  for (const Trial& trial : trials_) ranked.push_back(&trial);
  std::ranges::stable_sort(ranked, {}, [](const Trial* trial) { return trial->duration.count; });
  ranked.resize(std::min(count, ranked.size()));
  return ranked;
}

void TuningSearch::account(Tuning& tuning) const {
  tuning.trials.assign(trials_.begin(), trials_.end());
  tuning.candidates = space_.size() + outside_candidates_;
  for (const auto& [reason, count] : dropped_) tuning.dropped.push_back({reason, count});
  const Microseconds winner = best(1).at(0)->duration;
  tuning.lower_bound = std::min(winner, least_untried_bound_.value_or(winner));
  tuning.is_exhaustive = tuning.lower_bound == winner;
}

}  // namespace cubesim
