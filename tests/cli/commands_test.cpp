// run, compare and chips, as a user meets them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "tests/cli/cli_fixture.h"

namespace cubesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class CommandLine : public CliFixture {
 protected:
  nlohmann::json json_from(const std::string& command) {
    return nlohmann::json::parse(output_of(command + " --json -"));
  }

  std::vector<std::string> names_from(const std::string& command) {
    std::vector<std::string> names;
    for (const auto& result : json_from(command)) names.push_back(result["name"]);
    return names;
  }
};

TEST_F(CommandLine, RunWritesAnObjectForOneScenarioAndAnArrayForSeveral) {
  EXPECT_EQ(json_from("cubesim run small.yaml")["summary"]["gm_write_bytes"], 256 * 256 * 2);
  EXPECT_THAT(names_from("cubesim run small.yaml pair.yaml"), ElementsAre("small", "first", "second"));
  EXPECT_EQ(json_from("cubesim run pair.yaml --only second")["name"], "second");
  EXPECT_EQ(json_from("cat small.yaml | cubesim run -")["name"], "stdin");
}

TEST_F(CommandLine, TheScenarioInAResultRunsToTheSameResult) {
  const nlohmann::json result = json_from("cubesim run small.yaml --set chip.aics=3 --set matmul.bias=true");
  folder.write("saved.json", result["scenario"].dump(2));
  EXPECT_EQ(json_from("cubesim run saved.json"), result);
}

TEST_F(CommandLine, ABareToggleIsOffAndThenOn) {
  const nlohmann::json results =
      json_from("cubesim compare small.yaml --set schedule.k_stagger=true --toggle k_stagger");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0]["scenario"]["schedule"]["k_stagger"], false);
  EXPECT_EQ(results[1]["scenario"]["schedule"]["k_stagger"], true);
}

TEST_F(CommandLine, SeveralTogglesGiveEveryCombination) {
  EXPECT_THAT(
      names_from("cubesim compare small.yaml --toggle unit_flag --toggle 'tiling.base=[64,64,64],[128,128,32]'"),
      ElementsAre("small (unit_flag=false, tiling.base=[64,64,64])",
                  "small (unit_flag=false, tiling.base=[128,128,32])", "small (unit_flag=true, tiling.base=[64,64,64])",
                  "small (unit_flag=true, tiling.base=[128,128,32])"));
  EXPECT_THAT(names_from("cubesim compare small.yaml --toggle template=norm"),
              ElementsAre("small (template as written)", "small (template=norm)"));
  EXPECT_THAT(names_from("cubesim compare pair.yaml"), ElementsAre("first", "second"));
}

TEST_F(CommandLine, OneScenarioAloneIsComparedWithTheLibrarysKernel) {
  const nlohmann::json results = json_from("cubesim compare small.yaml --set matmul.b.l2=bypass");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[1]["scenario"]["schedule"]["library_kernel"], "base");
  EXPECT_EQ(results[1]["scenario"]["matmul"]["b"]["l2"], "normal");
  EXPECT_THAT(names_from("cubesim compare pair.yaml --library"),
              ElementsAre("first", "first (library)", "second", "second (library)"));
}

TEST_F(CommandLine, AMeasurementStaysOnlyWithTheKernelThatWasMeasured) {
  folder.write("measured.yaml", folder.read("small.yaml") + "measured: {task_duration_us: 9}\n");
  const nlohmann::json results = json_from("cubesim compare measured.yaml --toggle k_stagger");
  EXPECT_TRUE(results[0]["scenario"].contains("measured"));
  EXPECT_FALSE(results[1]["scenario"].contains("measured"));
  EXPECT_FALSE(json_from("cubesim run measured.yaml --set matmul.m=16")["scenario"].contains("measured"));
}

TEST_F(CommandLine, EachOfSeveralRunsGetsItsOwnTraceAndCsvFolder) {
  output_of("cubesim run pair.yaml --trace t.json --csv out/csv");
  EXPECT_THAT(folder.names(),
              testing::IsSupersetOf({"t-1-first.json", "t-2-second.json", "out/csv/2-second/Memory.csv"}));
}

TEST_F(CommandLine, ATraceThatIsCutSaysSo) {
  const ShellOutcome outcome = folder.run("cubesim run small.yaml --trace - --trace-cores 1 --trace-limit 10");
  EXPECT_THAT(outcome.err, HasSubstr("--trace-limit"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("core0.")));
  EXPECT_TRUE(nlohmann::json::accept(outcome.out));
}

TEST_F(CommandLine, WhatChipsPrintsIsAChipFile) {
  EXPECT_THAT(output_of("cubesim chips"), HasSubstr("Ascend950PR"));
  output_of("cubesim chips 910b1 > mine.yaml");
  EXPECT_EQ(json_from("cubesim run small.yaml --set chip=mine.yaml")["summary"],
            json_from("cubesim run small.yaml")["summary"]);
}

TEST_F(CommandLine, EveryCommandHasHelpWithAnExampleAndIsInTheManPage) {
  const std::string page = output_of("cubesim --man");
  for (const Command& command : commands()) {
    const std::string words = "cubesim " + std::string(command.name);
    EXPECT_THAT(output_of(words + " --help"), HasSubstr("Examples:\n  " + words));
    EXPECT_THAT(page, HasSubstr(words));
  }
  EXPECT_THAT(output_of("cubesim --version"), testing::MatchesRegex("cubesim [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(CommandLine, TheShellCompletesCommandsOptionsAndKeys) {
  const auto completed = [&](const std::string& words) {
    return output_of("source <(cubesim --completion); COMP_WORDS=(cubesim " + words +
                     "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cubesim; echo \"${COMPREPLY[@]}\"");
  };
  EXPECT_EQ(completed("com"), "compare\n");
  EXPECT_EQ(completed("compare f --tog"), "--toggle\n");
  EXPECT_EQ(completed("run f --set schedule.k"), "schedule.k_stagger\n");
}

TEST_F(CommandLine, BadUsageEndsWithStatusTwoAndARemedy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "Commands:"},
      {"rnu small.yaml", "Did you mean run?"},
      {"small.yaml", "Did you mean cubesim run small.yaml?"},
      {"run", "run needs FILE"},
      {"run smal.yaml", "Did you mean small.yaml?"},
      {"run small.yaml --jsno x", "Did you mean --json?"},
      {"run small.yaml --json", "--json"},
      {"run small.yaml --json a --json b", "given twice"},
      {"run small.yaml --set matmul.m", "Write KEY=VALUE"},
      {"run small.yaml --trace t --trace-window 9:3", "Write FROM:TO"},
      {"run small.yaml --trace t --trace-cores 3-1", "0,4-7"},
      {"run small.yaml --trace-limit 5", "Add --trace"},
      {"run pair.yaml --only secnd", "Did you mean second?"},
      {"compare small.yaml --set schedule.template=library", "--toggle"},
      {"compare small.yaml --set schedule.epilogue=gelu --library", "nothing that the library has"},
      {"compare small.yaml --toggle k_stager", "Did you mean schedule.k_stagger?"},
      {"compare small.yaml --toggle mode", "mode=V1,V2"},
      {"chips 910B1 910B2", "one too many"},
      {"run /dev/zero", "CUBESIM_MAX_FILE_MIB"},
  };
  for (const auto& [words, remedy] : cases) EXPECT_THAT(refusal_of("cubesim " + words), HasSubstr(remedy)) << words;
}

TEST_F(CommandLine, ARunPastTheInstructionLimitIsRefused) {
  EXPECT_THAT(refusal_of("CUBESIM_MAX_INSTRUCTIONS=10 cubesim run small.yaml"),
              StartsWith("error: small.yaml:1: the kernel has about"));
}

TEST_F(CommandLine, AMessageCannotSteerTheTerminal) {
  folder.write("escape.yaml", "\"\\e[2J\": 1");
  EXPECT_THAT(refusal_of("cubesim run escape.yaml"), HasSubstr("unknown key '\\x1b[2J'"));
}

}  // namespace
}  // namespace cubesim
