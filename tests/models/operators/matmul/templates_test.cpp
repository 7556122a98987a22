#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "models/blocks/mmad/mmad_plan.h"
#include "tests/models/operators/matmul/streams.h"

namespace cubesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::int64_t loads_into(Buffer buffer, const Plan& planned) {
  return std::ranges::count(emitted<LoadData>(planned.workload.programs[0]), buffer,
                            [](const LoadData& load) { return load.target.buffer; });
}

const char* const kOneTile =
    "matmul: {m: 256, n: 256, k: 64}\ntiling: {cores: 2, single_core: [128, 256, 64], base: [128, 256, 64]}\n"
    "schedule: {template: basic}";

TEST(BasicTemplate, OneTileIsTheThreeFlagProgram) {
  const Plan planned = plan_of(kOneTile);
  EXPECT_EQ(
      outline_of_program(planned, 0),
      "a b +MTE2_MTE1(0) -MTE2_MTE1(0) A A A A A A A A B B B B +MTE1_M(0) -MTE1_M(0) mmad +M_FIX(0) -M_FIX(0) fix "
      "barrier");
  const CoreProgram& second = planned.workload.programs.at(1);
  EXPECT_EQ(emitted<CopyIn>(second)[0].source, (GmRegion{0, 128, 128_B * 128, 128_B, 128_B}));
  EXPECT_EQ(emitted<CopyIn>(second)[1].source, (GmRegion{1, 64, 0_B, 512_B, 512_B}));
  EXPECT_EQ(emitted<LoadData>(second).front().target.size, kFractalBytes * 4);
  EXPECT_EQ(emitted<LoadData>(second).back().target.size, kFractalBytes * 16);
  EXPECT_EQ(emitted<Mmad>(second)[0].unit_flag, UnitFlag::kOff);
  EXPECT_EQ(emitted<Fixpipe>(second)[0].target, (GmRegion{2, 128, 512_B * 128, 512_B, 512_B}));
  EXPECT_EQ(outline_of_program(plan_of(kOneTile, "Ascend950PR"), 0, false), "a b A B mmad fix");
}

TEST(BasicTemplate, TheLoopFetchesAChunkAheadAndNothingForTheNextTile) {
  const std::string product =
      "matmul: {m: 32, n: 16, k: 96}\n"
      "tiling: {cores: 1, single_core: [32, 16, 96], base: [16, 16, 16], step_ka: 2, step_kb: 2}\n";
  const std::string body = "A B mmad b a A B mmad b a A B mmad A B mmad ";
  const Plan planned = plan_of(product + "schedule: {template: basic}");
  EXPECT_THAT(outline_of_program(planned, 0, false), StartsWith("a b " + body + "A B mmad A B mmad fix a b A"));
  EXPECT_THAT(outline_of_program(planned, 0),
              HasSubstr("-M_MTE1(1) A B +MTE1_MTE2(0) +MTE1_MTE2(2) +MTE1_M(1) -MTE1_M(1) mmad +M_MTE1(1) "
                        "-MTE1_MTE2(2) b +MTE2_MTE1(2)"));
  EXPECT_EQ(emitted<Mmad>(planned)[4].unit_flag, UnitFlag::kHold);
  EXPECT_EQ(emitted<Mmad>(planned)[5].unit_flag, UnitFlag::kRelease);

  const Plan preloaded = plan_of(product + "schedule: {template: basic, preload: true}");
  EXPECT_THAT(outline_of_program(preloaded, 0, false), StartsWith("a b " + body + "b a A B mmad A B mmad fix A"));
}

TEST(LibraryTemplates, CopyWhatTheVendorsLoopsCopy) {
  struct Vector {
    const char* name;
    const char* order;
    Mnk block;
    std::int64_t base_n, step_ka, step_kb, depth_a, depth_b;
    std::int64_t a_copies, b_copies, bytes;
    std::size_t mmads;
  };
  const std::vector<Vector> vectors{{"mdl", "m", {128, 512, 6144}, 256, 4, 4, 8, 8, 48, 48, 9'437'184, 192},
                                    {"mdl", "m", {2048, 1536, 8192}, 256, 8, 4, 16, 8, 1536, 3072, 603'979'776, 12'288},
                                    {"mdl", "m", {128, 1280, 1024}, 256, 4, 4, 8, 8, 20, 20, 3'932'160, 80},
                                    {"norm", "m", {128, 1280, 1024}, 256, 4, 4, 8, 8, 80, 80, 3'932'160, 80},
                                    {"norm", "n", {128, 1280, 1024}, 256, 4, 4, 8, 8, 56, 80, 3'538'944, 80},
                                    {"mdl", "n", {128, 1024, 512}, 128, 8, 8, 8, 16, 1, 8, 1'179'648, 64}};
  for (const Vector& v : vectors) {
    const std::string text = fmt::format(
        "matmul: {{m: {0}, n: {1}, k: {2}}}\nschedule: {{template: {3}}}\ntiling: {{single_core: [{0}, {1}, {2}], "
        "base: "
        "[128, {4}, 64], step_ka: {5}, step_kb: {6}, depth_a1: {7}, depth_b1: {8}, iterate_order: {9}}}",
        v.block.m, v.block.n, v.block.k, v.name, v.base_n, v.step_ka, v.step_kb, v.depth_a, v.depth_b, v.order);
    const Plan planned = plan_of(text);
    std::array<std::int64_t, 2> copies{};
    Bytes bytes;
    for (const CopyIn& copy : emitted<CopyIn>(planned)) {
      ++copies.at(copy.source.tensor);
      bytes += copy.source.size();
    }
    EXPECT_THAT(copies, ElementsAre(v.a_copies, v.b_copies)) << text;
    EXPECT_EQ(bytes.count, v.bytes) << text;
    EXPECT_EQ(emitted<Mmad>(planned).size(), v.mmads) << text;
  }
}

TEST(LibraryTemplates, FetchJustBeforeUseAndMoveTheBiasAfterTheFirstCopies) {
  const Plan planned = plan_of(
      "matmul: {m: 64, n: 64, k: 32, bias: true}\n"
      "tiling: {cores: 1, single_core: [64, 64, 32], base: [64, 64, 16], step_ka: 1, step_kb: 1}");
  EXPECT_THAT(outline_of_program(planned, 0),
              HasSubstr("-FIX_M(0) -MTE1_MTE2(0) a +MTE2_MTE1(0) -MTE2_MTE1(0) -MTE1_MTE2(2) b +MTE2_MTE1(2) "
                        "-MTE2_MTE1(2) -MTE1_MTE2(6) bias +MTE2_MTE1(6) -MTE2_MTE1(6) -M_MTE1(2) BT +MTE1_MTE2(6) "
                        "+MTE1_M(2) -MTE1_M(2) -M_MTE1(0) A B +MTE1_M(0) -MTE1_M(0) mmad +M_MTE1(2) +M_MTE1(0) "
                        "+MTE1_MTE2(0) +MTE1_MTE2(2) -MTE1_MTE2(1) a"));
  EXPECT_THAT(outline_of_program(planned, 0), HasSubstr("+M_FIX(0) -M_FIX(0) fix +FIX_M(0)"));
}

TEST(LibraryTemplates, ABarrierFollowsAnMmadOfFewerThanTenFractals) {
  const auto outline = [](int n) {
    return outline_of_program(plan_of(fmt::format("matmul: {{m: 16, n: {}, k: 16}}\ntiling: {{cores: 1}}", n)), 0);
  };
  EXPECT_THAT(outline(144), HasSubstr("mmad barrier"));
  EXPECT_THAT(outline(160), HasSubstr("mmad +M_MTE1"));
}

TEST(LibraryTemplates, PreloadIssuesTheNextChunkAfterTheTilesOwnFetches) {
  const std::string product =
      "matmul: {m: 16, n: 48, k: 16}\ntiling: {single_core: [16, 48, 16], base: [16, 16, 16], iterate_order: n}\n";
  EXPECT_EQ(outline_of_program(plan_of(product), 0, false), "a b A B mmad fix b A B mmad fix b A B mmad fix");
  EXPECT_EQ(outline_of_program(plan_of(product + "schedule: {preload: n}"), 0, false),
            "a b b A B mmad fix b A B mmad fix A B mmad fix");
}

TEST(LibraryTemplates, AConstantTilingOfOneTileOfAKeepsItInL0OnA2) {
  const std::string product =
      "matmul: {m: 128, n: 1280, k: 64}\ntiling: {single_core: [128, 1280, 64], base: [128, 256, 64]}\n";
  const std::string constant = product + "schedule: {constant_tiling: true}";
  EXPECT_EQ(loads_into(Buffer::kL0A, plan_of(product)), 5);
  EXPECT_EQ(loads_into(Buffer::kL0A, plan_of(constant)), 1);
  EXPECT_EQ(loads_into(Buffer::kL0A, plan_of(constant, "Ascend950PR")), 5);
}

TEST(Templates, UseTheVendorsNumberOfLoadsForAStep) {
  struct Vector {
    const char *chip, *name, *dtype;
    bool transposed;
    std::int64_t a_loads, b_loads;
  };
  const std::vector<Vector> vectors{{"910B1", "mdl", "fp16", false, 1, 1},     {"910B1", "mdl", "fp16", true, 1, 1},
                                    {"910B1", "mdl", "int8", false, 1, 2},     {"910B1", "mdl", "int8", true, 4, 1},
                                    {"950PR", "norm", "int8", false, 1, 2},    {"950PR", "norm", "int8", true, 2, 1},
                                    {"910B1", "catlass", "fp16", false, 8, 4}, {"910B1", "catlass", "fp16", true, 8, 1},
                                    {"910B1", "catlass", "int8", false, 8, 2}, {"910B1", "catlass", "int8", true, 4, 1},
                                    {"910B1", "catlass", "fp32", false, 1, 1}, {"910B1", "basic", "fp16", false, 1, 1},
                                    {"910B1", "basic", "fp16", true, 1, 4},    {"950PR", "basic", "fp16", true, 1, 1}};
  for (const Vector& v : vectors) {
    const std::string text = fmt::format(
        "matmul: {{m: 128, n: 128, k: 128, a: {{dtype: {0}, transpose: {1}}}, b: {{dtype: {0}, transpose: {1}}}}}\n"
        "tiling: {{single_core: [128, 128, 128], base: [128, 128, 64]}}\nschedule: {{template: {2}}}",
        v.dtype, v.transposed, v.name);
    const Plan planned = plan_of(text, v.chip);
    EXPECT_EQ(loads_into(Buffer::kL0A, planned), 2 * v.a_loads) << v.chip << text;
    EXPECT_EQ(loads_into(Buffer::kL0B, planned), 2 * v.b_loads) << v.chip << text;
  }
}

TEST(Templates, ALongRowStrideTakesOneCopyPerRowOnA2) {
  const std::string product = "matmul: {m: 16, n: 65536, k: 32}\ntiling: {cores: 1, base: [16, 256, 32]}";
  EXPECT_EQ(emitted<CopyIn>(plan_of(product)).size(), 1 + 256 * 32);
  EXPECT_EQ(emitted<CopyIn>(plan_of(product, "Ascend950PR")).size(), 1 + 256);
}

TEST(Templates, AnNzChunkIsOnePlainCopyOfStrips) {
  const Plan planned = plan_of(
      "matmul: {m: 16, n: 128, k: 96, b: {format: nz}}\n"
      "tiling: {single_core: [16, 64, 96], base: [16, 64, 32], step_ka: 1, step_kb: 1}");
  const CopyIn second_chunk = emitted<CopyIn>(planned.workload.programs.at(1)).at(3);
  EXPECT_FALSE(second_chunk.nd_to_nz);
  EXPECT_EQ(second_chunk.source, (GmRegion{1, 4, 32_B * (4 * 96 + 32), 32_B * 32, 32_B * 96}));
}

TEST(Templates, ChargeTheScalarUnitFromTheChipsCostsAlone) {
  const Plan planned = plan_of(
      "matmul: {m: 256, n: 512, k: 512}\n"
      "tiling: {cores: 1, single_core: [128, 512, 512], base: [128, 256, 64], step_ka: 4, step_kb: 2}");
  const Platform& chip = planned.scenario.chip;
  const ScalarCosts costs{chip.cost("mdl_start_up_cycles"), chip.cost("mdl_call_cycles"), chip.cost("mdl_tile_cycles"),
                          chip.cost("mdl_copy_cycles"), chip.cost("mdl_step_cycles")};
  Cycles total;
  for (const ScalarWork& work : emitted<ScalarWork>(planned)) total += work.cycles;
  const Cycles expected =
      costs.start_up + 2 * costs.per_call + 4 * costs.per_tile + 4 * (2 + 4) * costs.per_copy + 32 * costs.per_step;
  EXPECT_NEAR(total.count, expected.count, 1e-6);
  EXPECT_EQ(emitted<ScalarWork>(planned).front().purpose, ScalarPurpose::kStartUp);
}

TEST(CatlassTemplate, FetchesEachChunkBeforeComputingTheOneBefore) {
  const std::string product = "matmul: {m: 32, n: 16, k: 32}\ntiling: {cores: 1, base: [16, 16, 16], step_ka: 1}\n";
  const Plan pingpong = plan_of(product + "schedule: {template: catlass}");
  EXPECT_EQ(outline_of_program(pingpong, 0, false), "a b a b A B mmad A B mmad fix a b a b A B mmad A B mmad fix");
  EXPECT_THAT(outline_of_program(pingpong, 0),
              HasSubstr("-M_MTE1(0) -MTE2_MTE1(0) A +MTE1_MTE2(0) -M_MTE1(3) -MTE2_MTE1(2) B +MTE1_MTE2(2) +MTE1_M(0) "
                        "-MTE1_M(0) mmad barrier +M_MTE1(3) +M_MTE1(0)"));
  EXPECT_EQ(outline_of_program(plan_of(product + "schedule: {template: catlass, preload: true}"), 0, false),
            "a b a b A B mmad a b A B mmad fix a b A B mmad A B mmad fix");
}

// The K step at which each of a core's copies of A begins.
std::vector<std::int64_t> staggered_steps(const char* name, std::int64_t k, int base_k, int step_ka, int step_kb,
                                          int core) {
  const Plan planned =
      plan_of(fmt::format("matmul: {{m: 384, n: 16, k: {0}}}\nschedule: {{template: {1}, k_stagger: true}}\n"
                          "tiling: {{single_core: [16, 16, {0}], base: [16, 16, {2}], step_ka: {3}, step_kb: {4}}}",
                          k, name, base_k, step_ka, step_kb));
  std::vector<std::int64_t> steps;
  for (const CopyIn& copy : emitted<CopyIn>(planned.workload.programs.at(core))) {
    if (copy.source.tensor == 0) steps.push_back(copy.source.offset.count / 2 % k / base_k);
  }
  return steps;
}

TEST(Stagger, StartsEachCoreOnItsOwnChunk) {
  for (int core = 0; core < 24; ++core) {
    EXPECT_EQ(staggered_steps("mdl", 6144, 64, 4, 4, core).front(), 4 * core);
    EXPECT_EQ(staggered_steps("mdl", 8192, 64, 8, 4, core).front(), 8 * (core % 16));
    EXPECT_EQ(staggered_steps("mdl", 512, 32, 2, 4, core).front(), 4 * (core % 4));
    EXPECT_EQ(staggered_steps("mdl", 1100, 64, 4, 4, core).front(), 4 * (core % 5));
    EXPECT_EQ(staggered_steps("mdl", 512, 64, 8, 4, core).front(), 0);
    EXPECT_EQ(staggered_steps("catlass", 6144, 64, 4, 4, core).front(), 4 * core);
  }
}

TEST(Stagger, WrapsRoundAndMeetsTheShortChunkInMidLoop) {
  EXPECT_THAT(staggered_steps("mdl", 512, 32, 2, 4, 3), ElementsAre(12, 14, 0, 2, 4, 6, 8, 10));
  for (const char* name : {"mdl", "basic", "catlass"})
    EXPECT_THAT(staggered_steps(name, 1100, 64, 4, 4, 4), ElementsAre(16, 0, 4, 8, 12)) << name;
}

}  // namespace
}  // namespace cubesim
