// A Matmul with every choice made: all that its programs are generated from.
#pragma once

#include <string>
#include <vector>

#include "models/blocks/block_order.h"

namespace cubesim {

struct Template;

inline std::optional<Axis> preloaded_axis(Preload preload) {
  if (preload != Preload::kM && preload != Preload::kN) return std::nullopt;
  return preload == Preload::kM ? Axis::kM : Axis::kN;
}

// How the AIVs get at the tiles of C that they work on.
enum class VectorPath : std::uint8_t { kNone, kThroughGm, kDirect };

struct MatmulJob {
  const Template* kind = nullptr;
  Schedule schedule;  // Defaults are filled in, and toggles that have no effect are off.
  TilingProblem problem;
  CubeTiling tiling;  // Clipped.
  BlockOrder blocks;

  bool is_a2 = true;
  ScalarCosts costs;
  MessagingCosts messaging;
  Cycles epilogue_per_piece;

  PerAxis<MatrixLayout> inputs{};
  MatrixLayout c;
  MatrixLayout cube_output;  // C, or the workspace of an asynchronous Iterate.
  MatrixLayout addend;
  MatrixLayout bias;
  TensorId rings = 0;

  int lanes = 0;  // AIVs at work in each group.
  VectorPath vector_path = VectorPath::kNone;

  [[nodiscard]] bool splits_k() const { return tiling.block.k < problem.shape.k; }
  [[nodiscard]] bool unit_flag() const { return schedule.unit_flag.value_or(false); }
  // On A2, an ND-to-NZ copy holds its row stride in 16 bits.
  [[nodiscard]] bool copies_row_by_row(Axis axis) const {
    return is_a2 && !inputs[axis].is_nz() && inputs[axis].cols > 65535;
  }
  [[nodiscard]] bool uses_workspace() const { return schedule.iterate == Iterate::kTile && schedule.async; }
  // Where the AIC writes some rows of a block. In the workspace, each slice of a split K has its own copy of C.
  [[nodiscard]] GmRegion output_region(const Block& block, Extent rows) const {
    const std::int64_t slice = uses_workspace() ? block.k.begin / tiling.block.k : 0;
    return cube_output.region(slice * problem.batch + block.batch, rows, block.extent[Axis::kN]);
  }
};

// Where the rules of a schedule report to.
class Findings {
 public:
  Findings(const SourceMap& source, std::vector<std::string>& warnings) : source_(source), warnings_(warnings) {}

  [[nodiscard]] const SourceMap& source() const { return source_; }
  [[noreturn]] void refuse(const std::string& key, const std::string& problem, const std::string& remedy) const {
    source_.refuse(key, problem, remedy);
  }
  void warn(const std::string& text) { warnings_.push_back(text); }
  void inert(const std::string& key, const std::string& reason) { warn(key + " has no effect: " + reason + "."); }

 private:
  const SourceMap& source_;
  std::vector<std::string>& warnings_;
};

}  // namespace cubesim
