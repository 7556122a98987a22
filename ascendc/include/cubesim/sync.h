// Flags and barriers, within a core and between cores.
#pragma once

#include <initializer_list>

#include "cubesim/tensors.h"

namespace cubesim::recorder {

constexpr uint8_t event_between(pipe_t from, pipe_t to) { return from * 8 + to; }
template <typename Event>
constexpr Pipe setter_of(Event event) {
  return static_cast<Pipe>(static_cast<int>(event) / 8);
}
template <typename Event>
constexpr Pipe waiter_of(Event event) {
  return static_cast<Pipe>(static_cast<int>(event) % 8);
}

// The vendor builds these from flags in GM, which cores poll. Here each is a flag from one core to another.
enum class Venue : uint8_t { kPair, kToOneAiv, kFromOneAiv, kInterBlock, kNextBlock, kGroupBarrier };
void meet(const Site& at, Venue venue, Long number, int id, bool waits);
void cross_core_set(const Site& at, int mode, Pipe pipe, int id);
void cross_core_wait(const Site& at, int mode, int id);
void sync_all(const Site& user, bool aivs_only);

}  // namespace cubesim::recorder

inline void set_flag(pipe_t from, pipe_t to, int id, CUBESIM_AT) {
  cubesim::recorder::flag(at, static_cast<cubesim::wire::Pipe>(from), static_cast<cubesim::wire::Pipe>(to), id, false);
}
inline void wait_flag(pipe_t from, pipe_t to, int id, CUBESIM_AT) {
  cubesim::recorder::flag(at, static_cast<cubesim::wire::Pipe>(from), static_cast<cubesim::wire::Pipe>(to), id, true);
}
inline void pipe_barrier(pipe_t pipe, CUBESIM_AT) {
  cubesim::recorder::barrier(at, static_cast<cubesim::wire::Pipe>(pipe));
}
// The message has the mode in bits 4 and 5, and the id from bit 8.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, CUBESIM_AT) {
  cubesim::recorder::cross_core_set(at, message >> 4 & 3, static_cast<cubesim::wire::Pipe>(pipe), message >> 8 & 15);
}
inline void wait_flag_dev(int id, CUBESIM_AT) { cubesim::recorder::cross_core_wait(at, 0, id); }

namespace AscendC {

#define CUBESIM_EVENTS(one, other)                                   \
  one##_##other = recorder::event_between(PIPE_##one, PIPE_##other), \
  other##_##one = recorder::event_between(PIPE_##other, PIPE_##one)
enum class HardEvent : uint8_t {
  CUBESIM_EVENTS(MTE2, MTE1),
  CUBESIM_EVENTS(MTE1, M),
  CUBESIM_EVENTS(MTE2, V),
  CUBESIM_EVENTS(MTE3, V),
  CUBESIM_EVENTS(M, V),
  CUBESIM_EVENTS(MTE3, MTE1),
  CUBESIM_EVENTS(MTE1, V),
  CUBESIM_EVENTS(MTE2, M),
  CUBESIM_EVENTS(M, FIX),
  CUBESIM_EVENTS(MTE3, MTE2),
  CUBESIM_EVENTS(S, V),
  CUBESIM_EVENTS(S, MTE2),
  CUBESIM_EVENTS(S, MTE3),
  CUBESIM_EVENTS(MTE2, FIX),
  CUBESIM_EVENTS(FIX, S),
  CUBESIM_EVENTS(M, S),
  CUBESIM_EVENTS(FIX, MTE3),
  CUBESIM_EVENTS(MTE1, FIX),
  V_V = recorder::event_between(PIPE_V, PIPE_V),
  FIX_FIX = recorder::event_between(PIPE_FIX, PIPE_FIX),
  MAX = recorder::event_between(PIPE_ALL, PIPE_ALL)
};
#undef CUBESIM_EVENTS

using TEventID = int8_t;
using MutexID = uint8_t;
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <HardEvent kEvent>
void SetFlag(int32_t id, CUBESIM_AT) {
  recorder::flag(at, recorder::setter_of(kEvent), recorder::waiter_of(kEvent), id, false);
}
template <HardEvent kEvent>
void WaitFlag(int32_t id, CUBESIM_AT) {
  recorder::flag(at, recorder::setter_of(kEvent), recorder::waiter_of(kEvent), id, true);
}
template <pipe_t kPipe>
void PipeBarrier(CUBESIM_AT) {
  pipe_barrier(kPipe, at);
}
template <MemDsbT kMemory>
void DataSyncBarrier(CUBESIM_AT) {
  recorder::control(at);
}  // Scalar accesses are timed as if they were complete.

template <pipe_t kFrom, pipe_t kTo>
struct TQueSync {
  void SetFlag(TEventID id, CUBESIM_AT) { set_flag(kFrom, kTo, id, at); }
  void WaitFlag(TEventID id, CUBESIM_AT) { wait_flag(kFrom, kTo, id, at); }
};

struct Mutex {
  template <pipe_t kPipe>
  static void Lock(MutexID id, CUBESIM_AT) {
    recorder::mutex(at, static_cast<wire::Pipe>(kPipe), id, true);
  }
  template <pipe_t kPipe>
  static void Unlock(MutexID id, CUBESIM_AT) {
    recorder::mutex(at, static_cast<wire::Pipe>(kPipe), id, false);
  }
};
inline MutexID AllocMutexID() {
  const MutexID id = __builtin_ffs(~recorder::core.mutexes) - 1;
  recorder::core.mutexes |= 1U << id % 32;
  return id;
}
inline void ReleaseMutexID(MutexID id) { recorder::core.mutexes &= ~(1U << id % 32); }

template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t id, CUBESIM_AT) {
  recorder::cross_core_set(at, kMode, static_cast<wire::Pipe>(kPipe), id);
}
template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, CUBESIM_AT) {
  recorder::cross_core_wait(at, kMode, id);
}
template <pipe_t kPipe>
void NotifyEvent(uint16_t id, CUBESIM_AT) {
  CrossCoreSetFlag<2, kPipe>(id, at);
}
inline void WaitEvent(uint16_t id, CUBESIM_AT) { CrossCoreWaitFlag(id, at); }

template <bool kAivsOnly = true>
void SyncAll(CUBESIM_AT) {
  recorder::sync_all(at, kAivsOnly);
}
template <bool kAivsOnly = true>
void SyncAll(const GlobalTensor<int32_t>& /*flags*/, const LocalTensor<int32_t>& /*work*/, int32_t cores = 0,
             CUBESIM_AT) {
  if (recorder::core.is_aic) return;
  if (cores == 0 || cores == recorder::core.blocks * recorder::core.lanes) return recorder::sync_all(at, true);
  for (const bool waits : {false, true}) recorder::meet(at, recorder::Venue::kGroupBarrier, -1, 14, waits);
}

template <bool kAivsOnly = true>
void IBSet(const GlobalTensor<int32_t>& /*flags*/, const LocalTensor<int32_t>& /*work*/, int32_t block, int32_t id,
           CUBESIM_AT) {
  recorder::meet(at, recorder::Venue::kInterBlock, block, id, false);
}
template <bool kAivsOnly = true>
void IBWait(const GlobalTensor<int32_t>& /*flags*/, const LocalTensor<int32_t>& /*work*/, int32_t block, int32_t id,
            CUBESIM_AT) {
  recorder::meet(at, recorder::Venue::kInterBlock, block, id, true);
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& work,
                                          CUBESIM_AT) {
  if (recorder::core.index() == 0) recorder::copy_out(at, flags, work, {1, 32 * recorder::core.blocks});
  recorder::barrier(at.implicit(), wire::Pipe::kAll);
}
// The last core hands the turn back to the first, which does not wait for its first turn.
inline void WaitPreBlock(const GlobalTensor<int32_t>& /*flags*/, const LocalTensor<int32_t>& /*work*/, CUBESIM_AT) {
  if (!recorder::core.is_aic) recorder::barrier(at.implicit(), wire::Pipe::kAll);
  if (recorder::core.turns++ > 0 || recorder::core.index() > 0)
    recorder::meet(at, recorder::Venue::kNextBlock, recorder::core.index(), 8, true);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& /*flags*/, const LocalTensor<int32_t>& /*work*/, CUBESIM_AT) {
  const recorder::Core& core = recorder::core;
  recorder::meet(at, recorder::Venue::kNextBlock, (core.index() + 1) % (core.blocks * core.lanes), 8, false);
}

template <PipeMode kMode>
class GroupBarrier {
 public:
  GroupBarrier(uint8_t* workspace, uint32_t /*arriving*/, uint32_t /*waiting*/, CUBESIM_AT) {
    recorder::Global place;
    place.pointer = workspace;
    place_ = recorder::address_of(at, place).offset;
  }
  void Arrive(uint32_t /*index*/, CUBESIM_AT) { recorder::meet(at, recorder::Venue::kGroupBarrier, place_, 9, false); }
  void Wait(uint32_t /*index*/, CUBESIM_AT) { recorder::meet(at, recorder::Venue::kGroupBarrier, place_, 9, true); }

 private:
  recorder::Long place_ = 0;
};

// These act only among kernels that the vendor's compiler has fused.
template <pipe_t kAivPipe = PIPE_MTE3, pipe_t kAicPipe = PIPE_FIX>
void SetNextTaskStart(CUBESIM_AT) {
  recorder::control(at);
}
inline void WaitPreTaskEnd(CUBESIM_AT) { recorder::control(at); }

}  // namespace AscendC
