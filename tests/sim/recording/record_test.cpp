#include "sim/recording/record.h"

#include <gmock/gmock.h>

#include "plots/json/result_json.h"
#include "sim/simulate.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

constexpr const char* kRecordedMatmul = "{chip: Ascend910B1, matmul: {m: 512, n: 512, k: 1024}, tiling: {cores: 4}}";

TEST(Record, WatchingARunDoesNotChangeIt) {
  const Result watched = record_yaml(kRecordedMatmul).result;
  EXPECT_EQ(result_json(watched), result_json(simulate(watched.scenario)));
}

TEST(Record, TheOverviewAgreesWithTheCounters) {
  const RecordedRun run = record_yaml(kRecordedMatmul);
  double read = 0;
  double from_hbm = 0;
  for (const TrafficBin& bin : run.overview.traffic) {
    read += bin.read_hit + bin.read_missed;
    from_hbm += bin.hbm_read;
  }
  EXPECT_NEAR(read, run.result.summary["gm_to_l1_bytes"], 1);
  EXPECT_NEAR(from_hbm, run.result.summary["hbm_read_bytes"], 1);

  double stalled = 0;
  for (const LaneOverview& lane : run.overview.lanes) {
    for (const auto& bin : lane.bins) stalled += (bin[Activity::kConflictStall] / run.result.scenario.chip.clock).count;
  }
  EXPECT_NEAR(stalled / 4, run.result.summary["address_conflict_stall_us"], 1e-6);
}

TEST(Record, RefusesAScopeThatHoldsNothing) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT([] { record_yaml(kRecordedMatmul, {.groups = {4}}); }, ThrowsMessage<InputError>(HasSubstr("0 to 3")));
  EXPECT_THAT([] { record_yaml(kRecordedMatmul, {.from = {1e6}}); }, ThrowsMessage<InputError>(HasSubstr("run's end")));
}

}  // namespace
}  // namespace cubesim
