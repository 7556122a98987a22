// Tensors and buffers as a kernel declares them, and the parts of them that instructions name.
#pragma once

#include <deque>
#include <optional>

#include "models/chip/chip.h"
#include "models/isa/instruction.h"
#include "models/operators/kernel/expression.h"

namespace cubesim::kernel {

struct Array {
  std::string name;
  Spot spot;
  std::optional<Buffer> buffer;  // Empty for a tensor in GM.
  TensorId tensor = 0;
  std::optional<DType> dtype;  // Empty for plain bytes.
  std::vector<Integer> shape;
  Bytes offset;
  Bytes size;

  [[nodiscard]] Bytes element() const { return dtype ? size_of(*dtype) : 1_B; }
};

struct Subscript {
  Expression first;
  Expression second;
  bool counted = false;  // The second is a count, and not an end.
};

struct Place {
  const Array* array = nullptr;
  Spot spot;
  std::vector<Subscript> subscripts;  // One for each dimension.
  std::vector<Expression> bytes;      // Or else the figures of region(): offset, row bytes, rows and stride.
};

// Both throw BoundsError.
LocalSpan span_at(const Place& place, Variables variables);
GmRegion region_at(const Place& place, Variables variables);

// Throws KernelFault, with what occupies the space, if some buffers do not fit their memory.
void check_buffers_fit(const std::deque<Array>& arrays, const Chip& chip, const std::string& file);

inline constexpr PerBuffer<Bytes> kBufferAlignment{{32_B, 512_B, 512_B, 64_B, 64_B, 32_B}};

}  // namespace cubesim::kernel
