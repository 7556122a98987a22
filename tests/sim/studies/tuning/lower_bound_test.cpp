#include "sim/studies/lower_bound.h"

#include <gtest/gtest.h>

#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "sim/simulate.h"
#include "tests/support/operators.h"
#include "tests/support/random_matmul.h"

namespace cubesim {
namespace {

Cycles split_bound_of(const Scenario& scenario) {
  // Its first region is the split that the scenario gives.
  return scenario.workload->search_space(scenario.chip, scenario.source)->outlook(0).value().lower_bound;
}

// What-if chips make each resource the limit in turn, so that a bound that is too high cannot hide behind latency.
TEST(LowerBound, NeverExceedsTheSimulatedTime) {
  const std::vector<std::pair<const char*, double>> starved{{"cube_fp16_k_per_cycle", 1},
                                                            {"l1_to_l0b_bytes_per_cycle", 2},
                                                            {"gm_to_l1_bytes_per_cycle", 2},
                                                            {"l2_bytes_per_cycle_per_aic", 0.1},
                                                            {"hbm_peak_tbps", 0.005}};
  for (std::uint64_t seed = 0; seed < 360; ++seed) {
    Scenario scenario = random_matmul_plan(seed).scenario;
    if (const std::size_t which = seed % 6; which < starved.size())
      scenario.chip = scenario.chip.with(starved[which].first, starved[which].second);
    scenario.l2.warm = seed % 7 == 0;
    const Plan planned = plan(scenario);
    const Cycles bound = lower_bound(planned);
    ASSERT_LE(bound.count, simulate(planned).counters.task_duration.count) << "seed " << seed << "\n"
                                                                           << to_yaml(scenario);
    ASSERT_LE(split_bound_of(scenario).count, bound.count + 1e-6) << "seed " << seed << "\n" << to_yaml(scenario);
  }
}

TEST(LowerBound, IsTheWeightsOverHbmForADecodeShape) {
  const Plan planned = plan(parse_scenario("chip: 910B1\nmatmul: {m: 1, n: 4096, k: 4096, b: {transpose: true}}"));
  const Cycles bound = lower_bound(planned);
  EXPECT_DOUBLE_EQ(bound.count, (2_B * 4097 * 4096 / planned.scenario.chip.hbm_sustained).count);
  EXPECT_LE(bound, simulate(planned).counters.task_duration);
}

TEST(LowerBound, OfASplitIsTheBusiestCoresCubeWork) {
  // Five blocks of 128x256x1024 on four cores: one has two, of 8 x 16 x 64 cycles each.
  const Scenario scenario = parse_scenario(
      "chip: 910B1\nmatmul: {m: 640, n: 256, k: 1024}\n"
      "tiling: {cores: 4, single_core: [128, 256, 1024], base: [128, 256, 64]}");
  EXPECT_DOUBLE_EQ(split_bound_of(scenario).count, scenario.chip.value("mdl_start_up_cycles") + 2 * 8 * 16 * 64);
}

}  // namespace
}  // namespace cubesim
