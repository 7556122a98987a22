#include "sim/studies/sweep/axis.h"

#include <gmock/gmock.h>

#include "models/base/errors.h"

namespace cubesim {
namespace {

using testing::ElementsAre;

std::vector<std::string> axis_values(const std::string& values) { return parse_axes({"key=" + values}).at(0).values; }

TEST(SweepAxes, ARangeIncludesItsEndWhenAStepLandsOnIt) {
  EXPECT_THAT(axis_values("1..3"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(axis_values("128..500:128"), ElementsAre("128", "256", "384"));
  EXPECT_THAT(axis_values("1..1_000:x10"), ElementsAre("1", "10", "100", "1000"));
  EXPECT_THAT(axis_values("0.1..0.3:0.1"), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(axis_values("4..0:-2"), ElementsAre("4", "2", "0"));
  EXPECT_THAT(axis_values("7..7"), ElementsAre("7"));
}

TEST(SweepAxes, ListsMixRangesWithAnyYaml) {
  EXPECT_THAT(axis_values("1..2, 8"), ElementsAre("1", "2", "8"));
  EXPECT_THAT(axis_values("[1,2,3],{block: [4, 6]},'a,b',../chip.yaml"),
              ElementsAre("[1,2,3]", "{block: [4, 6]}", "'a,b'", "../chip.yaml"));
}

TEST(SweepAxes, RefusesWhatGivesNoValuesOrTooMany) {
  for (const char* values : {"", "1,,2", "1,", "3..1", "1..3:0", "1..8:x1", "0..8:x2", "1..8:x0", "1..8:x-2", "1..",
                             "1..x", "1...5", "1..2:", "1..1e12", "1..1e300:1e-300"}) {
    EXPECT_THROW(axis_values(values), InputError) << values;
  }
}

TEST(SweepAxes, RefusesAMissingOrRepeatedKey) {
  EXPECT_THROW(parse_axes({"1,2"}), InputError);
  EXPECT_THROW(parse_axes({"=1,2"}), InputError);
  EXPECT_THROW(parse_axes({"matmul.m=1", "Matmul.M=2"}), InputError);
}

}  // namespace
}  // namespace cubesim
