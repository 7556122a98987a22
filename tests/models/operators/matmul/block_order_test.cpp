#include "models/blocks/block_order.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "models/blocks/tile_walk.h"
#include "tests/models/operators/matmul/streams.h"

namespace cubesim {
namespace {

std::string swizzle_text(GridPoint grid, Swizzle swizzle) {
  std::string text;
  for (std::int64_t task = 0; task < grid.m * grid.n; ++task) {
    const GridPoint point = swizzled_point(task, grid, swizzle);
    text += fmt::format("{}{}{}", task == 0 ? "" : " ", point.m, point.n);
  }
  return text;
}

TEST(Swizzle, WalksBandsColumnByColumnAndEverySecondBackwards) {
  EXPECT_EQ(swizzle_text({4, 3}, {1, 0}), "00 01 02 12 11 10 20 21 22 32 31 30");
  EXPECT_EQ(swizzle_text({4, 3}, {3, 0}), "00 10 20 01 11 21 02 12 22 32 31 30");
  EXPECT_EQ(swizzle_text({5, 3}, {2, 0}), "00 10 01 11 02 12 22 32 21 31 20 30 40 41 42");
  EXPECT_EQ(swizzle_text({3, 5}, {3, 1}), "00 01 02 10 11 12 20 21 22 23 24 13 14 03 04");
  const std::map<int, GridPoint> large{{23, {2, 7}},  {24, {0, 8}},     {95, {2, 31}},
                                       {96, {3, 31}}, {2016, {63, 31}}, {2047, {63, 0}}};
  for (const auto& [task, point] : large) EXPECT_EQ(swizzled_point(task, {64, 32}, {3, 0}), point) << task;
}

TEST(L2Optimizer, PicksTheVendorsBlocksAndWalksTheirDiagonals) {
  struct Vector {
    Mnk shape, tile;
    std::int64_t cores;
    GridPoint l2_block;
    std::map<int, GridPoint> points;
  };
  const std::vector<Vector> vectors{
      {{30720, 1024, 4096},
       {128, 256},
       24,
       {24, 4},
       {{0, {0, 0}},
        {1, {1, 1}},
        {3, {3, 3}},
        {4, {4, 0}},
        {23, {23, 3}},
        {24, {0, 1}},
        {25, {1, 2}},
        {48, {0, 2}},
        {95, {23, 2}},
        {96, {24, 0}},
        {959, {239, 2}}}},
      {{30720, 1024, 4096}, {128, 256}, 20, {20, 4}, {{19, {19, 3}}, {20, {0, 1}}, {79, {19, 2}}, {80, {20, 0}}}},
      {{8192, 8192, 8192},
       {128, 256},
       24,
       {8, 16},
       {{15, {7, 15}}, {16, {0, 1}}, {24, {0, 9}}, {255, {7, 22}}, {256, {8, 0}}, {2047, {63, 22}}}},
      {{8192, 8192, 8192},
       {256, 256},
       32,
       {8, 8},
       {{1, {1, 1}}, {8, {0, 1}}, {24, {0, 3}}, {128, {0, 16}}, {1023, {31, 30}}}},
      {{5000, 7000, 4096},
       {128, 256},
       24,
       {14, 14},
       {{20, {6, 7}}, {279, {13, 18}}, {280, {0, 20}}, {560, {14, 12}}, {1119, {39, 14}}}},
      {{768, 2048, 6144}, {128, 256}, 24, {6, 8}, {{5, {5, 5}}, {6, {0, 6}}, {23, {5, 7}}, {24, {0, 1}}, {47, {5, 0}}}},
      {{128, 30720, 8192}, {128, 256}, 24, {1, 120}, {{1, {0, 1}}, {119, {0, 119}}}}};
  for (const Vector& vector : vectors) {
    const GridPoint grid{ceil_div(vector.shape.m, vector.tile.m), ceil_div(vector.shape.n, vector.tile.n)};
    EXPECT_EQ(optimizer_l2_block(vector.shape, vector.tile, vector.cores), vector.l2_block) << vector.shape.m;
    for (const auto& [task, point] : vector.points)
      EXPECT_EQ(diagonal_point(task, grid, vector.l2_block), point) << vector.shape.m << " task " << task;
  }
}

TEST(TileOrder, SweepsMForEachGroupOfColumns) {
  CubeTiling tiling{.base = {16, 16, 16}};
  tiling.inputs[Axis::kN].step = 2;
  TileWalk tiles(tiling, {.extent = {{Extent{0, 48}, Extent{0, 64}}}});
  std::string text;
  while (const std::optional<Tile> tile = tiles.next())
    text += fmt::format("{}{} ", tile->index[Axis::kM], tile->index[Axis::kN]);
  EXPECT_EQ(text, "00 01 10 11 20 21 02 03 12 13 22 23 ");
}

// Where each of a core's tiles begins in an fp16 C.
std::vector<GridPoint> tile_origins(const Plan& planned, int core) {
  std::vector<GridPoint> origins;
  const std::int64_t n = matmul_of(planned).shape.n;
  for (const Fixpipe& fixpipe : emitted<Fixpipe>(planned.workload.programs.at(core)))
    origins.push_back({fixpipe.target.offset.count / 2 / n, fixpipe.target.offset.count / 2 % n});
  return origins;
}

TEST(BlockOrder, NeighbouringCoresShareBAndTheLastBlockGetsTheRemainder) {
  const Plan planned = plan_of("matmul: {m: 8192, n: 8192, k: 64}\ntiling: {single_core: [2048, 1536, 64]}");
  EXPECT_EQ(tile_origins(planned, 1).front(), (GridPoint{2048, 0}));
  EXPECT_EQ(tile_origins(planned, 4).front(), (GridPoint{0, 1536}));
  EXPECT_EQ(tile_origins(planned, 19).size(), 16 * 6);
  EXPECT_EQ(tile_origins(planned, 20).size(), 16 * 2);
}

TEST(BlockOrder, InRoundsACoreKeepsItsColumns) {
  const Plan planned = plan_of(
      "matmul: {m: 8192, n: 8192, k: 64}\ntiling: {single_core: [1024, 1536, 64]}\n"
      "schedule: {l2_tiling: {rounds: [2, 1]}}");
  const std::vector<GridPoint> origins = tile_origins(planned, 6);
  ASSERT_EQ(origins.size(), 2 * 48);
  EXPECT_EQ(origins[0], (GridPoint{2048, 1536}));
  EXPECT_EQ(origins[48], (GridPoint{4096 + 2048, 1536}));
}

TEST(BlockOrder, SlicesOfKAndProductsOfABatchFollowTheGrid) {
  const Plan split = plan_of("matmul: {m: 32, n: 16, k: 1024}\ntiling: {single_core: [16, 16, 512]}");
  ASSERT_EQ(split.workload.programs.size(), 4 + 8);  // The AIVs zero C.
  EXPECT_EQ(emitted<CopyIn>(split.workload.programs[2]).front().source.offset, 2_B * 512);
  EXPECT_TRUE(emitted<Fixpipe>(split).front().atomic_add);

  const Plan batch = plan_of("matmul: {m: 32, n: 16, k: 64, batch: 3}\ntiling: {cores: 4, single_core: [16, 16, 64]}");
  EXPECT_EQ(tile_origins(batch, 1), (std::vector<GridPoint>{{16, 0}, {2 * 32 + 16, 0}}));
}

}  // namespace
}  // namespace cubesim
