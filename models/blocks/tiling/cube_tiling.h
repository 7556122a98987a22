// A tiling with nothing left open, and the problem that it is for.
#pragma once

#include <cstdint>
#include <optional>

#include "models/blocks/product.h"
#include "models/chip/chip.h"

namespace cubesim {

// An input is named by the axis that it shares with C: A by M, and B by N.
inline constexpr std::array kAxes{Axis::kM, Axis::kN};
template <typename Value>
using PerAxis = EnumArray<Axis, Value, kAxes.size()>;

constexpr Axis other(Axis axis) { return axis == Axis::kM ? Axis::kN : Axis::kM; }
constexpr std::int64_t along(const Mnk& size, Axis axis) { return axis == Axis::kM ? size.m : size.n; }
constexpr std::int64_t& along(Mnk& size, Axis axis) { return axis == Axis::kM ? size.m : size.n; }
// Picks the name of a key or an operand for a message.
constexpr const char* by_axis(Axis axis, const char* for_a, const char* for_b) {
  return axis == Axis::kM ? for_a : for_b;
}

// How a template keeps its inputs in L1.
enum class Staging : std::uint8_t {
  kBaseTiles,    // `depth` base tiles, copied one by one.
  kChunks,       // One or two chunks of `step` by `step_k` base tiles.
  kTwoChunks,    // Always two chunks, one tile wide.
  kPairedChunks  // The same, with one length for A and B, and a block of one tile.
};

struct TilingProblem {
  Mnk shape;
  std::int64_t batch = 1;
  PerAxis<Operand> inputs{};
  Operand c;
  std::optional<DType> bias;
  PerBuffer<Bytes> buffer_size{};
  Bytes l2_size;
  double cube_k_per_cycle = 1;
  double requests_in_flight = 64;
  BytesPerCycle hbm_peak{1};
  std::int64_t aics = 1;
  std::int64_t callers_per_aic = 1;  // Two when each AIV of a group owns blocks.
  Staging staging = Staging::kChunks;
  L2Tiling l2_tiling;
  std::optional<Axis> shared_input;     // Held whole in L1 for both AIVs.
  std::optional<Axis> preloaded_input;  // It needs two slots, and both inputs K-full.
  PerAxis<Bytes> scales_in_l1{};        // For each of a tile's rows, and of its columns.
  std::int64_t narrow_strip = 0;        // C0 of B as it is stored, if the AIVs widen it.
  bool prefers_single_tiles = false;

  [[nodiscard]] DType dtype() const { return inputs[Axis::kM].dtype; }
  // Whether the input's stored rows run along K, and not along its M or N.
  [[nodiscard]] bool rows_run_along_k(Axis axis) const { return inputs[axis].transpose == (axis == Axis::kN); }
  [[nodiscard]] bool has_l2_blocks() const {
    return l2_tiling.form == L2Tiling::Form::kOptimizer || l2_tiling.form == L2Tiling::Form::kBlock;
  }
  [[nodiscard]] bool blocks_are_tiles() const {
    return staging == Staging::kPairedChunks || has_l2_blocks() || prefers_single_tiles;
  }
  // The part of the product that the cores share at one time: all of it, unless there are rounds.
  [[nodiscard]] Mnk round_shape() const;
  // Whether a round's part of the input fits L2, with a quarter left for all else that passes through.
  [[nodiscard]] bool stays_in_l2(Axis axis) const;
  // What a base tile's sizes must be multiples of.
  [[nodiscard]] Mnk base_granule() const;
  // What the NZ operands need blocks to be multiples of; 1 on an axis that no NZ operand has.
  [[nodiscard]] Mnk nz_granule() const;
};

struct InputTiling {
  std::int64_t step = 1;    // stepM or stepN.
  std::int64_t step_k = 1;  // stepKa or stepKb.
  std::int64_t depth = 1;   // depthA1 or depthB1.
  std::int64_t l0_buffers = 2;

  [[nodiscard]] std::int64_t chunk_tiles() const { return step * step_k; }
  [[nodiscard]] std::int64_t slots() const { return depth / chunk_tiles(); }
};

struct CubeTiling {
  std::int64_t cores = 1;
  Mnk block;
  Mnk base;
  PerAxis<InputTiling> inputs{};
  std::int64_t l0c_buffers = 1;
  Axis order = Axis::kM;

  [[nodiscard]] std::int64_t k_steps() const { return ceil_div(block.k, base.k); }
  [[nodiscard]] std::int64_t tiles_along(Axis axis) const { return ceil_div(along(block, axis), along(base, axis)); }
  [[nodiscard]] bool is_k_full(Axis axis) const { return inputs[axis].step_k >= k_steps(); }
};

Tiling as_keys(const CubeTiling& tiling);

// The tiling as it acts: the block, base and steps cut down to the product, and only the buffers that are used.
CubeTiling clipped(CubeTiling tiling, const TilingProblem& problem);

// The blocks of one round, which the callers share before they go on to the next.
std::int64_t blocks_per_round(const TilingProblem& problem, const Mnk& block);

// What a tile's bias and scales take of L1.
Bytes l1_beside_inputs(const TilingProblem& problem, const Mnk& base);

// The room that one base tile of an input takes in L1.
Bytes l1_tile_bytes(const TilingProblem& problem, const Mnk& base, Axis axis);

// What a clipped tiling takes of each buffer of an AIC.
PerBuffer<Bytes> footprint(const CubeTiling& tiling, const TilingProblem& problem);

// The first buffer that the tiling overflows once it is clipped, if any. L1 comes last.
std::optional<Buffer> overflowed_buffer(const CubeTiling& tiling, const TilingProblem& problem);

}  // namespace cubesim
