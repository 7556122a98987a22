#include "sim/trust/record.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "models/input/text.h"
#include "models/scenario/document.h"
#include "plots/units_text.h"
#include "sim/simulate.h"
#include "sim/studies/validate.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

constexpr const char* kRecordRemedy = "Run scripts/refit --errors-only.";

std::vector<Scenario> silicon_scenarios() {
  std::vector<Scenario> scenarios;
  for (const auto& file : std::filesystem::directory_iterator(source_path("scenarios/silicon"))) {
    if (file.path().extension() != ".yaml") continue;
    for (const Scenario& scenario : read_scenarios(file.path())) scenarios.push_back(scenario);
  }
  return scenarios;
}

// With a record of one plain kernel on the 910B1, and of int8 at low confidence.
std::string trust_warning(const std::string& yaml) {
  const std::string shape = "{chip: 910B1, matmul: {m: 64, n: 64, k: 64";
  const std::vector measured{
      parse_scenario(shape + "}, measured: {task_duration_us: 1, confidence: medium}}"),
      parse_scenario(shape +
                     ", a: {dtype: int8}, b: {dtype: int8}}, measured: {task_duration_us: 1, confidence: low}}")};
  const ValidationRecord record = parse_record(record_text({.covered = coverage_of(measured)}));
  return record.warning_for(plan(parse_scenario(yaml)).scenario).value_or("");
}

TEST(Trust, AnotherShapeOfAMeasuredKindNeedsNoWarning) {
  EXPECT_EQ(trust_warning("{chip: 910B1, matmul: {m: 128, n: 32, k: 64, a: {dtype: bf16}, b: {dtype: bf16}}}"), "");
}

TEST(Trust, OneWarningNamesAllThatNoTrustedMeasurementHas) {
  EXPECT_THAT(trust_warning("{chip: 910B4, matmul: {m: 1, n: 64, k: 64, a: {dtype: int8}, b: {dtype: int8}}}"),
              testing::EndsWith(": the Ascend910B4, int8 operands and a dimension below 16."));
  EXPECT_THAT(trust_warning("{chip: {base: 910B1, l2_mib: 64}, matmul: {m: 64, n: 64, k: 64}}"),
              testing::EndsWith(": a chip with changed parameters."));
}

TEST(Trust, AMeasurementOnOneArchitectureSaysNothingOfAnother) {
  EXPECT_THAT(trust_warning("{chip: 950PR, matmul: {m: 64, n: 64, k: 64}}"), testing::HasSubstr("the mdl template"));
}

TEST(Trust, TheWarningReachesTheResult) {
  EXPECT_THAT(simulate(parse_scenario("{chip: {base: 910B1, l2_mib: 64}, matmul: {m: 64, n: 64, k: 64}}")).warnings,
              testing::Contains(testing::HasSubstr("Not validated")));
}

TEST(Trust, AResultHasAnExpectedErrorUnlessNothingLikeItWasMeasured) {
  const auto expected = [](const std::string& keys) {
    return simulate(parse_scenario("{matmul: {m: 64, n: 64, k: 64}, " + keys + "}")).expected_error;
  };
  EXPECT_GT(expected("chip: 910B1"), 0.0);
  EXPECT_EQ(expected("chip: 910B4"), expected("chip: 910B1"));
  EXPECT_EQ(expected("chip: {base: 910B1, l2_mib: 64}"), std::nullopt);
  EXPECT_EQ(expected("chip: 910B1, schedule: {mode: dual_master, ibshare: ab}"), std::nullopt);
}

TEST(Trust, AFamilyWithoutKnownKernelsGoesByTheLibrarysTimings) {
  const auto run = [](const std::string& keys) {
    return simulate(parse_scenario("{chip: 910B1, vector: {op: exp, shape: [64]" + keys + "}}"));
  };
  EXPECT_GT(run("").expected_error, 0.0);
  EXPECT_THAT(run("").warnings, testing::IsEmpty());
  EXPECT_EQ(run(", l2: bypass").expected_error, std::nullopt);
  EXPECT_THAT(run(", l2: bypass").warnings, testing::ElementsAre(testing::EndsWith(": inputs that bypass L2.")));
}

TEST(Trust, TheBuiltInRecordCoversWhatTheMeasurementsDo) {
  EXPECT_EQ(validated_record().covered, coverage_of(silicon_scenarios())) << kRecordRemedy;
}

TEST(Trust, TheManualShowsTheRecordedErrors) {
  const std::string page = read_file(source_path("docs/accuracy.md"));
  for (const std::string confidence : {"high", "medium", "low"}) {
    const std::string mean = percent_text(validated_record().mean_errors.at(confidence));
    EXPECT_THAT(page, testing::ContainsRegex(fmt::format(R"(\| {} \| [0-9]+ \| {})", confidence, mean)))
        << kRecordRemedy;
  }
}

TEST(AccuracySlow, NoMeanErrorIsWorseThanTheDocumentedOne) {
  constexpr double kRounding = 0.0005;  // The manual shows tenths of a percent.
  const std::vector<Scenario> scenarios = silicon_scenarios();

  const Validation validation = validate(scenarios);

  EXPECT_EQ(validation.scenarios.size(), scenarios.size());
  for (const auto& [label, error] : make_record(scenarios, validation).mean_errors) {
    EXPECT_LE(error, validated_record().mean_errors.at(label) + kRounding) << label;
  }
}

}  // namespace
}  // namespace cubesim
