#include <gmock/gmock.h>

#include <random>

#include "sim/recording/overview_recorder.h"
#include "sim/recording/timeline_recorder.h"
#include "tests/support/listed_workload.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

const std::vector<CoreId> kRecordedCores{aic_number(0), aic_number(1), aiv_number(0)};

void tell(Observer& observer, int core, const Instruction& instruction, double start, double end,
          MemoryStalls stalls = {}) {
  observer.on_pipe({core, Pipe::kMte2, instruction, 0, {start}, {end}, stalls});
}

// One core's whole run arrives before the next core's: as far out of order as events can be.
Timeline thousand_copies_on_each_core(const TimelineScope& scope) {
  TimelineRecorder recorder(scope, kRecordedCores, Gigahertz{1});
  for (int core = 0; core < 3; ++core) {
    for (int copy = 0; copy < 1000; ++copy) tell(recorder, core, CopyIn{}, 10 * copy, 10 * copy + 8);
  }
  return std::move(recorder).finish();
}

TEST(TimelineRecorder, KeepsEverythingUpToItsLimit) {
  const Timeline timeline = thousand_copies_on_each_core({.event_limit = 3000});
  EXPECT_EQ(slices_of(timeline).size(), 3000);
  EXPECT_FALSE(timeline.cut_at);
}

TEST(TimelineRecorder, PastItsLimitKeepsAllOfAnEarlierWindow) {
  const Timeline timeline = thousand_copies_on_each_core({.event_limit = 301});
  EXPECT_EQ(timeline.cut_at, Cycles{1000});  // A hundred copies on each of three cores.
  EXPECT_EQ(slices_of(timeline).size(), 300);
  EXPECT_EQ(timeline.events_in_run, 3000);
}

TEST(TimelineRecorder, KeepsTheChosenWindowOfTheChosenGroups) {
  const Timeline timeline = thousand_copies_on_each_core({.from = {2.005}, .to = Microseconds{3}, .groups = {0}});
  ASSERT_EQ(slices_of(timeline).size(), 200);
  EXPECT_EQ(slices_of(timeline).front().start, Cycles{2000});  // It reaches into the window.
  EXPECT_EQ(slices_of(timeline).back().core, 2);               // AIV 0 belongs to group 0.
  EXPECT_EQ(slices_of(timeline).back().start, Cycles{2990});
}

TEST(TimelineRecorder, DropsAnArrowWithAnEndOutsideTheScope) {
  TimelineRecorder recorder({.from = {1}, .groups = {0}}, kRecordedCores, Gigahertz{1});
  const auto message = [&](double sent, int to_core) {
    recorder.on_signal({SignalEvent::Kind::kMessage, 2, Pipe::kMte3, {sent}, to_core, Pipe::kScalar, {2000}});
  };
  message(500, 0);
  message(1500, 1);
  message(1600, 0);
  const Timeline timeline = std::move(recorder).finish();
  ASSERT_EQ(arrows_of(timeline).size(), 1);
  EXPECT_EQ(arrows_of(timeline)[0].from.time, Cycles{1600});
}

TEST(OverviewRecorder, SpreadsAnEventOverItsBinsAfterTheyHaveWidened) {
  OverviewRecorder recorder(1);
  tell(recorder, 0, CopyIn{}, 2, 10, {.hbm = {4}});
  tell(recorder, 0, WaitFlag{}, 10, 4000);
  const Overview overview = std::move(recorder).finish(Cycles{4000});

  EXPECT_EQ(overview.bin_width, Cycles{4});
  const auto& bins = overview.lanes.at(0).bins;
  ASSERT_EQ(bins.size(), 1000);
  EXPECT_DOUBLE_EQ(bins[0][Activity::kHbmStall].count, 1);
  EXPECT_DOUBLE_EQ(bins[1][Activity::kHbmStall].count, 2);
  EXPECT_DOUBLE_EQ(bins[2][Activity::kBusy].count, 1);
  EXPECT_DOUBLE_EQ(bins[2][Activity::kFlagWait].count, 2);
}

TEST(OverviewRecorder, LosesNoTimeOrBytesAndStaysBoundedAtAnyLength) {
  std::mt19937 random(7);
  for (const double longest_event : {0.01, 30.0, 1e9}) {
    constexpr int kEvents = 20'000;
    OverviewRecorder recorder(1);
    std::uniform_real_distribution<double> length(0, longest_event);
    double now = 0;
    for (int event = 0; event < kEvents; ++event) {
      const double start = std::exchange(now, now + length(random));
      tell(recorder, 0, event % 8 == 0 ? Instruction{CopyIn{}} : Instruction{CopyOut{}}, start, now);
      recorder.on_traffic({.start = {start}, .end = {now}, .hbm_read = 512_B});
    }
    const Overview overview = std::move(recorder).finish(Cycles{now});

    double busy = 0;
    double bytes = 0;
    for (const auto& bin : overview.lanes.at(0).bins) busy += bin[Activity::kBusy].count;
    for (const TrafficBin& bin : overview.traffic) bytes += bin.hbm_read;
    EXPECT_NEAR(busy / now, 1, 1e-9);
    EXPECT_NEAR(bytes, 512.0 * kEvents, 1e-3);
    EXPECT_LE(overview.traffic.size(), OverviewRecorder::kBins);
    EXPECT_LE(overview.reads.size(), OverviewRecorder::kBins);
    EXPECT_EQ(overview.writes.size(), OverviewRecorder::kWritesKept);
    EXPECT_EQ(overview.writes_in_run, kEvents / 8 * 7);
  }
}

}  // namespace
}  // namespace cubesim
