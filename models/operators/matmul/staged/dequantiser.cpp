#include "models/operators/matmul/staged/dequantiser.h"

#include <algorithm>

#include "models/blocks/buffer_ring.h"
#include "models/blocks/vector_pipe.h"
#include "models/operators/matmul/staged/functions.h"

namespace cubesim::staged {
namespace {

constexpr Bytes kLargestBand = 32_KiB;

Bytes row_of_sums(std::int64_t columns) { return kAccumulatorBytes * round_up(columns, kFractalRows); }

// A row each for the factors, the offsets and the bias, and then the factors of the rows.
Bytes room_for_factors(const Job& job) { return row_of_sums(job.tiling.base.n) * 3 + row_of_sums(job.tiling.base.m); }

Bytes share_of_tile(const Job& job) { return row_of_sums(job.tiling.base.n) * job.rows_of_each_aiv(job.tiling.base.m); }
Bytes room_for_landing(const Job& job) { return job.lands_in_ub ? share_of_tile(job) * job.slots : 0_B; }
Bytes room_for_totals(const Job& job) { return job.k_slice > 0 ? share_of_tile(job) / job.stages.terms : 0_B; }

class Dequantiser {
 public:
  Dequantiser(const Job& job, const CoreId& core, InstructionSink& sink)
      : job_(job),
        core_(core),
        sink_(sink),
        vector_(sink, job.has_vector_registers),
        band_(row_of_sums(job.tiling.base.n) * job.band_rows) {}

  // The AIC asks for no room after its last tiles, so `frees_slot` is false for those.
  void process(const Tile& tile, std::int64_t slice, std::int64_t slot, bool frees_slot) {
    const Extent all_rows{0, tile.extent[Axis::kM].size};
    const Extent share = all_rows.piece(core_.lane, job_.rows_of_each_aiv(all_rows.size));
    if (share.size > 0) load_factors(tile, slice);
    sink_.emit(CrossCoreWait{kTileStored});
    for (std::int64_t band = 0; band * job_.band_rows < share.size; ++band) {
      sink_.emit(ScalarWork{job_.per_piece});
      const Extent rows = share.piece(band, job_.band_rows);
      const Bytes row = row_of_sums(tile.extent[Axis::kN].size);
      const Bytes before = row * (rows.begin - share.begin);
      const LocalSpan sums =
          job_.lands_in_ub ? part_of(job_.landing(slot, tile), before, row * rows.size) : fetch(tile, slot, rows);
      LocalSpan values = scaled(sums);
      if (job_.k_slice > 0)
        values = added(values, {Buffer::kUb, totals_ + before / job_.stages.terms, values.size}, slice == 0);
      if (slice + 1 == job_.slices()) write(values, tile, rows);
    }
    if (share.size > 0) factors_.release();
    if (frees_slot) sink_.emit(CrossCoreSet{job_.lands_in_ub ? Pipe::kVector : Pipe::kMte2, kTileTaken});
  }

  void finish() {
    for (BufferRing* ring : {&factors_, &sums_, &results_}) ring->finish();
  }

 private:
  [[nodiscard]] Extent rows_of_c(const Tile& tile, Extent rows) const {
    return {(tile.extent[Axis::kM].begin + rows.begin) / job_.stages.terms, rows.size / job_.stages.terms};
  }

  void load_factors(const Tile& tile, std::int64_t slice) {
    const Extent& columns = tile.extent[Axis::kN];
    const Extent k = job_.k_slice > 0 ? tile.k.piece(slice, job_.k_slice) : Extent{0, 1};
    LocalSpan free = factors_.claim(0_B);
    const auto load = [&](const GmRegion& region) {
      const LocalSpan target = part_of(free, 0_B, in_ub_blocks(region.size()));
      free.offset += target.size;
      sink_.emit(CopyIn{region, target});
      return target;
    };
    const auto load_if = [&](const MatrixLayout& factors) {
      return factors.rows > 0 ? load(job_.factors_of(factors, tile.batch, columns, k)) : LocalSpan{};
    };
    column_factors_ = load_if(job_.scales[Axis::kN]);
    zero_points_ = load_if(job_.zero_points);
    if (const MatrixLayout& tokens = job_.scales[Axis::kM]; tokens.rows > 0)
      row_factors_ =
          load(tokens.region(job_.batch_of_rows(tile.batch), {0, 1}, rows_of_c(tile, {0, tile.extent[Axis::kM].size})));
    if (job_.stages.aivs_add_bias)
      bias_ = load(job_.bias.region(job_.has_bias_per_batch ? tile.batch : 0, {0, 1}, columns));
    factors_.publish();
  }

  LocalSpan fetch(const Tile& tile, std::int64_t slot, Extent rows) {
    const std::int64_t columns = tile.extent[Axis::kN].size;
    const LocalSpan sums = sums_.claim(row_of_sums(columns) * rows.size);
    sink_.emit(CopyIn{job_.sums.region(core_.group * job_.slots + slot, rows, {0, columns}), sums});
    sums_.publish();
    return sums;
  }

  // With an operand that is not there, the instruction takes a scalar.
  void apply(VectorFunction with_tensor, VectorFunction with_scalar, const LocalSpan& values,
             const LocalSpan& operand) {
    vector_.run({operand.size > 0_B ? with_tensor : with_scalar, DType::kFp32, values, values, operand});
  }

  LocalSpan scaled(const LocalSpan& sums) {
    const LocalSpan all{Buffer::kUb, scratch_, sums.size};
    const LocalSpan values = part_of(all, 0_B, sums.size / job_.stages.terms);
    vector_.run({kCast, DType::kFp32, all, sums});
    if (!job_.lands_in_ub) sums_.release();
    for (std::int64_t term = 1; term < job_.stages.terms; ++term)
      vector_.run({kAxpy, DType::kFp32, values, part_of(all, values.size * term, values.size)});
    if (job_.spec.quantisation.zero_point) apply(kMulAddDst, kAdds, values, zero_points_);
    apply(kMul, kMuls, values, column_factors_);
    if (row_factors_.size > 0_B || job_.stages.terms > 1) apply(kMul, kMuls, values, row_factors_);
    return values;
  }

  LocalSpan added(const LocalSpan& values, const LocalSpan& totals, bool is_first) {
    vector_.run(is_first ? VectorOp{kCopy, DType::kFp32, totals, values}
                         : VectorOp{kAdd, DType::kFp32, totals, totals, values});
    return totals;
  }

  void write(const LocalSpan& values, const Tile& tile, Extent rows) {
    if (bias_.size > 0_B) apply(kAdd, kAdds, values, bias_);
    const LocalSpan result = results_.claim(values.size / kAccumulatorBytes.count * job_.c.element.count);
    vector_.run({kCast, DType::kFp32, result, values});
    results_.publish();
    sink_.emit(
        CopyOut{result, job_.c.region(job_.batch_of_rows(tile.batch), rows_of_c(tile, rows), tile.extent[Axis::kN])});
    results_.release();
  }

  const Job& job_;
  CoreId core_;
  InstructionSink& sink_;
  VectorPipe vector_;
  Bytes band_;
  CoreResources resources_;
  Bytes totals_ =
      resources_.reserve(Buffer::kUb, room_for_landing(job_) + room_for_totals(job_)) + room_for_landing(job_);
  Bytes scratch_ = resources_.reserve(Buffer::kUb, band_);
  BufferRing factors_{sink_, resources_, Buffer::kUb, {room_for_factors(job_), 2}, Pipe::kMte2, Pipe::kVector};
  BufferRing sums_{sink_, resources_, Buffer::kUb, {job_.lands_in_ub ? 0_B : band_, 2}, Pipe::kMte2, Pipe::kVector};
  BufferRing results_{sink_, resources_, Buffer::kUb, {band_, 2}, Pipe::kVector, Pipe::kMte3};
  LocalSpan column_factors_, zero_points_, row_factors_, bias_;
};

template <typename Visit>
void for_each_tile(const Job& job, std::int64_t aic, const Visit& visit) {
  BlockCursor blocks(job, aic);
  while (const std::optional<Block> block = blocks.next()) {
    TileWalk tiles(job.tiling, *block);
    while (const std::optional<Tile> tile = tiles.next()) visit(*tile);
  }
}

}  // namespace

std::int64_t band_rows_that_fit(const Job& job) {
  const Bytes free =
      job.problem.buffer_size[Buffer::kUb] - room_for_landing(job) - room_for_totals(job) - room_for_factors(job) * 2;
  const std::int64_t rows =
      std::min(free / (job.lands_in_ub ? 3 : 5), kLargestBand).count / row_of_sums(job.tiling.base.n).count;
  return rows - rows % job.stages.terms;
}

void dequantise_tiles(const Job& job, const CoreId& core, InstructionSink& sink) {
  std::int64_t handovers = 0;
  for_each_tile(job, core.group, [&](const Tile& /*tile*/) { handovers += job.slices(); });
  Dequantiser dequantiser(job, core, sink);
  std::int64_t taken = 0;
  for_each_tile(job, core.group, [&](const Tile& tile) {
    for (std::int64_t slice = 0; slice < job.slices(); ++slice, ++taken)
      dequantiser.process(tile, slice, taken % job.slots, taken + job.slots < handovers);
  });
  dequantiser.finish();
}

}  // namespace cubesim::staged
