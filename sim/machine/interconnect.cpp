#include "sim/machine/interconnect.h"

#include <algorithm>

#include "sim/memory/memory.h"

namespace cubesim {

Interconnect::Interconnect(const Workload& workload, Engine& engine)
    : engine_(engine), inboxes_(workload.programs.size()) {
  constexpr int kEveryGroup = -1;
  for (const CoreProgram& program : workload.programs) {
    const CoreId& id = program.core;
    const int core = static_cast<int>(routes_.size());
    const CoreKind other_kind = id.kind == CoreKind::kAic ? CoreKind::kAiv : CoreKind::kAic;
    const Routes routes{&gatherings_[{id.kind, id.group}], &gatherings_[{id.kind, kEveryGroup}], id.lane};
    routes.group->senders.push_back(core);
    gatherings_[{other_kind, id.group}].receivers.push_back(core);
    routes.all_of_kind->senders.push_back(core);
    routes.all_of_kind->receivers.push_back(core);
    routes_.push_back(routes);
  }
}

void Interconnect::set_flag(const Signal& signal, int id, CrossCoreScope scope) {
  const Routes& routes = routes_[signal.core];
  gather(scope == CrossCoreScope::kGroup ? *routes.group : *routes.all_of_kind, signal, id);
}

void Interconnect::set_flag_of(int receiver, const Signal& signal, int id) {
  flag_from(signal.core, receiver, id).push(signal);
  engine_.notify(receiver);
}

void Interconnect::gather(Gathering& gathering, const Signal& signal, int id) {
  std::vector<Fifo<Signal>>& sets = gathering.sets_by_id[id];
  sets.resize(gathering.senders.size());
  sets[std::ranges::find(gathering.senders, signal.core) - gathering.senders.begin()].push(signal);
  if (std::ranges::any_of(sets, &Fifo<Signal>::empty)) return;

  Signal last = sets.front().front();
  for (Fifo<Signal>& from_one : sets) {
    if (const Signal& set = from_one.pop(); set.sent.time > last.sent.time) last = set;
  }
  for (const int receiver : gathering.receivers) {
    flag(receiver, id).push(last);
    engine_.notify(receiver);
  }
}

void Interconnect::post_message(const Signal& signal) {
  const Routes& routes = routes_[signal.core];
  for (const int receiver : routes.group->receivers) {
    messages(receiver, routes.lane).push(signal);
    engine_.notify(receiver);
  }
}

Cycles Interconnect::next_alarm() const {
  Cycles next = kNever;
  for (const auto& alarm : alarms_) next = std::min(next, alarm.second);
  return next;
}

void Interconnect::ring_alarms(Cycles time) {
  std::erase_if(alarms_, [&](const auto& alarm) {
    if (alarm.second <= time) engine_.notify(alarm.first);
    return alarm.second <= time;
  });
}

void Interconnect::visit_moments(const MomentVisitor& visit) {
  const auto visit_all = [&](auto& queues) {
    for (Fifo<Signal>& queue : queues) queue.for_each([&](Signal& signal) { visit(signal.sent); });
  };
  for (Inbox& inbox : inboxes_) {
    visit_all(inbox.flags);
    visit_all(inbox.messages);
    for (auto& flag : inbox.flags_by_sender) flag.second.for_each([&](Signal& signal) { visit(signal.sent); });
  }
  for (auto& gathering : gatherings_) {
    for (auto& sets : gathering.second.sets_by_id) visit_all(sets.second);
  }
}

}  // namespace cubesim
