#include "models/operators/source/record/implied_order.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <tuple>

#include "models/operators/source/record/decoding.h"

namespace cubesim::ascendc {
namespace {

constexpr std::uint8_t kCompilersFlag = 7;
constexpr std::size_t kMostInFlight = 96;  // Three spans for each place in a queue. Older ones have ended.

// Calls that the record lacks, each stored once.
class AddedCalls {
 public:
  AddedCalls(Launch& launch, LineTable& lines) : launch_(launch), lines_(lines) {}

  const Call& operator[](CallId id) const { return launch_.calls[id]; }

  // These three are on the line of `cause`.
  CallId barrier(CallId cause) { return add({cause, 0, {}, {}, 0}, PipeBarrier{Pipe::kVector}); }
  CallId set(CallId cause, SetFlag flag) { return add({cause, 1, flag.from, flag.to, flag.id}, flag); }
  CallId wait(CallId cause, SetFlag flag) {
    return add({cause, 2, flag.from, flag.to, flag.id}, WaitFlag{flag.from, flag.to, flag.id});
  }

  CallId holding_unit_flag(CallId id) {
    const auto [entry, is_new] = holding_.try_emplace(id, static_cast<CallId>(launch_.calls.size()));
    if (!is_new) return entry->second;
    Call call = launch_.calls[id];
    std::visit(
        [](auto& op) {
          if constexpr (requires { op.unit_flag; }) op.unit_flag = UnitFlag::kHold;
        },
        std::get<Instruction>(call.what));
    launch_.calls.push_back(std::move(call));
    return entry->second;
  }

 private:
  using Key = std::tuple<CallId, int, Pipe, Pipe, int>;

  CallId add(const Key& key, const Instruction& instruction) {
    const auto [entry, is_new] = flags_.try_emplace(key, static_cast<CallId>(launch_.calls.size()));
    if (is_new) launch_.calls.push_back({lines_.implicit(launch_.calls[std::get<0>(key)].line), instruction});
    return entry->second;
  }

  Launch& launch_;
  LineTable& lines_;
  std::map<Key, CallId> flags_;
  std::map<CallId, CallId> holding_;
};

using Insertions = std::vector<std::pair<std::size_t, CallId>>;  // Each goes before the call at its place.

void insert_all(std::vector<CallId>& calls, Insertions insertions) {
  if (insertions.empty()) return;
  std::ranges::stable_sort(insertions, {}, &Insertions::value_type::first);
  std::vector<CallId> merged;
  merged.reserve(calls.size() + insertions.size());
  std::size_t next = 0;
  for (const auto& [place, id] : insertions) {
    while (next < place) merged.push_back(calls[next++]);
    merged.push_back(id);
  }
  while (next < calls.size()) merged.push_back(calls[next++]);
  calls = std::move(merged);
}

// A mutex passes from each Unlock to the next Lock.
void replace_mutexes(std::vector<CallId>& calls, AddedCalls& added) {
  Insertions insertions;
  std::map<int, std::size_t> unlocks;
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const auto* held = std::get_if<wire::Mutex>(&added[calls[at]].what);
    if (held == nullptr) continue;
    const wire::Mutex mutex = *held;
    if (mutex.locks == 0) {
      unlocks[mutex.id] = at;
    } else if (const auto unlock = unlocks.extract(mutex.id)) {
      const CallId cause = calls[unlock.mapped()];
      const SetFlag flag{pipe_of(std::get<wire::Mutex>(added[cause].what).pipe), pipe_of(mutex.pipe),
                         static_cast<std::uint8_t>(mutex.id & (kFlagIds - 1))};
      if (flag.from == flag.to) continue;
      insertions.emplace_back(unlock.mapped(), added.set(cause, flag));
      insertions.emplace_back(at, added.wait(calls[at], flag));
    }
  }
  insert_all(calls, std::move(insertions));
  std::erase_if(calls, [&](CallId id) { return std::holds_alternative<wire::Mutex>(added[id].what); });
}

UnitFlag unit_flag_in(const Call& call) {
  const auto* instruction = std::get_if<Instruction>(&call.what);
  if (instruction == nullptr) return UnitFlag::kOff;
  return std::visit(
      [](const auto& op) {
        if constexpr (requires { op.unit_flag; }) return op.unit_flag;
        return UnitFlag::kOff;
      },
      *instruction);
}

// The chip has a unit flag for each 512 B of L0C, so several Mmads may fill what one Fixpipe empties, or the reverse.
// The machine has one, which only the last of such a run releases.
void pair_unit_flags(std::vector<CallId>& calls, AddedCalls& added) {
  const auto is_mmad = [&](CallId id) { return added[id].instruction<Mmad>() != nullptr; };
  std::vector<CallId*> releases;
  for (CallId& id : calls) {
    if (unit_flag_in(added[id]) == UnitFlag::kRelease) releases.push_back(&id);
  }
  if (2 * std::ranges::count_if(releases, [&](const CallId* id) { return is_mmad(*id); }) == std::ssize(releases))
    return;
  for (std::size_t at = 0; at + 1 < releases.size(); ++at) {
    if (is_mmad(*releases[at]) == is_mmad(*releases[at + 1])) *releases[at] = added.holding_unit_flag(*releases[at]);
  }
}

// The accesses to UB that a pipe may still be making.
class InFlight {
 public:
  void add(const LocalSpan& span, bool writes, std::size_t place) {
    if (span.size > 0_B) touches_.push_back({span, writes, place});
    if (touches_.size() > kMostInFlight) touches_.pop_front();
  }

  // The place of the last call that must end before this access.
  [[nodiscard]] std::optional<std::size_t> conflict(const LocalSpan& span, bool writes) const {
    for (auto touch = touches_.rbegin(); span.size > 0_B && touch != touches_.rend(); ++touch) {
      const bool overlaps =
          touch->span.offset < span.offset + span.size && span.offset < touch->span.offset + touch->span.size;
      if (overlaps && (writes || touch->writes)) return touch->place;
    }
    return std::nullopt;
  }

  void end_until(std::size_t place) {
    while (!touches_.empty() && touches_.front().place <= place) touches_.pop_front();
  }

 private:
  struct Touch {
    LocalSpan span;
    bool writes = false;
    std::size_t place = 0;
  };
  std::deque<Touch> touches_;
};

// On an AIV the compiler orders dependent vector calls, and GetValue and SetValue after the pipes.
class AutoSync {
 public:
  AutoSync(AddedCalls& added, bool orders_vector_calls) : added_(added), orders_vector_calls_(orders_vector_calls) {}

  Insertions find(const std::vector<CallId>& calls) && {
    for (std::size_t at = 0; at < calls.size(); ++at) {
      const Call& call = added_[calls[at]];
      if (const auto* op = call.instruction<VectorOp>()) {
        order_vector(VectorOp(*op), calls[at], at);
      } else if (const auto* accesses = std::get_if<wire::ScalarAccesses>(&call.what)) {
        order_scalar(span_of(accesses->span), accesses->writes != 0, calls[at], at);
      } else {
        follow(call, at);
      }
    }
    return std::move(insertions_);
  }

 private:
  void follow(const Call& call, std::size_t at) {
    if (const auto* copy = call.instruction<CopyIn>()) unseen_[Pipe::kMte2].add(copy->target, true, at);
    if (const auto* copy = call.instruction<CopyOut>()) unseen_[Pipe::kMte3].add(copy->source, false, at);
    if (const auto* flag = call.instruction<SetFlag>(); flag != nullptr && flag->to == Pipe::kScalar)
      unseen_[flag->from] = {};
    const auto* barrier = call.instruction<PipeBarrier>();
    if (barrier != nullptr && barrier->pipe.value_or(Pipe::kVector) == Pipe::kVector) since_barrier_.end_until(at);
    if (barrier != nullptr && !barrier->pipe) unseen_ = {};
  }

  void order_vector(const VectorOp& op, CallId id, std::size_t at) {
    const std::array accesses{std::pair{op.target, true}, std::pair{op.source, false},
                              std::pair{op.second_source, false}};
    const auto conflicts = [&](const auto& access) {
      return since_barrier_.conflict(access.first, access.second).has_value();
    };
    if (orders_vector_calls_ && std::ranges::any_of(accesses, conflicts)) {
      insertions_.emplace_back(at, added_.barrier(id));
      since_barrier_.end_until(at);
    }
    for (const auto& [span, writes] : accesses) {
      since_barrier_.add(span, writes, at);
      unseen_[Pipe::kVector].add(span, writes, at);
    }
  }

  void order_scalar(const LocalSpan& span, bool writes, CallId id, std::size_t at) {
    for (const Pipe pipe : {Pipe::kMte2, Pipe::kVector, Pipe::kMte3}) {
      const std::optional<std::size_t> last = unseen_[pipe].conflict(span, writes);
      if (!last) continue;
      const SetFlag flag{pipe, Pipe::kScalar, kCompilersFlag};
      insertions_.emplace_back(*last + 1, added_.set(id, flag));
      insertions_.emplace_back(at, added_.wait(id, flag));
      unseen_[pipe].end_until(*last);
    }
  }

  AddedCalls& added_;
  bool orders_vector_calls_;
  InFlight since_barrier_;
  PerPipe<InFlight> unseen_{};  // By the scalar unit.
  Insertions insertions_;
};

}  // namespace

void add_implied_order(Launch& launch, LineTable& lines, bool vector_calls_need_barriers) {
  AddedCalls added(launch, lines);
  const bool has_mutexes = std::ranges::any_of(
      launch.calls, [](const Call& call) { return std::holds_alternative<wire::Mutex>(call.what); });
  for (BlockStreams& block : launch.blocks) {
    for (Stream& stream : block.streams) {
      if (has_mutexes) replace_mutexes(stream.calls, added);
    }
    pair_unit_flags(block[kAicLane].calls, added);
    for (const int lane : {0, 1})
      insert_all(block[lane].calls, AutoSync(added, vector_calls_need_barriers).find(block[lane].calls));
  }
}

}  // namespace cubesim::ascendc
