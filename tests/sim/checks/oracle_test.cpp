// The vector clocks against plain reachability, on random programs that cannot deadlock.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "sim/checks/checks.h"
#include "tests/support/kernel_texts.h"
#include "tests/support/listed_workload.h"

namespace cubesim {
namespace {

// Three AIVs that copy between two rows of GM and two slots of UB. Each wait is written right after its sets, so the
// oracle can carry whole sets of finished accesses along as it writes.
class RandomPrograms {
 public:
  explicit RandomPrograms(unsigned seed) : random_(seed) {
    for (int step = 0; step < 30; ++step) {
      const std::size_t choice = draw(12);
      if (choice < 2) add_copy(cores_.at(draw(3)));
      if (choice >= 2 && choice < 8) add_flag(cores_.at(draw(3)));
      if (choice >= 8 && choice < 10) add_barrier(cores_.at(draw(3)));
      if (choice >= 10) add_rendezvous(static_cast<std::uint8_t>(step % 16));
    }
  }

  [[nodiscard]] bool races() const { return races_; }
  [[nodiscard]] Workload workload() const {
    Workload all{.tensors = {wide_tensor()}};
    for (const OracleCore& core : cores_) {
      all.programs.push_back(listed(aiv_number(static_cast<int>(all.programs.size())), core.program));
    }
    return all;
  }

 private:
  using Done = std::set<std::size_t>;
  struct OracleCore {
    std::vector<Instruction> program;
    PerPipe<Done> done{};

    Done& after_issue(Pipe pipe) {
      const Done issued = done[Pipe::kScalar];
      done[pipe].insert(issued.begin(), issued.end());
      return done[pipe];
    }
    void learn(Pipe pipe, Done more) { after_issue(pipe).merge(more); }
  };
  struct Copy {
    const OracleCore* core;
    int row, slot;
    bool stores;
  };

  std::size_t draw(std::size_t below) { return random_() % below; }

  void add_copy(OracleCore& core) {
    const Copy copy{&core, static_cast<int>(draw(2)), static_cast<int>(draw(2)), draw(2) == 0};
    const LocalSpan slot{Buffer::kUb, 512_B * copy.slot, 512_B};
    const GmRegion row = wide_rows(copy.row, 1);
    core.program.push_back(copy.stores ? Instruction(CopyOut{slot, row}) : Instruction(CopyIn{row, slot}));
    Done& done = core.after_issue(copy.stores ? Pipe::kMte3 : Pipe::kMte2);
    for (std::size_t index = 0; index < copies_.size(); ++index) {
      const Copy& other = copies_[index];
      const bool in_gm = other.row == copy.row && (other.stores || copy.stores);
      const bool in_ub = other.core == &core && other.slot == copy.slot && !(other.stores && copy.stores);
      races_ = races_ || ((in_gm || in_ub) && !done.contains(index));
    }
    done.insert(copies_.size());
    copies_.push_back(copy);
  }

  void add_flag(OracleCore& core) {
    const std::size_t first = draw(4);
    const Pipe from = kAivPipes.at(first);
    const Pipe to = kAivPipes.at((first + 1 + draw(3)) % 4);
    core.program.insert(core.program.end(), {SetFlag{from, to}, WaitFlag{from, to}});
    core.learn(to, core.after_issue(from));
  }

  static void add_barrier(OracleCore& core) {
    core.program.emplace_back(PipeBarrier{});
    for (const Pipe pipe : kAivPipes) core.learn(Pipe::kScalar, core.done[pipe]);
  }

  void add_rendezvous(std::uint8_t id) {
    Done all;
    for (OracleCore& core : cores_) {
      const Pipe pipe = kAivPipes.at(draw(4));
      core.program.insert(core.program.end(), {CrossCoreSet{pipe, id, CrossCoreScope::kAllOfKind}, CrossCoreWait{id}});
      all.merge(Done(core.after_issue(pipe)));
    }
    for (OracleCore& core : cores_) core.learn(Pipe::kScalar, all);
  }

  static constexpr std::array kAivPipes{Pipe::kScalar, Pipe::kMte2, Pipe::kVector, Pipe::kMte3};
  std::mt19937 random_;
  std::array<OracleCore, 3> cores_;
  std::vector<Copy> copies_;
  bool races_ = false;
};

TEST(RaceOracle, ARaceIsReportedExactlyWhenNoPathOrdersTwoAccesses) {
  const Chip chip = builtin_chip("910B1");
  int racing = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const RandomPrograms programs(seed);
    const std::string fault = kernel_fault_of([&] { check_workload(chip, programs.workload()); });
    ASSERT_EQ(fault.find("race:") != std::string::npos, programs.races()) << "seed " << seed << ": " << fault;
    racing += programs.races() ? 1 : 0;
  }
  EXPECT_GT(racing, 200);
  EXPECT_LT(racing, 800);
}

// Follows which vector instructions each pipe knows to have ended. The Vector pipe does not know that of its own.
TEST(RaceOracle, ABarrierIsAskedForExactlyWhenADependentInstructionMayStillRun) {
  const Chip chip = builtin_chip("910B1");
  constexpr std::array kUsed{Pipe::kVector, Pipe::kScalar, Pipe::kMte3};
  int lacking = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    std::vector<Instruction> program;
    std::vector<VectorOp> ops;
    PerPipe<std::size_t> ended{};
    bool lacks = false;
    const auto meet = [](const LocalSpan& a, const LocalSpan& b) { return std::abs((a.offset - b.offset).count) < 64; };
    const auto span = [&] { return LocalSpan{Buffer::kUb, 32_B * static_cast<std::int64_t>(random() % 10), 64_B}; };
    for (int step = 0; step < 10; ++step) {
      const auto draw = random() % 10;
      if (draw < 4) {
        const VectorOp op{.target = span(), .source = span()};
        for (std::size_t at = std::max(ended[Pipe::kVector], ended[Pipe::kScalar]); at < ops.size(); ++at) {
          lacks = lacks || meet(op.target, ops[at].target) || meet(op.target, ops[at].source) ||
                  meet(op.source, ops[at].target);
        }
        ops.push_back(op);
        program.emplace_back(op);
      } else if (draw < 6) {
        program.emplace_back(draw == 4 ? PipeBarrier{Pipe::kVector} : PipeBarrier{});
        ended[draw == 4 ? Pipe::kVector : Pipe::kScalar] = ops.size();
      } else {
        const std::size_t first = random() % 3;
        const Pipe from = kUsed.at(first);
        const Pipe to = kUsed.at((first + 1 + random() % 2) % 3);
        program.insert(program.end(), {SetFlag{from, to}, WaitFlag{from, to}});
        ended[to] = std::max(ended[to], from == Pipe::kVector ? ops.size() : ended[from]);
      }
    }
    bool warned = false;
    for (const std::string& warning : check_workload(chip, {.programs = {listed(aiv_number(0), program)}})) {
      warned = warned || warning.find("Put pipe_barrier(V)") != std::string::npos;
    }
    ASSERT_EQ(warned, lacks) << "seed " << seed;
    lacking += lacks ? 1 : 0;
  }
  EXPECT_GT(lacking, 200);
  EXPECT_LT(lacking, 800);
}

}  // namespace
}  // namespace cubesim
