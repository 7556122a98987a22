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

std::vector<MatmulSpec> users_kernels(const Scenario& scenario, const std::vector<Scenario>& candidates) {
  std::vector<MatmulSpec> specs;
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
  const std::vector<MatmulSpec> users = users_kernels(scenario, options.candidates);
  Tuning tuning;
  const Plan baseline = plan(scenario);
  tuning.baseline.result = simulate(baseline);
  tuning.baseline.label = kernel_label(std::get<MatmulSpec>(tuning.baseline.result.scenario.workload));
  search.begin_with(baseline, tuning.baseline.result.duration());
  search.try_all(users);
  search.run();
  search.account(tuning);
  for (const TuningSearch::Trial* trial : search.best(options.top))
    tuning.best.push_back({trial->label, simulate(with_kernel(scenario, trial->spec))});
  tuning.changes = priced_changes(tuning.baseline.result, tuning.best.front().result, options.pool.workers);
  return tuning;
}

}  // namespace cubesim
