// `expand` and `import`, and users' kernels, from the command line.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/paths.h"
#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

TEST(ExpandCommand, DeletingAFlagOfTheBasicKernelIsReported) {
  const ScratchFolder folder;
  folder.write("basic.yaml",
               "chip: Ascend910B1\nmatmul: {m: 256, n: 256, k: 64}\nschedule: {template: basic}\n"
               "tiling: {cores: 2, single_core: [128, 256, 64], base: [128, 256, 64]}\n");
  ASSERT_EQ(folder.run("cubesim expand basic.yaml --out k.yaml && cubesim run k.yaml").status, 0);
  EXPECT_EQ(folder.run("grep -c set_flag k.yaml").out, "3\n");
  for (const std::string flag : {"MTE2_MTE1", "MTE1_M", "M_FIX"}) {
    const ShellOutcome unset = folder.run("grep -v 'set_flag(" + flag + ",' k.yaml | cubesim run -");
    EXPECT_EQ(unset.status, 1);
    EXPECT_THAT(unset.err, testing::HasSubstr("deadlock: nobody sets the flag: there is no set_flag(" + flag));
    const ShellOutcome unordered = folder.run("grep -v '_flag(" + flag + ",' k.yaml | cubesim run -");
    EXPECT_EQ(unordered.status, 1);
    EXPECT_THAT(unordered.err, testing::AllOf(testing::HasSubstr("race"), testing::HasSubstr("Put set_flag(" + flag)));
  }
}

TEST(KernelScenario, ASyntaxErrorHasTheLineAndColumnOfTheFile) {
  const ScratchFolder folder;
  folder.write("k.yaml", "chip: 910B1\nkernel: |\n\n    aic(1) {\n      scalar(1 2)\n    }\n");
  const ShellOutcome outcome = folder.run("cubesim run k.yaml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("k.yaml:5:16: kernel: expected ',' or ')'"));
}

TEST(KernelScenario, ATextPastTheLimitOnValuesIsRefused) {
  const ScratchFolder folder;
  const ShellOutcome outcome = folder.run(
      "(echo 'chip: 910B1\nkernel: |\n aic(1) {'; printf ' scalar(%s)\\n' {1..5000}; echo ' }') | "
      "CUBESIM_MAX_VALUES=5000 cubesim run -");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("the text has too many statements"));
}

TEST(KernelScenario, EachDoubleBufferOfTheTutorialSavesTime) {
  const ScratchFolder folder;
  const ShellOutcome outcome = folder.run("cubesim run '" + source_path("scenarios/kernels") + "' --json -");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto results = nlohmann::json::parse(outcome.out);
  const auto duration = [&](std::size_t step) {
    return results.at(step - 1)["summary"]["task_duration_us"].get<double>();
  };
  EXPECT_LT(duration(3), duration(2));
  EXPECT_LT(duration(4), duration(3));
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("flag")));
}

TEST(ImportCommand, RanksAllOperatorsAndWritesWhatValidateTakes) {
  const ScratchFolder folder;
  const ShellOutcome outcome = folder.run("cubesim import '" + source_path("scenarios/profiles/kernel_details.csv") +
                                          "' --chip 910b2 --confidence medium --out model.yaml");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  // Three launches of 24.5 us that need 9.1 us of the cubes, one of 41.5 that needs 12.1, and one of 14.5.
  EXPECT_THAT(outcome.out, testing::ContainsRegex("512x3072x1024-bf16-tb-bias +3 .*512x1024x4096.*8x512x512x128"));
  EXPECT_THAT(outcome.out, testing::HasSubstr("rmsnorm-512x1024-bf16"));
  EXPECT_THAT(folder.read("model.yaml"), testing::Not(testing::HasSubstr("rms_norm")));
  EXPECT_THAT(folder.read("model.yaml"), testing::HasSubstr("confidence: medium"));
  EXPECT_EQ(folder.run("cubesim validate model.yaml").status, 0);
}

TEST(ImportCommand, WritesEveryOperatorOrTheWholePassOnRequest) {
  const ScratchFolder folder;
  const std::string import =
      "cubesim import '" + source_path("scenarios/profiles/kernel_details.csv") + "' --chip 910b2 ";
  EXPECT_THAT(folder.run(import + "--all --top 0").out, testing::HasSubstr("op: rms_norm"));
  const ShellOutcome pass = folder.run(import + "--steps");
  EXPECT_THAT(pass.out, testing::ContainsRegex("rmsnorm-3.*matmulv2-4.*input: rmsnorm-3.*grouped_matmul"));
  EXPECT_THAT(pass.err, testing::HasSubstr("shared evenly"));
  EXPECT_EQ(folder.run(import + "--lines 9..2").status, 2);
}

}  // namespace
}  // namespace cubesim
