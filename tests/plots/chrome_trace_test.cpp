#include "plots/trace/chrome_trace.h"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "plots/trace/slice_placement.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

using TraceJson = nlohmann::ordered_json;

constexpr const char* kTracedBasicKernel =
    "{chip: Ascend910B1, matmul: {m: 256, n: 256, k: 64}, schedule: {template: basic},"
    " tiling: {cores: 2, single_core: [128, 256, 64], base: [128, 256, 64]}}";
constexpr const char* kTracedKfcKernel =
    "{chip: Ascend910B1, matmul: {m: 512, n: 256, k: 256}, tiling: {cores: 2}, schedule: {mode: kfc, epilogue: gelu}}";

std::string chrome_trace(const RecordedRun& run) {
  std::ostringstream text;
  write_chrome_trace(text, run);
  return text.str();
}

std::vector<TraceJson> trace_events(const RecordedRun& run, std::string_view phase) {
  const TraceJson trace = TraceJson::parse(chrome_trace(run));
  std::vector<TraceJson> events;
  for (const TraceJson& event : trace["traceEvents"]) {
    if (event["ph"] == phase) events.push_back(event);
  }
  return events;
}

std::string trace_lane(const TraceJson& event) {
  return event["pid"].get<std::string>() + '/' + event["tid"].get<std::string>();
}
std::int64_t trace_start(const TraceJson& event) { return std::llround(1e3 * event["ts"].get<double>()); }
std::int64_t trace_end(const TraceJson& event) {
  return trace_start(event) + std::llround(1e3 * event["dur"].get<double>());
}

TEST(ChromeTrace, TheBasicKernelIsOrderedByItsThreeFlags) {
  const RecordedRun run = record_yaml(kTracedBasicKernel);
  std::map<std::string, std::vector<TraceJson>> calls;
  for (const TraceJson& slice : trace_events(run, "X")) {
    const std::string name = slice["name"];
    if (slice["pid"] == "core1.cubecore0") calls[name.substr(0, name.find(' '))].push_back(slice);
  }
  ASSERT_EQ(calls["DataCopy"].size(), 2);
  ASSERT_GE(calls["LoadData"].size(), 2);
  ASSERT_EQ(calls["Mmad"].size(), 1);
  ASSERT_EQ(calls["Fixpipe"].size(), 1);
  EXPECT_LE(trace_end(calls["DataCopy"].back()), trace_start(calls["LoadData"].front()));
  EXPECT_LE(trace_end(calls["LoadData"].back()), trace_start(calls["Mmad"].front()));
  EXPECT_LE(trace_end(calls["Mmad"].back()), trace_start(calls["Fixpipe"].front()));
  EXPECT_FALSE(calls["stall:"].empty());

  std::vector<std::string> flags;
  for (const TraceJson& start : trace_events(run, "s")) {
    if (start["pid"] == "core1.cubecore0") flags.push_back(start["cat"]);
  }
  EXPECT_THAT(flags, testing::ElementsAre("MTE2ToMTE1", "MTE1ToCUBE", "CUBEToFIXP"));
}

TEST(ChromeTrace, FollowsTheRulesOfInsightsReader) {
  const std::string text = chrome_trace(record_yaml(kTracedBasicKernel));
  EXPECT_LT(text.find(R"("profilingType":"op")"), text.find('['));
  const TraceJson trace = TraceJson::parse(text);
  EXPECT_EQ(std::prev(trace.end()).key(), "traceEvents");
  for (const TraceJson& event : trace["traceEvents"]) {
    EXPECT_EQ(std::prev(event.end()).key(), "ph");
    EXPECT_TRUE(event["pid"].is_string() && event["tid"].is_string());
    EXPECT_FALSE(event["ph"] == "C" && event["ts"] == 0);
  }
}

TEST(ChromeTrace, SlicesOfALaneNestOrAreDisjoint) {
  std::map<std::string, TraceJson> outer;
  for (const TraceJson& slice : trace_events(record_yaml(kTracedKfcKernel), "X")) {
    TraceJson& last = outer[trace_lane(slice)];
    if (slice["name"].get<std::string>().starts_with("stall")) {
      EXPECT_TRUE(trace_start(last) <= trace_start(slice) && trace_end(slice) <= trace_end(last)) << slice;
      continue;
    }
    EXPECT_TRUE(last.is_null() || trace_end(last) <= trace_start(slice)) << slice;
    last = slice;
  }
}

TEST(ChromeTrace, EveryArrowRunsForwardsFromInsideOneSliceToInsideAnother) {
  const RecordedRun run = record_yaml(kTracedKfcKernel);
  std::multimap<std::string, TraceJson> slices;
  for (const TraceJson& slice : trace_events(run, "X")) slices.emplace(trace_lane(slice), slice);
  const auto is_inside_a_slice = [&](const TraceJson& end) {
    const auto lane = slices.equal_range(trace_lane(end));
    return std::any_of(lane.first, lane.second, [&](const auto& slice) {
      return trace_start(slice.second) <= trace_start(end) && trace_start(end) < trace_end(slice.second);
    });
  };
  const std::vector<TraceJson> starts = trace_events(run, "s");
  const std::vector<TraceJson> ends = trace_events(run, "t");
  ASSERT_EQ(starts.size(), arrows_of(run.timeline).size());
  ASSERT_EQ(ends.size(), starts.size());
  int messages = 0;
  for (std::size_t arrow = 0; arrow < starts.size(); ++arrow) {
    EXPECT_LE(trace_start(starts[arrow]), trace_start(ends[arrow]));
    EXPECT_TRUE(is_inside_a_slice(starts[arrow]) && is_inside_a_slice(ends[arrow])) << ends[arrow];
    if (starts[arrow]["cat"] != "KfcMessage") continue;
    ++messages;
    EXPECT_THAT(trace_lane(starts[arrow]) + trace_lane(ends[arrow]), testing::ContainsRegex("veccore.*cubecore"));
  }
  EXPECT_GT(messages, 0);
  EXPECT_EQ(messages, run.result.summary["kfc_messages"]);
}

TEST(SlicePlacement, FindsAnArrowsEndsHoweverFarFromTheLastArrows) {
  constexpr int kFlags = 5000;  // Far more than a block of a spool holds.
  SlicePlacement placement(Gigahertz{1});
  for (int flag = 0; flag < kFlags; ++flag) {
    const Cycles set{10.0 * flag};
    placement.place(Slice{0, Pipe::kM, 0, SetFlag{Pipe::kM, Pipe::kFix}, set, set});
    placement.place(Slice{0, Pipe::kFix, 0, WaitFlag{Pipe::kM, Pipe::kFix}, set, set + Cycles{4}});
  }
  for (const int flag : {0, kFlags - 1, 1, 2500, 2499, 2501, 0}) {
    const Cycles set{10.0 * flag};
    const NanosecondSpan span =
        placement.place(Arrow{Arrow::Kind::kFlag, {0, Pipe::kM, set}, {0, Pipe::kFix, set + Cycles{4}}}).value();
    EXPECT_EQ(span.start, 10 * flag);
    EXPECT_EQ(span.end, 10 * flag + 3);  // The wait's last nanosecond.
  }
}

TEST(ChromeTrace, TheHbmCounterIntegratesToTheBytesRead) {
  const RecordedRun run = record_yaml(kTracedBasicKernel);
  const double nanoseconds = 1e3 * (run.overview.bin_width / run.result.scenario.chip.clock).count;
  double bytes = 0;
  for (const TraceJson& sample : trace_events(run, "C")) {
    if (sample["name"] == "HBM bandwidth (GB/s)") bytes += sample["args"]["read"].get<double>() * nanoseconds;
  }
  EXPECT_NEAR(bytes, 2 * 256 * 64 * 2, 200);  // A and B, once each.
}

TEST(ChromeTrace, IsWrittenAsItGoesAndReportsItsProgress) {
  RecordedRun run{round_result()};
  for (int slice = 0; slice < 4 * 4096; ++slice)
    run.timeline.events.add(Slice{.start = {1e6 + slice}, .end = {1e6 + slice + 1}});
  std::ostringstream text;
  std::map<double, double> bytes_by_share;
  write_chrome_trace(text, run, [&](double share) { bytes_by_share[share] = static_cast<double>(text.tellp()); });
  ASSERT_EQ(bytes_by_share.size(), 4);
  for (const auto& [share, bytes] : bytes_by_share) EXPECT_NEAR(bytes / static_cast<double>(text.tellp()), share, 0.01);
}

TEST(ChromeTrace, SaysWhenItHoldsOnlyAPart) {
  EXPECT_EQ(trace_notice(record_yaml(kTracedBasicKernel)), std::nullopt);
  const RecordedRun cut = record_yaml(kTracedKfcKernel, {.event_limit = 50});
  EXPECT_THAT(trace_notice(cut), testing::Optional(testing::ContainsRegex("limit is 50 events.*--trace-window")));
  EXPECT_EQ(TraceJson::parse(chrome_trace(cut))["otherData"]["notice"], trace_notice(cut).value_or(""));
}

}  // namespace
}  // namespace cubesim
