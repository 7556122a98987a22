// The slots of a core's queues, and the events that hand each from pipe to pipe.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "runtime.h"

namespace cubesim::recorder {
namespace {

constexpr int kEvents = 8;
constexpr int kL0Events = 3;
constexpr std::array kMemoryNames{"L1", "L0A", "L0B", "L0C", "the bias table", "UB"};

// A flag that has been set, and that the slot's next user must wait for.
struct Event {
  Pipe from = Pipe::kScalar, to = Pipe::kScalar;
  int id = -1;
};

struct Slot {
  Local local;
  const void* pool = nullptr;
  SlotState state = SlotState::kFree;
  Event event;
  const Queue* queued_in = nullptr;
  Long queued_as = 0;
  Site taken_at = Site();
  std::int32_t tag = 0;
};

std::vector<Slot> slots;
std::array<std::array<unsigned, kEvents>, kEvents> taken_events;  // By the two pipes.
Long enqueued = 0;

unsigned& events_between(Pipe from, Pipe to) { return taken_events[static_cast<int>(from)][static_cast<int>(to)]; }

void signal(const Site& at, Slot& slot, Pipe from, Pipe to) {
  if (from == to) return;
  slot.event = {from, to, take_event(at, from, to)};
  flag(at.implicit(), from, to, slot.event.id, false);
}

void await(const Site& at, Slot& slot) {
  const Event event = std::exchange(slot.event, {});
  if (event.id < 0) return;
  flag(at.implicit(), event.from, event.to, event.id, true);
  release_event(event.from, event.to, event.id);
}

Slot* first_of(const Site& at, const Queue& queue) {
  if (queue.slots == 0 || queue.first_slot + queue.slots > static_cast<int>(slots.size()))
    fault(at, "the queue or buffer has no memory: call InitBuffer first");
  return &slots[queue.first_slot];
}

Slot* slot_behind(const Local& local) {
  return static_cast<std::size_t>(local.slot) < slots.size() ? &slots[local.slot] : nullptr;
}

}  // namespace

void reset_queues() {
  slots.clear();
  taken_events = {};
}

Route route_of(AscendC::TPosition source, AscendC::TPosition target) {
  using AscendC::TPosition;
  if (source == TPosition::VECIN && target == TPosition::VECOUT) return {Pipe::kMte2, Pipe::kMte3};
  if (source == TPosition::VECOUT && target == TPosition::VECIN) return {Pipe::kMte2, Pipe::kMte3};
  if (memory_of(source) == Memory::kL1 && target == TPosition::GM) return {Pipe::kMte2, Pipe::kMte3};
  if (source == TPosition::CO1) return {Pipe::kM, Pipe::kFix};
  if (target == TPosition::VECIN) return {Pipe::kMte2, Pipe::kVector};
  if (source == TPosition::VECOUT || source == TPosition::CO2) return {Pipe::kVector, Pipe::kMte3};
  const Memory memory = memory_of(target);
  if (memory == Memory::kL1) return {Pipe::kMte2, Pipe::kMte1};
  if (memory == Memory::kL0A || memory == Memory::kL0B || memory == Memory::kBiasTable) return {Pipe::kMte1, Pipe::kM};
  return {};
}

// The 950 numbers its buffers in place of events, and has more of them. Sharing an id comes close to that.
int take_event(const Site& at, Pipe from, Pipe to) {
  unsigned& taken = events_between(from, to);
  const int id = __builtin_ctz(~taken);
  if (id < kEvents) {
    taken |= 1U << id;
    return id;
  }
  if (chip().architecture == 2201)
    warn(at, "more than 8 events between two pipes are in use at once, which the chip does not allow");
  return kEvents - 1;
}

void release_event(Pipe from, Pipe to, int id) { events_between(from, to) &= ~(1U << (id & (kEvents - 1))); }

void hold_l0_flags(const Site& at, bool holds) {
  if (!core.is_aic) return;
  events_between(Pipe::kM, Pipe::kMte1) = holds ? (1U << kL0Events) - 1 : 0;
  send(at.implicit(), wire::L0Flags{!holds});
}

void add_slots(const Site& at, Queue& queue, const void* pool, int count, Long address, Long size) {
  if (queue.position == AscendC::TPosition::TSCM) refuse(at, "TSCM");
  const auto memory = static_cast<std::size_t>(memory_of(queue.position));
  if (memory < kMemoryNames.size() && has(at, memory_of(queue.position)) &&
      address + count * size > chip().memory_size[memory]) {
    fault(at, "out of bounds: with this buffer, %ld B of %s are in use, and it has %ld B", address + count * size,
          kMemoryNames[memory], chip().memory_size[memory]);
  }
  queue.first_slot = static_cast<int>(slots.size());
  queue.slots = count;
  queue.next = 0;
  for (int slot = 0; slot < count; ++slot)
    slots.push_back({{{}, queue.position, address + slot * size, size, queue.first_slot + slot}, pool});
}

Local slot_of(const Site& at, const Queue& queue) { return first_of(at, queue)->local; }

Local allocate(const Site& at, Queue& queue) {
  Slot* first = first_of(at, queue);
  for (int tried = 0; first[queue.next].state != SlotState::kFree; ++tried) {
    if (tried == queue.slots) {
      fault(at,
            "deadlock: AllocTensor finds no free slot, as the queue has %d and the one from line %d was never "
            "freed. Call FreeTensor, or give InitBuffer more slots",
            queue.slots, first[queue.next].taken_at.line);
    }
    queue.next = (queue.next + 1) % queue.slots;
  }
  Slot& slot = first[std::exchange(queue.next, (queue.next + 1) % queue.slots)];
  await(at, slot);
  slot.state = SlotState::kTaken;
  slot.taken_at = at;
  return slot.local;
}

void enqueue(const Site& at, const Queue& queue, const Local& local, Route route) {
  Slot* slot = slot_behind(local);
  if (slot == nullptr) fault(at, "EnQue is given a tensor that did not come from AllocTensor");
  if (queue.depth > 0 && count_slots(queue, SlotState::kQueued) >= queue.depth)
    warn(at, "more tensors are queued than the queue's depth allows");
  await(at, *slot);
  signal(at, *slot, route.writer, route.reader);
  slot->state = SlotState::kQueued;
  slot->queued_in = &queue;
  slot->queued_as = ++enqueued;
}

// The oldest, which may be a slot of another queue's memory.
Local dequeue(const Site& at, const Queue& queue) {
  Slot* oldest = nullptr;
  for (Slot& slot : slots) {
    const bool is_here = slot.state == SlotState::kQueued && slot.queued_in == &queue;
    if (is_here && (oldest == nullptr || slot.queued_as < oldest->queued_as)) oldest = &slot;
  }
  if (oldest == nullptr) fault(at, "deadlock: DeQue finds the queue empty. Call EnQue first");
  await(at, *oldest);
  oldest->state = SlotState::kTaken;
  return oldest->local;
}

void release(const Site& at, const Queue& queue, const Local& local) {
  Slot* slot = slot_behind(local);
  if (slot == nullptr || slot->state == SlotState::kFree)
    return warn(at, "FreeTensor is given a tensor that is not allocated");
  await(at, *slot);
  signal(at, *slot, queue.route.reader, queue.route.writer);
  slot->state = SlotState::kFree;
}

int count_slots(const Queue& queue, SlotState state) {
  return static_cast<int>(std::count_if(slots.begin(), slots.end(), [&](const Slot& slot) {
    const int index = slot.local.slot - queue.first_slot;
    return slot.state == state &&
           (state == SlotState::kQueued ? slot.queued_in == &queue : index >= 0 && index < queue.slots);
  }));
}

std::int32_t& tag_of(const Local& local) {
  static std::int32_t of_no_slot = 0;
  Slot* slot = slot_behind(local);
  return slot != nullptr ? slot->tag : of_no_slot;
}

void await_freed_slots(const Site& at, const Queue& queue) {
  for (int index = 0; index < queue.slots; ++index) {
    if (Slot& slot = first_of(at, queue)[index]; slot.state == SlotState::kFree) await(at, slot);
  }
}

void await_freed_slots(const Site& at, const void* pool) {
  for (Slot& slot : slots) {
    if (slot.state == SlotState::kFree && (pool == nullptr || slot.pool == pool)) await(at, slot);
  }
}

void refuse_held_slots() {
  for (const Slot& slot : slots) {
    if (slot.state != SlotState::kFree)
      fault(slot.taken_at, "leak: this tensor is never freed. Give it back with FreeTensor, or keep it in a TBuf");
  }
}

}  // namespace cubesim::recorder
