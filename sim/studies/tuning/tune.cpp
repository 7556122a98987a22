#include "sim/studies/tuning/tune.h"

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

std::vector<TuningChange> priced_changes(const Result& baseline, const Result& winner, int workers) {
  const std::vector<KernelChange> changes = changes_between(baseline.scenario, winner.scenario);
  std::vector<Scenario> on_the_way;
  for (std::size_t step = 0; step + 1 < changes.size(); ++step) on_the_way.push_back(changes[step].scenario);
  const std::vector<RunOutline> outlines = simulate_all(on_the_way, {.workers = workers});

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

}  // namespace

Tuning tune(const Scenario& scenario, const TuneOptions& options) {
  TuningSearch search(scenario, options);
  check_candidates(scenario, options.candidates);
  Tuning tuning;
  const Plan baseline = plan(scenario);
  tuning.baseline.result = simulate(baseline);
  tuning.baseline.label = baseline.scenario.workload->label();
  search.begin_with(baseline, tuning.baseline.result.duration());

  search.run();
  search.account(tuning);
  for (const TuningSearch::Trial* trial : search.best(options.top))
    tuning.best.push_back({trial->label, simulate(trial->scenario())});
  tuning.changes = priced_changes(tuning.baseline.result, tuning.best.front().result, options.pool.workers);
  return tuning;
}

}  // namespace cubesim
