// The expected tilings are those of MatMulV3's own tests in hicann/ops-nn, or of its tiler when run.
#include <gmock/gmock.h>

#include <algorithm>

#include "models/operators/matmul/library/library_job.h"
#include "tests/models/operators/matmul/streams.h"

namespace cubesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* k950 = "Ascend950PR";

Plan library_plan(const std::string& product, const std::string& chip = "Ascend910B2", const std::string& more = "") {
  return plan_of("matmul: {" + product + "}\nschedule: {template: library}\n" + more, chip);
}

library::Job job_for(const std::string& product, const std::string& chip = "Ascend910B2") {
  const Plan planned = library_plan(product, chip);
  MatmulSpec spec = matmul_of(planned);
  std::vector<std::string> warnings;
  Findings findings(planned.scenario.source, warnings);
  return library::resolve_job(spec, planned.scenario.chip, findings);
}

// The kernel, the cores, the base and the steps.
auto outline_of(const library::Job& job) {
  const CubeTiling& tiling = job.choice.tiling;
  return std::tuple{job.choice.kernel, tiling.cores, tiling.base, tiling.inputs[Axis::kM].step_k,
                    tiling.inputs[Axis::kN].step_k};
}

auto is_kernel(LibraryKernel kernel, int cores, const Mnk& base, int step_ka, int step_kb) {
  return testing::FieldsAre(kernel, cores, base, step_ka, step_kb);
}

TEST(LibraryOnA2, DealsALargeProductInL2Blocks) {
  const library::Job job = job_for("m: 8192, n: 8192, k: 8192, b: {transpose: true}");
  EXPECT_THAT(outline_of(job), is_kernel(LibraryKernel::kBase, 24, {128, 256, 64}, 8, 4));
  EXPECT_EQ(job.choice.l2_block, (GridPoint{8, 16}));
  EXPECT_TRUE(job.uses_unit_flag);
  EXPECT_EQ(job.lanes, 0);
}

TEST(LibraryOnA2, ShortensChunksForABiasAndForRoundShapes) {
  EXPECT_THAT(outline_of(job_for("m: 4096, n: 4096, k: 4096, bias: true")),
              is_kernel(LibraryKernel::kBase, 24, {128, 256, 64}, 4, 4));
  EXPECT_THAT(outline_of(job_for("m: 4096, n: 4096, k: 7168")),
              is_kernel(LibraryKernel::kBase, 24, {128, 256, 64}, 4, 4));
  EXPECT_THAT(outline_of(job_for("m: 4096, n: 4096, k: 7168", "Ascend910B3")),
              is_kernel(LibraryKernel::kBase, 20, {128, 256, 64}, 8, 4));
}

TEST(LibraryOnA2, LowersTilesToFillTheLastRound) {
  // 8 by 8 tiles are three rounds of 24, which have room for 9 rows of 8; 1000 / 9 is 112 in whole fractals.
  EXPECT_EQ(job_for("m: 1000, n: 2048, k: 4096").choice.tiling.base, (Mnk{112, 256, 64}));
}

TEST(LibraryOnA2, RepacksOperandsWithUnalignedRows) {
  const library::Job wide = job_for("m: 1024, n: 4095, k: 1024");
  EXPECT_THAT(outline_of(wide), is_kernel(LibraryKernel::kBase, 24, {128, 256, 64}, 8, 4));
  EXPECT_THAT(wide.choice.repacks, ElementsAre(false, true));
  EXPECT_EQ(wide.repackings.at(0).piece, (RepackedPiece{44, 1024}));

  const library::Job both = job_for("m: 640, n: 320, k: 513");
  EXPECT_THAT(outline_of(both), is_kernel(LibraryKernel::kBase, 24, {128, 80, 64}, 8, 8));
  EXPECT_THAT(both.choice.repacks, ElementsAre(true, true));
  EXPECT_THAT(job_for("m: 640, n: 320, k: 513, a: fp32").choice.repacks, ElementsAre(false, false));
  EXPECT_THAT(job_for("m: 640, n: 96, k: 192").choice.repacks, ElementsAre(false, false));
}

TEST(LibraryOnA2, SharesTheColumnsOfADecodeShapeAmongTheCores) {
  // The vendor's N is 2020, which NZ pads.
  EXPECT_THAT(outline_of(job_for("m: 4, n: 2032, k: 7168, b: {transpose: true, format: nz}")),
              is_kernel(LibraryKernel::kBase, 24, {16, 96, 128}, 32, 4));
  EXPECT_THAT(outline_of(job_for("m: 1, n: 4096, k: 4096, b: {transpose: true, format: nz}")),
              is_kernel(LibraryKernel::kBase, 24, {16, 176, 64}, 64, 4));
  // By the open rules; the vendor asks a closed tiler here.
  EXPECT_THAT(outline_of(job_for("m: 32, n: 11264, k: 1408, b: {transpose: true}")),
              is_kernel(LibraryKernel::kBase, 24, {32, 256, 64}, 32, 4));
}

TEST(LibraryOnA2, HoldsAInStripsForLargeWeights) {
  const std::string product = "m: 64, n: 12288, k: 12288, b: {transpose: true}";
  const library::Job job = job_for(product, "{base: Ascend910B2, library_has_strips: 1}");
  EXPECT_THAT(outline_of(job), is_kernel(LibraryKernel::kAInStrips, 24, {64, 256, 64}, 32, 4));
  EXPECT_EQ(job.choice.tiling.block, (Mnk{64, 512, 12288 / 6}));
  EXPECT_TRUE(job.tensors[0].bypasses_l2 && job.tensors[1].bypasses_l2);
  EXPECT_EQ(job_for(product, "{base: Ascend910B2, library_has_strips: 0}").choice.kernel, LibraryKernel::kBase);
}

TEST(LibraryOnA2, SplitsKInsideACoreOrAmongThem) {
  const library::Job inside = job_for("m: 4096, n: 5120, k: 16384, b: {transpose: true}");
  EXPECT_THAT(outline_of(inside), is_kernel(LibraryKernel::kSingleCoreSplitK, 24, {128, 128, 128}, 3, 3));
  EXPECT_EQ(inside.choice.core_share, (Mnk{352, 2560, 16384}));

  const library::Job among = job_for("m: 256, n: 256, k: 15000");
  EXPECT_THAT(outline_of(among), is_kernel(LibraryKernel::kDeterministicSplitK, 24, {128, 128, 128}, 3, 3));
  EXPECT_EQ(emitted<Fixpipe>(library_plan("m: 256, n: 256, k: 15000")).size(), 40 * 4);
}

TEST(LibraryOnA2, CopiesASmallInputIntoL1OnceForEachCore) {
  const auto copies_of = [](TensorId tensor, const Plan& planned) {
    return std::ranges::count(emitted<CopyIn>(planned), tensor, [](const CopyIn& copy) { return copy.source.tensor; });
  };
  const Plan tall = library_plan("m: 32768, n: 128, k: 128");
  EXPECT_EQ(matmul_of(tall).schedule.library_kernel, LibraryKernel::kBInL1);
  EXPECT_EQ(copies_of(1, tall), 24);
  const Plan flat = library_plan("m: 4, n: 384, k: 4096, a: fp32, b: {transpose: true}");
  EXPECT_EQ(matmul_of(flat).schedule.library_kernel, LibraryKernel::kAInL1);
  EXPECT_EQ(copies_of(0, flat), 24);
}

TEST(LibraryOnA2, PadsUnalignedRowsOfCOnTheirWayToTheAivs) {
  const Plan planned = library_plan("m: 16384, n: 100, k: 128");
  EXPECT_EQ(matmul_of(planned).schedule.library_kernel, LibraryKernel::kUnalignedOutput);
  EXPECT_EQ(emitted<Fixpipe>(planned).at(0).target.stride, 512_B);
  EXPECT_EQ(emitted<CopyOut>(planned).at(0).target.stride, 200_B);
}

TEST(LibraryOnThe950, StreamsKWhereTilesAreFew) {
  const library::Job few = job_for("m: 4, n: 1280, k: 8192, b: {transpose: true}", k950);
  EXPECT_THAT(outline_of(few), is_kernel(LibraryKernel::kStreamK, 32, {16, 256, 64}, 4, 4));
  EXPECT_EQ(few.choice.k_slice, 1366);

  const library::Job over = job_for("m: 1024, n: 2304, k: 8192", k950);
  EXPECT_THAT(outline_of(over), is_kernel(LibraryKernel::kStreamK, 32, {256, 256, 64}, 4, 4));
  EXPECT_EQ(over.choice.k_slice, 8192 / 8);
  // A core's slice comes before its whole tile.
  const std::vector<Fixpipe> tiles = emitted<Fixpipe>(library::workload_of(over).programs.at(0));
  ASSERT_EQ(tiles.size(), 2);
  EXPECT_EQ(over.tensors.at(tiles[0].target.tensor).name, "partial_sums");
  EXPECT_EQ(over.tensors.at(tiles[1].target.tensor).name, "c");
}

TEST(LibraryOnThe950, KeepsAInL1AndReadsLargeWeightsPastL2) {
  const library::Job job = job_for("m: 4, n: 32000, k: 8192, b: {transpose: true}", k950);
  EXPECT_THAT(outline_of(job), is_kernel(LibraryKernel::kAInL1, 32, {16, 336, 32}, 256, 4));
  EXPECT_EQ(job.tiling.inputs[Axis::kN].slots(), 2);
  EXPECT_TRUE(job.tensors[1].bypasses_l2);
  EXPECT_EQ(job_for("m: 4, n: 32000, k: 1024, b: {transpose: true}", k950).tiling.inputs[Axis::kN].slots(), 4);
}

TEST(LibraryOnThe950, SlidesAWindowAndSplitsItsLastRound) {
  const library::Job job = job_for("m: 4352, n: 4096, k: 1024", k950);  // 8.5 rounds of 256 x 256.
  EXPECT_THAT(outline_of(job), is_kernel(LibraryKernel::kSlidingWindow, 32, {256, 256, 64}, 4, 4));
  EXPECT_EQ(job.choice.dealing.tail_parts, (GridPoint{2, 1}));
}

TEST(Library, WarnsOfKeysThatItOverrulesAndRefusesAnEpilogue) {
  const std::string product = "matmul: {m: 2048, n: 2048, k: 2048}\n";
  EXPECT_THAT(
      plan_of(product + "tiling: {base: [64, 64, 64]}\nschedule: {template: library, k_stagger: true}").warnings,
      ElementsAre(HasSubstr("tiling has no effect"), HasSubstr("schedule.k_stagger has no effect")));
  EXPECT_THAT(plan_of(product + "schedule: {library_kernel: stream_k}").warnings,
              ElementsAre(HasSubstr("schedule.library_kernel has no effect")));
  EXPECT_THAT(refusal_of(product + "schedule: {template: library, epilogue: gelu}"), HasSubstr("no epilogue"));
  EXPECT_THAT(refusal_of(product + "tiling: {cores: 25}\nschedule: {template: library}"), HasSubstr("24 AICs"));
}

TEST(Library, ChoosesForTheCoresThatItIsGiven) {
  const std::string product = "m: 32, n: 4096, k: 4096, a: fp32, b: {transpose: true}";
  EXPECT_EQ(matmul_of(library_plan(product)).tiling.base.value().n, 176);
  EXPECT_EQ(matmul_of(library_plan(product, "Ascend910B2", "tiling: {cores: 16}")).tiling.base.value().n, 256);
}

}  // namespace
}  // namespace cubesim
