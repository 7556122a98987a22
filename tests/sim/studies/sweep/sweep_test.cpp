#include "sim/studies/sweep/sweep.h"

#include <gmock/gmock.h>

#include "sim/simulate.h"
#include "sim/studies/batch.h"
#include "sim/studies/sweep/axis.h"
#include "tests/support/outlines.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

using testing::HasSubstr;

constexpr const char* kSweptScenario = "{name: s, chip: 910B1, matmul: {m: 64, n: 64, k: 64}}";

SweepPoints sweep_points(const std::vector<std::string>& axes, Shard shard = {}, const char* yaml = kSweptScenario) {
  return {parse_documents(yaml, "s.yaml"), parse_axes(axes), shard};
}

TEST(Sweep, GivesEachPointsOwnResultWithTheLastAxisFastest) {
  const Sweep sweep = run_sweep(sweep_points({"matmul.m=32,128", "matmul.k=16..48:16"}), nullptr).sweep;

  ASSERT_EQ(sweep.rows.size(), 6);
  EXPECT_THAT(sweep.rows[4].values, testing::ElementsAre("128", "32"));
  EXPECT_EQ(encode_outline(sweep.rows[4].run),
            simulate_encoded(parse_scenario("{chip: 910B1, matmul: {m: 128, n: 64, k: 32}}")));
}

TEST(Sweep, AnInvalidPointIsARowWithItsReason) {
  const Sweep sweep = run_sweep(sweep_points({"matmul.m=0,32"}), nullptr).sweep;
  EXPECT_FALSE(sweep.rows.at(0).run.summary);
  EXPECT_THAT(sweep.rows.at(0).run.reason, HasSubstr("matmul.m"));
  EXPECT_EQ(sweep.rows.at(0).name, "s");
  EXPECT_TRUE(sweep.rows.at(1).run.summary);
}

TEST(Sweep, AMisspeltKeyOrTooManyPointsAreRefusedBeforeAnyRun) {
  EXPECT_THAT(input_error_of([] { sweep_points({"tiling.corse=1..24"}); }), HasSubstr("cores"));
  EXPECT_THAT(input_error_of([] { sweep_points({"matmul.m=1..1000", "matmul.n=1..1000"}); }), HasSubstr("--shard"));
  EXPECT_EQ(sweep_points({"matmul.m=1..1000", "matmul.n=1..1000"}, {3, 10}).rows(), 100'000);
}

TEST(Sweep, TheShardsHoldEveryPointOnceHoweverManyThereAre) {
  for (std::size_t count = 1; count <= 9; ++count) {
    std::vector<std::size_t> seen;
    for (std::size_t number = 1; number <= count; ++number) {
      const SweepPoints points = sweep_points({"matmul.m=1..7"}, {number, count});
      for (std::size_t row = 0; row < points.rows(); ++row) seen.push_back(points.blank_row(row).point);
    }
    EXPECT_THAT(seen, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6)) << count;
  }
}

SweepOutcome sweep_with_journal(const ScratchFolder& folder, const SweepPoints& points) {
  SweepJournal journal(folder.path("partial"));
  return run_sweep(points, &journal);
}

TEST(SweepJournal, AFinishedPointIsNotSimulatedAgain) {
  const ScratchFolder folder;
  const SweepPoints points = sweep_points({"matmul.m=16,32"});
  SweepJournal(folder.path("partial"))
      .add(point_fingerprint(points.scenario(1)), encode_outline(outline_with({{"task_duration_us", 12345}})));

  const SweepOutcome outcome = sweep_with_journal(folder, points);

  EXPECT_EQ(outcome.resumed, 1);
  EXPECT_LT(outcome.sweep.rows[0].run.summary.value()["task_duration_us"], 12345);
  EXPECT_EQ(outcome.sweep.rows[1].run.summary.value()["task_duration_us"], 12345);
}

TEST(SweepJournal, AChangedSweepReusesOnlyThePointsThatAreTheSame) {
  const ScratchFolder folder;
  sweep_with_journal(folder, sweep_points({"matmul.m=16,32,48"}));

  EXPECT_EQ(sweep_with_journal(folder, sweep_points({"matmul.m=48,80,16"})).resumed, 2);
  for (const char* other : {"{name: s, chip: 910B1, matmul: {m: 64, n: 64, k: 128}}",
                            "{name: s, chip: {base: 910B1, clock_ghz: 1}, matmul: {m: 64, n: 64, k: 64}}"}) {
    EXPECT_EQ(sweep_with_journal(folder, sweep_points({"matmul.m=16,32,48"}, {}, other)).resumed, 0) << other;
  }
}

TEST(SweepJournal, ALineCutShortCostsThatPointAlone) {
  const ScratchFolder folder;
  const SweepPoints points = sweep_points({"matmul.m=16,32,48"});
  sweep_with_journal(folder, points);
  const std::string whole = folder.read("partial");
  folder.write("partial", whole.substr(0, whole.size() - 20));

  EXPECT_EQ(sweep_with_journal(folder, points).resumed, 2);
  EXPECT_EQ(sweep_with_journal(folder, points).resumed, 3);
}

TEST(SweepJournal, LeavesSomeoneElsesFileAlone) {
  const ScratchFolder folder;
  folder.write("partial", "my notes\n");
  EXPECT_THROW(SweepJournal{folder.path("partial")}, InputError);
  EXPECT_EQ(folder.read("partial"), "my notes\n");
}

}  // namespace
}  // namespace cubesim
