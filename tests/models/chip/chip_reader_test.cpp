#include "models/scenario/chip_reader.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "models/chip/catalog.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_file.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "tests/support/operators.h"
#include "tests/support/paths.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string scenario_on(const std::string& chip) { return "matmul: {m: 1, n: 1, k: 1}\nchip: " + chip + "\n"; }
Platform chip_from(const std::string& value) { return parse_scenario(scenario_on(value), "s.yaml").chip; }

std::string chip_refusal(const std::string& value) {
  return input_error_of([&] { chip_from(value); });
}

std::vector<double> values_of(const Platform& chip) {
  const Parameters all = chip.all_parameters();
  std::vector<double> values(all.size());
  std::ranges::transform(all, values.begin(), &Parameter::value);
  return values;
}

TEST(BuiltinChips, EveryParameterHasAnOriginAndEveryFittedOneItsBounds) {
  ASSERT_GE(builtin_chip_names().size(), 7U);
  for (const std::string& name : builtin_chip_names()) {
    for (const Parameter& parameter : builtin_platform(name).all_parameters()) {
      EXPECT_NE(parameter.origin, Origin::kUser) << name << " " << parameter.key;
      EXPECT_NE(parameter.source, "") << name << " " << parameter.key;
      EXPECT_TRUE(parameter.origin != Origin::kFitted || parameter.fit_range) << name << " " << parameter.key;
    }
  }
}

TEST(BuiltinChips, TakeTheirArchitecturesFittedValues) {
  const std::string path = source_path("models/chip/data/fitted/a2.yaml");
  const Node fitted = parse_yaml(read_file(path), path).at(0);
  const Platform chip = builtin_platform("Ascend910B3");
  EXPECT_EQ(chip.aics, 20);  // The fit's own base has 24.
  for (const Node& entry : fitted.children) {
    if (entry.key != "base") {
      EXPECT_EQ(chip.value(entry.key), std::stod(entry.text)) << entry.key;
    }
  }
}

TEST(BuiltinChips, AreFoundInAnyCaseWithOrWithoutTheFamily) {
  for (const char* name : {"910B1", "ascend910b1", "Ascend 910B1", "ASCEND_910B1"}) {
    EXPECT_EQ(chip_from(name).name, "Ascend910B1");
  }
  EXPECT_EQ(chip_from("910_9392").name, "Ascend910_9392");
  EXPECT_THAT(chip_refusal("Ascend950RP"),
              StartsWith("s.yaml:2: chip: unknown chip 'Ascend950RP'. Did you mean Ascend950PR?"));
}

TEST(WhatIfChips, ChangeOnlyWhatIsGiven) {
  const Platform chip = chip_from("{base: 910B1, l2_mib: 96}");
  EXPECT_EQ(chip.l2_size, 96_MiB);
  EXPECT_EQ(chip.name, "Ascend910B1 (modified)");
  ASSERT_EQ(changed_parameters(chip).size(), 1U);
  EXPECT_EQ(changed_parameters(chip).front().origin, Origin::kUser);
}

TEST(WhatIfChips, AivsFollowAicsUnlessTheyAreGiven) {
  EXPECT_EQ(chip_from("{base: 910B1, aics: 10}").aivs, 20);
  EXPECT_EQ(chip_from("{base: 910B1, aics: 10, aivs: 10}").aivs, 10);
}

TEST(WhatIfChips, ImpossibleFiguresAreRefusedByKey) {
  for (const std::string value : {"0", "-1", ".inf", "1e999", "nan", "fast", "[1]"}) {
    EXPECT_THAT(chip_refusal("{base: 910B1, clock_ghz: " + value + "}"), StartsWith("s.yaml:2: chip.clock_ghz: "));
  }
  EXPECT_THAT(chip_refusal("{base: 910B1, aivs: 7}"), HasSubstr("chip.aivs: 7 AIVs do not pair"));
  EXPECT_THAT(chip_refusal("{base: 910B1, aics: 2.5}"), HasSubstr("not a whole number"));
  EXPECT_THAT(chip_refusal("{base: 910B1, aics: 1000000}"), HasSubstr("CUBESIM_MAX_CORES"));
  EXPECT_THAT(chip_refusal("{base: 910B1, l2_mb: 1}"), HasSubstr("Did you mean l2_mib?"));
  EXPECT_THAT(chip_refusal("{bse: 910B1}"), HasSubstr("Did you mean base?"));
}

TEST(WhatIfChips, AreWrittenSoThatTheyReadBack) {
  for (const char* value : {"{base: 910B1, aics: 48, aivs: 48}", "{base: 950PR, name: mine}",
                            "{base: 910B4, clock_ghz: 0.123456789012345}"}) {
    const Scenario scenario = parse_scenario(scenario_on(value));
    const Platform again = parse_scenario(to_yaml(scenario)).chip;
    EXPECT_EQ(values_of(again), values_of(scenario.chip)) << value;
    EXPECT_EQ(again.name, scenario.chip.name);
  }
}

TEST(ChipFiles, AreFoundBesideTheScenarioAndCanBeChanged) {
  const ScratchFolder folder;
  folder.write("sub/chips/small.yaml", "base: 910B4\nl2_mib: 12\n");
  folder.write("sub/s.yaml", scenario_on("chips/small.yaml"));
  const ScenarioDocument document = read_documents(folder.path("sub/s.yaml")).at(0).with("chip.aics", "4", "--set");
  const Platform chip = document.scenario().chip;
  EXPECT_EQ(chip.name, "small");
  EXPECT_EQ(chip.l2_size, 12_MiB);
  EXPECT_EQ(chip.aics, 4);
  EXPECT_THAT(document.chip_files(), testing::ElementsAre(folder.path("sub/chips/small.yaml")));
}

TEST(ChipFiles, BothWrittenFormsReadBack) {
  const ScratchFolder folder;
  const Platform chip = builtin_platform("950DT").with("l2_mib", 77.5);
  for (const std::string& text : {to_chip_file(chip), to_annotated_chip_file(chip)}) {
    folder.write("chip.yaml", text);
    EXPECT_EQ(values_of(read_chip(folder.path("chip.yaml"))), values_of(chip));
  }
}

TEST(ChipFiles, ABuiltinChipsOwnFileIsOne) {
  EXPECT_EQ(values_of(read_chip(source_path("models/chip/data/Ascend910B4.yaml"))),
            values_of(builtin_platform("910B4")));
}

TEST(ChipFiles, FaultsNameTheChipFilesOwnLine) {
  const ScratchFolder folder;
  folder.write("bad.yaml", "base: 910B1\n\nl1_kib: 0\n");
  folder.write("circle.yaml", "base: circle.yaml\n");
  folder.write("half.yaml", "architecture: a2\naics: 2\n");
  EXPECT_THAT(chip_refusal(folder.path("bad.yaml")), HasSubstr("bad.yaml:3: chip.l1_kib"));
  EXPECT_THAT(chip_refusal(folder.path("circle.yaml")), HasSubstr("never reaches a built-in chip"));
  EXPECT_THAT(chip_refusal(folder.path("half.yaml")), HasSubstr("chip.clock_ghz: a value is required"));
  EXPECT_THAT(chip_refusal("none.yaml"), AllOf(StartsWith("s.yaml:2: chip"), HasSubstr("no chip file none.yaml")));
}

}  // namespace
}  // namespace cubesim
