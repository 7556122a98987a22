#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "models/blocks/tiling/fast_path.h"
#include "models/chip/catalog.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/templates.h"
#include "tests/models/operators/matmul/streams.h"
#include "tests/support/operators.h"

namespace cubesim {
namespace {

TEST(FastPath, GivesTheVendorsTilings) {
  struct Vector {
    Mnk shape;
    bool b_transposed;
    std::int64_t cores;
    Mnk block, base;
    std::int64_t step_ka, step_kb;
    Axis order;
  };
  const std::vector<Vector> vectors{{{768, 2048, 6144}, false, 24, {128, 512, 6144}, {128, 256, 64}, 4, 4, Axis::kM},
                                    {{128, 30720, 1024}, false, 24, {128, 1280, 1024}, {128, 256, 64}, 4, 4, Axis::kM},
                                    {{128, 30720, 64}, false, 20, {128, 1536, 64}, {128, 256, 64}, 4, 4, Axis::kN},
                                    {{128, 30720, 64}, false, 48, {128, 640, 64}, {128, 256, 64}, 4, 4, Axis::kN},
                                    {{1024, 4095, 1024}, false, 24, {128, 1408, 1024}, {128, 256, 64}, 4, 4, Axis::kM},
                                    {{8192, 8192, 8192}, false, 24, {1024, 2816, 8192}, {128, 256, 64}, 4, 4, Axis::kM},
                                    {{1, 4096, 4096}, true, 24, {16, 171, 4096}, {16, 176, 80}, 48, 4, Axis::kM},
                                    {{16, 12288, 4096}, true, 24, {16, 512, 4096}, {16, 256, 64}, 60, 4, Axis::kM},
                                    {{512, 512, 512}, false, 24, {86, 128, 512}, {96, 128, 128}, 4, 4, Axis::kM}};
  const Chip chip = builtin_chip("Ascend910B1");
  for (const Vector& v : vectors) {
    const MatmulSpec spec{.shape = v.shape, .b = {.transpose = v.b_transposed}};
    const Tiling expected{v.cores,       v.block,       v.base, 1, 1, v.step_ka, v.step_kb,
                          2 * v.step_ka, 2 * v.step_kb, 2,      2, 1, v.order};
    EXPECT_EQ(as_keys(fast_path_tiling(tiling_problem(spec, chip), v.cores)), expected)
        << v.shape.m << "x" << v.shape.n << "x" << v.shape.k;
  }
}

Tiling chosen_for(const std::string& sections) { return matmul_of(plan_of(sections)).tiling; }

TEST(ChosenTiling, KeepsTheFastPathWhereItIsGood) {
  EXPECT_EQ(chosen_for("matmul: {m: 128, n: 30720, k: 1024}"),
            (Tiling{24, Mnk{128, 1280, 1024}, Mnk{128, 256, 64}, 1, 1, 4, 4, 8, 8, 2, 2, 1, Axis::kM}));
}

TEST(ChosenTiling, StartsEveryBlockOfAPlainBOnALine) {
  // The fast path's blocks are 171 wide.
  EXPECT_EQ(chosen_for("matmul: {m: 64, n: 4096, k: 4096}").single_core, (Mnk{64, 256, 4096}));
}

TEST(ChosenTiling, LeavesCoresIdleThatWouldCostMoreToStartThanTheyDo) {
  EXPECT_LE(chosen_for("matmul: {m: 16, n: 1024, k: 128, b: {transpose: true}}").cores.value(), 12);
}

TEST(ChosenTiling, SquaresUpBlocksWhereTheFastPathMakesLongRaggedStrips) {
  // The fast path gives 128x2731: eight cores would wait together for every line of B.
  const Mnk block = chosen_for("matmul: {m: 1024, n: 8192, k: 4096, b: {transpose: true}}").single_core.value();
  EXPECT_LE(std::max(block.m, block.n), 1024);
  EXPECT_LE(block.m * block.n * 24, 1024 * 8192 * 110 / 100);
}

TEST(ChosenTiling, CopiesWholeLinesForADecodeShape) {
  const Tiling tiling = chosen_for("matmul: {m: 1, n: 4096, k: 4096, b: {transpose: true}}");
  EXPECT_EQ(tiling.base.value().k * tiling.step_kb.value() * 2 % 512, 0);
}

TEST(ChosenTiling, ReadsAgainTheInputThatStaysInL2) {
  EXPECT_EQ(chosen_for("matmul: {m: 30720, n: 1024, k: 4096}").iterate_order, Axis::kN);
  EXPECT_EQ(chosen_for("matmul: {m: 1024, n: 30720, k: 4096}").iterate_order, Axis::kM);
}

TEST(ChosenTiling, FitsWhatIsLeftOutAroundWhatIsGiven) {
  const std::string product = "matmul: {m: 2048, n: 2048, k: 4096}\n";
  EXPECT_EQ(chosen_for(product + "tiling: {depth_a1: 4}").step_ka, 2);
  EXPECT_EQ(chosen_for(product + "tiling: {step_ka: 6}").step_kb, 3);
  EXPECT_EQ(chosen_for(product + "tiling: {step_ka: 12}").step_kb, 2);  // 384 KiB of A leave 128 for B.
  EXPECT_EQ(chosen_for(product + "tiling: {single_core: [64, 64, 4096]}").base, (Mnk{64, 64, 256}));
  EXPECT_EQ(chosen_for(product + "tiling: {base: [16, 16, 64], step_m: 2}").step_ka, 64);
  const Mnk base = chosen_for(product + "tiling: {db_l0c: 2}").base.value();
  EXPECT_EQ(base.m * base.n * 4 * 2, 128 * 1024);
}

TEST(ChosenTiling, IsAcceptedForAnyShapeTypeAndTemplateEvenOnSmallBuffers) {
  std::mt19937 random(1);
  const auto pick = [&](const auto& values) { return values[random() % values.size()]; };
  const auto size = [&] { return 1 + random() % pick(std::array{20U, 500U, 20000U}); };
  const std::array chips{"Ascend910B1", "Ascend910B4", "Ascend950PR",
                         "{base: Ascend910B1, l1_kib: 64, l0a_kib: 8, l0b_kib: 16, l0c_kib: 32}"};
  const std::array toggles{"", "l2_tiling: true", "l2_tiling: {rounds: [3, 2]}", "epilogue: add"};
  for (int draw = 0; draw < 400; ++draw) {
    const std::array<unsigned long, 4> sizes{size(), size(), size(), 1 + random() % 2 * 6};
    const std::array<bool, 3> switches{random() % 2 == 0, random() % 2 == 0, random() % 2 == 0};
    const char* dtype = pick(std::array{"fp16", "fp32", "int8"});
    const std::string kind(pick(template_names()));
    const char* toggle = kind == "library" ? "" : pick(toggles);
    const std::string text = fmt::format(
        "matmul: {{m: {}, n: {}, k: {}, batch: {}, a: {{dtype: {}, transpose: {}}}, b: {{dtype: {}, transpose: {}}}, "
        "bias: {}}}\nschedule: {{template: {}, {}}}",
        sizes[0], sizes[1], sizes[2], sizes[3], dtype, switches[0], dtype, switches[1], switches[2], kind, toggle);
    ASSERT_EQ(refusal_of(text, pick(chips)), "") << text;
  }
}

TEST(ChosenTiling, IsRefusedWhereADepthIsLessThanOneChunk) {
  const std::string product = "matmul: {m: 768, n: 2048, k: 6144}\n";
  EXPECT_THAT(refusal_of(product + "tiling: {step_ka: 4, depth_a1: 2}"), testing::HasSubstr("Use 4 or 8"));
  EXPECT_THAT(refusal_of(product + "tiling: {step_n: 3, depth_b1: 2}"), testing::HasSubstr("one or two chunks"));
}

TEST(GivenTiling, RunsWithAWarningIfItFitsOnlyOnceItIsClipped) {
  const std::string product = "matmul: {m: 16, n: 4096, k: 4096}\n";
  EXPECT_THAT(plan_of(product + "tiling: {base: [512, 256, 64]}").warnings,
              testing::ElementsAre(testing::HasSubstr("needs 128 KiB of L0A, which holds 64 KiB")));
  EXPECT_THAT(plan_of(product + "tiling: {base: [128, 256, 64]}").warnings, testing::IsEmpty());
}

TEST(ChosenTiling, MakesRoomForTheChunkThatIsPreloaded) {
  const Plan planned = plan_of("matmul: {m: 128, n: 24576, k: 512}\nschedule: {preload: n}");
  EXPECT_EQ(matmul_of(planned).tiling.base, (Mnk{128, 128, 64}));
  EXPECT_EQ(matmul_of(planned).tiling.depth_b1, 16);
  EXPECT_THAT(planned.warnings, testing::IsEmpty());
}

TEST(ChosenTiling, WithL2BlocksTakesSingleTilesOfAllKWhateverSingleCoreSays) {
  const Tiling tiling = chosen_for(
      "matmul: {m: 1024, n: 1024, k: 1024}\ntiling: {single_core: [256, 256, 512], base: [128, 128, 64]}\n"
      "schedule: {l2_tiling: true}");
  EXPECT_EQ(tiling.single_core, (Mnk{128, 128, 1024}));
}

TEST(ChosenTiling, HoldsASharedInputWholeInL1) {
  const Plan planned = plan_of("matmul: {m: 4096, n: 4096, k: 2048}\nschedule: {mode: kfc, ibshare: b}");
  const Mnk block = matmul_of(planned).tiling.single_core.value();
  EXPECT_LT(2_B * block.n * block.k, 512_KiB);
  EXPECT_THAT(planned.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace cubesim
