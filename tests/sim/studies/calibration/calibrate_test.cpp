#include "sim/studies/calibration/calibrate.h"

#include <gmock/gmock.h>

#include "models/chip/catalog.h"
#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/support/operators.h"
#include "tests/support/outlines.h"

namespace cubesim {
namespace {

constexpr const char* kTwoRangesChip =
    "chip: {base: 910B1, l1_to_l0b_bytes_per_cycle: {value: 32, range: [8, 64]},"
    " norm_step_cycles: {value: 2000, range: [1000, 4000]}}\n";

// The measurement is what the simulator gives with other values of the two parameters.
Scenario synthetic_measurement(const std::string& workload) {
  Scenario scenario = parse_scenario(kTwoRangesChip + workload);
  Scenario truth = scenario;
  truth.chip = truth.chip.with("l1_to_l0b_bytes_per_cycle", 20).with("norm_step_cycles", 3100);
  const Summary summary = simulate(truth).summary;
  scenario.measured = {
      .figures = {{"task_duration_us", summary["task_duration_us"]}, {"aic_mte1_time_us", summary["aic_mte1_time_us"]}},
      .confidence = Confidence::kHigh};
  return scenario;
}

FitSet synthetic_fit_set() {
  const std::string shape = "matmul: {m: 128, n: 256, k: 1024}\n";
  return fit_sets(std::vector{
      synthetic_measurement(shape + "tiling: {cores: 1, base: [128, 256, 64]}\nschedule: {template: basic}"),
      synthetic_measurement(shape + "tiling: {cores: 1, base: [64, 64, 64]}\nschedule: {template: norm}")})[0];
}

TEST(Calibrate, RecoversKnownParametersFromSyntheticMeasurements) {
  std::vector<double> costs;
  const Calibration calibration = calibrate(
      synthetic_fit_set(), {.keys = {"l1_to_l0b_*", "norm_step_cycles"},
                            .improved = [&](const FitProgress& progress) { costs.push_back(progress.cost); }});

  EXPECT_NEAR(calibration.chip.value("l1_to_l0b_bytes_per_cycle"), 20, 0.3);
  EXPECT_NEAR(calibration.chip.value("norm_step_cycles"), 3100, 40);
  EXPECT_GT(calibration.before.by_confidence.at(0).mean, 0.2);
  EXPECT_LT(calibration.after.by_confidence.at(0).mean, 0.01);
  EXPECT_TRUE(std::ranges::is_sorted(costs, std::greater<>()));
}

TEST(Calibrate, WithNoTimeLeftItReturnsTheStart) {
  const FitSet set = synthetic_fit_set();
  const Calibration calibration = calibrate(set, {.keys = {"norm_step_cycles"},
                                                  .start = set.chip.with("norm_step_cycles", 1500),
                                                  .pool = {.deadline = std::chrono::steady_clock::now()}});
  EXPECT_EQ(calibration.end, FitEnd::kTime);
  EXPECT_EQ(calibration.chip.value("norm_step_cycles"), 1500);
  EXPECT_TRUE(calibration.groups.empty());
}

TEST(Calibrate, RefusesAParameterThatHasNoRange) {
  EXPECT_THROW(calibrate(synthetic_fit_set(), {.keys = {"l1_kib"}}), InputError);
}

Scenario measured_on(const char* chip, Confidence confidence) {
  Scenario scenario = measured_scenario(chip, {.figures = {{"task_duration_us", 1}}, .confidence = confidence});
  scenario.chip = builtin_platform(chip);
  return scenario;
}

TEST(FitSets, AreByArchitectureWithTheLargestFirstAndWithoutLowConfidence) {
  const Scenario low = measured_on("950PR", Confidence::kLow);
  const std::vector<FitSet> sets = fit_sets(
      std::vector{measured_on("950PR", Confidence::kHigh), low, low, low, measured_on("910B1", Confidence::kHigh),
                  measured_on("910B3", Confidence::kMedium), measured_on("910B3", Confidence::kHigh)});

  ASSERT_EQ(sets.size(), 2);
  EXPECT_EQ(sets[0].chip.name, "Ascend910B3");
  EXPECT_EQ(sets[0].scenarios.size(), 3);
  EXPECT_EQ(sets[1].scenarios.size(), 1);
  EXPECT_THROW(fit_sets(std::vector{low}), InputError);
}

}  // namespace
}  // namespace cubesim
