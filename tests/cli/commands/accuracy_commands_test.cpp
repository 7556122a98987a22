// `validate` and `calibrate`, as a user with a few measurements would run them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "models/input/text.h"
#include "tests/support/paths.h"
#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

class MeasuredCommands : public testing::Test {
 protected:
  MeasuredCommands() {
    write_measured("a2.yaml", "910B1", 64);
    write_measured("a2-longer.yaml", "910B1", 1024);
    write_measured("950.yaml", "950PR", 64);
  }

  void write_measured(const std::string& name, const char* chip, int k) const {
    folder.write(name, fmt::format("chip: {}\nmatmul: {{m: 64, n: 64, k: {}}}\nschedule: {{template: norm}}\n"
                                   "measured: {{task_duration_us: 12, group: '{}'}}\n",
                                   chip, k, chip));
  }

  [[nodiscard]] nlohmann::json json_of(const std::string& command) const {
    const ShellOutcome outcome = folder.run(command + " --json -");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  ScratchFolder folder;
};

TEST_F(MeasuredCommands, ValidateJudgesWhatRunPredicts) {
  const double predicted = json_of("cubesim run a2.yaml").at("summary").at("task_duration_us");
  const auto check = json_of("cubesim validate a2.yaml").at("scenarios").at(0);
  EXPECT_EQ(check.at("predicted"), predicted);
  EXPECT_DOUBLE_EQ(check.at("error"), predicted / 12 - 1);
}

TEST_F(MeasuredCommands, ValidateSkipsUnmeasuredScenariosButNeedsOneThatIsMeasured) {
  folder.write("plain.yaml", "{chip: 910B1, matmul: {m: 64, n: 64, k: 64}}");
  EXPECT_EQ(json_of("cubesim validate .").at("scenarios").size(), 3);
  EXPECT_EQ(folder.run("cubesim validate plain.yaml").status, 2);
}

TEST_F(MeasuredCommands, AScenarioThatCannotRunIsReportedAndAllOfThemAreAnError) {
  folder.write("big.yaml",
               "{chip: 910B1, matmul: {m: 4096, n: 4096, k: 64}, tiling: {base: [1024, 1024, 64]},"
               " measured: {task_duration_us: 1}}");
  EXPECT_EQ(json_of("cubesim validate .").at("failed").at(0).at("name"), "big");
  EXPECT_EQ(folder.run("cubesim validate big.yaml").status, 2);
  EXPECT_EQ(folder.run("cubesim calibrate big.yaml --out fit.chip").status, 2);
}

TEST_F(MeasuredCommands, ANameStaysTextInMarkdown) {
  EXPECT_THAT(folder.run("cubesim validate a2.yaml --set 'name=<b>|x' --markdown -").out,
              testing::HasSubstr(R"(| \<b\>\|x |)"));
}

TEST_F(MeasuredCommands, EachArchitectureGetsAChipFileThatGivesTheErrorsOfItsFit) {
  const auto fits = json_of("cubesim calibrate . --iterations 1 --out fit.chip");

  ASSERT_EQ(fits.size(), 2);
  const auto mean = [](const nlohmann::json& errors) { return errors.at("by_confidence").at("medium").at("mean"); };
  EXPECT_LT(mean(fits[0].at("after")), mean(fits[0].at("before")));
  EXPECT_EQ(mean(json_of("cubesim validate a2*.yaml --set chip=./fit.chip")), mean(fits[0].at("after")));
  EXPECT_EQ(mean(json_of("cubesim validate 950.yaml --set chip=./fit.950.chip")), mean(fits[1].at("after")));
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains(testing::EndsWith(".partial"))));
}

TEST_F(MeasuredCommands, ALeftOutTimeIsWhatRunGivesWithTheValuesOfItsFold) {
  folder.write(
      "other.yaml",
      "{chip: 910B1, matmul: {m: 64, n: 64, k: 256}, schedule: {template: norm}, measured: {task_duration_us: 9}}");
  const std::string calibrate = "cubesim calibrate a2.yaml other.yaml --fit norm_start_up_cycles --out fit.chip";

  const auto fit = json_of(calibrate).at(0);

  const auto& value = fit.at("groups").at(0).at("values").at(0);
  EXPECT_LT(value, fit.at("parameters").at(0).at("value"));  // The faster scenario alone is left.
  const auto run =
      json_of("cubesim run a2.yaml --set 'chip={base: 910B1, norm_start_up_cycles: " + value.dump() + "}'");
  EXPECT_EQ(fit.at("left_out").at("scenarios").at(0).at("predicted"), run.at("summary").at("task_duration_us"));
  EXPECT_TRUE(json_of(calibrate + " --folds none").at(0).at("left_out").is_null());
}

TEST_F(MeasuredCommands, CalibrateRefusesBadUsageAndKeepsTheEarlierFile) {
  folder.write("fit.chip", "earlier");
  for (const char* flags :
       {"--architecture a3", "--fit l1_kib", "--start 950PR", "--prior missing.yaml", "--budget 0", "--iterations -1",
        "--folds some", "--fold-steps -1", "--set measured.confidence=low", "--set measured.task_duration_us=1e-320"}) {
    EXPECT_EQ(folder.run(std::string("cubesim calibrate . --out fit.chip ") + flags).status, 2) << flags;
    EXPECT_EQ(folder.read("fit.chip"), "earlier") << flags;
  }
  EXPECT_EQ(folder.run("cubesim calibrate . --out -").status, 2);
}

TEST_F(MeasuredCommands, RefitRewritesTheFitAndTheMarkedTablesAndGivesTheSameAgain) {
  const std::string checkout = source_path("");
  const std::string copy = fmt::format(
      "mkdir -p scripts scenarios/silicon sim/trust/data docs && mv a2*.yaml scenarios/silicon && "
      "cp '{0}/scripts/refit' scripts && cp -r '{0}/models' .",
      checkout);
  ASSERT_EQ(folder.run(copy).status, 0);
  folder.write("docs/accuracy.md",
               "Prose.\n<!-- begin left-out-a2 -->\nstale\n<!-- end left-out-a2 -->\n"
               "<!-- begin left-out-950 -->\nkept\n<!-- end left-out-950 -->\nMore prose.\n");
  const std::string refit = "CUBESIM=cubesim scripts/refit a2 -- --iterations 1 --fit norm_start_up_cycles";

  const ShellOutcome outcome = folder.run(refit);

  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string fitted = folder.read("models/operators/matmul/data/fitted/a2.yaml");
  EXPECT_NE(fitted, read_file(source_path("models/operators/matmul/data/fitted/a2.yaml")));
  EXPECT_THAT(folder.read("sim/trust/data/validated.txt"), testing::HasSubstr("covers a2 the norm template"));
  EXPECT_THAT(folder.read("sim/trust/data/left-out-a2.txt"), testing::HasSubstr("\nleft-out a2 matmul 12 "));
  EXPECT_THAT(folder.read("docs/accuracy.md"),
              testing::AllOf(testing::StartsWith("Prose.\n<!-- begin left-out-a2 -->\n| Group |"),
                             testing::Not(testing::HasSubstr("stale")),
                             testing::EndsWith("\nkept\n<!-- end left-out-950 -->\nMore prose.\n")));
  ASSERT_EQ(folder.run(refit).status, 0);
  EXPECT_EQ(folder.read("models/operators/matmul/data/fitted/a2.yaml"), fitted);
}

TEST_F(MeasuredCommands, AdviceJoinsTheResultFileAndChangesNothingElseInIt) {
  auto advised = json_of("cubesim run a2.yaml --advise");
  EXPECT_LT(advised.at("advice").at("peak_time_us"), advised.at("advice").at("trials").at(0).at("task_duration_us"));
  advised.erase("advice");
  EXPECT_EQ(advised, json_of("cubesim run a2.yaml"));
}

}  // namespace
}  // namespace cubesim
