#include "plots/html/charts/message_paths.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sim/recording/record.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

// Core 0 reads the messages of cores 1 and 2.
struct Exchange {
  EventLog events;

  void message(int poster, double posted, double read, Arrow::Kind kind = Arrow::Kind::kMessage) {
    events.add(Arrow{kind, {poster, Pipe::kMte3, {posted}}, {0, Pipe::kScalar, {read}}});
  }
  void flag(int waiter, double issued, double fired) {
    events.add(Slice{0, Pipe::kFix, 0, CrossCoreSet{}, {fired}, {fired}, {}, {issued}});
    events.add(Arrow{Arrow::Kind::kCrossCoreFlag, {0, Pipe::kFix, {fired}}, {waiter, Pipe::kScalar, {fired + 1}}});
  }
  // When each message's result arrives, or 0.
  [[nodiscard]] std::vector<double> results(double end = 1000) const {
    std::vector<double> times;
    for (const html::MessagePath& path : html::message_paths(events, {end})) {
      times.push_back(path.result ? path.result->to.time.count : 0);
    }
    return times;
  }
};

TEST(MessagePaths, AResultBelongsToTheMessageReadBeforeItWasIssuedHoweverLateItFires) {
  Exchange exchange;
  exchange.flag(1, 1, 2);  // Before any message.
  exchange.message(1, 5, 10);
  exchange.message(1, 6, 20);
  exchange.flag(1, 15, 100);
  exchange.flag(1, 25, 200);
  EXPECT_THAT(exchange.results(), testing::ElementsAre(101, 201));
  EXPECT_THAT(exchange.results(150), testing::ElementsAre(101, 0));
}

TEST(MessagePaths, OnlyTheFirstFlagThatReachesThePosterCounts) {
  Exchange exchange;
  exchange.message(1, 5, 10);
  exchange.message(2, 6, 20);
  exchange.message(1, 7, 30, Arrow::Kind::kQuitMessage);
  exchange.flag(2, 15, 50);
  exchange.flag(2, 21, 60);
  exchange.flag(2, 22, 70);
  exchange.flag(1, 35, 80);
  EXPECT_THAT(exchange.results(), testing::ElementsAre(0, 61));
}

// An AIV posts a request and then End for each block. Tile by tile, GetTensorC comes between them and has the result.
TEST(MessagePaths, EachCallOfARunHasItsOwnResult) {
  for (const auto& [schedule, answered] :
       {std::pair{"async: false", "+-+-"}, std::pair{"async: true", "++"}, std::pair{"iterate: tile", "-+--+-"}}) {
    const RecordedRun run = record_yaml(
        fmt::format(
            "{{chip: Ascend910B1, matmul: {{m: 256, n: 256, k: 256}}, schedule: {{mode: kfc, aiv_per_aic: 1, {}}},"
            " tiling: {{cores: 1, single_core: [128, 256, 256], base: [128, 256, 64]}}}}",
            schedule),
        report_scope(1));
    std::string marks;
    Cycles last_result;
    for (const html::MessagePath& path : html::message_paths(run.timeline.events, run.result.counters.task_duration)) {
      marks += path.result ? '+' : '-';
      if (!path.result) continue;
      EXPECT_GT(path.result->from.time, std::max(last_result, path.request.to.time)) << schedule;
      last_result = path.result->from.time;
    }
    EXPECT_EQ(marks, answered) << schedule;
  }
}

}  // namespace
}  // namespace cubesim
