// TPipe, which hands out a core's memory, and its queues and buffers.
#pragma once

#include "cubesim/sync.h"

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
  uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition kSource, TPosition kTarget, int32_t kDepth, auto kConfig = 0>
class TQueBind {
 public:
  template <typename T>
  LocalTensor<T> AllocTensor(CUBESIM_AT) {
    return LocalTensor<T>(recorder::allocate(at, queue));
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, CUBESIM_AT) {
    tensor = AllocTensor<T>(at);
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, CUBESIM_AT) {
    recorder::release(at, queue, tensor);
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, CUBESIM_AT) {
    recorder::enqueue(at, queue, tensor, queue.route);
    return true;
  }
  template <TPosition kFrom, TPosition kTo, typename T>
  bool EnQue(const LocalTensor<T>& tensor, CUBESIM_AT) {
    recorder::enqueue(at, queue, tensor, recorder::route_of(kFrom, kTo));
    return true;
  }
  template <typename T>
  LocalTensor<T> DeQue(CUBESIM_AT) {
    return LocalTensor<T>(recorder::dequeue(at, queue));
  }
  template <TPosition kFrom, TPosition kTo, typename T>
  LocalTensor<T> DeQue(CUBESIM_AT) {
    return DeQue<T>(at);
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, CUBESIM_AT) {
    tensor = DeQue<T>(at);
  }

  int32_t GetTensorCountInQue() const { return recorder::count_slots(queue, recorder::SlotState::kQueued); }
  bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
  bool VacantInQue() const { return GetTensorCountInQue() < kDepth; }
  bool HasIdleBuffer() const { return recorder::count_slots(queue, recorder::SlotState::kFree) > 0; }
  void FreeAllEvent(CUBESIM_AT) { recorder::await_freed_slots(at, queue); }

  recorder::Queue queue{kSource == TPosition::GM ? kTarget : kSource, recorder::route_of(kSource, kTarget), kDepth};
};

template <TPosition kPosition, int32_t kDepth, auto kConfig = 0>
class TQue : public TQueBind<kPosition, kPosition, kDepth, kConfig> {};

template <TPosition kPosition = TPosition::VECCALC>
class TBuf : public TQueBind<kPosition, kPosition, 0> {
 public:
  template <typename T>
  LocalTensor<T> Get(CUBESIM_AT) const {
    return LocalTensor<T>(recorder::slot_of(at, this->queue));
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t count, CUBESIM_AT) const {
    return GetWithOffset<T>(count, 0, at);
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset, CUBESIM_AT) const {
    LocalTensor<T> part(recorder::slot_of(at, this->queue).moved(offset));
    part.SetSize(count);
    return part;
  }

  // A buffer has no flags.
  template <typename T>
  LocalTensor<T> AllocTensor(CUBESIM_AT) const {
    return Get<T>(at);
  }
  template <typename T>
  LocalTensor<T> DeQue(CUBESIM_AT) const {
    return Get<T>(at);
  }
  template <typename T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <typename T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}
};

// What TPipe and TBufPool have in common. Each memory is handed out from its start.
class BufferSource {
 public:
  template <typename Queue>
  bool InitBuffer(Queue& owner, uint8_t slots, uint32_t size, CUBESIM_AT) {
    const recorder::Long rounded = recorder::round_up(size, recorder::kBlockBytes);
    recorder::add_slots(at, owner.queue, this, slots, take(owner.queue.position, rounded * slots), rounded);
    return true;
  }
  template <TPosition kPosition>
  bool InitBuffer(TBuf<kPosition>& buffer, uint32_t size, CUBESIM_AT) {
    return InitBuffer(buffer, 1, size, at);
  }

  template <typename Pool>
  bool InitBufPool(Pool& pool, uint32_t size) {
    pool.start_at(take(Pool::kPosition, recorder::round_up(size, recorder::kBlockBytes)));
    return true;
  }
  template <typename Pool, typename Other>
  bool InitBufPool(Pool& pool, uint32_t /*size*/, const Other& shared) {
    pool.start_at(shared.start());
    return true;
  }

  recorder::Long start() const { return start_; }
  void start_at(recorder::Long address) {
    *this = {};
    start_ = address;
  }
  // The address of so many bytes.
  recorder::Long take(TPosition position, recorder::Long size) {
    recorder::Long& used = used_[static_cast<int>(recorder::memory_of(position))];
    used += size;
    return start_ + used - size;
  }

 private:
  recorder::Long start_ = 0;
  recorder::Long used_[static_cast<int>(wire::Memory::kNone) + 1] = {};
};

template <TPosition kWhere, uint32_t kMostBuffers = 4>
class TBufPool : public BufferSource {
 public:
  static constexpr TPosition kPosition = kWhere;

  void Reset(CUBESIM_AT) {
    recorder::await_freed_slots(at, static_cast<BufferSource*>(this));
    start_at(start());
  }
};

#define EXTERN_IMPL_BUFPOOL(...) static_assert(false, "EXTERN_IMPL_BUFPOOL is not modelled")

class TPipe : public BufferSource {
 public:
  TPipe(CUBESIM_AT) : made_at_(at) { Init(at); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { Destroy(made_at_); }

  void Init(CUBESIM_AT) {
    if (is_open_ || !recorder::core.is_running) return;
    is_open_ = true;
    recorder::core.pipe = this;
    start_at(0);
    recorder::hold_l0_flags(at, true);
  }
  void Reset(CUBESIM_AT) {
    recorder::await_freed_slots(at, nullptr);
    start_at(0);
  }
  void DestroyWithoutPipeAll(CUBESIM_AT) {
    if (!is_open_) return;
    is_open_ = false;
    recorder::await_freed_slots(at, nullptr);
    recorder::hold_l0_flags(at, false);
  }
  void Destroy(CUBESIM_AT) {
    if (!is_open_) return;
    DestroyWithoutPipeAll(at);
    recorder::barrier(at.implicit(), wire::Pipe::kAll);
  }

  TEventID FetchEventID(HardEvent event, CUBESIM_AT) {
    const int id = recorder::take_event(at, recorder::setter_of(event), recorder::waiter_of(event));
    recorder::release_event(recorder::setter_of(event), recorder::waiter_of(event), id);
    return id;
  }
  template <HardEvent kEvent>
  TEventID FetchEventID(CUBESIM_AT) {
    return FetchEventID(kEvent, at);
  }
  template <HardEvent kEvent>
  TEventID AllocEventID(CUBESIM_AT) {
    return recorder::take_event(at, recorder::setter_of(kEvent), recorder::waiter_of(kEvent));
  }
  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id) {
    recorder::release_event(recorder::setter_of(kEvent), recorder::waiter_of(kEvent), id);
  }

 private:
  recorder::Site made_at_;
  bool is_open_ = false;
};

// All of the memory that the TPipe has not handed out.
template <typename T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& rest) {
  auto* pipe = static_cast<TPipe*>(recorder::core.pipe);
  rest = LocalTensor<T>(kPosition, pipe != nullptr ? pipe->take(kPosition, 0) : 0, 0);
  rest.length = recorder::chip().memory_size[static_cast<int>(rest.memory())] - rest.address;
  return rest.length > 0;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(cubesim::recorder::core.pipe); }

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
