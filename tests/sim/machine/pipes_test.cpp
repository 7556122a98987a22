#include <gmock/gmock.h>

#include <numeric>

#include "models/base/errors.h"
#include "sim/machine/machine.h"
#include "tests/support/listed_workload.h"
#include "tests/support/round_chip.h"

namespace cubesim {
namespace {

constexpr double kSharedSlack = 0.5;  // What the round chip's L2 and HBM add, in cycles.
const Mmad kMmadOf512{.m = 128, .n = 256, .k = 64};
const LoadData kLoadOf64{{Buffer::kL1, {}, 16_KiB}, {Buffer::kL0A, {}, 16_KiB}};

RunCounters run_on_one_aic(std::vector<Instruction> program, const Chip& chip = round_chip()) {
  return replay(chip, {.tensors = {wide_tensor()}, .programs = {listed(aic_number(0), std::move(program))}});
}

Mmad flagged_mmad(UnitFlag flag) {
  Mmad mmad = kMmadOf512;
  mmad.unit_flag = flag;
  return mmad;
}

TEST(Pipes, RunSideBySideUnlessAFlagOrdersThem) {
  EXPECT_EQ(run_on_one_aic({kLoadOf64, kMmadOf512}).task_duration, Cycles{2 + 512});

  const RunCounters ordered =
      run_on_one_aic({kLoadOf64, SetFlag{Pipe::kMte1, Pipe::kM}, WaitFlag{Pipe::kMte1, Pipe::kM}, kMmadOf512});
  EXPECT_EQ(ordered.task_duration, Cycles{1 + 64 + 10 + 512});
  EXPECT_EQ(ordered.cores[0].busy[Pipe::kM], Cycles{512});
  EXPECT_EQ(ordered.critical_path[Cause::kMte1], Cycles{64});
  EXPECT_EQ(ordered.critical_path[Cause::kFlags], Cycles{10});
  EXPECT_EQ(ordered.critical_path[Cause::kMac], Cycles{512});
}

TEST(Pipes, AVectorInstructionTakesTheRepeatsOfItsLargestOperand) {
  const Chip chip = round_chip().with("vector_block_reduce_cycles", 1).with("vector_whole_reduce_cycles", 7);
  const auto busy = [&](const VectorOp& op) {
    return replay(chip, {.programs = {listed(aiv_number(0), {op})}}).cores[0].busy[Pipe::kVector].count;
  };
  const LocalSpan all{Buffer::kUb, {}, 8_KiB}, sums{Buffer::kUb, 8_KiB, 1_KiB};
  EXPECT_EQ(busy({vector_function("block_reduce_sum"), DType::kFp32, sums, all}), 32);
  EXPECT_EQ(busy({vector_function("block_reduce_sum"), DType::kFp16, sums, all}), 32 * 7);
  EXPECT_EQ(busy({vector_function("whole_reduce_max"), DType::kFp32, sums, all, {}, 5}), 5 * 7);
}

TEST(Pipes, FixpipeFetchesItsFactorsFirstAndCanWriteL1) {
  const LocalSpan l0c{Buffer::kL0C, {}, 32_KiB};
  const auto time_with = [&](Bytes scale) {
    return run_on_one_aic({Fixpipe{.source = l0c, .target = wide_rows(0, 32), .scale = {Buffer::kL1, {}, scale}}})
        .task_duration.count;
  };
  EXPECT_NEAR(time_with(2_KiB) - time_with(0_B), 2048.0 / 32, kSharedSlack);
  EXPECT_EQ(run_on_one_aic({CopyToL1{l0c, {Buffer::kL1, {}, 16_KiB}}}).cores[0].busy[Pipe::kFix], Cycles{128});
}

TEST(Pipes, ALoadIsSlowerOnlyWhileACopyFillsL1) {
  const Chip chip = round_chip().with("l1_conflict_share", 0.25);
  const auto loading = [&](std::vector<Instruction> program) {
    return run_on_one_aic(std::move(program), chip).cores[0].busy[Pipe::kMte1].count;
  };
  const CopyIn copy_of_128 = copy_to_l1(wide_rows(0, 32));
  EXPECT_EQ(loading({copy_of_128, kLoadOf64}), 64 + 16);
  EXPECT_EQ(loading({copy_of_128, kLoadOf64, kLoadOf64, kLoadOf64}), 3 * 64 + 32);  // No more than the copy writes.
  EXPECT_EQ(loading({copy_of_128, SetFlag{Pipe::kMte2, Pipe::kMte1}, WaitFlag{Pipe::kMte2, Pipe::kMte1}, kLoadOf64}),
            64);
}

TEST(Pipes, RowsIssuedAtOnceTakeAsLongAsOneByOne) {
  const Chip chip = round_chip().with("copy_in_cycles", 21).with("requests_in_flight", 64);
  const CopyIn rows{wide_rows(0, 200, 512_B, 2_B), {Buffer::kL1, {}, 128_KiB}, true};
  const auto run = [&](bool at_once) {
    const Program program = [&](InstructionSink& sink) {
      at_once ? sink.emit_rows(rows, 32_B) : sink.InstructionSink::emit_rows(rows, 32_B);
      for (int mmad = 0; mmad < 4; ++mmad) sink.emit(kMmadOf512);  // They wait until the last row has found room.
    };
    return replay(chip, {.tensors = {wide_tensor()}, .programs = {{aic_number(0), program}}});
  };
  const RunCounters at_once = run(true);
  const RunCounters one_by_one = run(false);
  EXPECT_NEAR(one_by_one.task_duration.count, (200 - 32) * 21 + 4 * 512, 21);
  EXPECT_NEAR(at_once.task_duration.count, one_by_one.task_duration.count, 21);
  EXPECT_NEAR(ratio(at_once.cores[0].busy[Pipe::kMte2], one_by_one.cores[0].busy[Pipe::kMte2]), 1, 0.01);
  EXPECT_EQ(at_once.cores[0].busy[Pipe::kScalar], one_by_one.cores[0].busy[Pipe::kScalar]);
  EXPECT_EQ(at_once.instructions, one_by_one.instructions);
}

TEST(Pipes, AWaitMayBeIssuedBeforeItsSet) {
  const RunCounters run =
      run_on_one_aic({WaitFlag{Pipe::kMte1, Pipe::kM}, kMmadOf512, kLoadOf64, SetFlag{Pipe::kMte1, Pipe::kM}});
  EXPECT_EQ(run.task_duration, Cycles{3 + 64 + 10 + 512});
}

TEST(Pipes, AFedCubePaysItsDrainOnceAndABarrierPaysItAgain) {
  const Chip chip = round_chip().with("mmad_issue_cycles", 9).with("mmad_drain_cycles", 53);
  EXPECT_EQ(run_on_one_aic({kMmadOf512, kMmadOf512}, chip).cores[0].busy[Pipe::kM], Cycles{2 * 521 + 53});
  EXPECT_EQ(run_on_one_aic({kMmadOf512, PipeBarrier{Pipe::kM}, kMmadOf512}, chip).cores[0].busy[Pipe::kM],
            Cycles{2 * (521 + 53)});
}

TEST(Pipes, AFullQueueHoldsUpTheScalarUnit) {
  // The third Mmad is issued when the first leaves at 513, so the scalar work runs from 514.
  const std::vector<Instruction> program{kMmadOf512, kMmadOf512, kMmadOf512, ScalarWork{{2000}}};
  EXPECT_EQ(run_on_one_aic(program).task_duration, Cycles{3 + 2000});
  const RunCounters shallow = run_on_one_aic(program, round_chip().with("queue_depth", 2));
  EXPECT_EQ(shallow.task_duration, Cycles{514 + 2000});
  EXPECT_EQ(shallow.cores[0].busy[Pipe::kScalar], Cycles{3 + 2000});
}

TEST(Pipes, ABarrierOnAllPipesHoldsUpTheScalarUnit) {
  EXPECT_EQ(run_on_one_aic({kMmadOf512, PipeBarrier{}, kLoadOf64}).task_duration, Cycles{1 + 512 + 1 + 64});
}

TEST(Pipes, TheUnitFlagOverlapsFixpipeWithTheMmadsOnBothSides) {
  // 128 KiB keeps the port for 1024 cycles, from the first Mmad's start. The second Mmad ends with it.
  const Fixpipe store{{Buffer::kL0C, {}, 128_KiB}, wide_rows(0, 128, 1_KiB), UnitFlag::kRelease};
  const RunCounters run =
      run_on_one_aic({flagged_mmad(UnitFlag::kRelease), store, flagged_mmad(UnitFlag::kHold), kMmadOf512});
  EXPECT_NEAR(run.task_duration.count, 2 + 1024 + 512, kSharedSlack);
}

TEST(Launch, StartUpTakesLongerForEachCoreThatFetchesTheSameCode) {
  const Chip chip = round_chip().with("task_overhead_us", 0.5).with("core_start_us", 1).with("code_fetch_share", 0.25);
  const std::vector<Instruction> program{ScalarWork{{400}, ScalarPurpose::kStartUp}, kMmadOf512};
  const RunCounters run = replay(
      chip, {.programs = {listed(aic_number(0), program), listed(aic_number(1), program), listed(aiv_number(0), {})}});
  EXPECT_EQ(run.cores[0].time(), Cycles{1000 + 400 + 2 * 100 + 513});
  EXPECT_EQ(run.task_duration, Cycles{500 + 1000 + 400 + 2 * 100 + 513});
  EXPECT_EQ(run.critical_path[Cause::kLaunch], Cycles{1700});
}

TEST(CrossCoreFlags, TheAicWaitsForBothAivsAndOneSetReleasesBoth) {
  const auto aiv = [](int lane, double work) {
    return listed(aiv_number(lane), {ScalarWork{{work}}, CrossCoreSet{Pipe::kMte3, 9}, CrossCoreWait{0}});
  };
  const RunCounters run = replay(
      round_chip(), {.programs = {listed(aic_number(0), {CrossCoreWait{9}, kMmadOf512, CrossCoreSet{Pipe::kM, 0}}),
                                  aiv(0, 100), aiv(1, 1000)}});
  EXPECT_EQ(run.cores[0].end, Cycles{1001 + 300 + 1 + 512});
  EXPECT_EQ(run.cores[1].end, run.cores[0].end + Cycles{300});
  EXPECT_EQ(run.cores[2].end, run.cores[1].end);
}

TEST(Messages, APostReachesTheAicThroughGm) {
  const GmRegion slot{.row_bytes = 128_B};
  Tensor ring = wide_tensor();
  ring.starts_in_l2 = true;
  const RunCounters run =
      replay(round_chip(),
             {.tensors = {ring},
              .programs = {listed(aic_number(0), {ReceiveMessage{slot}}), listed(aiv_number(0), {PostMessage{slot}})}});
  // The AIV reads the slot, issues the copy and writes it. The AIC reads two lines and frees the slot.
  EXPECT_NEAR(run.cores[0].message_wait.count, 201 + 201, kSharedSlack);
  EXPECT_NEAR(run.task_duration.count, 201 + 1 + 201 + 3 * 201, kSharedSlack);
  EXPECT_EQ(run.cores[1].messages_posted, 1);
}

TEST(Messages, APostInSsbufferTakesAFlagsTime) {
  const GmRegion slot{.row_bytes = 128_B};
  const Workload workload{.tensors = {wide_tensor()},
                          .programs = {listed(aic_number(0), {ReceiveMessage{slot, 0, true}}),
                                       listed(aiv_number(0), {PostMessage{slot, false, true}})}};
  const RunCounters run = replay(round_chip().with("has_message_buffer", 1), workload);
  EXPECT_EQ(run.task_duration, Cycles{1 + 10});
  EXPECT_EQ(run.hbm_read + run.hbm_written, 0_B);
  EXPECT_THROW(replay(round_chip().with("has_message_buffer", 0), workload), KernelFault);
}

// The AIC looks at cycle 5000, and begins with lane 0.
int first_sender(double lane_0_posts_at, double lane_1_posts_at) {
  const auto poster = [](int lane, double time) {
    return listed({CoreKind::kAiv, lane, 0, lane}, {ScalarWork{{time}}, copy_to_l1(wide_rows(lane, 1)), PipeBarrier{},
                                                    PostMessage{wide_rows(2 + lane, 1)}});
  };
  int sender = -1;
  const Program server = [&](InstructionSink& sink) {
    sink.emit(ScalarWork{{5000}});
    sender = sink.next_sender(0);
  };
  replay(round_chip(), {.tensors = {wide_tensor()},
                        .programs = {{aic_number(0), server}, poster(0, lane_0_posts_at), poster(1, lane_1_posts_at)}});
  return sender;
}

TEST(Messages, APollingAicKeepsToItsTurnOnlyIfThatMessageIsThere) {
  EXPECT_EQ(first_sender(2000, 0), 0);
  EXPECT_EQ(first_sender(6000, 0), 1);
  EXPECT_EQ(first_sender(9000, 6000), 1);
  EXPECT_EQ(first_sender(6000, 9000), 0);
}

TEST(Faults, ADeadlockIsReportedAndTheNextRunWorks) {
  const Workload stuck{
      .programs = {listed(aic_number(0), {CrossCoreWait{1}}), listed(aiv_number(0), {CrossCoreWait{2}})}};
  EXPECT_THROW(replay(round_chip(), stuck), KernelFault);
  EXPECT_THAT(
      [] {
        run_on_one_aic({WaitFlag{Pipe::kMte1, Pipe::kM, 3}});
      },
      testing::ThrowsMessage<KernelFault>(testing::HasSubstr("M waits for flag MTE1_M(3)")));
  EXPECT_EQ(run_on_one_aic({kMmadOf512}).task_duration, Cycles{513});
}

TEST(Faults, ATransferOutsideItsTensorEndsTheRunOfEveryCore) {
  const Workload wrong{.tensors = {wide_tensor()},
                       .programs = {listed(aic_number(0), {copy_to_l1(wide_rows(0, 4096))}),
                                    listed(aic_number(1), {copy_to_l1(wide_rows(4090, 7))})}};
  EXPECT_THROW(replay(round_chip(), wrong), KernelFault);
}

TEST(CriticalPath, StaysExactAcrossFolds) {
  constexpr int kSteps = 50'000;
  const Program take_turns = [](InstructionSink& sink) {
    for (int step = 0; step < kSteps; ++step) {
      sink.emit(kLoadOf64);
      sink.emit(SetFlag{Pipe::kMte1, Pipe::kM});
      sink.emit(WaitFlag{Pipe::kMte1, Pipe::kM});
      sink.emit(kMmadOf512);
      sink.emit(SetFlag{Pipe::kM, Pipe::kMte1});
      sink.emit(WaitFlag{Pipe::kM, Pipe::kMte1});
    }
  };
  const RunCounters run = replay(round_chip(), {.programs = {{aic_number(0), take_turns}}});
  EXPECT_EQ(run.critical_path[Cause::kMac], Cycles{512.0 * kSteps});
  EXPECT_EQ(run.critical_path[Cause::kMte1], Cycles{64.0 * kSteps});
  EXPECT_EQ(run.critical_path[Cause::kFlags], Cycles{20.0 * kSteps});
  EXPECT_EQ(std::accumulate(run.critical_path.begin(), run.critical_path.end(), Cycles{}), run.task_duration);
}

}  // namespace
}  // namespace cubesim
