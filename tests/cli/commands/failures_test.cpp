#include <nlohmann/json.hpp>
#include <string>

#include "tests/cli/cli_fixture.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class SomeFail : public CliFixture {
 protected:
  SomeFail() {
    const std::string good = "chip: 910B1\nmatmul: {m: 64, n: 64, k: 64}\n";
    folder.write("racy.yaml", "chip: 910B1\nkernel: |\n  aic(1) { wait_flag(M_MTE1, 0) }\n---\nname: after\n" + good);
    folder.write("many.yaml", "name: first\n" + good + "---\nchip: 910B9\n---\n" + good +
                                  "tiling: {cores: 99}\n---\nname: last\n" + good);
  }
};

TEST_F(SomeFail, RunReportsEachAndRunsTheRest) {
  const ShellOutcome outcome = folder.run("cubesim run many.yaml --advise");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("first\n"), HasSubstr("last\n")));
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("many.yaml:5"), HasSubstr("many.yaml:9"), HasSubstr("2 of 4 scenarios did not run")));
}

TEST_F(SomeFail, AWrongKernelAloneGivesStatusOneAndNoTrace) {
  const ShellOutcome outcome = folder.run("cubesim run racy.yaml --trace t.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("after\n"));
  EXPECT_THAT(folder.names(),
              AllOf(testing::Contains("t-2-after.json"), testing::Not(testing::Contains("t-1-racy.json"))));
}

TEST_F(SomeFail, TheRestAreWrittenButReplaceNoEarlierFile) {
  refusal_of("cubesim run many.yaml --json out.json");
  EXPECT_EQ(nlohmann::json::parse(folder.read("out.json")).at(1).at("name"), "last");
  folder.write("out.json", "earlier");
  EXPECT_THAT(refusal_of("cubesim run many.yaml --json out.json"), HasSubstr("not replaced"));
  EXPECT_EQ(folder.read("out.json"), "earlier");
}

TEST_F(SomeFail, ASweepFailsOnlyIfNoPointRan) {
  folder.write("out.csv", "earlier");
  EXPECT_THAT(refusal_of("cubesim sweep small.yaml --vary tiling.cores=98,99 --csv out.csv"),
              AllOf(HasSubstr("no point"), HasSubstr("not 98")));
  EXPECT_EQ(folder.read("out.csv"), "earlier");
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains("out.csv.partial")));
  output_of("cubesim sweep small.yaml --vary tiling.cores=1,99");
  output_of("cubesim sweep small.yaml --vary tiling.cores=1,2 --shard 3/3");
}

}  // namespace
}  // namespace cubesim
