// Where a part of a matrix lies in GM.
#pragma once

#include <string>

#include "models/blocks/product.h"
#include "models/isa/workload.h"

namespace cubesim {

// A run of indices along one axis.
struct Extent {
  std::int64_t begin = 0;
  std::int64_t size = 0;

  // The `index`-th piece when it is cut into pieces of `length`. The last piece is the remainder.
  [[nodiscard]] constexpr Extent piece(std::int64_t index, std::int64_t length) const {
    const std::int64_t left = size - index * length;
    return {begin + index * length, left < length ? left : length};
  }
  bool operator==(const Extent&) const = default;
};

// A batch of matrices as stored. ND is row-major. NZ is strips of `strip_width` columns, each strip row-major.
struct MatrixLayout {
  TensorId id = 0;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Bytes element;
  std::int64_t strip_width = 0;  // 0 for ND.
  std::int64_t padding = 0;      // Elements after each row of ND.
  bool is_packed = false;        // Two elements share each `element`.
  Bytes start{};                 // Of the first matrix in the tensor.

  [[nodiscard]] Bytes bytes(std::int64_t count) const { return element * (is_packed ? (count + 1) >> 1 : count); }

  [[nodiscard]] bool is_nz() const { return strip_width != 0; }
  [[nodiscard]] std::int64_t pitch() const { return cols + padding; }

  [[nodiscard]] GmRegion region(std::int64_t batch, Extent row, Extent col) const {
    if (!is_nz()) {
      return {id, static_cast<std::int32_t>(row.size),
              start + bytes((batch * rows + row.begin) * pitch() + col.begin + col.size) - bytes(col.size),
              bytes(col.size), bytes(pitch())};
    }
    const Bytes strip_row = bytes(strip_width);
    const Bytes strip = strip_row * round_up(rows, kFractalRows);
    const std::int64_t first_strip = batch * ceil_div(cols, strip_width) + col.begin / strip_width;
    return {id, static_cast<std::int32_t>(ceil_div(col.size, strip_width)),
            start + strip * first_strip + strip_row * row.begin, strip_row * row.size, strip};
  }

  // An NZ tensor has one row for each strip, and a packed one is of bytes.
  [[nodiscard]] Tensor tensor(std::string name, std::int64_t batch, const Operand& operand) const {
    const std::int64_t packing = is_packed ? 2 : 1;
    return {.name = std::move(name),
            .rows = batch * (is_nz() ? ceil_div(cols, strip_width) : rows),
            .cols = (is_nz() ? round_up(rows, kFractalRows) * strip_width : pitch()) / packing,
            .dtype = is_packed ? DType::kInt8 : operand.dtype,
            .bypasses_l2 = operand.bypasses_l2,
            .padding = padding / packing};
  }
};

}  // namespace cubesim
