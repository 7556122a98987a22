#include <gmock/gmock.h>

#include <cstdlib>

#include "models/scenario/writer.h"
#include "sim/checks/checks.h"
#include "sim/simulate.h"
#include "tests/models/operators/matmul/data_follower.h"
#include "tests/models/operators/matmul/streams.h"
#include "tests/support/operators.h"
#include "tests/support/random_matmul.h"

namespace cubesim {
namespace {

template <typename Property>
void for_random_matmuls(std::uint64_t count, Property property) {
  if (const char* more = std::getenv("CUBESIM_TEST_SEEDS")) count = std::strtoull(more, nullptr, 10);
  for (std::uint64_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    const Plan planned = random_matmul_plan(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + to_yaml(planned.scenario));
    EXPECT_NO_THROW(property(planned));
  }
}

TEST(Conservation, EveryElementOfCGetsEachKSliceOnce) { for_random_matmuls(1000, check_conservation); }

TEST(Conservation, TheOracleNoticesALostBlockAndARepeatedOne) {
  const Plan planned = plan_of("matmul: {m: 64, n: 64, k: 64}\ntiling: {single_core: [32, 64, 64]}");
  Plan lost = planned;
  lost.workload.programs.pop_back();
  Plan repeated = planned;
  repeated.workload.programs.push_back(planned.workload.programs.back());

  EXPECT_NO_THROW(check_conservation(planned));
  EXPECT_THROW(check_conservation(lost), std::runtime_error);
  EXPECT_THROW(check_conservation(repeated), std::runtime_error);
}

TEST(Conservation, NoScheduleRacesDeadlocksOrLeavesAFlagSet) {
  for_random_matmuls(400, [](const Plan& planned) {
    for (const std::string& warning : check_workload(planned.scenario.chip, planned.workload))
      EXPECT_THAT(warning, testing::HasSubstr("orders nothing"));
  });
}

TEST(Conservation, AResolvedScenarioGivesTheSamePrograms) {
  for_random_matmuls(400, [](const Plan& planned) {
    const Plan again = plan(parse_scenario(to_yaml(planned.scenario)));
    EXPECT_EQ(matmul_of(again).tiling, matmul_of(planned).tiling);
    ASSERT_EQ(again.workload.programs.size(), planned.workload.programs.size());
    for (std::size_t core = 0; core < planned.workload.programs.size(); ++core)
      EXPECT_EQ(outline_of_program(again, core), outline_of_program(planned, core));
  });
}

TEST(Conservation, TheMachineMovesTheBytesThatTheProgramsAskForAndBeatsNoPeak) {
  for_random_matmuls(300, [](const Plan& planned) {
    const Result result = simulate(planned);
    const Chip& chip = planned.scenario.chip;
    const MatmulSpec& spec = matmul_of(planned);
    Bytes read;
    for (const CopyIn& copy : emitted<CopyIn>(planned)) read += copy.source.size();
    const Bytes inputs = result.tensors[0].size() + result.tensors[1].size();
    const Cycles cube_work = mmad_cycles(chip, spec.a.dtype, spec.shape.m, spec.shape.n, spec.shape.k);

    EXPECT_EQ(result.summary["gm_to_l1_bytes"] + result.summary["gm_to_ub_bytes"], static_cast<double>(read.count));
    EXPECT_GE(read, inputs);
    EXPECT_GE(result.counters.hbm_read, inputs);
    EXPECT_GE(result.counters.task_duration, cube_work / static_cast<double>(*spec.tiling.cores));
    EXPECT_GE(result.counters.task_duration, result.counters.hbm_read / chip.hbm_peak);
    EXPECT_LT(result.counters.instructions, 20 * planned.workload.estimated_instructions + 5000);
  });
}

}  // namespace
}  // namespace cubesim
