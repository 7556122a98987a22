#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include "models/scenario/document.h"
#include "plots/json/result_json.h"
#include "sim/simulate.h"
#include "tests/support/paths.h"
#include "tests/support/round_chip.h"

namespace cubesim {
namespace {

double gain_of(const Result& before, const Result& after) { return 1 - ratio(after.duration(), before.duration()); }

TEST(BasicKernel, TakesTheTimeWorkedOutByHand) {
  Scenario scenario = read_scenarios(source_path("scenarios/basic.yaml")).front();
  scenario.chip = round_chip();
  constexpr double kCopies = 1 + (16384 + 32768) / 128.0 + 500;  // One trip to HBM, as the two overlap.
  constexpr double kTurnAtB = 100;                               // The second core joins the first one's fill.
  constexpr double kLoads = 16384 / 256.0 + 32768 / 128.0;
  constexpr double kMmad = 8 * 16 * 4;
  constexpr double kFixpipe = 65536 / 128.0 + 200;
  constexpr double kFlags = 3 * 10;

  const Result result = simulate(scenario);
  EXPECT_NEAR(result.counters.task_duration.count, kCopies + kTurnAtB + kLoads + kMmad + kFixpipe + kFlags, 1);
  EXPECT_EQ(result.counters.critical_path[Cause::kMte1].count, kLoads);
  EXPECT_EQ(result.counters.hbm_read, 2 * 16_KiB + 32_KiB);
}

TEST(KStagger, GainsAboutWhatSiliconDoes) {
  const std::vector<Scenario> pair = read_scenarios(source_path("scenarios/silicon/k-stagger.yaml"));
  const Result off = simulate(pair[0]);
  const Result on = simulate(pair[1]);
  EXPECT_NEAR(gain_of(off, on), 0.132, 0.03);
  EXPECT_EQ(on.summary["gm_to_l1_bytes"], 24 * 9'437'184);
  EXPECT_EQ(on.summary["gm_to_l1_bytes"], off.summary["gm_to_l1_bytes"]);
  EXPECT_LT(on.summary["address_conflict_stall_us"], off.summary["address_conflict_stall_us"]);
}

TEST(KStagger, GainsNothingOnOneCore) {
  const auto run = [](bool stagger) {
    return simulate(parse_scenario(fmt::format(
        "chip: 910B1\nmatmul: {{m: 256, n: 512, k: 6144}}\ntiling: {{cores: 1}}\nschedule: {{k_stagger: {}}}",
        stagger)));
  };
  EXPECT_EQ(gain_of(run(false), run(true)), 0);
}

TEST(LockStep, ATinyChangeOfTheClockChangesLittle) {
  const auto run = [](const char* l2, double clock) {
    return simulate(
        parse_scenario(fmt::format("chip: {{base: 910B1, clock_ghz: {}}}\nl2: {}\nschedule: {{template: norm}}\n"
                                   "matmul: {{m: 256, n: 2048, k: 6144, b: {{transpose: true}}}}",
                                   clock, l2)));
  };
  // From cold, it also changes which core is the first to miss each line.
  for (const auto& [l2, most] : {std::pair{"warm", 0.02}, {"cold", 0.03}}) {
    const Result nominal = run(l2, 1.85);
    for (const double clock : {1.8495, 1.8502, 1.8505})
      EXPECT_NEAR(gain_of(nominal, run(l2, clock)), 0, most) << l2 << clock;
  }
}

TEST(LockStep, ALargerL2IsNotSlower) {
  const auto run = [](int l2_mib) {
    return simulate(parse_scenario(
        fmt::format("chip: {{base: 910B4, l2_mib: {}}}\nmatmul: {{m: 8192, n: 4096, k: 4096}}", l2_mib)));
  };
  EXPECT_GT(gain_of(run(80), run(96)), -0.02);
}

TEST(AddressConflictStall, IsZeroWhenEachCoreHasItsOwnProduct) {
  const Result result = simulate(parse_scenario(
      "chip: 910B1\nmatmul: {m: 128, n: 256, k: 1024, batch: 24}\ntiling: {single_core: [128, 256, 1024]}"));
  EXPECT_EQ(result.counters.cores.size(), 24);
  EXPECT_EQ(result.summary["address_conflict_stall_us"], 0);
}

TEST(Runs, GiveTheSameBytesWhateverRanBeforeAndAPathThatAddsUp) {
  std::vector<Scenario> scenarios;
  for (const char* name : {"k-stagger", "dual-master", "basic", "silicon/cube-only"}) {
    scenarios.push_back(read_scenarios(source_path(fmt::format("scenarios/{}.yaml", name))).front());
  }
  std::vector<Result> first;
  first.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios) first.push_back(simulate(scenario));
  for (std::size_t i = scenarios.size(); i-- > 0;) {
    const Result again = simulate(scenarios[i]);
    EXPECT_EQ(results_json({&again, 1}), results_json({&first[i], 1}));
    const PerCause<Cycles>& path = again.counters.critical_path;
    EXPECT_NEAR(std::accumulate(path.begin(), path.end(), Cycles{}).count, again.counters.task_duration.count, 1e-6);
    for (const Cycles part : path) EXPECT_GE(part, Cycles{});
  }
}

}  // namespace
}  // namespace cubesim
