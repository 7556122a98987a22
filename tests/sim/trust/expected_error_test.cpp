#include "sim/trust/expected_error.h"

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include "sim/trust/record.h"

namespace cubesim {
namespace {

CaseKind plain_kind() { return {"a2", "product", {"plain"}}; }
CaseKind kind_with(const std::string& trait) { return {"a2", "product", {"plain", trait}}; }

// Silicon is 1, 2, ... `count` times `step` percent from the prediction, on alternate sides.
void add_cases(std::vector<MeasuredCase>& cases, int count, double step, const CaseKind& kind, bool known = true) {
  for (int i = 1; i <= count; ++i) {
    cases.push_back({.known = known, .measured = 100 + (i % 2 == 0 ? i : -i) * step, .predicted = 100, .kind = kind});
  }
}

std::vector<MeasuredCase> nine_plain_cases() {
  std::vector<MeasuredCase> cases;
  add_cases(cases, 9, 1, plain_kind());
  return cases;
}

TEST(ExpectedError, OfNineCasesIsTheEighthDistance) {
  EXPECT_NEAR(estimate_error(nine_plain_cases(), plain_kind()).expected.value(), 0.08, 1e-12);
}

TEST(ExpectedError, HoldsFourInFiveNewCases) {
  constexpr int kTrials = 1000;
  std::mt19937 random(1);
  std::lognormal_distribution<double> time(0, 0.05);
  int inside = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<MeasuredCase> cases = nine_plain_cases();
    for (MeasuredCase& one : cases) one.measured = 100 * time(random);
    inside += std::abs(time(random) - 1) <= estimate_error(cases, plain_kind()).expected.value() ? 1 : 0;
  }
  EXPECT_NEAR(inside, 0.8 * kTrials, 0.04 * kTrials);
}

TEST(ExpectedError, IsUnknownWhereNothingLikeItWasMeasured) {
  std::vector<MeasuredCase> cases = nine_plain_cases();
  add_cases(cases, 3, 1, {"a2", "rare", {}});
  for (const CaseKind& kind : {kind_with("new"), CaseKind{"a2", "other", {}}, CaseKind{"a2", "rare", {}}}) {
    EXPECT_EQ(estimate_error(cases, kind).expected, std::nullopt) << kind.family;
  }
}

TEST(ExpectedError, CasesOutsideTheFitSpeakOnlyForATraitThatNoKnownKernelHas) {
  std::vector<MeasuredCase> cases = nine_plain_cases();
  add_cases(cases, 14, 2, kind_with("library"), false);
  EXPECT_NEAR(estimate_error(cases, plain_kind()).expected.value(), 0.08, 1e-12);
  EXPECT_NEAR(estimate_error(cases, kind_with("library")).expected.value(), 0.24, 1e-12);  // The 12th of 14.
}

TEST(ExpectedError, AnotherArchitectureSpeaksOnlyForATraitThatThisOneLacks) {
  std::vector<MeasuredCase> cases = nine_plain_cases();
  add_cases(cases, 5, 10, {"950", "product", {"plain", "rare"}});
  EXPECT_NEAR(estimate_error(cases, plain_kind()).expected.value(), 0.08, 1e-12);
  EXPECT_NEAR(estimate_error(cases, kind_with("rare")).expected.value(), 0.3, 1e-12);  // The 12th of all 14.
}

TEST(DifferenceNoise, IsTheErrorOfCloseRatiosWithinAKindAndOfBothTimesBetweenKinds) {
  std::vector<MeasuredCase> cases = nine_plain_cases();
  add_cases(cases, 11, 2, kind_with("library"), false);
  const auto noise = [&](const CaseKind& other) {
    return difference_noise(estimate_error(cases, plain_kind()).scale, estimate_error(cases, other).scale);
  };
  EXPECT_NEAR(noise(plain_kind()), 0.02, 1e-12);          // Silicon's own.
  EXPECT_NEAR(noise(kind_with("library")), 0.13, 1e-12);  // Of the medians 5% and 12%.

  for (const auto& [measured, predicted] : {std::pair{10.0, 20.0}, {11.0, 22.66}, {100.0, 100.0}}) {
    cases.push_back({.group = "g", .known = true, .measured = measured, .predicted = predicted});
  }
  EXPECT_NEAR(noise(plain_kind()), 0.03, 1e-12);
  EXPECT_NEAR(noise(kind_with("new")), 0.03, 1e-12);
}

TEST(ErrorOfATrait, IsThatOfPairsInOneGroupThatDifferInItAlone) {
  const std::vector<MeasuredCase> cases{{"off", "g", true, 100, 110, plain_kind()},
                                        {"on", "g", true, 90, 89.1, kind_with("toggle")},
                                        {"more", "g", true, 50, 99, {"a2", "product", {"toggle", "more"}}},
                                        {"elsewhere", "h", true, 10, 30, plain_kind()}};
  EXPECT_NEAR(estimate_error(cases, kind_with("toggle")).scale.of_traits.at("toggle"), 0.1, 1e-12);
}

TEST(ExpectedError, ARecordKeepsItsCases) {
  const std::vector<MeasuredCase> cases{{"a name", "a group", true, 12.5, 13.25, kind_with("two words")},
                                        {"alone", "", false, 1, 2, {"950", "other", {}}}};
  EXPECT_EQ(parse_record(record_text({.cases = {cases[0]}}) + record_text({.cases = {cases[1]}})).cases, cases);
}

}  // namespace
}  // namespace cubesim
