#include "plots/json/result_json.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "models/input/text.h"
#include "tests/support/paths.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

TEST(ResultJson, HoldsTheSummaryThePathAndTheStalls) {
  const auto json = nlohmann::json::parse(result_json(round_result()));
  EXPECT_EQ(json["version"], 1);
  EXPECT_EQ(json["summary"]["task_duration_us"], 100.0);
  EXPECT_EQ(json["summary"]["bound"], "mte2");
  EXPECT_EQ(json["summary"]["gm_to_l1_bytes"].dump(), "16777216");
  EXPECT_EQ(json["critical_path"]["address_conflict_us"], 40.0);
  EXPECT_EQ(json["address_conflict_stall_by_tensor_us"], nlohmann::json::parse(R"({"a": 2, "b": 6})"));
  EXPECT_EQ(json["cores"][1]["core"], 1);
  EXPECT_EQ(json["cores"][1]["kind"], "aic");
  EXPECT_EQ(json["cores"][1]["time_us"], 80.0);
  EXPECT_EQ(json["warnings"], nlohmann::json::array());
}

TEST(ResultJson, ItsScenarioRunsToTheSameBytes) {
  const std::string first = result_json(record_yaml("{chip: Ascend910B4, matmul: {m: 300, n: 200, k: 500}}").result);
  EXPECT_EQ(result_json(record_yaml(nlohmann::json::parse(first)["scenario"].dump()).result), first);
}

TEST(ResultJson, TheManualNamesEveryKey) {
  const std::string manual = read_file(source_path("docs/results.md"));
  const auto json = nlohmann::json::parse(result_json(round_result()));
  for (const nlohmann::json& object : {json, json["summary"]}) {
    for (const auto& entry : object.items()) EXPECT_THAT(manual, testing::HasSubstr('`' + entry.key() + '`'));
  }
  for (const Cause cause : kCauses)
    EXPECT_THAT(manual, testing::HasSubstr("| `" + std::string(name_of(cause)) + "` |"));
}

TEST(ResultJson, BrokenUtf8IsReplaced) {
  Result result = round_result();
  result.scenario.name = result.tensors[0].name = "a\xff";
  result.warnings = {"\xc3"};
  const auto json = nlohmann::json::parse(results_json(std::vector{result}));
  EXPECT_EQ(json[0]["name"], "a\xef\xbf\xbd");
}

}  // namespace
}  // namespace cubesim
