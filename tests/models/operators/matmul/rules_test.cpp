#include <gmock/gmock.h>

#include <filesystem>

#include "tests/models/operators/matmul/streams.h"
#include "tests/support/operators.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

struct RuleCase {
  std::string schedule;
  std::string tiling;
  std::string expected;
  std::string operands;

  [[nodiscard]] std::string text() const {
    return "matmul: {m: 1024, n: 1024, k: 1024" + operands + "}\nschedule: {" + schedule + "}\ntiling: {" + tiling +
           "}";
  }
};

TEST(Rules, WhatTheVendorRefusesIsAnErrorThatNamesTheRule) {
  const std::vector<RuleCase> cases{
      {"preload: n", "step_ka: 4, step_kb: 4", "schedule.preload: MDL's preload needs chunks"},
      {"preload: n", "base: [64, 64, 64], step_ka: 4, step_kb: 16", "but step_ka is 4 of 16"},
      {"preload: true", "", "only catlass and basic"},
      {"template: catlass, preload: m", "", "m and n are MDL's preload"},
      {"", "base: [64, 64, 64], step_m: 2, step_ka: 4", "tiling.step_m: MDL allows a step_m above 1 only"},
      {"", "step_ka: 3, step_kb: 2", "must divide the other"},
      {"", "step_ka: 2, depth_a1: 6", "Use 2 or 4"},
      {"swizzle: {offset: 3}", "", "schedule.swizzle: it is CATLASS's block order"},
      {"template: catlass, swizzle: {offset: 3}, l2_tiling: true", "", "Keep one of the two"},
      {"template: catlass", "single_core: [256, 256, 1024], base: [128, 256, 64]", "must equal the base tile's"},
      {"mode: dual_master, template: mdl, ibshare: ab", "", "only with the Norm template"},
      {"mode: dual_master", "", "needs IBShare on both A and B"},
      {"mode: dual_master, ibshare: ab, iterate: tile", "", "only by IterateAll"},
      {"mode: kfc, template: mdl, ibshare: a", "", "a variant of Norm"},
      {"mode: kfc, ibshare: b", "single_core: [128, 512, 1024]", "whole B in L1, which takes 1024 KiB"},
      {"mode: kfc, ibshare: ab, iterate: tile", "", "only by IterateAll"},
      {"mode: kfc, template: basic", "", "KFC serves calls of the Matmul API"},
      {"template: mld", "", "Did you mean mdl?"},
      {"", "single_core: [256, 256, 512]", "split-K with a bias", ", bias: true"},
      {"epilogue: gelu", "single_core: [256, 256, 512]", "with split-K"},
      {"epilogue: gelu", "", "no activations for int32", ", a: int8, b: int8"},
      {"", "cores: 25", "the chip has 24 AICs"},
      {"", "base: [100, 256, 64]", "Use [112, 256, 64]"},
      {"", "single_core: [128, 200, 1024]", "Use [128, 208, 1024]", ", b: {format: nz}"},
      {"", "", "A is bf16 and B is fp16", ", a: bf16, b: fp16"},
      {"", "", "cannot multiply fp8", ", a: fp8, b: fp8"},
      {"", "", "has 64 GiB of HBM", ", batch: 20000"}};
  for (const RuleCase& rule : cases)
    EXPECT_THAT(refusal_of(rule.text()), testing::HasSubstr(rule.expected)) << rule.text();
}

TEST(Rules, AnOverflowNamesTheBufferBothSizesAndATilingThatFits) {
  const std::vector<RuleCase> cases{
      {"", "base: [128, 64, 256]", "needs 128 KiB of L0A, which holds 64 KiB. base: [128, 64, 128] fits."},
      {"", "base: [128, 256, 128]", "needs 128 KiB of L0B, which holds 64 KiB. base: [128, 256, 64] fits."},
      {"", "base: [256, 256, 64]", "needs 256 KiB of L0C, which holds 128 KiB. base: [128, 256, 64] fits."},
      {"template: norm", "base: [128, 256, 64], db_l0c: 2", "needs 256 KiB of L0C"},
      {"", "base: [16, 512, 32]", "needs 2 KiB of the bias table, which holds 1 KiB", ", bias: true"},
      {"", "base: [128, 256, 64], step_ka: 8, step_kb: 8, depth_a1: 16, depth_b1: 16",
       "needs 768 KiB of L1, which holds 512 KiB. This fits: base: [128, 256, 64], step_ka: 4, step_kb: 4, depth_a1: "
       "8, "
       "depth_b1: 8."}};
  for (const RuleCase& rule : cases) {
    EXPECT_THAT(refusal_of(rule.text()), testing::StartsWith("scenario.yaml:4:")) << rule.text();
    EXPECT_THAT(refusal_of(rule.text()), testing::HasSubstr(rule.expected)) << rule.text();
  }
}

TEST(Rules, AnInertToggleWarnsAndChangesNoInstruction) {
  struct Case {
    RuleCase with;
    std::string schedule_without;
  };
  const std::string one_tile = "cores: 16, single_core: [256, 256, 1024], base: [256, 256, 32]";
  const std::vector<Case> cases{
      {{"template: norm, k_stagger: true", "", "never reads it"}, "template: norm"},
      {{"k_stagger: true", "base: [64, 64, 64], step_ka: 16, step_kb: 4", "A covers all of K"}, ""},
      {{"k_stagger: true", "cores: 1", "one core"}, ""},
      {{"template: norm, preload: m", "", "never reads it"}, "template: norm"},
      {{"preload: m", "base: [64, 64, 64], step_ka: 16, step_kb: 16, depth_a1: 16", "only one slot"}, ""},
      {{"template: catlass, preload: true", one_tile, "each core has one block"}, "template: catlass"},
      {{"template: basic, constant_tiling: true", "", "always constants"}, "template: basic"},
      {{"ibshare: ab", "", "cube_only"}, ""},
      {{"async: true", "", "cube_only"}, ""},
      {{"mode: kfc, aiv_per_aic: 1, ibshare: a", "", "one AIV per AIC"}, "mode: kfc, aiv_per_aic: 1"}};
  for (const Case& rule : cases) {
    const Plan planned = plan_of(rule.with.text(), "Ascend950PR");
    EXPECT_THAT(planned.warnings, testing::ElementsAre(testing::HasSubstr(rule.with.expected))) << rule.with.text();
    const Plan without = plan_of(RuleCase{rule.schedule_without, rule.with.tiling}.text(), "Ascend950PR");
    const std::size_t last = planned.workload.programs.size() - 1;
    EXPECT_EQ(outline_of_program(planned, last), outline_of_program(without, last)) << rule.with.text();
  }
}

TEST(Rules, KeysThatAreNotUsedAsWrittenGetAWarning) {
  const std::vector<RuleCase> cases{
      {"", "db_l0a: 1, db_l0b: 2", "tiling.db_l0b has no effect"},
      {"unit_flag: true", "base: [128, 128, 64], db_l0c: 2", "tiling.db_l0c has no effect"},
      {"template: catlass", "db_l0c: 2", "tiling.db_l0c has no effect"},
      {"template: catlass", "step_ka: 4, step_kb: 2", "tiling.step_kb has no effect"},
      {"template: basic", "step_ka: 2, depth_a1: 2", "tiling.depth_a1 has no effect"},
      {"template: norm", "step_ka: 2, depth_a1: 8", "tiling.step_ka has no effect"},
      {"l2_tiling: true", "", "one L2 block"},
      {"l2_tiling: {block: [2, 2]}", "single_core: [512, 512, 1024]", "tiling.single_core has no effect"},
      {"", "cores: 24, single_core: [512, 512, 1024]", "blocks for only 4"},
      {"mode: dual_master, ibshare: ab", "", "a prediction with no published measurement"}};
  for (const RuleCase& rule : cases)
    EXPECT_THAT(plan_of(rule.text()).warnings, testing::ElementsAre(testing::HasSubstr(rule.expected))) << rule.text();
}

TEST(Rules, AnMmadIsAtMost4095OnEachAxis) {
  EXPECT_THAT(refusal_of("matmul: {m: 16, n: 16, k: 4096, a: int8, b: int8}\n"
                         "tiling: {base: [16, 16, 4096], db_l0a: 1, db_l0b: 1}"),
              testing::HasSubstr("up to 4095"));
}

TEST(Rules, SizesLargerThanTheProductAreClipped) {
  const Plan planned = plan_of(
      "matmul: {m: 20, n: 30, k: 40}\n"
      "tiling: {single_core: [4096, 4096, 4096], base: [1024, 1024, 1024], step_ka: 99, step_kb: 99}");
  EXPECT_EQ(outline_of_program(planned, 0, false), "a b A B mmad fix");
  EXPECT_EQ(emitted<Mmad>(planned).at(0).k, 40);
}

TEST(Rules, TheInitialL2NamesTensorsOfTheWorkload) {
  const std::string product = "matmul: {m: 64, n: 64, k: 64}\n";
  const Workload workload = plan_of(product + "l2: [b]").workload;
  EXPECT_FALSE(workload.tensors[0].starts_in_l2);
  EXPECT_TRUE(workload.tensors[1].starts_in_l2);
  EXPECT_TRUE(plan_of(product + "l2: warm").workload.warm_l2);
  EXPECT_THAT(refusal_of(product + "l2: [bias]"), testing::HasSubstr("no tensor bias"));
}

TEST(Rules, EveryShippedScenarioPlans) {
  int planned = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("scenarios"))) {
    if (entry.path().extension() != ".yaml") continue;
    for (const Scenario& scenario : read_scenarios(entry.path())) {
      if (scenario.workload->family().name == "kernel") continue;
      EXPECT_FALSE(plan(scenario).workload.programs.empty()) << scenario.name;
      ++planned;
    }
  }
  EXPECT_GT(planned, 100);
}

}  // namespace
}  // namespace cubesim
