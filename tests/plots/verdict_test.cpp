#include "plots/text/verdict.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The round result, in which the 40% of the path that were conflicts are another wait, of tensor a.
Result waiting(Pipe pipe, Cause cause, Wait wait) {
  Result result = round_result();
  RunCounters& counters = result.counters;
  counters.critical_waits = {};
  counters.critical_waits[pipe][cause] = std::exchange(counters.critical_path[Cause::kAddressConflict], {});
  counters.critical_path[cause] = counters.critical_waits[pipe][cause];
  counters.waits_by_tensor[0][pipe][wait] = {50'000};
  result.tensors[0].cols = 4096;
  for (CoreCounters& core : counters.cores) core.busy = {};  // No pipe hides behind another.
  return summarized(result);
}

std::string verdict_on(const std::string& yaml) { return limit_sentence(simulate(parse_scenario(yaml))); }

TEST(Verdict, AWaitCountsForThePipeAndTheTensorThatSufferedIt) {
  EXPECT_THAT(limit_sentence(round_result()), ContainsRegex("^Bound by memory .mte2.* 70% .* 40%.* addresses of b "));
  EXPECT_THAT(limit_sentence(waiting(Pipe::kFix, Cause::kAddressConflict, Wait::kAddressConflict)),
              ContainsRegex("^Bound by memory .fixpipe.: storing to GM takes 40% .* addresses of a "));
}

TEST(Verdict, DoesNotNameAPipeWhoseReliefWouldOnlyUncoverAnother) {
  Result result = waiting(Pipe::kFix, Cause::kAddressConflict, Wait::kAddressConflict);
  result.counters.cores[0].busy[Pipe::kMte2] = result.counters.task_duration;
  EXPECT_NE(summarized(result).summary.bound, "fixpipe");
}

TEST(Verdict, TellsLatencyFromBandwidthAndNamesTheLayout) {
  const auto said = [](Cause cause, Wait wait) { return limit_sentence(waiting(Pipe::kMte2, cause, wait)); };
  EXPECT_THAT(said(Cause::kL2, Wait::kLatency), ContainsRegex("latency, not bandwidth: too few bytes of a .* to L2"));
  EXPECT_THAT(said(Cause::kHbm, Wait::kLatency), HasSubstr("trip to HBM"));
  EXPECT_THAT(said(Cause::kHbm, Wait::kHbmBandwidth), HasSubstr("HBM's bandwidth"));
  EXPECT_THAT(said(Cause::kL2, Wait::kL2Bandwidth), HasSubstr("L2's bandwidth"));
  EXPECT_THAT(said(Cause::kL2, Wait::kMisalignedRows), HasSubstr("misaligned rows: tiles of a"));
  EXPECT_THAT(said(Cause::kL2, Wait::kUnevenBanks), HasSubstr("unlucky pitch: rows of a are 8192 B apart"));
}

TEST(Verdict, FindsEachCauseInAKernelThatIsBuiltToHaveIt) {
  const std::string copy = "chip: 910B1\nl2: warm\ncopy: ";
  EXPECT_THAT(verdict_on("chip: 910B1\ncopy: {tensor: {shape: [49152, 1024]}, tile: [64, 1024]}"),
              HasSubstr("HBM's bandwidth"));
  EXPECT_THAT(verdict_on(copy + "{cores: 1, tensor: {shape: [4096, 192]}, tile: [128, 64]}"),
              HasSubstr("latency, not bandwidth"));
  EXPECT_THAT(verdict_on(copy + "{tensor: {shape: [6144, 2049]}, tile: [128, 256]}"), HasSubstr("misaligned rows"));
  EXPECT_THAT(verdict_on(copy + "{tensor: {shape: [6144, 2048]}, tile: [128, 256]}"),
              Not(HasSubstr("misaligned rows")));
}

TEST(Verdict, NamesIdleCoresAndAThinLastRoundOnlyWhereTheyCostTime) {
  const std::string slow_cube =
      "chip: {base: 910B1, cube_fp16_k_per_cycle: 0.25}\ntiling: {single_core: [128, 256, 256]}\n";
  EXPECT_THAT(verdict_on(slow_cube + "matmul: {m: 512, n: 256, k: 256}"), HasSubstr("20 of the 24 AICs are idle"));
  EXPECT_THAT(verdict_on(slow_cube + "matmul: {m: 3328, n: 256, k: 256}"),
              ContainsRegex("last round, 4.% of the time, has work for only 2 of 24 AICs"));
  EXPECT_THAT(verdict_on(slow_cube + "matmul: {m: 3072, n: 256, k: 256}"), testing::EndsWith("peak arithmetic."));
  EXPECT_THAT(verdict_on("chip: {base: 910B1, hbm_peak_tbps: 0.02}\ncopy: {cores: 8, tensor: {shape: [2048, 1024]}, "
                         "tile: [64, 1024]}"),
              Not(HasSubstr("idle")));
}

TEST(Verdict, DoubtsAMeasurementThatIsFarOff) {
  const auto with_measured = [](double time) {
    Result result = round_result();
    result.scenario.measured = Measured{{{"task_duration_us", time}}};
    return limit_sentence(result);
  };
  EXPECT_THAT(with_measured(58'000), HasSubstr("580 times as long, which no tiling explains"));
  EXPECT_THAT(with_measured(500), HasSubstr("5.0 times as long"));
  EXPECT_THAT(with_measured(10), HasSubstr("10.0 times as fast"));
  EXPECT_THAT(with_measured(150), Not(HasSubstr("Silicon")));
}

}  // namespace
}  // namespace cubesim
