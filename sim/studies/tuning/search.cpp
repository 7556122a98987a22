#include "sim/studies/tuning/search.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "models/operators/family.h"
#include "models/scenario/writer.h"
#include "sim/simulate.h"
#include "sim/studies/lower_bound.h"
#include "sim/studies/tuning/changes.h"

namespace cubesim {
namespace {

constexpr std::size_t kTrialsPerBatch = 16;
constexpr std::size_t kSeedTrials = 48;
constexpr std::size_t kClimbers = 3;
constexpr std::size_t kBoundsPerTrial = 10;  // A pass for a lower bound costs about a tenth of a simulation.

constexpr const char* kBreaksARule = "they overflow a buffer or break a rule";
constexpr const char* kSameKernel = "they come to the same kernel as another";
constexpr const char* kCannotWin = "a lower bound shows that they cannot be among the best";
constexpr const char* kBudgetSpent = "the budget was spent first";

std::string text_of(const OperatorPtr& workload, const Scenario& context) {
  return to_json_text({.chip = context.chip, .workload = workload});
}

// For an operator that leaves nothing open.
class LoneCandidate final : public SearchSpace {
 public:
  explicit LoneCandidate(const Scenario& scenario) : scenario_(scenario) {}

  [[nodiscard]] std::vector<std::size_t> dimensions() const override { return {}; }
  [[nodiscard]] std::size_t region_size() const override { return 1; }
  [[nodiscard]] std::optional<Outlook> outlook(std::size_t /*region*/) const override { return Outlook{}; }
  [[nodiscard]] std::optional<Candidate> candidate(std::size_t /*number*/) const override {
    return candidate_for(*scenario_.workload);
  }
  [[nodiscard]] std::optional<Candidate> candidate_for(const Operator& other) const override {
    std::vector<std::string> ignored;
    Findings findings(scenario_.source, ignored);
    const OperatorPtr resolved = other.plan(scenario_.chip, findings).resolved;
    return Candidate{resolved, text_of(resolved, scenario_)};
  }

 private:
  const Scenario& scenario_;
};

std::unique_ptr<SearchSpace> space_of(const Scenario& scenario) {
  std::unique_ptr<SearchSpace> space = scenario.workload->search_space(scenario.chip, scenario.source);
  return space ? std::move(space) : std::make_unique<LoneCandidate>(scenario);
}

std::size_t candidates_in(const SearchSpace& space) {
  const std::vector<std::size_t> dimensions = space.dimensions();
  return std::accumulate(dimensions.begin(), dimensions.end(), std::size_t{1}, std::multiplies());
}

}  // namespace

Scenario TuningSearch::Trial::scenario() const {
  Scenario changed = *context;
  changed.workload = workload;
  changed.measured.reset();  // It belongs to the kernel as it was written.
  return changed;
}

Result TuningSearch::Trial::result() const { return run ? run->result(plan(scenario())) : simulate(scenario()); }

TuningSearch::TuningSearch(const Scenario& scenario, const TuneOptions& options)
    : scenario_(scenario), options_(options), given_{&scenario, "", task_text(scenario), space_of(scenario)} {
  if (given_.candidates->dimensions().empty() && options.variants.empty() && options.candidates.empty()) {
    scenario.source.refuse("", fmt::format("a {} leaves nothing open to tune", scenario.workload->family().name),
                           "Name the values to search, as in --vary KEY=V1,V2");
  }
}

void TuningSearch::begin_with(const Plan& baseline, const Result& result) {
  queue(given_, given_.candidates->candidate_for(*baseline.scenario.workload), std::nullopt);
  // The space may have cut the kernel's sizes down to their use. If not, it has been simulated.
  if (!batch_.empty() && text_of(batch_[0].workload, scenario_) == text_of(baseline.scenario.workload, scenario_)) {
    trials_ = std::exchange(batch_, {});
    trials_[0].lower_bound = lower_bound(baseline) / scenario_.chip.clock;
    trials_[0].duration = result.duration();
    trials_[0].run = {.counters = result.counters, .warnings = result.warnings};
  }
  for (const Scenario& own : options_.candidates)
    queue(given_, given_.candidates->candidate_for(*own.workload), std::nullopt);
  simulate_batch();
}

void TuningSearch::run(Deadline deadline) {
  deadline_ = deadline;
  if (options_.variants.empty()) add_space(scenario_, "");
  for (const TuningVariant& variant : options_.variants) {
    if (variant.scenario && !is_late()) {
      add_space(*variant.scenario, variant.settings);
    } else {
      ++size_;
      ++dropped_[variant.scenario ? kBudgetSpent : kBreaksARule];
      if (variant.scenario) least_untried_bound_ = Microseconds{};
    }
  }
  for (Region& region : regions_) ranked_.push_back(&region);
  std::ranges::stable_sort(ranked_, {}, [](const Region* region) { return region->estimate.count; });
  seed();
  climb();
  sweep();
}

void TuningSearch::add_space(const Scenario& scenario, const std::string& settings) {
  Cycles hbm_bound;
  try {
    hbm_bound = hbm_lower_bound(plan(scenario));
  } catch (const std::runtime_error&) {  // An InputError or a KernelFault.
    ++size_;
    ++dropped_[kBreaksARule];
    return;
  }
  const Space& space = spaces_.emplace_back(Space{&scenario, settings, task_text(scenario), space_of(scenario), size_});
  const std::size_t region_size = space.candidates->region_size();
  size_ += candidates_in(*space.candidates);
  for (std::size_t first = space.first; first < size_; first += region_size) {
    Region& region = regions_.emplace_back(Region{&space, first, region_size});
    if (const auto outlook = space.candidates->outlook((first - space.first) / region_size)) {
      region.estimate = outlook->estimate;
      region.lower_bound = std::max(hbm_bound, outlook->lower_bound) / scenario.chip.clock;
    } else {
      drop_rest_of(region, kBreaksARule);
    }
  }
}

TuningSearch::Region& TuningSearch::region_of(std::size_t index) {
  return *std::prev(std::ranges::upper_bound(regions_, index, {}, &Region::first));
}

// The most promising regions, each with the values that are usually best.
void TuningSearch::seed() {
  const std::size_t enough = trials_.size() + kSeedTrials;
  for (const Region* region : ranked_) {
    if (is_spent() || trials_.size() + batch_.size() >= enough) break;
    visit(region->first);
  }
  simulate_batch();
}

// Changes one thing at a time in the best kernel whose neighbours have not been tried, while that is one of the
// leaders.
void TuningSearch::climb() {
  std::set<std::size_t> climbed;
  while (!is_spent()) {
    std::vector<std::size_t> leaders;
    for (const Trial* trial : ranking()) {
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

// Everything else, beginning with the regions that have done best.
void TuningSearch::sweep() {
  std::vector<Region*> order;
  for (const Trial* trial : ranking()) {
    if (trial->index) order.push_back(&region_of(*trial->index));
  }
  order.insert(order.end(), ranked_.begin(), ranked_.end());
  for (Region* region : order) {
    if (region->lower_bound >= time_to_beat_) drop_rest_of(*region, kCannotWin);
    for (std::size_t index = region->first; region->unvisited > 0 && !is_spent(); ++index) visit(index);
  }
  simulate_batch();
  for (Region* region : ranked_) {
    if (region->unvisited == 0) continue;
    const Microseconds bound = region->lower_bound;
    if (bound < time_to_beat_) least_untried_bound_ = std::min(bound, least_untried_bound_.value_or(bound));
    drop_rest_of(*region, bound < time_to_beat_ ? kBudgetSpent : kCannotWin);
  }
}

// The last dimensions first: they are toggles, which are few, and a short budget should reach them.
std::vector<std::size_t> TuningSearch::neighbours(std::size_t index) {
  const Space& space = *region_of(index).space;
  const std::vector<std::size_t> dimensions = space.candidates->dimensions();
  std::vector<std::size_t> found;
  std::size_t stride = 1;
  for (auto values = dimensions.rbegin(); values != dimensions.rend(); stride *= *values++) {
    const std::size_t first = index - (index - space.first) / stride % *values * stride;
    for (std::size_t value = 0; value < *values; ++value) found.push_back(first + value * stride);
  }
  return found;
}

void TuningSearch::visit(std::size_t index) {
  Region& region = region_of(index);
  if (region.unvisited == 0 || !visited_.insert(index).second) return;
  --region.unvisited;
  if (region.lower_bound >= time_to_beat_) {
    ++dropped_[kCannotWin];
    return;
  }
  queue(*region.space, region.space->candidates->candidate(index - region.space->first), index);
  if (batch_.size() == kTrialsPerBatch) simulate_batch();
}

void TuningSearch::queue(const Space& space, const std::optional<SearchSpace::Candidate>& candidate,
                         std::optional<std::size_t> index) {
  if (!candidate || !kernels_.insert(space.task + candidate->identity).second) {
    ++dropped_[candidate ? kSameKernel : kBreaksARule];
    return;
  }
  const auto* reviewing = dynamic_cast<const ReviewingSpace*>(space.candidates.get());
  KernelReview review = reviewing != nullptr ? reviewing->review(*candidate) : KernelReview{candidate->identity};
  if (index && review.broken_rules.size() > fewest_broken_rules_) {
    ++dropped_[kBreaksARule];
    return;
  }
  fewest_broken_rules_ = std::min(fewest_broken_rules_, review.broken_rules.size());
  review.design += space.settings;
  const std::string label = candidate->resolved->label();
  batch_.push_back({{.label = phrases({{!space.settings.empty(), space.settings}, {!label.empty(), label}})},
                    space.scenario,
                    candidate->resolved,
                    index,
                    std::move(review)});
}

// A worker finds the candidate's lower bound, and simulates it only if it could still be among the best.
void TuningSearch::simulate_batch() {
  const auto work = [&](std::size_t place) {
    const Plan planned = plan(batch_[place].scenario());
    check_instruction_limit(planned);
    const Microseconds bound = lower_bound(planned) / planned.scenario.chip.clock;
    if (bound >= time_to_beat_) return std::string();
    const Result result = simulate(planned);
    return PackedRun{bound, result.counters, result.warnings}.bytes();
  };
  const auto progress = [&](std::size_t done, std::size_t /*total*/) { report_progress(trials_.size() + done); };
  const std::vector<JobOutcome> outcomes =
      run_jobs(batch_.size(), work, {.workers = options_.pool.workers, .deadline = deadline_, .progress = progress});

  for (std::size_t place = 0; place < batch_.size(); ++place) {
    const JobOutcome& outcome = outcomes[place];
    Trial& trial = batch_[place];
    if (outcome.status == JobOutcome::Status::kNotRun) {
      const Microseconds bound = region_of(trial.index.value()).lower_bound;
      least_untried_bound_ = std::min(bound, least_untried_bound_.value_or(bound));
      ++dropped_[kBudgetSpent];
    } else if (!outcome.done() || outcome.bytes.empty()) {
      ++dropped_[outcome.done() ? kCannotWin : "they could not be simulated"];
      ++fruitless_jobs_;
    } else {
      const PackedRun& run = trial.run.emplace(PackedRun::from_bytes(outcome.bytes));
      trial.lower_bound = run.lower_bound;
      trial.duration = run.counters.task_duration / trial.context->chip.clock;
      trials_.push_back(std::move(trial));
    }
  }
  batch_.clear();
  note_the_best();
  report_progress(trials_.size());
}

void TuningSearch::note_the_best() {
  const std::vector<const Trial*> leaders = best();
  // While the leaders break a rule, a slower kernel may yet take their place.
  if (leaders.size() == options_.top && leaders[0]->review.broken_rules.empty())
    time_to_beat_ = leaders.back()->duration;
  for (Trial& trial : trials_) {
    if (trial.run && std::ranges::count(leaders, &trial) == 0) trial.run.reset();
  }
}

void TuningSearch::report_progress(std::size_t done) const {
  if (options_.pool.progress) options_.pool.progress(std::min(done, options_.trials), options_.trials);
}

void TuningSearch::drop_rest_of(Region& region, const std::string& reason) {
  if (region.unvisited > 0) dropped_[reason] += std::exchange(region.unvisited, 0);
}

bool TuningSearch::is_late() const { return deadline_ && std::chrono::steady_clock::now() >= *deadline_; }

bool TuningSearch::is_spent() const {
  return trials_.size() + batch_.size() + fruitless_jobs_ / kBoundsPerTrial >= options_.trials || is_late();
}

std::vector<const TuningSearch::Trial*> TuningSearch::ranking() const {
  std::vector<const Trial*> ranked;
  ranked.reserve(trials_.size());
  for (const Trial& trial : trials_) ranked.push_back(&trial);
  const auto rules = [](const Trial* trial) { return trial->review.broken_rules.size(); };
  std::ranges::stable_sort(ranked, {},
                           [&](const Trial* trial) { return std::pair(rules(trial), trial->duration.count); });
  if (!ranked.empty()) ranked.erase(std::ranges::upper_bound(ranked, rules(ranked[0]), {}, rules), ranked.end());
  return ranked;
}

std::vector<const TuningSearch::Trial*> TuningSearch::best() const {
  const std::vector<const Trial*> ranked = ranking();
  std::set<std::string_view> designs;
  std::set<std::pair<const Scenario*, double>> times;  // Variants are the user's own, and may well tie.
  std::vector<std::size_t> places;
  for (const bool new_designs_only : {true, false}) {
    for (std::size_t place = 0; place < ranked.size() && places.size() < options_.top; ++place) {
      const Trial& trial = *ranked[place];
      if (new_designs_only && !designs.insert(trial.review.design).second) continue;
      if (times.emplace(trial.context, trial.duration.count).second) places.push_back(place);
    }
  }
  std::ranges::sort(places);
  std::vector<const Trial*> leaders(places.size());
  std::ranges::transform(places, leaders.begin(), [&](std::size_t place) { return ranked[place]; });
  return leaders;
}

void TuningSearch::account(Tuning& tuning) const {
  tuning.trials.assign(trials_.begin(), trials_.end());
  tuning.candidates = size_ + 1 + options_.candidates.size();
  for (const auto& [reason, count] : dropped_) tuning.dropped.push_back({reason, count});
  const Trial* first = trials_.empty() ? nullptr : ranking().front();
  for (const Trial& trial : trials_) {
    if (trial.review.broken_rules.empty() || (&trial != first && trial.index)) continue;
    tuning.warnings.push_back(
        fmt::format("{} breaks a rule of the vendor's, {}: {}.", trial.label,
                    &trial == first ? "as did every kernel that was tried with the given keys" : "so it is not ranked",
                    fmt::join(trial.review.broken_rules, "; ")));
  }
  const Microseconds winner = first != nullptr ? first->duration : tuning.baseline.result.duration();
  tuning.lower_bound = std::min(winner, least_untried_bound_.value_or(winner));
  tuning.is_exhaustive = tuning.lower_bound == winner;
}

}  // namespace cubesim
