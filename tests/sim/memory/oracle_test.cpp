#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/support/paths.h"
#include "tests/support/request_oracle.h"

namespace cubesim {
namespace {

void expect_agreement(const Scenario& scenario) {
  const Plan planned = plan(scenario);
  const RunCounters runs = replay(scenario.chip, planned.workload);
  const RunCounters requests = replay_on_oracle(scenario.chip, planned.workload);

  EXPECT_NEAR(ratio(runs.task_duration, requests.task_duration), 1, 0.03) << scenario.name;
  EXPECT_NEAR(ratio(runs.hbm_read, requests.hbm_read), 1, 0.03) << scenario.name;
}

class OracleOnMeasuredKernelsSlow : public testing::TestWithParam<const char*> {};

TEST_P(OracleOnMeasuredKernelsSlow, AgreesWithinThreePercent) {
  for (const Scenario& scenario : read_scenarios(source_path(fmt::format("scenarios/silicon/{}.yaml", GetParam())))) {
    expect_agreement(scenario);
  }
}

// The other files hold products of 8192 cubed and the like, which take the oracle several seconds each.
INSTANTIATE_TEST_SUITE_P(Files, OracleOnMeasuredKernelsSlow,
                         testing::Values("catlass-swizzle", "constant-tiling", "copy-910b1", "copy-950pr", "cube-only",
                                         "ibshare-b", "k-stagger", "l2-split", "mdl-template", "nd2nz-unaligned"));

TEST(Oracle, AgreesWithinThreePercentAtRandomPitches) {
  std::mt19937 random(2);
  const auto pick = [&](auto... options) { return std::array{options...}[random() % sizeof...(options)]; };
  for (int trial = 0; trial < 24; ++trial) {
    std::string text = fmt::format("chip: {}\n", pick("910B1", "910B4", "950PR"));
    const auto size = [&](int most) {
      const int unit = pick(1, 1, 32, 256);
      return unit * static_cast<int>(1 + random() % static_cast<unsigned>(most / unit));
    };
    const int m = size(1024);
    const int n = size(2048);
    const int k = size(2048);
    text += fmt::format("matmul: {{m: {}, n: {}, k: {}, b: {{transpose: {}}}}}\n", m, n, k, pick(true, false));
    text += fmt::format("schedule: {{template: {}}}\n", pick("norm", "mdl", "basic", "catlass"));
    SCOPED_TRACE(text);
    expect_agreement(parse_scenario(text));
  }
}

}  // namespace
}  // namespace cubesim
