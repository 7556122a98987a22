#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/models/operators/matmul/streams.h"

namespace cubesim {
namespace {

// "row,column:rowsxcolumns" for each copy of a core, from a tensor of 4 by 6.
std::string copies_text(const std::string& keys, int core) {
  const Plan planned = plan_of("copy: {cores: 2, tensor: {shape: [4, 6]}, " + keys + "}");
  std::string text;
  for (const CopyIn& copy : emitted<CopyIn>(planned.workload.programs.at(core))) {
    const std::int64_t first = copy.source.offset.count / 2;
    text += fmt::format("{},{}:{}x{} ", first / 6, first % 6, copy.source.rows, copy.source.row_bytes.count / 2);
  }
  return text;
}

TEST(CopyWorkload, TilesGoLeftToRightThenDownAndTheLastIsNarrower) {
  EXPECT_EQ(copies_text("tile: [1, 4]", 1), "2,0:1x4 2,4:1x2 3,0:1x4 3,4:1x2 ");
}

TEST(CopyWorkload, SharingDecidesWhichBandsACoreReads) {
  EXPECT_EQ(copies_text("tile: [2, 6], sharing: same_order", 1), "0,0:2x6 2,0:2x6 ");
  EXPECT_EQ(copies_text("tile: [2, 6], sharing: rotated", 1), "2,0:2x6 0,0:2x6 ");
}

TEST(CopyWorkload, AColumnGroupGetsAllItsPassesBeforeTheNext) {
  EXPECT_EQ(copies_text("tile: [2, 6], repeats: 2, column_groups: 2", 0), "0,0:2x3 0,0:2x3 0,3:2x3 0,3:2x3 ");
}

TEST(CopyWorkload, AivsPairUpInGroupsAndCopyToUb) {
  const Plan planned = plan_of("copy: {unit: aiv, tensor: {shape: [100, 64]}, tile: [1, 64]}");
  ASSERT_EQ(planned.workload.programs.size(), 48);
  EXPECT_EQ(planned.workload.programs[5].core, (CoreId{CoreKind::kAiv, 5, 2, 1}));
  const std::vector<CopyIn> copies = emitted<CopyIn>(planned);
  EXPECT_EQ(copies.size(), 100);
  EXPECT_EQ(copies[0].target.buffer, Buffer::kUb);
  EXPECT_FALSE(copies[0].nd_to_nz);
}

TEST(CopyWorkload, RefusesATileThatOverflowsItsBuffer) {
  EXPECT_THAT(refusal_of("copy: {unit: aiv, tensor: {shape: [12288, 1024]}, tile: [128, 1024]}"),
              testing::HasSubstr("copy.tile: it needs 256 KiB of UB, which holds 192 KiB. [64, 1024] fits."));
  EXPECT_THAT(refusal_of("copy: {cores: 25, tensor: {shape: [100, 64]}, tile: [1, 64]}"),
              testing::HasSubstr("at most 24"));
}

}  // namespace
}  // namespace cubesim
