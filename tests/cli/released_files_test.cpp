// What users stored with release 0.1, which wrote the files in tests/released/0.1. Those never change.
#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"
#include "tests/cli/cli_fixture.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

class FirstRelease : public CliFixture {
 protected:
  FirstRelease() { std::filesystem::copy(source_path("tests/released/0.1"), folder.path("")); }

  nlohmann::json result_of(const std::string& arguments) {
    return nlohmann::json::parse(output_of("cubesim run " + arguments + " --json -"));
  }
};

TEST_F(FirstRelease, ItsScenarioGivesEveryKeyOfItsResult) {
  const nlohmann::json stored = nlohmann::json::parse(read_file(folder.path("result.json")));
  const nlohmann::json result = result_of("scenario.yaml");
  EXPECT_EQ(result.at("scenario"), stored.at("scenario"));
  for (const auto& [pointer, value] : stored.flatten().get<std::map<std::string, nlohmann::json>>()) {
    if (pointer.starts_with("/warnings")) continue;
    EXPECT_EQ(result.at(nlohmann::json::json_pointer(pointer)).type_name(), std::string(value.type_name())) << pointer;
  }
  folder.write("again.json", stored.at("scenario").dump());
  EXPECT_EQ(result_of("again.json").at("summary"), result.at("summary"));
}

TEST_F(FirstRelease, ItsKernelRuns) { EXPECT_GT(result_of("kernel.yaml").at("summary").at("gm_to_l1_bytes"), 0); }

TEST_F(FirstRelease, EachValueOfItsChipFilesIsUsedOrWarnedOf) {
  for (const char* name : {"exported-chip.yaml", "calibrated-chip.yaml"}) {
    const Platform chip = read_chip(folder.path(name));
    const Node file = parse_yaml(read_file(folder.path(name)), name).at(0);
    for (const Node& entry : file.children) {
      const auto retired = std::ranges::find(retired_parameters(), entry.key, &RetiredParameter::key);
      if (retired != retired_parameters().end()) {
        EXPECT_THAT(chip.warnings, testing::Contains(testing::HasSubstr(entry.key)));
      } else if (entry.key != "base") {
        EXPECT_EQ(chip.value(entry.key), std::stod((entry.children.empty() ? entry : *entry.find("value")).text))
            << entry.key;
      }
    }
    EXPECT_EQ(result_of(std::string("small.yaml --set chip=") + name).at("summary").at("gm_write_bytes"),
              256 * 256 * 2);
  }
}

}  // namespace
}  // namespace cubesim
