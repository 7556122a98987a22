#include "sim/recording/traffic_levelling.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

std::vector<double> levelled_to_ten(const std::vector<double>& reads) {
  std::vector<TrafficBin> bins(reads.size());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) bins[bin].hbm_read = reads[bin];
  level_traffic(bins, {&TrafficBin::hbm_read}, 10);
  std::vector<double> levelled(bins.size());
  std::ranges::transform(bins, levelled.begin(), &TrafficBin::hbm_read);
  return levelled;
}

auto are_about(const std::vector<double>& values) { return testing::Pointwise(testing::DoubleNear(1e-9), values); }

TEST(LevelTraffic, ABurstWaitsForLaterBins) {
  EXPECT_THAT(levelled_to_ten({3, 25, 2, 1, 4}), are_about({3, 10, 10, 8, 4}));
}

TEST(LevelTraffic, WhatTheEndCannotTakeCameEarlier) {
  EXPECT_THAT(levelled_to_ten({1, 2, 12, 13}), are_about({1, 7, 10, 10}));
}

TEST(LevelTraffic, DoesNotHideARunThatBeatsTheHardware) { EXPECT_THAT(levelled_to_ten({20, 4}), are_about({12, 12})); }

TEST(LevelTraffic, ReadsAndWritesShareTheCapacity) {
  std::vector<TrafficBin> bins{{.written = 99, .hbm_read = 15, .hbm_written = 5}, {}};
  level_traffic(bins, {&TrafficBin::hbm_read, &TrafficBin::hbm_written}, 16);
  EXPECT_NEAR(bins[1].hbm_read, 3, 1e-9);
  EXPECT_NEAR(bins[1].hbm_written, 1, 1e-9);
  EXPECT_EQ(bins[0].written, 99);
}

TEST(LevelTraffic, NoRecordedRunIsEverAboveItsPeaksOrLosesAByte) {
  std::mt19937 random(3);
  for (const char* chip : {"Ascend950PR", "Ascend910B4"}) {
    for (const char* stagger : {"true", "false"}) {
      const std::string yaml =
          fmt::format("{{chip: {}, matmul: {{m: {}, n: 2048, k: {}}}, schedule: {{k_stagger: {}}}}}", chip,
                      256 * (1 + random() % 3), 1024 * (1 + random() % 3), stagger);
      const RecordedRun run = record_yaml(yaml, {.event_limit = 1});
      const Chip& hardware = run.result.scenario.chip;
      const double cycles = run.overview.bin_width.count * (1 + 1e-9);
      double from_hbm = 0;
      for (const TrafficBin& bin : run.overview.traffic) {
        ASSERT_LE(bin.hbm_read + bin.hbm_written, hardware.hbm_peak.count * cycles) << yaml;
        ASSERT_LE(bin.read_hit + bin.read_missed, hardware.l2_peak.count * cycles) << yaml;
        from_hbm += bin.hbm_read;
      }
      EXPECT_NEAR(from_hbm, run.result.summary["hbm_read_bytes"], 1) << yaml;
    }
  }
}

}  // namespace
}  // namespace cubesim
