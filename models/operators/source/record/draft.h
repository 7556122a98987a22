// One launch while its messages arrive.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "models/operators/source/record/recording.h"

namespace cubesim::ascendc {

// An allocation of the program's, with or without the hint that bypasses L2.
struct TensorKey {
  wire::Int allocation = 0;
  bool bypasses_l2 = false;

  [[nodiscard]] TensorId number() const { return 2 * allocation + (bypasses_l2 ? 1 : 0); }
};

struct Allocation {
  wire::Int number = 0;
  std::string name;
  Bytes size;
  Bytes reach{};  // Of the copies that run past its end.
};

struct TensorUse {
  DType dtype = DType::kInt8;
  Bytes pitch;  // Of the first access that has rows.
};

struct Draft {
  Launch launch;                        // Its calls name tensors by TensorKey::number(), and it has no tensors yet.
  std::vector<Allocation> allocations;  // In the order of the kernel's parameters.
  std::map<TensorId, TensorUse> uses;

  void absorb(const Draft& other);  // The same launch, as the other kind of core made it.
  Launch finished() &&;
};

// The allocator hands out whole lines, so a copy that is rounded up stays in bounds.
inline Bytes usable_size(const Allocation& allocation) {
  return std::max(allocation.reach, Bytes{round_up(allocation.size.count + 32, 512)});
}

}  // namespace cubesim::ascendc
