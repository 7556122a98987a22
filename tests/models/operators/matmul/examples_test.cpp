// The examples in scenarios/ show what their comments say that they show.
#include <gmock/gmock.h>

#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

using ExampleSettings = std::vector<std::pair<std::string, std::string>>;

Result run_example(const std::string& name, const ExampleSettings& settings = {}) {
  ScenarioDocument document = read_documents(source_path("scenarios/" + name + ".yaml")).at(0);
  for (const auto& [key, value] : settings) document = document.with(key, value, "--set");
  return simulate(document.scenario());
}

TEST(Examples, TheStaggerMovesTheSameBytesSoonerWithFewerConflicts) {
  const Result off = run_example("k-stagger");
  const Result on = run_example("k-stagger", {{"schedule.k_stagger", "true"}});
  EXPECT_LT(on.duration(), off.duration());
  EXPECT_EQ(on.summary["gm_to_l1_bytes"], off.summary["gm_to_l1_bytes"]);
  EXPECT_LT(on.summary["address_conflict_stall_us"], off.summary["address_conflict_stall_us"]);
}

TEST(Examples, L2TilingReadsLessFromHbmOnlyWhenTheProductOverflowsL2) {
  const Result off = run_example("l2-tiling");
  const Result on = run_example("l2-tiling", {{"schedule.l2_tiling", "true"}});
  EXPECT_LT(on.duration(), off.duration());
  EXPECT_LT(on.counters.hbm_read * 2, off.counters.hbm_read);
  EXPECT_GT(on.summary["l2_hit_rate"], off.summary["l2_hit_rate"]);
  EXPECT_EQ(run_example("k-stagger", {{"schedule.l2_tiling", "true"}}).counters.hbm_read,
            run_example("k-stagger").counters.hbm_read);
}

TEST(Examples, DualMasterPostsNothingIsFasterAndSaysThatItIsAPrediction) {
  const Result kfc = run_example("dual-master");
  const Result dual = run_example("dual-master", {{"schedule.mode", "dual_master"}});
  EXPECT_EQ(kfc.summary["kfc_messages"], 48);
  EXPECT_EQ(dual.summary["kfc_messages"], 0);
  EXPECT_LT(dual.duration(), kfc.duration());
  EXPECT_EQ(dual.summary["gm_to_l1_bytes"], kfc.summary["gm_to_l1_bytes"]);
  EXPECT_THAT(dual.warnings, testing::Contains(testing::HasSubstr("no published measurement")));
}

TEST(Examples, KfcsShareOfTheTimeFallsWhenKGrowsAndTheCallsStay) {
  const auto overhead = [](const std::string& k) {
    const Result kfc = run_example("dual-master", {{"matmul.k", k}});
    EXPECT_EQ(kfc.summary["kfc_messages"], 48);
    return 1 - ratio(run_example("dual-master", {{"matmul.k", k}, {"schedule.mode", "dual_master"}}).duration(),
                     kfc.duration());
  };
  EXPECT_LT(overhead("1280"), overhead("128"));
}

TEST(Examples, DecodeStreamsItsWeightsNearTheSpeedOfHbm) {
  const Result result = run_example("decode");
  const Cycles streaming = 2_B * 13824 * 5120 / result.scenario.chip.hbm_sustained;
  EXPECT_EQ(result.summary.bound, "mte2");
  EXPECT_GT(result.counters.task_duration, streaming);
  EXPECT_LT(result.counters.task_duration, streaming * 1.35);
}

TEST(Examples, AnEpilogueWritesCTwiceThroughGmAndOnceOnTheDirectPath) {
  const double c_bytes = 3072.0 * 4096 * 4;
  const Result a2 = run_example("fused-epilogue");
  const Result direct = run_example("fused-epilogue", {{"chip", "Ascend950PR"}});
  EXPECT_EQ(a2.summary["gm_write_bytes"], 2 * c_bytes);
  EXPECT_EQ(a2.summary["gm_to_ub_bytes"], c_bytes);
  EXPECT_EQ(direct.summary["gm_write_bytes"], c_bytes);
  EXPECT_EQ(direct.summary["gm_to_ub_bytes"], 0);
}

TEST(Examples, TheOthersGainWhatTheirCommentsPromise) {
  EXPECT_LT(run_example("copy", {{"copy.sharing", "rotated"}}).duration(), run_example("copy").duration());
  EXPECT_LT(run_example("catlass", {{"schedule.swizzle.offset", "4"}}).duration(), run_example("catlass").duration());
  EXPECT_LT(run_example("what-if").duration(), run_example("what-if", {{"chip.hbm_peak_tbps", "1.8"}}).duration());
}

}  // namespace
}  // namespace cubesim
