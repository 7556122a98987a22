// The bound of a result, against what happens when each resource costs nothing.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "models/scenario/document.h"
#include "sim/simulate.h"

namespace cubesim {
namespace {

constexpr std::array kResources{Cause::kLaunch, Cause::kScalar,  Cause::kMte2,   Cause::kMte1,
                                Cause::kMac,    Cause::kFixpipe, Cause::kVector, Cause::kMte3};

// The instruction with nothing left for the resource to do. Empty if it can go.
std::optional<Instruction> relieved(Instruction instruction, Cause resource) {
  const auto is = [&]<typename Kind>(Cause cause, Kind* /*kind*/) {
    return resource == cause && std::holds_alternative<Kind>(instruction);
  };
  if (auto* mmad = std::get_if<Mmad>(&instruction)) {
    if (resource == Cause::kMac) mmad->m = mmad->n = mmad->k = 1;
    if (resource == Cause::kFixpipe) mmad->unit_flag = UnitFlag::kOff;
  }
  const bool goes =
      is(Cause::kScalar, std::get_if<ScalarWork>(&instruction)) ||
      is(Cause::kMte2, std::get_if<CopyIn>(&instruction)) || is(Cause::kMte1, std::get_if<LoadData>(&instruction)) ||
      is(Cause::kFixpipe, std::get_if<Fixpipe>(&instruction)) ||
      is(Cause::kFixpipe, std::get_if<FixpipeToUb>(&instruction)) ||
      is(Cause::kVector, std::get_if<VectorOp>(&instruction)) || is(Cause::kMte3, std::get_if<CopyOut>(&instruction));
  return goes ? std::nullopt : std::optional(instruction);
}

Cycles time_without(const Plan& planned, Cause resource) {
  Chip chip = planned.scenario.chip;
  // The cold fetch of start-up code counts as launch, so it must outlast the relief of scalar work.
  const double fetch = chip.value("code_fetch_share") * static_cast<double>(planned.workload.programs.size() - 1);
  if (resource == Cause::kLaunch)
    chip = chip.with("task_overhead_us", 0)
               .with("core_start_us", 0)
               .with("core_start_gap_us", 0)
               .with("code_fetch_share", 0);
  Workload workload = planned.workload;
  for (CoreProgram& core : workload.programs) {
    core.program = [=, program = core.program](InstructionSink& sink) {
      CallbackSink filter([&](const Instruction& instruction, int /*line*/) {
        const auto* work = std::get_if<ScalarWork>(&instruction);
        if (const auto left = relieved(instruction, resource)) {
          sink.emit_any(*left);
        } else if (work != nullptr && work->purpose == ScalarPurpose::kStartUp) {
          sink.emit(ScalarWork{work->cycles * fetch});
        }
      });
      program(filter);
    };
  }
  return replay(chip, workload).task_duration;
}

std::string random_scenario(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> values) { return values.begin()[random() % values.size()]; };
  return fmt::format(
      "chip: {}\nl2: {}\nmatmul: {{m: {}, n: {}, k: {}, a: {}, b: {{transpose: {}}}, c: fp32}}\n"
      "tiling: {{cores: {}}}\nschedule: {{template: {}, epilogue: {}}}",
      pick({"910B1", "910B4", "950PR"}), pick({"cold", "warm"}), pick({"16", "256", "1000", "2048"}),
      pick({"256", "1000", "1024"}), pick({"32", "512", "2048"}), pick({"fp16", "fp16", "fp32"}),
      pick({"true", "false"}), pick({"1", "4", "20"}), pick({"norm", "mdl", "basic", "catlass"}),
      pick({"none", "none", "gelu"}));
}

// Two resources may limit a kernel about equally, and then either is a fair answer.
TEST(BoundSlow, RelievingTheNamedResourceGainsMoreThanRelievingAnyOther) {
  constexpr int kSample = 100;
  constexpr double kTie = 0.05;
  std::mt19937 random(13);
  int outright = 0;
  std::vector<std::string> wrong;
  std::set<std::string> bounds;
  for (int drawn = 0; drawn < kSample; ++drawn) {
    const std::string yaml = random_scenario(random);
    const Plan planned = plan(parse_scenario(yaml));
    const Result result = simulate(planned);
    double named = 0;
    std::pair<double, std::string_view> other;
    for (const Cause resource : kResources) {
      const double gain = 1 - ratio(time_without(planned, resource), result.counters.task_duration);
      if (name_of(resource) == result.summary.bound) {
        named = gain;
      } else {
        other = std::max(other, {gain, name_of(resource)});
      }
    }
    if (named < other.first - kTie)
      wrong.push_back(fmt::format("{} before {} for\n{}", result.summary.bound, other.second, yaml));
    outright += named >= other.first ? 1 : 0;
    bounds.insert(result.summary.bound);
  }
  EXPECT_GE(outright, kSample * 85 / 100);
  EXPECT_LE(wrong.size(), 5) << testing::PrintToString(wrong);
  EXPECT_GE(bounds.size(), 5);
}

}  // namespace
}  // namespace cubesim
