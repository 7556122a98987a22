#include "models/results/event_log.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "models/base/errors.h"
#include "models/results/time_rank.h"

namespace cubesim {
namespace {

TEST(Spool, ReadsBackInAnyOrderWhatSpoolsWroteInTurnToOneFile) {
  using Triple = std::array<std::int32_t, 3>;  // Twelve bytes, so that some lie across the edge of a block.
  constexpr int kValues = 10'000;
  const auto file = std::make_shared<SpoolFile>();
  std::array spools{Spool(file), Spool(file)};
  for (int value = 0; value < kValues; ++value) {
    for (const int spool : {0, 1}) spools[spool].push(Triple{spool, value, -value});
  }
  std::mt19937 random(1);
  for (const int spool : {0, 1}) {
    Spool::Reader reader(spools[spool]);
    for (int value = 0; value < kValues; ++value) ASSERT_EQ(reader.next<Triple>(), (Triple{spool, value, -value}));
    EXPECT_TRUE(reader.at_end());
    for (int read = 0; read < 500; ++read) {
      const int value = static_cast<int>(random() % kValues);
      ASSERT_EQ(reader.at<Triple>(value), (Triple{spool, value, -value}));
    }
  }
}

TEST(Spool, NeedsATemporaryFolderOnlyOnceItOutgrowsABlock) {
  const char* usual = std::getenv("TMPDIR");
  const std::string restored = usual == nullptr ? "/tmp" : usual;
  setenv("TMPDIR", "/dev/null/none", 1);
  Spool spool(std::make_shared<SpoolFile>());
  EXPECT_NO_THROW(spool.push(std::array<char, 1000>{}));
  EXPECT_THAT([&] { spool.push(std::array<char, 20'000>{}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("TMPDIR")));
  setenv("TMPDIR", restored.c_str(), 1);
}

TEST(TimeOfRank, AgreesWithSortingHoweverLittleRoomItHas) {
  std::mt19937 random(2);
  for (const unsigned different : {1U, 20U, 1'000'000U}) {
    std::vector<Cycles> times(300);
    for (Cycles& time : times) time = {static_cast<double>(random() % different) / 7};
    const TimeScan scan = [&](const auto& visit) { std::ranges::for_each(times, visit); };
    std::vector<Cycles> sorted = times;
    std::sort(sorted.begin(), sorted.end());
    for (const std::int64_t room : {1, 10, 300, 301}) {
      for (const std::int64_t rank : {0, 1, 150, 299}) {
        const RankedTime found = time_of_rank(scan, rank, room);
        EXPECT_EQ(found.time, sorted[rank]);
        EXPECT_EQ(found.earlier, std::ranges::find(sorted, sorted[rank]) - sorted.begin());
      }
    }
  }
}

TEST(EventLog, GivesSlicesBackWholeAndByLane) {
  constexpr int kRounds = 2000;
  EventLog log;
  for (int round = 0; round < kRounds; ++round) {
    const Cycles start{10.0 * round};
    Slice copy{1, Pipe::kMte2, round, CopyIn{.source = {.rows = round}}, start, start + Cycles{8}, {}, start / 2};
    copy.spent[Activity::kBusy] = {5};
    copy.spent[round % 2 == 0 ? Activity::kHbmStall : Activity::kL2Stall] = {3};
    log.add(copy);
    log.add(Slice{0, Pipe::kM, 0, SetFlag{Pipe::kM, Pipe::kFix, static_cast<std::uint8_t>(round % 8)}, start, start});
  }
  EXPECT_THAT(log.lanes(), testing::ElementsAre(Lane{0, Pipe::kM}, Lane{1, Pipe::kMte2}));
  int seen = 0;
  log.for_each_slice([&](const Slice& slice) {
    const int round = seen % kRounds;
    ASSERT_EQ(slice.start.count, 10 * round);
    ASSERT_EQ(slice.core, seen++ / kRounds);
    if (slice.core == 0) {
      ASSERT_EQ(std::get<SetFlag>(slice.instruction).id, round % 8);
      return;
    }
    ASSERT_EQ(std::get<CopyIn>(slice.instruction).source.rows, round);
    ASSERT_EQ(slice.line, round);
    ASSERT_EQ(slice.end.count, 10 * round + 8);
    ASSERT_EQ(slice.issued.count, 5 * round);
    ASSERT_EQ(slice.spent[Activity::kHbmStall].count, round % 2 == 0 ? 3 : 0);
  });
  EXPECT_EQ(seen, 2 * kRounds);
}

TEST(EventLog, ACutHidesLaterSlicesArrowsAndLanes) {
  EventLog log;
  for (const double time : {1, 2, 3, 4}) {
    log.add(Slice{.core = time < 3 ? 0 : 1, .start = {time}});
    log.add(Arrow{.to = {.time = {time}}});
  }
  EXPECT_EQ(log.keep_earliest(5), Cycles{3});  // The two events at 3 go together.
  log.add(Arrow{.to = {.time = {3.5}}});
  log.add(Arrow{.to = {.time = {0.5}}});

  std::vector<double> times;
  log.for_each_slice([&](const Slice& slice) { times.push_back(slice.start.count); });
  log.for_each_arrow([&](const Arrow& arrow) { times.push_back(arrow.to.time.count); });
  EXPECT_THAT(times, testing::ElementsAre(1, 2, 1, 2, 0.5));
  EXPECT_EQ(log.size(), 5);
  EXPECT_EQ(log.lanes().size(), 1);
}

}  // namespace
}  // namespace cubesim
