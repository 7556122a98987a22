// Buffers and flag ids, handed out by request.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "models/isa/instruction.h"

namespace cubesim {

// The blocks that run on one core ask it for what they need, so that none has to know of the others.
class CoreResources {
 public:
  // The offset of that many bytes. Whether they fit is for the tiling's rules to say, before a program runs.
  Bytes reserve(Buffer buffer, Bytes size) { return std::exchange(used_[buffer], used_[buffer] + size); }

  // The first of `count` flag ids in a row, for use in both directions between two pipes.
  int flags(Pipe one, Pipe another, int count = 1) {
    int& taken = taken_[std::min(one, another)][std::max(one, another)];
    if (taken + count > kFlagIds) throw std::logic_error("two pipes have run out of flag ids");
    return std::exchange(taken, taken + count);
  }

 private:
  PerBuffer<Bytes> used_{};
  PerPipe<PerPipe<int>> taken_{};
};

}  // namespace cubesim
