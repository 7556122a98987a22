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
  EXPECT_NEAR(run.cores[1].conflict_stall.count, 300 + 100, kServerSlack);
  EXPECT_NEAR(run.cores[2].conflict_stall_by_tensor[0].count, 300 + 200, kServerSlack);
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

TEST(L2, ThatHoldsWholeLinesFetchesOneThatIsWrittenInPart) {
  const auto read_by_writing = [](Bytes row, int whole_lines) {
    return run_programs(round_chip().with("l2_fills_whole_lines", whole_lines), {{copy_from_ub(wide_rows(0, 8, row))}})
        .hbm_read;
  };
  EXPECT_EQ(read_by_writing(512_B, 1), 0_B);
  EXPECT_EQ(read_by_writing(768_B, 1), 512_B * 8);
  EXPECT_EQ(read_by_writing(768_B, 0), 0_B);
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

TEST(Sharing, AWriteToHbmTakesLongerByItsCost) {
  Tensor tensor = wide_tensor();
  tensor.bypasses_l2 = true;
  const auto time = [&](double cost) {
    const Chip chip = round_chip().with("hbm_peak_tbps", 0.01).with("hbm_write_cost", cost);
    return run_programs(chip, {sweep_rows(0, 256, 1, Access::kWrite)}, tensor).task_duration;
  };
  EXPECT_NEAR(ratio(time(1.5), time(1)), 1.5, 0.02);
}

TEST(L2, EvictsWhatCameInFirstEvenIfItWasJustHit) {
  // L2 holds four blocks. The fifth takes the first one's place, which then has to be read again.
  std::vector<Instruction> program;
  for (const int block : {0, 1, 2, 3, 0, 4, 0}) program.emplace_back(copy_to_l1(wide_rows(block * 64, 64, 4_KiB)));
  EXPECT_EQ(run_programs(round_chip().with("l2_mib", 1), {program}).hbm_read, 6 * 256_KiB);
}

TEST(L2, FetchesALineThatTwoRowsShareOnce) {
  const Tensor tensor{"odd", 100, 777};
  std::vector<Instruction> program;
  for (const Bytes column : {0_B, 518_B, 1036_B}) program.emplace_back(copy_to_l1({0, 100, column, 518_B, 1554_B}));
  EXPECT_EQ(run_programs(round_chip(), {program}, tensor).hbm_read, 512_B * 304);  // 155,400 B are 303.5 lines.
}

TEST(L2, StartsWithEveryLineOfAResidentTensorAtAnyPitch) {
  const Tensor tensor{.name = "odd", .rows = 100, .cols = 777, .starts_in_l2 = true};
  EXPECT_EQ(run_programs(round_chip(), {{copy_to_l1({0, 100, 0_B, 1554_B, 1554_B})}}, tensor).hbm_read, 0_B);
}

TEST(AddressConflicts, ReadsThatBypassL2GoToHbmOneAfterAnother) {
  Tensor tensor = wide_tensor();
  tensor.bypasses_l2 = true;
  const std::vector<Instruction> copy{copy_to_l1(wide_rows(0, 64))};
  const RunCounters run = run_programs(round_chip(), {copy, copy, copy}, tensor);
  EXPECT_NEAR(run.cores[2].conflict_stall.count, 2 * (300 + 100), kServerSlack);
}

TEST(AddressConflicts, AFillOfOtherSectorsWaitsOnlyForTheCoresOwnFill) {
  const Chip chip = round_chip().with("l2_fills_whole_lines", 0).with("same_address_cycles", 2);
  const Instruction first = copy_to_l1(wide_rows(0, 1, 128_B));
  const Instruction second = copy_to_l1(wide_rows(0, 1, 128_B, 128_B));
  const Cycles alone = run_programs(chip, {{first}}, wide_tensor()).task_duration;
  EXPECT_NEAR((run_programs(chip, {{first}, {second}}, wide_tensor()).task_duration - alone).count, 2, kServerSlack);
  EXPECT_NEAR((run_programs(chip, {{first, second}}, wide_tensor()).task_duration - alone).count, 300, kServerSlack);
}

// MTE2's time for one copy that hits, with a window of 64 requests.
double narrow_window_cycles(const Instruction& copy, Tensor tensor = wide_tensor(), int plain_copy_windows = 1) {
  tensor.starts_in_l2 = true;
  const Chip chip = round_chip().with("requests_in_flight", 64).with("plain_copy_windows", plain_copy_windows);
  return run_programs(chip, {{copy}}, tensor).cores[0].busy[Pipe::kMte2].count;
}

CopyIn converting(const GmRegion& region) { return {region, {Buffer::kL1, 0_B, region.size()}, true}; }

TEST(Alignment, ARowNeedsMoreRequestsTheWorseItsStartIsAligned) {
  // One window of whole lines takes the port longer than a trip.
  EXPECT_NEAR(narrow_window_cycles(copy_to_l1(wide_rows(0, 64))), 200 + 256, kServerSlack);
  // Two half lines for each row are two windows.
  EXPECT_NEAR(narrow_window_cycles(copy_to_l1(wide_rows(0, 64, 512_B, 256_B))), 202 + 200 + 128, kServerSlack);
  // Five sectors for each row are five windows.
  EXPECT_NEAR(narrow_window_cycles(copy_to_l1(wide_rows(0, 64, 512_B, 32_B))), 4 * 201 + 200 + 64, kServerSlack);
}

TEST(Alignment, ConvertedRowsThatTouchAreStillMisaligned) {
  const Tensor tensor{"odd", 128, 255};
  const double touching = narrow_window_cycles(converting({0, 128, 0_B, 510_B, 510_B}), tensor);
  const double apart = narrow_window_cycles(converting({0, 128, 0_B, 508_B, 510_B}), tensor);
  EXPECT_NEAR(touching, 10 * 201 + 64, 60);  // Nearly five sectors for each row.
  EXPECT_NEAR(apart, 10 * 201 + 64, 120);
  // A plain copy joins them into 128 lines.
  EXPECT_NEAR(narrow_window_cycles(copy_to_l1({0, 128, 0_B, 510_B, 510_B}), tensor), 200 + 510, 3);
}

TEST(Latency, APlainCopyMayKeepMoreInFlightThanAConvertingOne) {
  const GmRegion rows = wide_rows(0, 128, 128_B);
  EXPECT_NEAR(narrow_window_cycles(copy_to_l1(rows), wide_tensor(), 2), 200 + 128, kServerSlack);
  EXPECT_NEAR(narrow_window_cycles(converting(rows), wide_tensor(), 2), 201 + 200 + 64, kServerSlack);
}

TEST(Banks, RowsThatTheHashCannotTellApartShareOneBank) {
  // Each bank moves 32 B a cycle, so 64 lines take one bank 1,024 cycles, and 16 banks less than the port's 256.
  const auto cycles = [](int hashed_bits) {
    const Chip chip =
        round_chip().with("l2_bytes_per_cycle_per_aic", 512.0 / 24).with("l2_bank_hash_bits", hashed_bits);
    const Tensor tensor{.name = "rows", .rows = 64, .cols = 16 * 256, .starts_in_l2 = true};
    return run_programs(chip, {{copy_to_l1({0, 64, 0_B, 512_B, 8_KiB})}}, tensor).task_duration.count;
  };
  EXPECT_NEAR(cycles(4), 200 + 1024, 8);
  EXPECT_NEAR(cycles(8), 200 + 256, 20);
}

MemoryStalls stalls_of(const Chip& chip, const GmRegion& region, const Tensor& tensor) {
  const std::unique_ptr<Memory> memory = make_run_memory(timing_of(chip).memory);
  memory->add_tensor(tensor);
  Port& port = memory->open_port({});
  const PathTiming path = timing_of(chip).gm_to_l1;
  port.submit({.region = region, .path = &path});
  memory->advance([](int /*core*/) {}, kNever);
  return port.finished.pop().stalls;
}

TEST(Stalls, AreBlamedOnWhatCausedThem) {
  const Chip narrow = round_chip().with("requests_in_flight", 64);
  const MemoryStalls aligned = stalls_of(narrow, wide_rows(0, 64), resident_tensor());
  EXPECT_NEAR(aligned.latency.count, 200, kServerSlack);
  EXPECT_EQ(aligned.misaligned, Cycles{0});

  // Four of five requests are due to the row's start.
  const MemoryStalls shifted = stalls_of(narrow, wide_rows(0, 64, 512_B, 32_B), resident_tensor());
  EXPECT_NEAR(ratio(shifted.misaligned, shifted.l2), 0.8, 0.01);

  const MemoryStalls starved = stalls_of(round_chip().with("hbm_peak_tbps", 0.01), wide_rows(0, 1024), wide_tensor());
  EXPECT_GT(ratio(starved.hbm_bandwidth, starved.hbm + starved.l2), 0.95);

  const Chip one_bank = round_chip().with("l2_bytes_per_cycle_per_aic", 512.0 / 24).with("l2_bank_hash_bits", 4);
  const Tensor rows{.name = "rows", .rows = 1024, .cols = 16 * 256, .starts_in_l2 = true};
  const MemoryStalls unlucky = stalls_of(one_bank, {0, 1024, 0_B, 512_B, 8_KiB}, rows);
  EXPECT_GT(ratio(unlucky.uneven_banks, unlucky.l2), 0.9);
}

}  // namespace
}  // namespace cubesim
