// Lists of steps from the command line.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace cubesim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class StepsCommands : public CliFixture {
 protected:
  StepsCommands() {
    folder.write("list.yaml", R"(
chip: Ascend910B1
repeat: 2
steps:
  - {name: up, matmul: {m: 64, n: 512, k: 1024}, measured: {task_duration_us: 10}}
  - {name: <b>sum, fixed_us: 7, input: up}
  - {name: down, matmul: {m: 64, n: 64, k: 512}, input: <b>sum})");
  }

  nlohmann::json json_of(const std::string& command) { return nlohmann::json::parse(output_of("cubesim " + command)); }
};

TEST_F(StepsCommands, RunShowsEachStepEverywhere) {
  const std::string text = output_of("cubesim run list.yaml --json r.json --trace t.json --html r.html");
  EXPECT_THAT(text, ContainsRegex("<b>sum +not simulated +7.00 us +[0-9.]+% +fixed"));
  EXPECT_THAT(text, HasSubstr("against 10.00 us on silicon"));
  EXPECT_THAT(folder.read("r.html"), HasSubstr("<td>&#60;b&#62;sum</td>"));

  const auto result = nlohmann::json::parse(folder.read("r.json"));
  const double total = result["summary"]["task_duration_us"];
  double path = 0;
  for (const double part : result["critical_path"]) path += part;
  EXPECT_NEAR(path, total, 1e-6);
  EXPECT_EQ(result["steps"][2]["name"], "down");
  folder.write("again.json", result["scenario"].dump());
  EXPECT_EQ(json_of("run again.json --json -")["summary"], result["summary"]);

  std::string lane;
  double end = 0;
  const auto trace = nlohmann::json::parse(folder.read("t.json"));
  for (const auto& event : trace["traceEvents"]) {
    if (event["ph"] != "X") continue;
    if (event["pid"] == "steps") lane += event["name"].get<std::string>() + ' ';
    if (event["pid"] != "steps") end = std::max(end, event["ts"].get<double>() + event["dur"].get<double>());
  }
  EXPECT_EQ(lane, "up <b>sum down up <b>sum down ");
  EXPECT_NEAR(end, total, 1);
}

TEST_F(StepsCommands, StudiesReachIntoSteps) {
  const auto runs = json_of("compare list.yaml --toggle down.cores=1,2 --json -");
  EXPECT_EQ(runs[1]["scenario"]["steps"][2]["tiling"]["cores"], 2);
  EXPECT_FALSE(runs[1]["steps"][0].contains("measured_us"));
  const auto points = json_of("sweep list.yaml --vary 'steps.<b>sum.fixed_us=7,12' --jobs 1 --json -");
  EXPECT_NEAR(
      points[1]["summary"]["task_duration_us"].get<double>() - points[0]["summary"]["task_duration_us"].get<double>(),
      2 * 5, 1e-6);
  EXPECT_THAT(refusal_of("cubesim expand list.yaml"), HasSubstr("--step NAME"));
  EXPECT_THAT(output_of("cubesim expand list.yaml --step down | cubesim run -"), HasSubstr("Task duration"));
}

TEST_F(StepsCommands, TuneWritesTheListWithTheWinnerInItsPlace) {
  const auto best = json_of("tune list.yaml --step down --trials 4 --jobs 1 --out best.yaml --json -");
  EXPECT_EQ(best[0]["summary"]["hbm_read_bytes"], 512 * 64 * 2);
  EXPECT_EQ(json_of("run best.yaml --step down --json -")["summary"], best[0]["summary"]);
}

}  // namespace
}  // namespace cubesim
