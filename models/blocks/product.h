// The terms in which a product is stated, cut up and ordered. An empty optional is left to be chosen.
#pragma once

#include <cstdint>
#include <optional>

#include "models/base/dtype.h"

namespace cubesim {

enum class Format : std::uint8_t { kNd, kNz };

enum class Axis : std::uint8_t { kM, kN };

struct Operand {
  DType dtype = DType::kFp16;
  Format format = Format::kNd;
  bool transpose = false;  // Never for C.
  bool bypasses_l2 = false;
  std::optional<std::int64_t> pitch;  // Elements from one stored row to the next, where rows are padded.
};

struct Mnk {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  bool operator==(const Mnk&) const = default;
};

struct Tiling {
  std::optional<std::int64_t> cores;
  std::optional<Mnk> single_core;
  std::optional<Mnk> base;
  std::optional<std::int64_t> step_m, step_n, step_ka, step_kb;
  std::optional<std::int64_t> depth_a1, depth_b1;
  std::optional<std::int64_t> db_l0a, db_l0b, db_l0c;
  std::optional<Axis> iterate_order;

  bool operator==(const Tiling&) const = default;
};

enum class Preload : std::uint8_t { kOff, kM, kN, kNextBlock };  // kNextBlock is `preload: true`.

enum class Epilogue : std::uint8_t { kNone, kGelu, kLeakyRelu, kAdd };

struct L2Tiling {
  enum class Form : std::uint8_t { kOff, kOptimizer, kBlock, kRounds };
  Form form = Form::kOff;
  std::int64_t along_m = 1;  // kBlock: tiles in an L2 block. kRounds: parts of C.
  std::int64_t along_n = 1;

  bool operator==(const L2Tiling&) const = default;
};

struct Swizzle {
  std::int64_t offset = 1;
  std::int64_t direction = 0;

  bool operator==(const Swizzle&) const = default;
};

}  // namespace cubesim
