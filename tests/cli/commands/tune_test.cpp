#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

class TuneCommand : public testing::Test {
 protected:
  TuneCommand() { folder.write("s.yaml", product + ", tiling: {cores: 2}}"); }

  std::string product = "{chip: 910B1, matmul: {m: 128, n: 128, k: 256}";
  ScratchFolder folder;
};

TEST_F(TuneCommand, WritesTheBestFirstAndAWinnerThatRunsToTheSameResult) {
  const ShellOutcome tuned = folder.run("cubesim tune s.yaml --trials 12 --top 3 --json - --out best.yaml");
  ASSERT_EQ(tuned.status, 0) << tuned.err;
  const auto best = nlohmann::json::parse(tuned.out);
  ASSERT_EQ(best.size(), 3);
  EXPECT_LE(best[0]["summary"]["task_duration_us"].get<double>(), best[2]["summary"]["task_duration_us"].get<double>());
  EXPECT_EQ(nlohmann::json::parse(folder.run("cubesim run best.yaml --json -").out)["summary"], best[0]["summary"]);
}

TEST_F(TuneCommand, SimulatesTheUsersCandidatesEvenWithNoTime) {
  folder.write("mine.yaml", product + ", schedule: {template: catlass}}");
  const ShellOutcome tuned = folder.run(
      "cubesim tune s.yaml --budget 0 --candidates mine.yaml --try 'schedule.template=basic; tiling.base=[32,32,32]'");
  EXPECT_THAT(tuned.out, testing::AllOf(testing::HasSubstr("catlass block"), testing::HasSubstr("base 32x32x32"),
                                        testing::HasSubstr("3  simulated")));
}

TEST_F(TuneCommand, RefusesABadCandidateAndAnOutputThatIsAnInput) {
  folder.write("mine.yaml", product + "}");
  EXPECT_EQ(folder.run("cubesim tune s.yaml --try base").status, 2);
  EXPECT_EQ(folder.run("cubesim tune s.yaml --try matmul.k=64").status, 2);
  EXPECT_EQ(folder.run("cubesim tune s.yaml --candidates mine.yaml --out mine.yaml").status, 2);
  EXPECT_EQ(folder.read("mine.yaml"), product + "}");
}

}  // namespace
}  // namespace cubesim
