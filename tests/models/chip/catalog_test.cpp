#include "models/chip/catalog.h"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Catalog, PartsHaveTheFiguresOfTheirPlatformFiles) {
  const std::map<std::string, std::tuple<int, double, int>> parts{
      {"910B2C", {24, 1.8, 192}},      {"910_9381", {24, 1.8, 192}},  {"910_9382", {24, 1.8, 192}},
      {"910_9391", {24, 1.85, 192}},   {"910_9372", {20, 1.8, 192}},  {"910B4-1", {20, 1.5, 168}},
      {"910_9362", {20, 1.5, 168}},    {"910_9363", {20, 1.5, 168}},  {"950PR_9579", {28, 1.65, 128}},
      {"950PR_957b", {28, 1.65, 112}}, {"950PR_9599", {36, 1.8, 128}}};
  for (const auto& [name, figures] : parts) {
    const Chip chip = builtin_chip(name);
    EXPECT_EQ(chip.name, "Ascend" + name);
    EXPECT_EQ(std::tuple(chip.aics, chip.clock.count, static_cast<int>(chip.value("l2_mib"))), figures) << name;
    EXPECT_EQ(chip.aivs, 2 * chip.aics);
  }
  EXPECT_EQ(builtin_chip("Ascend950PR_9589").name, "Ascend950PR");
  EXPECT_EQ(builtin_chip("950dt_9581").name, "Ascend950DT");
  EXPECT_EQ(builtin_chip("910C").name, "Ascend910_9392");
}

TEST(Catalog, OtherArchitecturesAreSaidNotToBeModelled) {
  for (const char* name : {"310P", "Ascend310P3", "310B1", "910", "Ascend910A", "910ProB", "910PremiumA"})
    EXPECT_THAT(input_error_of([&] { builtin_chip(name); }),
                AllOf(HasSubstr("not modelled"), testing::Not(HasSubstr("Did you mean"))))
        << name;
}

std::vector<std::string> warnings_on(const std::string& chip, const std::string& types) {
  return plan(parse_scenario("{chip: " + chip + ", matmul: {m: 64, n: 64, k: 64, " + types + "}}")).warnings;
}

TEST(Catalog, ATypeThatTheChipLacksRunsWithAWarningThatNamesThoseItHas) {
  EXPECT_THAT(warnings_on("910B1", "a: bf16, bias: bf16"),
              ElementsAre(HasSubstr("no bf16 bias; it has fp32 and fp16")));
  EXPECT_THAT(warnings_on("910B1", "bias: int8"), ElementsAre(HasSubstr("no int8 bias")));
  EXPECT_THAT(warnings_on("910B1", "c: fp8"), ElementsAre(HasSubstr("it has fp32, fp16, bf16 and int8")));
  EXPECT_THAT(warnings_on("910B1", "a: int8, c: fp32"), ElementsAre(HasSubstr("it has int32, fp16 and int8")));
  for (const char* types : {"a: bf16, bias: bf16", "c: fp8", "a: int8, c: bf16"})
    EXPECT_THAT(warnings_on("950PR", types), IsEmpty());
  for (const char* types : {"a: hf32, bias: true", "b: int8, c: fp16, bias: true", "b: {dtype: bf16}"})
    EXPECT_THAT(warnings_on("910B1", types), IsEmpty());
}

TEST(Catalog, FewerCoresSayThatL2sBandwidthFollows) {
  EXPECT_THAT(warnings_on("{base: 910B1, aics: 12}", "a: fp16"), ElementsAre(HasSubstr("with 12 AICs it is 50%")));
  EXPECT_THAT(warnings_on("{base: 910B1, aics: 12, l2_bytes_per_cycle_per_aic: 240}", "a: fp16"), IsEmpty());
}

TEST(Catalog, AChipChangedInCodeIsAWhatIfChip) {
  Scenario scenario = parse_scenario("{chip: 910B1, matmul: {m: 64, n: 64, k: 64}}");
  scenario.chip = scenario.chip.with("l2_mib", 96);
  EXPECT_THAT(simulate(scenario).warnings, testing::Contains(HasSubstr("changed parameters")));
}

}  // namespace
}  // namespace cubesim
