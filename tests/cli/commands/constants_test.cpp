#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "tests/cli/cli_fixture.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// At 1 GHz and with no launch, it takes SLOW + 100 * (TM - 3)^2 + LIST[1] ns.
class Constants : public CliFixture {
 protected:
  Constants() {
    folder.write("k.yaml",
                 "chip: {base: 910B1, clock_ghz: 1, task_overhead_us: 0, core_start_us: 0}\n"
                 "kernel: |\n"
                 "  const TM = 1, OFF = TM - 3, LIST = [0, 0]\n"
                 "  buffer b: UB byte[TM * 32768]\n"
                 "  aiv(1) {\n"
                 "    const SLOW = 1000\n"
                 "    scalar(SLOW + 100 * OFF * OFF + LIST[1])\n"
                 "  }\n");
  }

  double nanoseconds(const std::string& arguments) {
    const auto result = nlohmann::json::parse(output_of("cubesim run --json - " + arguments));
    return std::round(1000 * result.at("summary").at("task_duration_us").get<double>());
  }
};

TEST_F(Constants, ReplaceTheKernelsOwnAndAllThatFollowsFromThem) {
  EXPECT_EQ(nanoseconds("k.yaml"), 1400);
  EXPECT_EQ(nanoseconds("k.yaml --set constants.TM=2"), 1100);
  EXPECT_EQ(nanoseconds("k.yaml --set constants.TM=2 --set constants.SLOW=50 --set 'constants.LIST=[0,7]'"), 157);
  EXPECT_EQ(nanoseconds("k.yaml --set constants.TM=2 --set constants.TM=null"), 1400);
}

TEST_F(Constants, AreRefusedWhereTheyFitNoConst) {
  EXPECT_THAT(refusal_of("cubesim run k.yaml --set constants.SLOWW=1"),
              AllOf(HasSubstr("no const 'SLOWW'"), HasSubstr("Did you mean SLOW?")));
  EXPECT_THAT(refusal_of("cubesim run k.yaml --set constants.tm=1"), HasSubstr("no const 'tm'"));
  EXPECT_THAT(refusal_of("cubesim run k.yaml --set constants.LIST=1"), HasSubstr("line 3 defines it as a list"));
  EXPECT_THAT(refusal_of("cubesim run k.yaml --set constants.TM=1.5"), HasSubstr("not a whole number"));
  EXPECT_THAT(refusal_of("cubesim run small.yaml --set constants.TM=1"), HasSubstr("only a kernel has this section"));
}

TEST_F(Constants, AreSweptAndTuned) {
  EXPECT_THAT(output_of("cubesim sweep k.yaml --vary constants.TM=2,3 --csv -"),
              AllOf(HasSubstr(",1.1,"), HasSubstr(",1,")));
  // A TM of 7 or 8 overflows UB.
  EXPECT_THAT(output_of("cubesim tune k.yaml --vary constants.TM=1..8 --vary constants.SLOW=900,500 --out best.yaml"),
              AllOf(HasSubstr("constants.TM=3, constants.SLOW=500"), HasSubstr("TM: 3"), HasSubstr("SLOW: 500"),
                    HasSubstr("4  dropped")));
  EXPECT_EQ(nanoseconds("best.yaml"), 500);
  EXPECT_THAT(refusal_of("cubesim tune k.yaml"), HasSubstr("--vary"));
}

TEST_F(Constants, TuneSearchesWhatEachVariedMatmulLeavesOpen) {
  EXPECT_THAT(
      output_of("cubesim tune small.yaml --vary schedule.template=norm,catlass --top 200 --set 'tiling={cores: 2, "
                "base: [128, 256, 64], depth_a1: 2, depth_b1: 2}'"),
      AllOf(HasSubstr("schedule.template=norm, norm block"), HasSubstr("schedule.template=catlass, catlass block")));
}

}  // namespace
}  // namespace cubesim
