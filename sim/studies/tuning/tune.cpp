#include "sim/studies/tuning/tune.h"

#include "models/scenario/writer.h"
#include "sim/simulate.h"
#include "sim/studies/batch.h"
#include "sim/studies/tuning/changes.h"
#include "sim/studies/tuning/search.h"

namespace cubesim {
namespace {

// What a scenario computes and where, without how.
std::string product_text(const Scenario& scenario) {
  Scenario bare{.chip = scenario.chip, .l2 = scenario.l2, .workload = scenario.workload};
  if (auto* spec = std::get_if<MatmulSpec>(&bare.workload)) {
    spec->tiling = {};
    spec->schedule = {.epilogue = spec->schedule.epilogue};
  }
  return to_yaml(bare);
}

// The scenario's own kernel, then the user's.
std::vector<MatmulSpec> outside_kernels(const Scenario& scenario, const std::vector<Scenario>& candidates) {
  std::vector<MatmulSpec> specs{std::get<MatmulSpec>(scenario.workload)};
  for (const Scenario& candidate : candidates) {
    if (product_text(candidate) != product_text(scenario)) {
      candidate.source.refuse("matmul", "this candidate is not the product that is being tuned",
                              "Give it the same chip, l2, matmul and epilogue");
    }
    check_instruction_limit(plan(candidate));
    specs.push_back(std::get<MatmulSpec>(candidate.workload));
  }
  return specs;
}

// What was measured belongs to the kernel as it was written.
Scenario with_kernel(Scenario scenario, const MatmulSpec& spec) {
  scenario.workload = spec;
  scenario.measured.reset();
  return scenario;
}

std::vector<TuningChange> priced_changes(const Result& baseline, const Result& winner, int workers) {
  const std::vector<KernelChange> changes =
      changes_between(std::get<MatmulSpec>(baseline.scenario.workload), std::get<MatmulSpec>(winner.scenario.workload),
                      baseline.scenario.chip);
  std::vector<Scenario> on_the_way;
  for (std::size_t step = 0; step + 1 < changes.size(); ++step)
    on_the_way.push_back(with_kernel(baseline.scenario, changes[step].spec));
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
  const std::vector<MatmulSpec> outside = outside_kernels(scenario, options.candidates);
  Tuning tuning;
  tuning.baseline.result = simulate(scenario);
  tuning.baseline.label = kernel_label(std::get<MatmulSpec>(tuning.baseline.result.scenario.workload));
  search.try_all(outside);
  search.run();
  search.account(tuning);
  for (const TuningSearch::Trial* trial : search.best(options.top))
    tuning.best.push_back({trial->label, simulate(with_kernel(scenario, trial->spec))});
  tuning.changes = priced_changes(tuning.baseline.result, tuning.best.front().result, options.pool.workers);
  return tuning;
}

}  // namespace cubesim
