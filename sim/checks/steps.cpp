#include "sim/checks/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/isa/calls.h"
#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

// Past this, the cores of an Ascend C kernel that never signal one another are outlined, but for the last.
constexpr std::size_t kStepsInFull = 400'000;

struct RoleFiller {
  Step& step;

  void operator()(const Mmad& mmad) const { step.unit_flag = mmad.unit_flag; }
  void operator()(const Fixpipe& fixpipe) const { step.unit_flag = fixpipe.unit_flag; }
  void operator()(const FixpipeToUb& fixpipe) const { step.unit_flag = fixpipe.unit_flag; }
  void operator()(const CopyToL1& copy) const { step.unit_flag = copy.unit_flag; }
  void operator()(SetFlag flag) const { fill(Role::kSet, flag.id, flag.to); }
  void operator()(WaitFlag flag) const { fill(Role::kWait, flag.id, flag.from); }
  void operator()(PipeBarrier barrier) const { fill(barrier.pipe ? Role::kPipeBarrier : Role::kFullBarrier); }
  void operator()(CrossCoreSet flag) const {
    fill(Role::kCrossCoreSet, flag.id);
    step.scope = flag.scope;
    if (flag.scope == CrossCoreScope::kOneCore) step.partner = flag.to;
  }
  void operator()(CrossCoreWait flag) const {
    fill(Role::kCrossCoreWait, flag.id);
    step.partner = flag.from.value_or(-1);
  }
  void operator()(const PostMessage& /*post*/) const { fill(Role::kPost); }
  void operator()(const ReceiveMessage& poll) const { fill(Role::kReceive, poll.lane); }
  void operator()(const auto& /*work*/) const {}

  void fill(Role role, std::uint8_t id = 0, Pipe peer = Pipe::kScalar) const {
    step.role = role;
    step.id = id;
    step.peer = peer;
  }
};

class StepRecorder {
 public:
  StepRecorder(const Chip& chip, Steps& steps, std::int64_t limit) : chip_(chip), steps_(steps), room_(limit) {}

  void record(int core) {
    core_ = core;
    on_aic_ = steps_.core(core).kind == CoreKind::kAic;
    partners_ = steps_.cores_in(steps_.core(core).group, on_aic_ ? CoreKind::kAiv : CoreKind::kAic);
    steps_.is_outlined.push_back(steps_.is_ascend_c() && !has_signals_ && steps_.all.size() > kStepsInFull &&
                                 core + 1 < steps_.cores());
    CallbackSink sink([this](const Instruction& instruction, int line) { take(instruction, line); });
    steps_.workload.programs[static_cast<std::size_t>(core)].program(sink);
  }

 private:
  void take(const Instruction& instruction, int line) {
    Effects effects = checked_effects(instruction, line);
    if (std::holds_alternative<ScalarWork>(instruction)) return;
    const bool signals =
        std::holds_alternative<CrossCoreSet>(instruction) || std::holds_alternative<CrossCoreWait>(instruction);
    has_signals_ |= signals;
    if (steps_.is_outlined.back()) {
      if (signals) steps_.complete = false;
      if (!effects.gm || (effects.gm->use == Use::kRead && !written_.contains(effects.gm->region.tensor))) return;
      effects.local = {};
    }
    if (effects.gm && effects.gm->use != Use::kRead) written_.insert(effects.gm->region.tensor);
    if (--room_ < 0) steps_.complete = false;
    if (!steps_.complete) return;

    Step step{.line = line,
              .first_access = static_cast<std::uint32_t>(steps_.accesses.size()),
              .core = static_cast<std::int16_t>(core_),
              .call = call_index(call_name(instruction)),
              .pipe = effects.pipe};
    if (!steps_.is_outlined.back()) std::visit(RoleFiller{step}, instruction);
    if (step.partner >= steps_.cores()) {
      throw InputError(place_of(steps_, line), std::string(call_name(instruction)),
                       fmt::format("there is no core {}", step.partner),
                       "Count from 0 through the AICs, and on through the AIVs");
    }
    add_accesses(effects);
    step.accesses = static_cast<std::uint8_t>(steps_.accesses.size() - step.first_access);
    if (step.role == Role::kPost) {
      Step& claim = steps_.all.emplace_back(step);
      claim.role = Role::kClaimSlot;
      claim.pipe = Pipe::kScalar;
    }
    steps_.all.push_back(step);
  }

  [[nodiscard]] Effects checked_effects(const Instruction& instruction, int line) const {
    if (const auto problem = find_illegal(chip_, steps_.core(core_).kind, instruction)) {
      throw InputError(place_of(steps_, line), spelt(steps_, call_name(instruction)),
                       fmt::format("on {}: this instruction {}", core_text(steps_.core(core_)), *problem), "");
    }
    Effects effects = effects_of(instruction);
    if (const auto problem = find_out_of_bounds(chip_, steps_.workload, effects)) {
      throw KernelFault(fmt::format("{}out of bounds on {}: {} {}.", heading(steps_, line),
                                    core_text(steps_.core(core_)), spelt(steps_, call_name(instruction)), *problem));
    }
    return effects;
  }

  void add_accesses(const Effects& effects) {
    for (const LocalUse& local : effects.local) {
      if (local.span.size == 0_B) continue;
      if (on_aic_ == (local.span.buffer == Buffer::kUb)) {
        for (const int owner : partners_) add_access(region_of(owner, local.span), local.use);
      } else {
        add_access(region_of(core_, local.span), local.use);
      }
    }
    if (effects.gm) add_access(region_of(effects.gm->region), effects.gm->use);
  }

  void add_access(const Region& region, Use use) {
    steps_.accesses.push_back({steps_.regions.add(region, use == Use::kWrite || use == Use::kAdd), use});
  }

  std::uint8_t call_index(std::string_view call) {
    const auto index = std::find(steps_.calls.begin(), steps_.calls.end(), call) - steps_.calls.begin();
    if (index == std::ssize(steps_.calls)) steps_.calls.push_back(call);
    return static_cast<std::uint8_t>(index);
  }

  const Chip& chip_;
  Steps& steps_;
  std::int64_t room_;
  int core_ = 0;
  bool on_aic_ = false;
  bool has_signals_ = false;
  std::set<TensorId> written_;
  std::vector<int> partners_;  // The cores of the other kind in its group, whose buffers it can write.
};

}  // namespace

std::vector<int> Steps::cores_in(int group, CoreKind kind) const {
  std::vector<int> found;
  for (int index = 0; index < cores(); ++index) {
    if (core(index).group == group && core(index).kind == kind) found.push_back(index);
  }
  return found;
}

Steps record_steps(const Chip& chip, const Workload& workload, const CheckOptions& options) {
  Steps steps{workload, options.source};
  StepRecorder recorder(chip, steps, options.max_instructions);
  for (int core = 0; core < steps.cores(); ++core) {
    steps.core_starts.push_back(static_cast<StepId>(steps.all.size()));
    recorder.record(core);
  }
  steps.core_starts.push_back(static_cast<StepId>(steps.all.size()));
  if (!steps.complete) return {.workload = workload, .source = options.source, .complete = false};
  return steps;
}

}  // namespace cubesim::checks
