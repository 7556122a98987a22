#include "sim/studies/tuning/tune.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "plots/json/result_json.h"
#include "plots/terminal/tuning_text.h"
#include "sim/simulate.h"
#include "tests/support/operators.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

const MatmulSpec& winner_of(const Tuning& tuning) { return matmul_spec(tuning.best.front().result.scenario.workload); }

std::size_t dropped_for(const Tuning& tuning, const std::string& words) {
  std::size_t count = 0;
  for (const DroppedCandidates& dropped : tuning.dropped)
    count += dropped.reason.find(words) != std::string::npos ? dropped.count : 0;
  return count;
}

// Few cores and a slow cube, so that the bounds are tight enough to prune.
Scenario small_search(const std::string& sections) {
  return parse_scenario("chip: {base: 910B1, cube_fp16_k_per_cycle: 1}\nmatmul: {m: 96, n: 128, k: 512}\n" + sections);
}

TEST(TuneSlow, FindsTheSameBestAsTryingEverything) {
  for (const char* sections :
       {"tiling: {cores: 4, step_ka: 2, step_kb: 2, iterate_order: m}\nschedule: {unit_flag: true, l2_tiling: false}",
        "tiling: {cores: 4, base: [32, 64, 64], step_kb: 2}\nschedule: {unit_flag: true, l2_tiling: false, k_stagger: "
        "false}",
        "tiling: {cores: 3, step_ka: 8}\nschedule: {template: catlass, unit_flag: true, l2_tiling: false, preload: "
        "true}"}) {
    const Scenario scenario = small_search(sections);
    const auto space = scenario.workload->search_space(scenario.chip, scenario.source);
    std::size_t size = 1;
    for (const std::size_t values : space->dimensions()) size *= values;
    Microseconds best = simulate(scenario).duration();
    for (std::size_t index = 0; index < size; ++index) {
      const auto accepted = space->candidate(index);
      if (accepted) best = std::min(best, simulate({.chip = scenario.chip, .workload = accepted->resolved}).duration());
    }

    const Tuning tuning = tune(scenario, {.trials = size + 1, .top = 1});
    EXPECT_EQ(tuning.best.front().result.duration(), best) << sections;
    EXPECT_TRUE(tuning.is_exhaustive);
    EXPECT_EQ(tuning.lower_bound, best);
    EXPECT_GT(dropped_for(tuning, "lower bound"), 0) << sections;
    EXPECT_EQ(tuning.trials.size() + dropped_for(tuning, ""), tuning.candidates);
  }
}

TEST(Tune, IsNoSlowerThanTheVendorsStaggeredKernel) {
  const Tuning tuning = tune(read_scenarios(source_path("scenarios/minimal.yaml")).at(0), {.trials = 16, .top = 1});
  const Result vendors =
      simulate(parse_scenario("chip: 910B1\nmatmul: {m: 768, n: 2048, k: 6144}\nschedule: {k_stagger: true}\n"
                              "tiling: {single_core: [128, 512, 6144], base: [128, 256, 64], step_ka: 4, step_kb: 4}"));
  EXPECT_LE(tuning.best.front().result.duration(), vendors.duration());
  EXPECT_FALSE(tuning.is_exhaustive);
  EXPECT_LT(tuning.lower_bound, tuning.best.front().result.duration());
  EXPECT_EQ(tuning.trials.size() + dropped_for(tuning, ""), tuning.candidates);
}

TEST(Tune, KeepsWhatTheScenarioGives) {
  const Tuning tuning =
      tune(small_search("tiling: {base: [32, 32, 32], step_ka: 1}\nschedule: {k_stagger: false, unit_flag: false}"),
           {.trials = 60, .top = 60});
  for (const TunedKernel& kernel : tuning.best) {
    const auto& spec = matmul_spec(kernel.result.scenario.workload);
    EXPECT_EQ(spec.tiling.base, (Mnk{32, 32, 32}));
    EXPECT_EQ(spec.tiling.step_ka, 1);
    EXPECT_FALSE(spec.schedule.k_stagger);
    EXPECT_EQ(spec.schedule.unit_flag, false);
  }
  EXPECT_TRUE(std::ranges::is_sorted(tuning.best, {},
                                     [](const TunedKernel& kernel) { return kernel.result.duration().count; }));
}

TEST(TuneSlow, GivesTheSameTextOnAnyNumberOfWorkers) {
  const Scenario scenario = small_search("");
  EXPECT_EQ(tuning_text(tune(scenario, {.trials = 80, .pool = {.workers = 1}})),
            tuning_text(tune(scenario, {.trials = 80, .pool = {.workers = 3}})));
}

TEST(Tune, TriesTheUsersCandidatesWhateverTheBudgetAndPricesEachChange) {
  const Scenario scenario = small_search("tiling: {cores: 1}");
  const Scenario candidate = small_search("tiling: {cores: 6, base: [32, 64, 64]}\nschedule: {constant_tiling: true}");
  const Tuning late =
      tune(scenario, {.candidates = {candidate}, .pool = {.deadline = std::chrono::steady_clock::now()}});
  EXPECT_EQ(late.trials.size(), 2);
  ASSERT_EQ(late.changes.size(), 1);
  EXPECT_THAT(late.changes[0].description,
              testing::AllOf(testing::HasSubstr("cores: 6"), testing::HasSubstr("constant")));

  const Tuning tuning = tune(scenario, {.trials = 1, .candidates = {candidate}});
  EXPECT_EQ(tuning.trials.size(), 2);
  EXPECT_EQ(winner_of(tuning).tiling.cores, 6);
  EXPECT_EQ(simulate(parse_scenario(to_yaml(tuning.best.front().result.scenario))).duration(),
            simulate(candidate).duration());
  ASSERT_GE(tuning.changes.size(), 2);
  EXPECT_THAT(tuning.changes.front().description, testing::StartsWith("cores: 6"));
  EXPECT_EQ(tuning.changes.back().description, "constant_tiling: true");
  EXPECT_EQ(tuning.changes.front().before, tuning.baseline.result.duration());
  EXPECT_EQ(tuning.changes.back().after, tuning.best.front().result.duration());
}

TEST(Tune, RefusesAnotherProductAsACandidateAndAWorkloadWithoutATiling) {
  const Scenario other = parse_scenario("chip: 910B1\nmatmul: {m: 16, n: 16, k: 16}");
  EXPECT_THROW(tune(small_search(""), {.candidates = {other}}), InputError);
  EXPECT_THROW(tune(parse_scenario("chip: 910B1\ncopy: {tensor: {shape: [64, 64]}, tile: [1, 64]}")), InputError);
}

TEST(Tune, HandsBackWholeResultsOfKernelsThatDiffer) {
  const Tuning tuning = tune(small_search(""), {.trials = 70});
  std::set<std::array<std::int64_t, 4>> designs;
  std::set<double> times;
  for (const TunedKernel& kernel : tuning.best) {
    EXPECT_EQ(results_json({&kernel.result, 1}), results_json(std::vector{simulate(kernel.result.scenario)}));
    const Tiling& tiling = matmul_spec(kernel.result.scenario.workload).tiling;
    const Mnk block = tiling.single_core.value();
    designs.insert({block.m, block.n, tiling.base.value().m, tiling.base.value().n});
    times.insert(kernel.result.duration().count);
  }
  EXPECT_EQ(designs.size(), 5);
  EXPECT_EQ(times.size(), 5);
}

TEST(Tune, CutsAGivenTilingDownToWhatTheChipTakes) {
  const Tuning tuning = tune(parse_scenario("chip: 910B1\nmatmul: {m: 16, n: 512, k: 128}\n"
                                            "tiling: {single_core: [16, 256, 128], base: [512, 256, 64], step_ka: 8}"),
                             {.trials = 1});
  EXPECT_THAT(tuning.baseline.result.warnings, testing::Contains(testing::HasSubstr("would refuse")));
  EXPECT_EQ(winner_of(tuning).tiling.base, (Mnk{16, 256, 64}));
  EXPECT_EQ(winner_of(tuning).tiling.step_ka, 2);
  EXPECT_EQ(winner_of(tuning).tiling.depth_a1, 4);
}

TEST(Tune, RanksNoKernelThatBreaksARuleUnlessTheGivenKeysForceIt) {
  const std::string int8 = "chip: 910B1\nmatmul: {m: 64, n: 128, k: 256, a: int8}\n";
  const Scenario flagged = parse_scenario(int8 + "schedule: {template: catlass, unit_flag: true}");
  const Tuning tuning = tune(parse_scenario(int8 + "tiling: {cores: 1}"), {.trials = 1, .candidates = {flagged}});
  EXPECT_LT(tuning.trials.at(1).duration, tuning.trials.at(0).duration);
  EXPECT_EQ(winner_of(tuning).schedule.template_name, "mdl");
  EXPECT_THAT(tuning.warnings, testing::Contains(testing::HasSubstr("unit flag with int8")));

  const Tuning forced = tune(flagged, {.trials = 4});
  EXPECT_THAT(forced.warnings, testing::Contains(testing::HasSubstr("every kernel")));
  EXPECT_THAT(tuning_text(forced), testing::HasSubstr("// This breaks a rule"));
}

TEST(Tune, ShowsTheMeasuredTimeAndCallsASmallDifferenceATie) {
  const Result given = simulate(small_search("measured: {task_duration_us: 12.5}"));
  const auto taking = [&](double share) {
    TunedKernel kernel{"a kernel", given};
    kernel.result.counters.task_duration = given.counters.task_duration * share;
    return kernel;
  };
  const std::string text = tuning_text(
      {.baseline = taking(1), .library = taking(0.501), .best = {taking(0.5), taking(0.502), taking(0.999)}});
  EXPECT_THAT(text, testing::ContainsRegex("measured +12.50 us"));
  EXPECT_THAT(text, testing::ContainsRegex("1 [^\n]*\n +=1 [^\n]*\n +3 [^\n]* tie "));
  EXPECT_THAT(text, testing::HasSubstr("ties with the vendor's library"));
}

}  // namespace
}  // namespace cubesim
