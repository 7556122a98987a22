#include "models/operators/kernel/expand/expand.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "models/operators/kernel/expand/patterns.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "sim/served_order.h"
#include "sim/simulate.h"
#include "tests/support/kernel_texts.h"
#include "tests/support/listed_workload.h"
#include "tests/support/random_matmul.h"

namespace cubesim {
namespace {

void expect_same_programs(const Workload& original, const Workload& rewritten) {
  ASSERT_EQ(original.programs.size(), rewritten.programs.size());
  kernel::PatternBook book(original.tensors);
  for (std::size_t core = 0; core < original.programs.size(); ++core) {
    EXPECT_EQ(original.programs[core].core, rewritten.programs[core].core);
    const kernel::Listing before = book.list(original.programs[core].program);
    const kernel::Listing after = book.list(rewritten.programs[core].program);
    ASSERT_TRUE(before.patterns == after.patterns && before.numbers == after.numbers) << "core " << core;
  }
}

TEST(Expand, RandomSchedulesCompileBackToTheSameInstructions) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Plan planned = random_matmul_plan(seed);
    SCOPED_TRACE(to_yaml(planned.scenario));
    expect_same_programs(planned.workload, compiled(kernel_text(planned.workload), planned.scenario.chip));
  }
}

TEST(ExpandSlow, LongWalksOverBlocksCompileBack) {
  std::mt19937 random(3);
  const std::array orders{"template: catlass, swizzle: true", "template: catlass, swizzle: {offset: 5, direction: 1}",
                          "mode: kfc, l2_tiling: true", "l2_tiling: {block: [5, 3]}, epilogue: gelu",
                          "l2_tiling: {rounds: [3, 2]}"};
  for (std::size_t draw = 0; draw < 3 * orders.size(); ++draw) {
    std::string text = "chip: 910B3\nmatmul: {k: 32";
    for (const char* axis : {", m: ", ", n: "}) text += axis + std::to_string(200 + random() % 500);
    text += "}\ntiling: {single_core: [16, 16, 32]}\nschedule: {" + std::string(orders[draw % orders.size()]) + "}";
    SCOPED_TRACE(text);
    const Plan planned = plan(parse_scenario(text));
    expect_same_programs(planned.workload, compiled(kernel_text(planned.workload), planned.scenario.chip));
  }
}

TEST(Expand, ASeriesThatComesApartOnlyBitByBitStaysShallow) {
  const Plan planned = plan(
      parse_scenario("chip: 910B3\nmatmul: {m: 2048, n: 5000, k: 4096}\nschedule: {template: catlass, swizzle: true}\n"
                     "tiling: {base: [128, 256, 64]}"));
  EXPECT_THAT(kernel_text(planned.workload), testing::Not(testing::HasSubstr("(((((((")));
}

TEST(Expand, NumbersThatFollowNoRuleSurvive) {
  std::mt19937 random(7);
  for (int round = 0; round < 60; ++round) {
    Workload workload{.tensors = {wide_tensor()}};
    const auto spread = 2 + random() % 4;
    const auto length = 2 + random() % 7;
    for (int core = 0; core < 1 + round % 5; ++core) {
      std::vector<Instruction> copies;
      for (auto left = length + (random() % 4 == 0 ? 1 : 0); left > 0; --left) {
        copies.emplace_back(copy_to_l1(wide_rows(static_cast<int>(random() % spread), 1)));
      }
      workload.programs.push_back(listed(aic_number(core), copies));
    }
    expect_same_programs(workload, compiled(kernel_text(workload)));
  }
}

TEST(Expand, EachTemplateAndModeGivesTheSameFigures) {
  const std::string matmul = "matmul: {m: 400, n: 300, k: 520, bias: true}\ntiling: {cores: 3}\nschedule: ";
  for (const std::string& workload :
       {"chip: 910B1\n" + matmul + "{template: basic}", "chip: 910B1\nl2: [a]\n" + matmul + "{template: norm}",
        "chip: 910B1\nl2: warm\n" + matmul + "{template: mdl, k_stagger: true}",
        "chip: 910B1\n" + matmul + "{template: catlass}",
        "chip: 910B1\n" + matmul + "{mode: kfc, iterate: tile, epilogue: gelu}",
        "chip: 910B1\n" + matmul + "{mode: dual_master, ibshare: ab}", "chip: 950PR\n" + matmul + "{epilogue: add}",
        std::string(
            "chip: 910B1\ncopy: {unit: aiv, cores: 4, tensor: {shape: [256, 512], l2: bypass}, tile: [16, 256]}")}) {
    SCOPED_TRACE(workload);
    const Plan planned = plan(parse_scenario(workload));
    const Result original = simulate(planned);
    const Result rewritten = simulate(parse_scenario(to_yaml(expanded(in_served_order(planned)))));
    for (const Figure& figure : original.summary.figures)
      EXPECT_EQ(rewritten.summary[figure.key], figure.value) << figure.key;
  }
}

TEST(Expand, ALongerKNeedsNoMoreLines) {
  const auto lines = [](int k) {
    const std::string size = std::to_string(k);
    const std::string text =
        kernel_text(plan(parse_scenario("chip: 910B1\nmatmul: {m: 768, n: 2048, k: " + size +
                                        "}\nschedule: {k_stagger: true}\n" + "tiling: {single_core: [128, 512, " +
                                        size + "], base: [128, 256, 64], step_ka: 4, step_kb: 4}"))
                        .workload);
    return std::count(text.begin(), text.end(), '\n');
  };
  EXPECT_EQ(lines(6144), lines(12288));
  EXPECT_LT(lines(6144), 100);
}

}  // namespace
}  // namespace cubesim
