#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/models/operators/matmul/streams.h"

namespace cubesim {
namespace {

// Matmul messages, quits, cross-core sets and cross-core waits.
using ControlCounts = std::array<std::int64_t, 4>;

ControlCounts control_counts(const Plan& planned) {
  const std::vector<PostMessage> posts = emitted<PostMessage>(planned);
  const std::int64_t quits = std::ranges::count(posts, true, &PostMessage::quit);
  EXPECT_EQ(emitted<ReceiveMessage>(planned).size(), posts.size());
  return {std::ssize(posts) - quits, quits, std::ssize(emitted<CrossCoreSet>(planned)),
          std::ssize(emitted<CrossCoreWait>(planned))};
}

Plan mixed_example(const std::string& schedule, const std::string& chip = "Ascend910B1") {
  return plan_of(
      "matmul: {m: 12288, n: 256, k: 128, c: {dtype: fp32}, bias: true}\nschedule: {template: norm, " + schedule + "}",
      chip);
}

TEST(MixedModes, PostAndSignalWhatTheVendorsCodeDoes) {
  EXPECT_EQ(control_counts(mixed_example("mode: kfc, ibshare: ab")), (ControlCounts{48, 48, 96, 120}));
  EXPECT_EQ(control_counts(mixed_example("mode: dual_master, ibshare: ab")), (ControlCounts{0, 0, 72, 72}));
  EXPECT_EQ(control_counts(mixed_example("mode: dual_master, aiv_per_aic: 1")), (ControlCounts{0, 0, 48, 48}));
  EXPECT_EQ(control_counts(mixed_example("mode: kfc, aiv_per_aic: 1")), (ControlCounts{48, 24, 48, 48}));
  EXPECT_EQ(control_counts(mixed_example("mode: kfc")), (ControlCounts{96, 48, 72, 96}));
  EXPECT_EQ(control_counts(mixed_example("mode: kfc, ibshare: b")), (ControlCounts{96, 48, 72, 96}));
  EXPECT_EQ(control_counts(mixed_example("mode: cube_only")), (ControlCounts{0, 0, 0, 0}));
  EXPECT_THAT(control_counts(mixed_example("mode: kfc, ibshare: ab", "Ascend950PR")),
              testing::ElementsAre(64, 64, testing::_, testing::_));
}

TEST(MixedModes, TheTilerCountsTheOwnersOfBlocks) {
  const Tiling shared = matmul_of(mixed_example("mode: kfc, ibshare: ab")).tiling;
  // The vendor's tiler writes steps of 4 and depths of 8, of which K's two steps use this much.
  EXPECT_EQ(shared, (Tiling{24, Mnk{512, 256, 128}, Mnk{128, 256, 64}, 1, 1, 1, 1, 2, 2, 2, 2, 1, Axis::kM}));
  EXPECT_EQ(matmul_of(mixed_example("mode: kfc")).tiling.single_core, (Mnk{256, 256, 128}));
  const Tiling on_950 = matmul_of(mixed_example("mode: kfc, ibshare: ab", "Ascend950PR")).tiling;
  EXPECT_EQ(on_950.single_core, (Mnk{384, 256, 128}));
  EXPECT_EQ(on_950.base, (Mnk{256, 256, 64}));
}

// One AIC, and `tiles` tiles in blocks of `block_tiles`.
Plan one_group(int tiles, int block_tiles, const std::string& schedule, const std::string& chip = "Ascend910B1") {
  return plan_of(fmt::format("matmul: {{m: {}, n: 16, k: 16, c: {{dtype: fp32}}}}\nschedule: {{{}}}\n"
                             "tiling: {{cores: 1, single_core: [{}, 16, 16], base: [16, 16, 16]}}",
                             16 * tiles, schedule, 16 * block_tiles),
                 chip);
}

TEST(Kfc, ABlockCostsTheMessagesAndDoneFlagsOfItsCalls) {
  const auto cost = [](int tiles, const std::string& calls) {
    const ControlCounts counts = control_counts(one_group(tiles, tiles, "mode: kfc, aiv_per_aic: 1, " + calls));
    return std::pair(counts[0], counts[2] - 1);  // Without `cleared`.
  };
  EXPECT_THAT(cost(20, "iterate: all"), testing::Pair(2, 1));
  EXPECT_THAT(cost(20, "iterate: all, async: true"), testing::Pair(1, 1));
  EXPECT_THAT(cost(20, "iterate: tile"), testing::Pair(41, 20));
  EXPECT_THAT(cost(5, "iterate: tile, async: true"), testing::Pair(1, 5));
  EXPECT_THAT(cost(20, "iterate: tile, async: true"), testing::Pair(1, 14));
}

TEST(Kfc, TheServerClearsTheRingsAndThenAlternates) {
  const Plan planned = one_group(2, 1, "mode: kfc");
  EXPECT_EQ(emitted<CopyOut>(planned.workload.programs[0]).size(), 17);
  EXPECT_THAT(outline_of_program(planned, 0, false),
              testing::EndsWith("+15 receive0 a b A B mmad fix +0 receive1 a b A B mmad fix +1 receive0 receive1 "
                                "receive0 receive1"));
  EXPECT_EQ(outline_of_program(planned, 2, false), "-15 post -1 post quit");
}

TEST(Kfc, OnThe950TheAivsClearTheirOwnRings) {
  const Plan planned = one_group(2, 1, "mode: kfc", "Ascend950PR");
  EXPECT_THAT(outline_of_program(planned, 0, false), testing::StartsWith("-15 receive0"));
  EXPECT_THAT(outline_of_program(planned, 1, false), testing::EndsWith(">kfc_rings +15 post -0 post quit"));
}

TEST(Kfc, TheServerFollowsWhoeverIsReady) {
  // AIV 0 posts nothing until AIV 1 has quit.
  std::vector<int> lanes;
  CallbackSink sink(
      [&](const Instruction& instruction, int /*line*/) {
        if (const auto* poll = std::get_if<ReceiveMessage>(&instruction)) lanes.push_back(poll->lane);
      },
      [](int /*turn*/) { return 1; });
  one_group(4, 1, "mode: kfc").workload.programs[0].program(sink);
  EXPECT_THAT(lanes, testing::ElementsAre(1, 1, 1, 1, 1, 0, 0, 0, 0, 0));
}

TEST(Kfc, InSsbufferNoRingIsClearedAndNobodySaysReady) {
  const Plan planned = mixed_example("mode: kfc, ibshare: ab, message_buffer: true", "Ascend950PR");
  EXPECT_THAT(emitted<CopyOut>(planned), testing::IsEmpty());
  EXPECT_THAT(emitted<PostMessage>(planned), testing::Each(testing::Field(&PostMessage::in_ssbuffer, true)));
  // In each of 32 groups the AIC sets `cleared` and `done`, and two AIVs wait for each.
  EXPECT_EQ(control_counts(planned), (ControlCounts{64, 64, 64, 128}));
}

TEST(Kfc, TheServerReadsTheSlotsThatItsAivsWrite) {
  const Plan planned = one_group(80, 40, "mode: kfc, iterate: tile");
  for (const int lane : {0, 1}) {
    std::vector<GmRegion> written;
    std::vector<GmRegion> read;
    for (const PostMessage& post : emitted<PostMessage>(planned.workload.programs.at(1 + lane)))
      written.push_back(post.slot);
    for (const ReceiveMessage& receive : emitted<ReceiveMessage>(planned)) {
      if (receive.lane == lane) read.push_back(receive.slot);
    }
    EXPECT_EQ(read, written);
    EXPECT_EQ(written.at(64), written[0]);
  }
}

TEST(Kfc, AnIdleAivOnlyQuitsUnlessItSharesAnInput) {
  EXPECT_EQ(outline_of_program(one_group(1, 1, "mode: kfc"), 2, false), "-15 quit");
  EXPECT_EQ(outline_of_program(one_group(1, 1, "mode: kfc, ibshare: b"), 2, false), "-15 post -1 post quit");
}

TEST(IbShare, TheSecondRequestFindsTheSharedInputInL1) {
  const auto copies = [](const std::string& shape, const std::string& block, const std::string& share) {
    return emitted<CopyIn>(
               plan_of(fmt::format("matmul: {{{}}}\ntiling: {{cores: 1, single_core: {}, base: [32, 32, 64]}}\n"
                                   "schedule: {{template: norm, mode: kfc, ibshare: {}}}",
                                   shape, block, share)))
        .size();
  };
  EXPECT_EQ(copies("m: 64, n: 32, k: 384", "[32, 32, 384]", "none"), 24);
  EXPECT_EQ(copies("m: 64, n: 32, k: 384", "[32, 32, 384]", "b"), 18);
  EXPECT_EQ(copies("m: 64, n: 64, k: 384", "[32, 32, 384]", "a"), 36);
  EXPECT_EQ(copies("m: 64, n: 32, k: 380", "[32, 32, 380]", "b"), 19);  // The partial tile is copied again.
}

TEST(Epilogue, OnA2ATileGoesThroughGmAndEachAivTakesHalf) {
  const Plan planned = one_group(1, 1, "template: basic, epilogue: gelu");
  EXPECT_THAT(outline_of_program(planned, 0, false), testing::EndsWith("fix +8"));
  EXPECT_EQ(outline_of_program(planned, 2, false), "-8 c vec vec vec vec vec vec vec vec >c");
  EXPECT_EQ(emitted<CopyOut>(planned.workload.programs[2]).at(0).target, (GmRegion{2, 8, 64_B * 8, 64_B, 64_B}));
  EXPECT_EQ(outline_of_program(one_group(1, 1, "epilogue: add"), 1, false), "-8 c addend vec >c");
}

TEST(Epilogue, OnThe950ATileGoesStraightToUbOnceTheLastHasLeft) {
  const Plan planned = one_group(2, 2, "epilogue: leaky_relu", "Ascend950PR");
  EXPECT_THAT(outline_of_program(planned, 0, false), testing::EndsWith("fix_ub +8 a A B mmad -7 fix_ub +8"));
  EXPECT_EQ(outline_of_program(planned, 1, false), "-8 vec >c +7 -8 vec >c");
}

TEST(Epilogue, ATileThatOverflowsUbIsWorkedOnInPieces) {
  const Plan planned = plan_of(
      "matmul: {m: 256, n: 256, k: 64, c: {dtype: fp32}}\ntiling: {single_core: [256, 256, 64], base: [256, 256, 64]}\n"
      "schedule: {epilogue: leaky_relu, aiv_per_aic: 1}",
      "Ascend950PR");
  EXPECT_THAT(planned.warnings, testing::ElementsAre(testing::HasSubstr("needs 256 KiB of UB")));
  EXPECT_EQ(outline_of_program(planned, 1, false), "-8 c vec >c c vec >c c vec >c");  // 124 rows at a time.
}

}  // namespace
}  // namespace cubesim
