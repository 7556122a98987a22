// The slots of an attention kernel in L1 and UB: the fewest that work, and more while there is room.
#include <fmt/format.h>

#include "models/blocks/capacity.h"
#include "models/blocks/vector_pipe.h"
#include "models/operators/attention/job.h"

namespace cubesim::attention {
namespace {

std::string excess(Buffer buffer, Bytes needed, const Chip& chip) {
  if (needed <= chip.buffer_size[buffer]) return "";
  return fmt::format("{} of {}, which holds {}", exact_size_text(needed), name_of(buffer),
                     exact_size_text(chip.buffer_size[buffer]));
}

std::string place_in_cube(Job& job, const Chip& chip) {
  for (const auto& [buffer, slot] :
       {std::pair{Buffer::kL0A, kL0Slot}, {Buffer::kL0B, kL0Slot}, {Buffer::kL0C, kL0cSlot}}) {
    if (std::string problem = excess(buffer, slot * 2, chip); !problem.empty()) return problem;
  }
  const Bytes element = size_of(job.kv_dtype);
  const std::int64_t rows = round_up(job.rows * job.terms, kFractalRows);
  const Bytes widest = std::min(kWidestCopy, element * std::max({job.spec.head_dim, job.spec.rope_dim, job.v_dim}));
  CubeBuffers& cube = job.cube;
  cube = {.queries = {in_ub_blocks(element * job.qk_dim()) * rows, 1},
          .weights = {in_ub_blocks(element * job.block_keys) * rows, job.on_chip ? job.stages : 1},
          .keys = {in_ub_blocks(widest) * kTile, 2},
          .l0c_slots = std::min<std::int64_t>(4, chip.buffer_size[Buffer::kL0C].count / kL0cSlot.count)};
  const auto needed = [&] { return cube.queries.total() + cube.weights.total() + cube.keys.total(); };
  const auto add_if_it_fits = [&](RingSize& ring) {
    if (needed() + ring.slot <= chip.buffer_size[Buffer::kL1]) ++ring.slots;
  };
  if (!job.on_chip && needed() > chip.buffer_size[Buffer::kL1]) {
    cube.queries.slot = std::max(cube.queries.slot, cube.weights.slot);
    cube.weights = {};
  }
  add_if_it_fits(cube.keys);
  if (!job.on_chip) add_if_it_fits(cube.weights);
  add_if_it_fits(cube.keys);
  add_if_it_fits(cube.queries);
  return excess(Buffer::kL1, needed(), chip);
}

Bytes ub_needed(const Job& job) {
  const VectorBuffers& ub = job.vector;
  // For each block in flight and one more, a maximum, a sum and a factor; and a block of UB for each row.
  const Bytes statistics = ub.statistic * (3 * (job.stages + 1) + kUbBlock.count / kFloat.count);
  return ub.scores.total() + ub.outputs.total() + ub.in.total() + ub.out.total() + ub.mask.total() + ub.scratch +
         ub.running + statistics;
}

void place_for_direct_paths(Job& job, Bytes size) {
  const std::int64_t rows = job.share_of(job.rows);
  const Bytes element = size_of(job.spec.dtype);
  const Bytes running = in_ub_blocks(kFloat * rows * job.v_dim);
  VectorBuffers& ub = job.vector;
  ub.scores = {kFloat * rows * job.block_keys, 2};
  ub.outputs = {running, 1};
  ub.out = {in_ub_blocks(std::max(element * std::max(job.block_keys, job.v_tile()), kFloat * kStatisticsPerRow) * rows),
            1};
  ub.mask = {in_ub_blocks(Bytes{job.spec.causal ? rows * job.block_keys : 0}), 1};
  ub.out.slot = std::max(ub.out.slot, in_ub_blocks(kFloat * job.v_tile()));  // A row of a part.
  ub.scratch = kRepeatBytes * rows;
  ub.running = running;
  for (RingSize* ring : {&ub.out, &ub.outputs}) {
    if (ub_needed(job) + ring->slot <= size) ++ring->slots;
  }
}

void place_for_gm(Job& job, Bytes size) {
  VectorBuffers& ub = job.vector;
  ub.in = {kFloat * ub.piece, 2};
  ub.out = {std::max(2_B, size_of(job.spec.dtype)) * ub.piece, 2};
  ub.mask = {Bytes{job.spec.causal ? ub.piece : 0}, 1};
  ub.scratch = kFloat * ub.piece;
  ub.running = in_ub_blocks(kFloat * job.share_of(job.rows) * job.v_dim);
  if (ub_needed(job) <= size) return;
  ub.running = 0_B;
  ++ub.in.slots;
}

}  // namespace

std::string place_buffers(Job& job, const Chip& chip) {
  const Bytes size = chip.buffer_size[Buffer::kUb];
  const std::int64_t bytes_per_element = size_of(job.spec.dtype) == kFloat ? 32 : 24;
  job.vector = {.piece = size.count / bytes_per_element / 512 * 512,
                .statistic = in_ub_blocks(kFloat * job.share_of(job.rows))};
  const std::int64_t longest_row =
      std::max({job.block_keys, 2 * job.v_dim, job.qk_dim(), 2 * kStatisticsPerRow}) * job.terms;
  if (longest_row > job.vector.piece)
    return excess(Buffer::kUb, Bytes{round_up(longest_row, 512) * bytes_per_element}, chip);
  job.on_chip ? place_for_direct_paths(job, size) : place_for_gm(job, size);
  const std::string problem = excess(Buffer::kUb, ub_needed(job), chip);
  return problem.empty() ? place_in_cube(job, chip) : problem;
}

}  // namespace cubesim::attention
