// Finds the loops in a sequence of patterns.
#pragma once

#include <map>
#include <vector>

#include "models/operators/kernel/expand/patterns.h"

namespace cubesim::kernel {

using Piece = std::int32_t;  // A PatternId, or if negative a repeat.

struct Repeat {
  std::int64_t rounds = 0;
  std::vector<Piece> body;

  auto operator<=>(const Repeat&) const = default;
};

class Folder {
 public:
  // Inner loops first. Each is folded only if that makes the text shorter.
  std::vector<Piece> fold(std::vector<Piece> pieces);

  const Repeat& operator[](Piece piece) const { return repeats_[static_cast<std::size_t>(-piece - 1)]; }
  [[nodiscard]] std::int64_t instructions(const std::vector<Piece>& pieces) const;

 private:
  bool fold_period(std::vector<Piece>& pieces, std::size_t period);
  Piece piece_of(Repeat repeat);

  std::vector<Repeat> repeats_;
  std::vector<std::int64_t> instructions_;  // Of each repeat.
  std::map<Repeat, Piece> pieces_;
};

}  // namespace cubesim::kernel
