// Every kernel of the library, and the toggles that came with it, against the oracles.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <random>
#include <set>

#include "models/blocks/block_order.h"
#include "models/scenario/writer.h"
#include "sim/checks/checks.h"
#include "sim/simulate.h"
#include "tests/models/operators/matmul/data_follower.h"
#include "tests/models/operators/matmul/streams.h"
#include "tests/support/random_matmul.h"

namespace cubesim {
namespace {

struct SizeRange {
  std::int64_t least = 1, most = 1, multiple = 1;
};

// Where each kernel is at home, on chips with few cores so that the products stay small.
struct Habitat {
  const char* chip;
  int cores;
  SizeRange m, n, k;
  const char* dtype = nullptr;
};

constexpr auto kHabitats = std::to_array<Habitat>({
    {"Ascend910B1", 5, {1, 700}, {1, 700}, {1, 600}},
    {"Ascend910B1", 2, {1100, 3000}, {9, 70}, {1, 128}},
    {"Ascend910B1", 3, {1100, 3000}, {32, 64, 32}, {16, 64, 16}},
    {"Ascend910B1", 4, {1, 7}, {17, 64}, {4096, 4608, 128}, "fp32"},
    {"Ascend910B1", 3, {1, 4}, {6144, 6400, 128}, {6144, 8192, 128}, "fp16"},
    {"Ascend910B1", 2, {1, 8}, {1024, 1536}, {27392, 28672, 128}},
    {"Ascend910B1", 6, {1, 256}, {1, 128}, {2304, 4000}},
    {"Ascend910B1", 8, {1, 20}, {1, 20}, {6144, 9000}, "fp32"},
    {"Ascend950PR", 5, {1, 900}, {1, 900}, {1, 400}},
    {"Ascend950PR", 6, {1, 100}, {1, 400}, {8192, 9000}},
    {"Ascend950PR", 2, {1, 40}, {2000, 5000}, {129, 1500}},
    {"Ascend950PR", 2, {2000, 5000}, {1, 40}, {1, 1500}},
});

std::string product_in(const Habitat& habitat, std::mt19937& random) {
  const auto one_in = [&](unsigned chances) { return random() % chances == 0; };
  const bool has_nz = one_in(6);
  const auto size = [&](const SizeRange& range) {
    const auto drawn = range.least + static_cast<std::int64_t>(random()) % (range.most - range.least + 1);
    return round_up(drawn, has_nz ? 32 : range.multiple);
  };
  const std::array sizes{size(habitat.m), size(habitat.n), size(habitat.k)};
  const char* dtype =
      habitat.dtype != nullptr ? habitat.dtype : std::array{"fp16", "bf16", "fp32", "int8"}[random() % 4];
  const std::array switches{one_in(4), one_in(2), one_in(4), one_in(8), one_in(3), one_in(8)};
  return fmt::format(
      "chip: {{base: {}, aics: {}, aivs: {}, library_has_strips: 1}}\nschedule: {{template: library}}\n"
      "matmul: {{m: {}, n: {}, k: {}, batch: {}, bias: {}, a: {{dtype: {}, transpose: {}}},\n"
      "         b: {{transpose: {}, format: {}}}, c: {{dtype: {}}}}}",
      habitat.chip, habitat.cores, habitat.cores * (switches[5] ? 1 : 2), sizes[0], sizes[1], sizes[2],
      switches[3] ? 2 : 1, switches[2], dtype, switches[0], switches[1], has_nz ? "nz" : "nd",
      switches[4] ? "fp32" : "fp16");
}

void expect_sound(const Plan& planned) {
  EXPECT_NO_THROW(check_conservation(planned));
  EXPECT_THAT(check_workload(planned.scenario.chip, planned.workload),
              testing::Each(testing::HasSubstr("orders nothing")));
  const Plan again = plan(parse_scenario(to_yaml(planned.scenario)));
  EXPECT_EQ(to_yaml(again.scenario), to_yaml(planned.scenario));
  ASSERT_EQ(again.workload.programs.size(), planned.workload.programs.size());
  EXPECT_EQ(outline_of_program(again, 0), outline_of_program(planned, 0));
}

std::size_t seeds_or(std::size_t usual) {
  const char* more = std::getenv("CUBESIM_TEST_SEEDS");
  return more != nullptr ? std::strtoull(more, nullptr, 10) : usual;
}

TEST(LibraryKernelsSlow, ComputeTheProductWithoutRacesAndPlanTheSameAgain) {
  std::mt19937 random(1);
  std::set<LibraryKernel> seen;
  for (std::size_t draw = 0; draw < seeds_or(8 * kHabitats.size()) && !HasFailure(); ++draw) {
    const std::string text = product_in(kHabitats.at(draw % kHabitats.size()), random);
    SCOPED_TRACE(text);
    const Plan planned = plan(parse_scenario(text));
    expect_sound(planned);
    EXPECT_THAT(plan(planned.scenario).warnings, testing::Each(testing::Not(testing::HasSubstr("tiling."))));
    seen.insert(matmul_of(planned).schedule.library_kernel.value());
  }
  EXPECT_EQ(seen.size(), kLibraryKernelNames.size());
}

struct KernelCase {
  LibraryKernel kernel;
  const char* chip;
  const char* product;
};

// Those that need more than one handover, or a shape too rare to be drawn.
constexpr auto kKernelCases = std::to_array<KernelCase>({
    {LibraryKernel::kBase, "Ascend910B1, aics: 4, aivs: 8, l2_mib: 2", "m: 900, n: 1300, k: 100"},
    {LibraryKernel::kUnalignedOutput, "Ascend910B1, aics: 2, aivs: 4", "m: 2100, n: 20, k: 32"},
    {LibraryKernel::kSingleCoreSplitK, "Ascend910B1, aics: 2, aivs: 4",
     "m: 1920, n: 2, k: 27392, a: fp32, b: {transpose: true}"},
    {LibraryKernel::kDeterministicSplitK, "Ascend910B1, aics: 12, aivs: 24, l2_mib: 1", "m: 9, n: 600, k: 4700"},
    {LibraryKernel::kDeterministicSplitK, "Ascend910B1, aics: 8, aivs: 16, l2_mib: 1",
     "m: 384, n: 32, k: 3100, bias: true"},
    {LibraryKernel::kStreamK, "Ascend950PR, aics: 2, aivs: 4", "m: 256, n: 1280, k: 4096"},
    {LibraryKernel::kUnalignedOutput, "Ascend950PR, aics: 2, aivs: 4", "m: 700, n: 700, k: 64"},
    {LibraryKernel::kAInL1, "Ascend950PR, aics: 2, aivs: 4", "m: 4, n: 3000, k: 512, b: {transpose: true}"},
});

TEST(LibraryKernels, AreSoundAndRunTheSameWhenWrittenOut) {
  for (const auto& [kernel, chip, product] : kKernelCases) {
    SCOPED_TRACE(product);
    const Plan planned = plan_of(fmt::format("matmul: {{{}}}\nschedule: {{template: library}}", product),
                                 fmt::format("{{base: {}}}", chip));
    EXPECT_EQ(matmul_of(planned).schedule.library_kernel, kernel);
    expect_sound(planned);
    Scenario expanded = planned.scenario;
    expanded.workload = written_out(planned.workload, {});
    const RunCounters counters = simulate(planned).counters;
    EXPECT_EQ(simulate(plan(expanded)).counters.task_duration, counters.task_duration);
    EXPECT_LT(counters.instructions, 5 * planned.workload.estimated_instructions);
  }
}

TEST(SplitTail, KeepsEveryTemplateAndModeSound) {
  int split = 0;
  for (std::uint64_t seed = 0; seed < seeds_or(200) && !HasFailure(); ++seed) {
    Scenario scenario = random_matmul_plan(seed).scenario;
    MatmulSpec spec = matmul_spec(scenario.workload);
    spec.schedule.split_tail = true;
    spec.tiling.cores = 3 + seed % 9;
    scenario.workload = operator_for(spec);
    SCOPED_TRACE(to_yaml(scenario));
    const Plan planned = plan(scenario);
    expect_sound(planned);
    split += matmul_of(planned).schedule.split_tail &&
                     testing::Value(planned.warnings, testing::Not(testing::Contains(testing::HasSubstr("split_tail"))))
                 ? 1
                 : 0;
  }
  EXPECT_GT(split, 40);
}

TEST(SplitTail, GivesEachIdleCoreAPieceOfTheLastRound) {
  // 9 by 8 tiles leave 8 for the third round of 32 cores, so each is cut in four.
  const Plan planned = plan_of(
      "matmul: {m: 2304, n: 2048, k: 64}\ntiling: {cores: 32, base: [256, 256, 64]}\n"
      "schedule: {template: catlass, split_tail: true}",
      "Ascend950PR");
  for (const CoreProgram& core : planned.workload.programs) {
    const std::vector<Mmad> mmads = emitted<Mmad>(core);
    ASSERT_EQ(mmads.size(), 3);
    EXPECT_EQ(std::pair(mmads[1].m, mmads[1].n), std::pair(256, 256));
    EXPECT_EQ(std::pair(mmads[2].m, mmads[2].n), std::pair(128, 128));
  }
}

TEST(SplitTail, StartsMoreCoresForASingleRoundAndWarnsOfAFullOne) {
  const auto planned = [](int m) {
    return plan_of(fmt::format("matmul: {{m: {}, n: 1024, k: 64}}\ntiling: {{cores: 32, base: [256, 256, 64]}}\n"
                               "schedule: {{template: catlass, split_tail: true}}",
                               m),
                   "Ascend950PR");
  };
  EXPECT_EQ(planned(1024).workload.programs.size(), 32);
  EXPECT_THAT(planned(2048).warnings, testing::ElementsAre(testing::HasSubstr("split_tail has no effect")));
}

TEST(BlockOrders, TheWindowsLeftoverRowsJoinItsLastBand) {
  EXPECT_EQ(window_point(7, {9, 2}), (GridPoint{3, 1}));
  EXPECT_EQ(window_point(8, {9, 2}), (GridPoint{4, 1}));
  EXPECT_EQ(window_point(12, {9, 2}), (GridPoint{8, 1}));
  EXPECT_EQ(window_point(13, {9, 2}), (GridPoint{4, 0}));
}

TEST(BlockOrders, EverySecondRowOfTheLibrarysL2BlocksRunsBackwards) {
  EXPECT_EQ(diagonal_point(6, {4, 3}, {2, 2}, true), (GridPoint{2, 2}));
  EXPECT_EQ(diagonal_point(8, {4, 3}, {2, 2}, true), (GridPoint{2, 0}));
  EXPECT_EQ(diagonal_point(9, {4, 3}, {2, 2}, true), (GridPoint{3, 1}));
}

TEST(SplitK, TheAivsZeroCFirstOrInCatlassAddUpItsCopies) {
  const std::string product =
      "matmul: {m: 16, n: 16, k: 32}\ntiling: {single_core: [16, 16, 16], base: [16, 16, 16]}\n";
  const Plan atomic = plan_of(product);
  EXPECT_EQ(outline_of_program(atomic, 0, false), "-9 a b A B mmad fix");
  EXPECT_EQ(outline_of_program(atomic, 2, false), "vec >c +10 -10 +9");
  const Plan reduced = plan_of(product + "schedule: {template: catlass}");
  EXPECT_EQ(outline_of_program(reduced, 0, false), "a b A B mmad fix +8");
  EXPECT_EQ(outline_of_program(reduced, 2, false), "-8 +10 -10 partial_sums partial_sums vec vec >c");
}

}  // namespace
}  // namespace cubesim
