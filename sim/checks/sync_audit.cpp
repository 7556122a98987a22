#include "sim/checks/sync_audit.h"

#include <fmt/format.h>

#include <utility>

#include "sim/checks/wording.h"

namespace cubesim::checks {

SyncAudit::SyncAudit(const Steps& steps, const Links& links)
    : steps_(steps),
      idiomatic_(links.idiomatic_waits.begin(), links.idiomatic_waits.end()),
      worked_since_barrier_(steps.workload.programs.size()) {
  for (const auto& [wait, count] : links.counter_room) wait_needed_before_.emplace(count, wait);
}

void SyncAudit::visit(StepId id, const StepClocks& clocks) {
  const Step& step = steps_[id];
  const auto [first, last] = wait_needed_before_.equal_range(id);
  for (auto entry = first; entry != last; ++entry) {
    const StepId wait = entry->second;
    if (!clocks.done.knows(wait, steps_[wait])) overflowing_.try_emplace(steps_[wait].line, wait);
  }
  if (step.role == Role::kRendezvous) return;

  bool& worked = worked_since_barrier_[static_cast<std::size_t>(step.core)][step.pipe];
  const auto learns = [&] { return !clocks.before.covers(clocks.signalled); };
  if (step.role == Role::kWork || step.role == Role::kPost) worked = true;
  if (step.role == Role::kPipeBarrier) note(id, std::exchange(worked, false));
  if (step.role == Role::kFullBarrier) note(id, learns());
  // A flag from the scalar unit orders its stores, which programs do not show.
  if (step.role == Role::kWait && step.peer != Pipe::kScalar && !idiomatic_.contains(id)) note(id, learns());
  if (step.role == Role::kCrossCoreWait && !clocks.signalled.is_blank()) note(id, learns());
}

void SyncAudit::note(StepId id, bool useful) {
  std::optional<StepId>& first = needless_.try_emplace({steps_[id].line, steps_[id].role}, id).first->second;
  if (useful) first.reset();
}

void SyncAudit::add_warnings(Findings& warnings) const {
  std::map<std::string_view, std::vector<StepId>> by_call;
  for (const auto& [line, id] : needless_) {
    if (id && !steps_.is_implicit(line.first)) by_call[steps_.calls[steps_[*id].call]].push_back(*id);
  }
  for (const auto& [call, ids] : by_call) {
    const int line = steps_[ids.front()].line;
    warnings.add(call, line,
                 fmt::format("{}{} orders nothing new at {}: what it waits for is already known to be done.",
                             heading(steps_, line), spelt(steps_, call), lines_text(steps_, ids)));
  }
  for (const auto& [line, wait] : overflowing_) {
    warnings.add("overflow", line,
                 fmt::format("{}nothing keeps cross-core flag {} from being set 16 times before {} waits for it, which "
                             "would hang the chip. Add a flag in the other direction.",
                             heading(steps_, line), steps_[wait].id, core_text(steps_.core(steps_[wait].core))));
  }
}

}  // namespace cubesim::checks
