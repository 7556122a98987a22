#include "sim/checks/checks.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "models/scenario/writer.h"
#include "sim/checks/regions.h"
#include "tests/support/kernel_texts.h"
#include "tests/support/listed_workload.h"
#include "tests/support/operators.h"
#include "tests/support/random_matmul.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The declarations take line 1, so a program's first line is 2.
std::vector<std::string> warnings_for(const std::string& programs, const char* chip_name = "910B1") {
  const KernelSpec source = kernel_spec(
      "tensor x: fp16[64, 64]; buffer l1: L1 fp16[2, 256]; buffer a: L0A fp16[256]; buffer b: L0B fp16[256];"
      "buffer c: L0C fp32[256]; buffer ub: UB fp32[256]\n" +
      programs);
  const Chip chip = builtin_chip(chip_name);
  return check_workload(chip, compile_kernel(source, chip), {.source = &source.source});
}

std::string fault_for(const std::string& programs, const char* chip_name = "910B1") {
  return kernel_fault_of([&] { warnings_for(programs, chip_name); });
}

TEST(Deadlocks, AFlagThatNobodySetsIsNamed) {
  EXPECT_THAT(fault_for("aic(2) {\nset_flag(M_FIX, 0)\nwait_flag(M_FIX, 1)\n}"),
              HasSubstr("k:4: deadlock: nobody sets the flag: there is no set_flag(M_FIX, 1)"));
  EXPECT_THAT(fault_for("aic(1) {\nset_flag(M_FIX)\nfor i in 0..3 { wait_flag(M_FIX) }\n}"),
              HasSubstr("waited for 3 times (line 4) but set only once (line 3)"));
}

TEST(Deadlocks, ACycleListsItsLines) {
  EXPECT_THAT(fault_for("aic(1) {\nwait_flag(M_FIX)\nset_flag(FIX_M)\nwait_flag(FIX_M)\nset_flag(M_FIX)\n}"),
              testing::ContainsRegex("cycle of waits.*line 3 .*line 6 .*line 5 .*line 4 "));
  EXPECT_THAT(fault_for("aic(1) { wait_flag(M_FIX); pipe_barrier(ALL); set_flag(M_FIX) }"), HasSubstr("cycle"));
}

TEST(Deadlocks, AnAicWaitsForEveryAivOfItsGroup) {
  EXPECT_THAT(fault_for("aic(1) { cross_core_wait_flag(3) }\naiv(2) { if lane == 0 { cross_core_set_flag(MTE3, 3) } }"),
              HasSubstr("AIV 1 never sets it"));
  EXPECT_THAT(fault_for("aic(1) { cross_core_wait_flag(0); cross_core_set_flag(FIX, 1) }\n"
                        "aiv(2) { cross_core_wait_flag(1); cross_core_set_flag(MTE3, 0) }"),
              AllOf(HasSubstr("cycle"), HasSubstr("AIC 0"), HasSubstr("AIV")));
}

TEST(Deadlocks, MessagesAndTheUnitFlagCanStarveToo) {
  EXPECT_THAT(fault_for("aic(1) { receive_message(x[0], lane=1) }\naiv(2) { if lane == 0 { post_message(x[0]) } }"),
              HasSubstr("message 1 of lane 1 is never posted"));
  EXPECT_THAT(fault_for("aic(1) {}\naiv(1) { post_message(x[0]); post_message(x[0]) }"), HasSubstr("slot still holds"));
  EXPECT_THAT(fault_for("aic(1) { mmad(c, a, b, 16, 16, 16, unit_flag=2); fixpipe(x[0], c, unit_flag=3) }"),
              HasSubstr("no mmad with unit_flag=3"));
}

TEST(Races, TheReportGivesTheLinesAndTheFlagsThatMendIt) {
  EXPECT_THAT(fault_for("aic(1) {\ndata_copy(l1[1], x[:4])\nload_data(a, l1[1, 128:])\n}"),
              AllOf(HasSubstr("k:4: race: load_data reads bytes 768 to 1023 of L1 that data_copy writes"),
                    HasSubstr("set_flag(MTE2_MTE1, 0) after line 3 and wait_flag(MTE2_MTE1, 0) before line 4")));
  EXPECT_THAT(warnings_for("aic(1) { data_copy(l1[1], x[:4]); data_copy(l1[1], x[:4]); load_data(a, l1[0]) }"),
              IsEmpty());
}

TEST(Races, AMissingBackwardFlagIsFoundInTheSecondRound) {
  const std::string body =
      " {\ndata_copy(l1[0], x[:4])\nset_flag(MTE2_MTE1); wait_flag(MTE2_MTE1)\nload_data(a, l1[0])\n} }";
  EXPECT_THAT(warnings_for("aic(1) { for i in 0..1" + body), IsEmpty());
  EXPECT_THAT(fault_for("aic(1) { for i in 0..2" + body), HasSubstr("set_flag(MTE1_MTE2, 0) after line 5"));
}

TEST(Races, BarriersTheScalarUnitAndTheUnitFlagOrderPipes) {
  for (const std::string order : {"pipe_barrier(ALL)", "set_flag(MTE2_S); wait_flag(MTE2_S)"}) {
    EXPECT_THAT(warnings_for("aic(1) { data_copy(l1[0], x[:4]); " + order + "; load_data(a, l1[0]) }"), IsEmpty());
  }
  EXPECT_THAT(fault_for("aic(1) { data_copy(l1[0], x[:4]); pipe_barrier(MTE2); load_data(a, l1[0]) }"),
              HasSubstr("race"));
  const std::string tiles =
      "aic(1) { for i in 0..3 { mmad(c, a, b, 16, 16, 16, unit_flag=F); fixpipe(x[i], c, unit_flag=F) } }";
  EXPECT_THAT(warnings_for("const F = 3\n" + tiles), IsEmpty());
  EXPECT_THAT(fault_for("const F = 0\n" + tiles), HasSubstr("L0C"));
}

TEST(Races, CoresRaceInGmOnlyWhereTheirBytesMeet) {
  EXPECT_THAT(warnings_for("aic(4) { fixpipe(x[:16, 16 * core +: 16], c) }"), IsEmpty());
  EXPECT_THAT(fault_for("aic(4) { fixpipe(x[:16, 15 * core +: 16], c) }"), HasSubstr("part of the tensor x"));
  EXPECT_THAT(warnings_for("aic(4) { fixpipe(x[0], c, atomic_add) }"), IsEmpty());
  EXPECT_THAT(fault_for("aic(4) { fixpipe(x[0], c, atomic_add=core > 0) }"), HasSubstr("race"));
}

TEST(Races, CrossCoreFlagsAndMessagesOrderCores) {
  const std::string store = "aic(1) { fixpipe(x[0], c); cross_core_set_flag(";
  const std::string load = ", 0) }\naiv(2) { cross_core_wait_flag(0); data_copy(ub, x[0]) }";
  EXPECT_THAT(warnings_for(store + "FIX" + load), IsEmpty());
  EXPECT_THAT(fault_for(store + "M" + load), HasSubstr("cross_core_set_flag(FIX, 1) after line 2"));
  EXPECT_THAT(warnings_for("aic(3) { fixpipe(x[core], c); cross_core_set_flag(FIX, 0, scope=all)\n"
                           "cross_core_wait_flag(0); data_copy(l1, x[:3]) }"),
              IsEmpty());
  EXPECT_THAT(warnings_for("aic(1) { receive_message(x[9]); data_copy(l1, x[0]) }\n"
                           "aiv(1) { data_copy(x[0], ub); post_message(x[9]) }"),
              IsEmpty());
}

TEST(Races, AFixpipeToUbRacesWithEachAiv) {
  EXPECT_THAT(fault_for("aic(1) { fixpipe(ub, c); cross_core_set_flag(FIX, 0) }\n"
                        "aiv(2) { if lane == 0 { cross_core_wait_flag(0) }; exp(ub, ub) }",
                        "950PR"),
              AllOf(HasSubstr("of UB"), HasSubstr("AIV 1")));
}

TEST(Races, L1IsWrittenByFixpipeAndByAnAivToo) {
  EXPECT_THAT(fault_for("aic(1) { fixpipe(l1[0], c); load_data(a, l1[0]) }"), HasSubstr("set_flag(FIX_MTE1, 0)"));
  EXPECT_THAT(fault_for("aic(1) { data_copy(l1[0], x[:4]); fixpipe(x[9], c, scale=l1[0]) }"),
              HasSubstr("set_flag(MTE2_FIX, 0)"));
  const std::string store = "; load_data(a, l1[0]) }\naiv(1) { data_copy(l1[0], ub); cross_core_set_flag(MTE3, 0) }";
  EXPECT_THAT(warnings_for("aic(1) { cross_core_wait_flag(0)" + store, "950PR"), IsEmpty());
  EXPECT_THAT(fault_for("aic(1) { scalar(1)" + store, "950PR"), AllOf(HasSubstr("of L1"), HasSubstr("AIV 0")));
}

TEST(Legality, A2HasNeitherAPathFromUbToL1NorExpSub) {
  EXPECT_THAT(input_error_of([] { warnings_for("aiv(1) { data_copy(l1[0], ub) }"); }),
              HasSubstr("no path from UB to L1"));
  EXPECT_THAT(input_error_of([] { warnings_for("aiv(1) { exp_sub(ub, ub, ub) }"); }),
              HasSubstr("is not on Ascend910B1"));
}

TEST(Races, RegionsOverlapExactlyWhenTheyShareAByte) {
  std::mt19937 random(1);
  const auto draw = [&](unsigned below) { return static_cast<std::int32_t>(random() % below); };
  for (int round = 0; round < 20000; ++round) {
    std::array<GmRegion, 2> regions;
    std::set<std::int64_t> bytes;
    for (GmRegion& region : regions) {
      region = {0, 1 + draw(5), {draw(40)}, {1 + draw(4)}, {4 + draw(6)}};
      for (std::int64_t at = 0; at < region.size().count; ++at) {
        bytes.insert(region.offset.count + at / region.row_bytes.count * region.stride.count +
                     at % region.row_bytes.count);
      }
    }
    ASSERT_EQ(checks::overlap(checks::region_of(regions[0]), checks::region_of(regions[1])),
              std::ssize(bytes) < (regions[0].size() + regions[1].size()).count);
  }
}

TEST(CheckWarnings, NeedlessAndUnfinishedSynchronisationIsPointedOut) {
  const std::string copied = "aic(1) { data_copy(l1[0], x[:4]); set_flag(MTE2_MTE1); wait_flag(MTE2_MTE1)\n";
  EXPECT_THAT(warnings_for(copied + "set_flag(MTE2_MTE1, 1); wait_flag(MTE2_MTE1, 1) }"),
              ElementsAre(HasSubstr("wait_flag orders nothing new at line 3")));
  EXPECT_THAT(warnings_for(copied + "pipe_barrier(ALL)\npipe_barrier(ALL)\npipe_barrier(M) }"),
              ElementsAre(HasSubstr("pipe_barrier orders nothing new at lines 4 and 5")));
  EXPECT_THAT(warnings_for(copied + "set_flag(M_FIX, 2) }"), ElementsAre(HasSubstr("(M_FIX, 2) is left set")));
  EXPECT_THAT(warnings_for("aic(1) { set_flag(M_FIX); set_flag(M_FIX); wait_flag(M_FIX); wait_flag(M_FIX) }"),
              ElementsAre(HasSubstr("comes again")));
}

TEST(CheckWarnings, OnlyACounterThatIsWaitedOnCanOverflow) {
  const std::string tiles =
      "aic(1) { for i in 0..N { fixpipe(x[i], c); cross_core_set_flag(FIX, 0) } }\n"
      "aiv(2) { for i in 0..N * (1 - lane) { cross_core_wait_flag(0) } }";
  EXPECT_THAT(warnings_for("const N = 15\n" + tiles), IsEmpty());
  EXPECT_THAT(warnings_for("const N = 16\n" + tiles), ElementsAre(HasSubstr("set 16 times before AIV 0 waits")));
  EXPECT_THAT(warnings_for("aic(1) { for i in 0..40 { cross_core_set_flag(FIX, 0); receive_message(x[0]) } }\n"
                           "aiv(2) { for i in 0..40 * (1 - lane) { cross_core_wait_flag(0); post_message(x[0]) } }"),
              testing::Not(testing::Contains(HasSubstr("16 times"))));
}

TEST(VectorBarriers, DependentInstructionsNeedOneOnA2Alone) {
  const std::string head = "buffer u: UB fp32[3, 64]; aiv(2) {\n";
  const std::string chain = head + "exp(u[1], u[0])\nadd(u[2], u[1], u[0])\n}";
  EXPECT_THAT(warnings_for(chain),
              ElementsAre(AllOf(HasSubstr("k:4: add reads bytes 1280 to 1535 of UB that exp writes at line 3"),
                                HasSubstr("Put pipe_barrier(V) before line 4"))));
  EXPECT_THAT(warnings_for(chain, "950PR"), IsEmpty());
  EXPECT_THAT(warnings_for(head + "exp(u[1], u[0])\npipe_barrier(V)\nadd(u[2], u[1], u[0])\n}"), IsEmpty());
  EXPECT_THAT(warnings_for(head + "exp(u[1], u[0])\nexp(u[2], u[0])\n}"), IsEmpty());
  EXPECT_THAT(warnings_for(head + "for i in 0..9 { exp(u, u) }\n}"), ElementsAre(HasSubstr("before line 3")));
}

TEST(Checks, InstructionsStayOnTheirCoresAndInsideTheirMemories) {
  EXPECT_THAT(input_error_of([] { warnings_for("aiv(1) { set_flag(M_FIX) }"); }), HasSubstr("an AIV does not have"));
  EXPECT_THAT(input_error_of([] { warnings_for("aic(1) { fixpipe(ub, c) }"); }), HasSubstr("no path from L0C to UB"));
  EXPECT_THAT(fault_for("aic(1) { data_copy(l1[0], x[:5]) }"), HasSubstr("moves 640 B of GM, but is given only 512 B"));
  EXPECT_THAT(fault_for("aic(1) { data_copy(l1, region(x, 8064, 2, 2, 127)) }"), HasSubstr("which has 8192 B"));
  EXPECT_THAT(warnings_for("aic(1) { data_copy(l1, region(x, 8064, 2, 2, 126)) }"), IsEmpty());
}

TEST(Checks, PastTheLimitAWarningSaysWhatWasSkipped) {
  const Workload racing{.tensors = {wide_tensor()},
                        .programs = {listed(aiv_number(0), {copy_from_ub(wide_rows(0, 1))}),
                                     listed(aiv_number(1), {copy_from_ub(wide_rows(0, 1))})}};
  const Chip chip = builtin_chip("910B1");
  EXPECT_THAT(check_workload(chip, racing, {.max_instructions = 1}), ElementsAre(HasSubstr("Races were not checked")));
  EXPECT_THROW(check_workload(chip, racing, {.max_instructions = 2}), KernelFault);
}

TEST(Checks, BuiltInSchedulesNeitherRaceNorOverflowACounter) {
  for (std::uint64_t seed = 1000; seed < 1150; ++seed) {
    const Plan planned = random_matmul_plan(seed);
    SCOPED_TRACE(to_yaml(planned.scenario));
    std::vector<std::string> warnings;
    EXPECT_EQ(kernel_fault_of([&] { warnings = check_workload(planned.scenario.chip, planned.workload); }),
              "(it passed)");
    EXPECT_THAT(warnings, testing::Each(HasSubstr("orders nothing new")));
  }
}

}  // namespace
}  // namespace cubesim
