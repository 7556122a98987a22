#include "sim/memory/memory.h"

#include <gtest/gtest.h>

#include "sim/machine/machine.h"
#include "tests/support/listed_workload.h"
#include "tests/support/round_chip.h"

namespace cubesim {
namespace {

constexpr double kServerSlack = 1;  // What the round chip's L2 and HBM add, in cycles.

RunCounters run_programs(const Chip& chip, const std::vector<std::vector<Instruction>>& programs,
                         const Tensor& tensor = wide_tensor()) {
  Workload workload{.tensors = {tensor}};
  for (const auto& program : programs) {
    workload.programs.push_back(listed(aic_number(static_cast<int>(workload.programs.size())), program));
  }
  return replay(chip, workload);
}

Tensor resident_tensor() {
  Tensor tensor = wide_tensor();
  tensor.starts_in_l2 = true;
  return tensor;
}

// 256 KiB at a time.
std::vector<Instruction> sweep_rows(int first_row, int rows, int passes, Access access = Access::kRead) {
  std::vector<Instruction> program;
  for (int pass = 0; pass < passes; ++pass) {
    for (int row = first_row; row < first_row + rows; row += 64) {
      const GmRegion region = wide_rows(row, 64, 4_KiB);
      program.push_back(access == Access::kRead ? Instruction(copy_to_l1(region)) : copy_from_ub(region));
    }
  }
  return program;
}

TEST(Latency, ACopyTakesItsPortTimeAndOneTrip) {
  const std::vector<Instruction> copy{copy_to_l1(wide_rows(0, 128))};
  EXPECT_NEAR(run_programs(round_chip(), {copy}).task_duration.count, 1 + 512 + 500, kServerSlack);
  EXPECT_NEAR(run_programs(round_chip(), {copy}, resident_tensor()).task_duration.count, 1 + 512 + 200, kServerSlack);
}

TEST(Latency, BackToBackCopiesPayForOneTripBetweenThem) {
  const RunCounters run =
      run_programs(round_chip(), {{copy_to_l1(wide_rows(0, 128)), copy_to_l1(wide_rows(128, 128))}});
  EXPECT_NEAR(run.cores[0].busy[Pipe::kMte2].count, 1024 + 500, kServerSlack);
}

TEST(Latency, AFullWindowPaysATripForEachWindow) {
  // Three windows of 64 wait for a round trip each. The fourth takes its port time and its own.
  const RunCounters run = run_programs(round_chip().with("requests_in_flight", 64), {{copy_to_l1(wide_rows(0, 256))}});
  EXPECT_NEAR(run.cores[0].busy[Pipe::kMte2].count, 3 * 504 + 256 + 500, kServerSlack);
}

TEST(AddressConflicts, FollowersWaitForTheLeadersFill) {
  const std::vector<Instruction> copy{copy_to_l1(wide_rows(0, 64))};
  const RunCounters run = run_programs(round_chip(), {copy, copy, copy});
  EXPECT_EQ(run.hbm_read, 32_KiB);
  EXPECT_EQ(run.cores[0].conflict_stall, Cycles{0});
  EXPECT_NEAR(run.cores[1].conflict_stall.count, 300 + 20, kServerSlack);
  EXPECT_NEAR(run.cores[2].conflict_stall_by_tensor[0].count, 300 + 40, kServerSlack);
}

TEST(AddressConflicts, CoresTakeTurnsAtALineThatIsPresent) {
  const std::vector<Instruction> copy{copy_to_l1(wide_rows(0, 64))};
  const RunCounters run = run_programs(round_chip(), {copy, copy, copy}, resident_tensor());
  EXPECT_NEAR(run.cores[1].conflict_stall.count, 100, kServerSlack);
  EXPECT_NEAR(run.cores[2].conflict_stall.count, 200, kServerSlack);
}

TEST(AddressConflicts, DifferentBytesOfOneLineConflict) {
  const RunCounters run =
      run_programs(round_chip(), {{copy_to_l1(wide_rows(0, 64, 128_B))}, {copy_to_l1(wide_rows(0, 64, 128_B, 256_B))}},
                   resident_tensor());
  EXPECT_NEAR(run.cores[1].conflict_stall.count, 100, kServerSlack);
}

TEST(AddressConflicts, NeighbouringLinesAndACoresOwnFillsAreNoConflict) {
  const auto twice = [](int row) {
    return std::vector<Instruction>{copy_to_l1(wide_rows(row, 16, 128_B)),
                                    copy_to_l1(wide_rows(row, 16, 128_B, 128_B))};
  };
  for (const CoreCounters& core : run_programs(round_chip(), {twice(0), twice(16), twice(32)}).cores) {
    EXPECT_EQ(core.conflict_stall, Cycles{0});
  }
}

TEST(L2, KeepsWhatFitsAndLosesAllOfACycleThatDoesNot) {
  const Chip chip = round_chip().with("l2_mib", 4);
  EXPECT_EQ(run_programs(chip, {sweep_rows(0, 1024, 3)}).hbm_read, 4_MiB);
  EXPECT_EQ(run_programs(chip, {sweep_rows(0, 1088, 3)}).hbm_read, 4_KiB * 1088 * 3);
}

TEST(L2, WritesBackOnlyWhatItEvicts) {
  const RunCounters run = run_programs(round_chip().with("l2_mib", 4), {sweep_rows(0, 1536, 1, Access::kWrite)});
  EXPECT_EQ(run.hbm_written, 2_MiB);
  EXPECT_EQ(run.hbm_read, 0_B);
}

TEST(L2, FillsAWholeLineOrOnlyItsSectors) {
  const std::vector<Instruction> narrow{copy_to_l1(wide_rows(0, 64, 128_B))};
  EXPECT_EQ(run_programs(round_chip(), {narrow}).hbm_read, 32_KiB);
  EXPECT_EQ(run_programs(round_chip().with("l2_fills_whole_lines", 0), {narrow}).hbm_read, 8_KiB);
}

TEST(L2, KeepsNothingOfABypassingTensor) {
  Tensor tensor = wide_tensor();
  tensor.bypasses_l2 = true;
  EXPECT_EQ(run_programs(round_chip(), {sweep_rows(0, 64, 2)}, tensor).hbm_read, 512_KiB);
}

TEST(L2, IsWarmAfterARunOfTheSameKernel) {
  const RunCounters run =
      replay(round_chip(),
             {.tensors = {wide_tensor()}, .programs = {listed(aic_number(0), sweep_rows(0, 64, 1))}, .warm_l2 = true});
  EXPECT_EQ(run.hbm_read, 0_B);
  EXPECT_EQ(run.cores[0].l2.read_hits, 256 * 1024 / 128);
}

TEST(Sharing, WhatOneCoreLeavesOfHbmTheOthersGet) {
  // HBM moves 100 B a cycle and a port 128, so 5 MiB take the same time however they are dealt.
  const Chip chip = round_chip().with("hbm_peak_tbps", 0.1);
  const double expected = 5.0 * 1024 * 1024 / 100;
  EXPECT_NEAR(run_programs(chip, {sweep_rows(0, 640, 1), sweep_rows(640, 640, 1)}).task_duration.count, expected, 900);
  EXPECT_NEAR(run_programs(chip, {sweep_rows(0, 64, 1), sweep_rows(64, 1216, 1)}).task_duration.count, expected, 900);
}

TEST(Alignment, ARowThatStartsInsideASectorIsFetchedInWholeLines) {
  const RunCounters run = run_programs(round_chip(), {{copy_to_l1(wide_rows(0, 64, 512_B, 32_B))}}, resident_tensor());
  EXPECT_NEAR(run.cores[0].busy[Pipe::kMte2].count, 2 * 256 + 200, kServerSlack);
}

}  // namespace
}  // namespace cubesim
