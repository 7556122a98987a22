// Slots of a buffer that one pipe fills and another reads in turn, with their flags: the vendor's TQue.
#pragma once

#include <algorithm>

#include "models/blocks/core_resources.h"
#include "models/isa/sink.h"

namespace cubesim {

struct RingSize {
  Bytes slot;
  std::int64_t slots = 1;

  [[nodiscard]] constexpr Bytes total() const { return slot * slots; }
};

// Each slot is claimed, published and released, and slots go through each of the three in order.
class BufferRing {
 public:
  BufferRing(InstructionSink& sink, CoreResources& resources, Buffer buffer, RingSize size, Pipe writer, Pipe reader)
      : sink_(sink),
        buffer_(buffer),
        size_(size),
        writer_(writer),
        reader_(reader),
        begin_(resources.reserve(buffer, size.total())),
        first_flag_(size.slot > 0_B ? resources.flags(writer, reader, static_cast<int>(size.slots)) : 0) {}

  // The first bytes of the next slot. The writer waits until it is free.
  LocalSpan claim(Bytes size) {
    if (claimed_ >= size_.slots) sink_.emit(WaitFlag{reader_, writer_, flag(claimed_)});
    return {buffer_, begin_ + size_.slot * (claimed_++ % size_.slots), size};
  }

  // The reader waits until the writer has filled the slot.
  void publish() {
    sink_.emit(SetFlag{writer_, reader_, flag(published_)});
    sink_.emit(WaitFlag{writer_, reader_, flag(published_++)});
  }

  void release() { sink_.emit(SetFlag{reader_, writer_, flag(released_++)}); }

  // Takes back the flags that are still set.
  void finish() {
    for (std::int64_t use = std::max<std::int64_t>(0, claimed_ - size_.slots); use < released_; ++use)
      sink_.emit(WaitFlag{reader_, writer_, flag(use)});
  }

 private:
  [[nodiscard]] std::uint8_t flag(std::int64_t use) const {
    return static_cast<std::uint8_t>(first_flag_ + use % size_.slots);
  }

  InstructionSink& sink_;
  Buffer buffer_;
  RingSize size_;
  Pipe writer_, reader_;
  Bytes begin_;
  int first_flag_;
  std::int64_t claimed_ = 0, published_ = 0, released_ = 0;
};

// A barrier of all the kernel's AIVs, behind all their earlier work: the vendor's SyncAll.
inline void sync_all_aivs(InstructionSink& sink) {
  constexpr std::uint8_t kSyncAllFlag = 14;
  sink.emit(PipeBarrier{});
  sink.emit(CrossCoreSet{Pipe::kMte3, kSyncAllFlag, CrossCoreScope::kAllOfKind});
  sink.emit(CrossCoreWait{kSyncAllFlag});
}

}  // namespace cubesim
