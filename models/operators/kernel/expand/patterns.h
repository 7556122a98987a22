// Instructions as lines of the kernel language with their numbers taken out, so that like lines can share a loop.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "models/isa/workload.h"

namespace cubesim::kernel {

inline constexpr char kHole = '@';

using PatternId = std::int32_t;

struct Listing {
  std::vector<PatternId> patterns;    // One for each instruction.
  std::vector<std::int64_t> numbers;  // One for each hole, in order.
};

class PatternBook {
 public:
  explicit PatternBook(const std::vector<Tensor>& tensors) : tensors_(tensors) {}

  Listing list(const Program& program);

  const std::string& operator[](PatternId id) const { return texts_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] Bytes used(Buffer buffer) const { return used_[buffer]; }

 private:
  const std::vector<Tensor>& tensors_;
  std::vector<std::string> texts_;
  std::unordered_map<std::string, PatternId> ids_;
  PerBuffer<Bytes> used_{};
};

std::string buffer_variable(Buffer buffer);  // The name of the one buffer that stands for a whole memory.

}  // namespace cubesim::kernel
