#include "sim/studies/tuning/tune.h"

#include <algorithm>
#include <chrono>

#include "models/operators/family.h"
#include "sim/simulate.h"
#include "sim/studies/batch.h"
#include "sim/studies/tuning/changes.h"
#include "sim/studies/tuning/search.h"

namespace cubesim {
namespace {

void check_candidates(const Scenario& scenario, const std::vector<Scenario>& candidates) {
  for (const Scenario& candidate : candidates) {
    if (task_text(candidate) != task_text(scenario)) {
      candidate.source.refuse(std::string(candidate.workload->family().name),
                              "this candidate is not the task that is being tuned",
                              "Let it differ only in how the work is done, or search other keys with --vary");
    }
    check_instruction_limit(plan(candidate));
  }
}

// A change that there is no time to price is taken together with the next.
std::vector<TuningChange> priced_changes(const Result& baseline, const Result& winner, const PoolOptions& pool) {
  const std::vector<KernelChange> changes = changes_between(baseline.scenario, winner.scenario);
  std::vector<Scenario> on_the_way;
  for (std::size_t step = 0; step + 1 < changes.size(); ++step) on_the_way.push_back(changes[step].scenario);
  const std::vector<RunOutline> outlines = simulate_all(on_the_way, pool);

  std::vector<TuningChange> priced;
  TuningChange next{.before = baseline.duration()};
  for (std::size_t step = 0; step < changes.size(); ++step) {
    next.description += (next.description.empty() ? "" : ", ") + changes[step].description;
    const bool is_last = step == outlines.size();
    if (!is_last && !outlines[step].summary) continue;
    next.after = is_last ? winner.duration() : Microseconds{outlines[step].summary.value()["task_duration_us"]};
    priced.push_back(next);
    next = {.before = next.after};
  }
  return priced;
}

void add_library_kernel(Tuning& tuning, const PoolOptions& pool) {
  const std::optional<Scenario> library = as_the_library_runs_it(tuning.baseline.result.scenario);
  if (!library) return;
  const Plan planned = plan(*library);
  const auto work = [&](std::size_t /*only*/) {
    const Result result = simulate(planned);
    return PackedRun{.counters = result.counters, .warnings = result.warnings}.bytes();
  };
  const JobOutcome outcome = run_jobs(1, work, pool).at(0);
  if (outcome.done()) {
    tuning.library = {planned.scenario.workload->label(), PackedRun::from_bytes(outcome.bytes).result(planned)};
  } else {
    tuning.warnings.push_back("The vendor's library was not simulated: " +
                              (outcome.reason.empty() ? "the budget was spent first" : outcome.reason) + ".");
  }
}

}  // namespace

Tuning tune(const Scenario& scenario, const TuneOptions& options) {
  using Clock = std::chrono::steady_clock;
  constexpr int kUsualChanges = 5;
  constexpr std::chrono::milliseconds kTimeToStartWorkers{100};

  TuningSearch search(scenario, options);
  check_candidates(scenario, options.candidates);
  const auto show_progress = [&] {
    if (options.pool.progress) options.pool.progress(std::min(search.trials().size(), options.trials), options.trials);
  };
  const Clock::time_point start = Clock::now();
  const Plan baseline = plan(scenario);
  Tuning tuning{.baseline = {baseline.scenario.workload->label(),
                             simulate(baseline, {.progress = [&](double /*share*/) { show_progress(); }})}};
  const Clock::duration one_run = Clock::now() - start;
  search.begin_with(baseline, tuning.baseline.result);

  PoolOptions pool{.workers = options.pool.workers,
                   .deadline = options.pool.deadline,
                   .progress = [&](std::size_t /*done*/, std::size_t /*total*/) { show_progress(); }};
  add_library_kernel(tuning, pool);
  Deadline search_ends = pool.deadline;
  if (search_ends) {  // It leaves time to price the changes.
    const Clock::duration left = std::max(*search_ends - Clock::now(), Clock::duration{});
    *search_ends -= std::min<Clock::duration>(left / 4, kUsualChanges * one_run + kTimeToStartWorkers);
  }
  search.run(search_ends);
  search.account(tuning);
  for (const TuningSearch::Trial* trial : search.best()) tuning.best.push_back({trial->label, trial->result()});
  if (tuning.best.empty()) tuning.best.push_back(tuning.baseline);
  tuning.changes = priced_changes(tuning.baseline.result, tuning.best.front().result, pool);
  return tuning;
}

}  // namespace cubesim
