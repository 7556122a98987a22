// A copy's rules, and each core's instructions.

#include <fmt/format.h>

#include <algorithm>

#include "models/blocks/capacity.h"
#include "models/operators/copy/operator.h"

namespace cubesim {
namespace {

Buffer copy_buffer(const CopySpec& spec) { return spec.unit == CoreKind::kAic ? Buffer::kL1 : Buffer::kUb; }

// Rows are padded to 32 B on chip, and in L1 to whole fractals.
Bytes copied_tile_bytes(const CopySpec& spec, std::int64_t rows, std::int64_t cols) {
  return size_of(spec.dtype) * round_up(cols, c0_of(spec.dtype)) *
         (spec.unit == CoreKind::kAic ? round_up(rows, kFractalRows) : rows);
}

// The `index`-th of `parts` runs whose sizes differ by at most one.
Extent even_share(std::int64_t length, std::int64_t index, std::int64_t parts) {
  return {index * (length / parts) + std::min(index, length % parts),
          length / parts + (index < length % parts ? 1 : 0)};
}

void check_copy(const CopySpec& spec, const Chip& chip, std::int64_t available, const SourceMap& source) {
  const std::int64_t cores = *spec.cores;
  if (cores > available) {
    source.refuse("copy.cores", fmt::format("the chip has {} cores of this kind, not {}", available, cores),
                  fmt::format("Use at most {}", available));
  }
  if (cores > spec.rows) {
    source.refuse("copy.cores", fmt::format("{} rows cannot be cut into {} bands", spec.rows, cores),
                  fmt::format("Use at most {}", spec.rows));
  }
  if (spec.column_groups > spec.cols) {
    source.refuse("copy.column_groups",
                  fmt::format("{} columns cannot be cut into {} groups", spec.cols, spec.column_groups),
                  fmt::format("Use at most {}", spec.cols));
  }
  check_fits_hbm(
      static_cast<double>(spec.rows) * static_cast<double>(spec.cols) * static_cast<double>(size_of(spec.dtype).count),
      chip, "copy.tensor", source);
  std::int64_t rows = std::min(spec.tile_rows, ceil_div(spec.rows, cores));
  std::int64_t cols = std::min(spec.tile_cols, ceil_div(spec.cols, spec.column_groups));
  const Bytes needed = copied_tile_bytes(spec, rows, cols);
  const Bytes size = chip.buffer_size[copy_buffer(spec)];
  if (needed <= size) return;
  while (copied_tile_bytes(spec, rows, cols) > size && rows * cols > 1) (rows > 1 ? rows : cols) /= 2;
  source.refuse("copy.tile",
                fmt::format("it needs {} of {}, which holds {}", exact_size_text(needed), name_of(copy_buffer(spec)),
                            exact_size_text(size)),
                fmt::format("[{}, {}] fits", rows, cols));
}

void copy_band(const CopySpec& spec, Extent band, Extent group, InstructionSink& sink) {
  const MatrixLayout layout{.rows = spec.rows, .cols = spec.cols, .element = size_of(spec.dtype)};
  const Bytes full_tile =
      copied_tile_bytes(spec, std::min(spec.tile_rows, band.size), std::min(spec.tile_cols, group.size));
  for (std::int64_t row = 0; row * spec.tile_rows < band.size; ++row) {
    const Extent rows = band.piece(row, spec.tile_rows);
    for (std::int64_t column = 0; column * spec.tile_cols < group.size; ++column) {
      const Extent cols = group.piece(column, spec.tile_cols);
      const bool is_full = rows.size == spec.tile_rows && cols.size == spec.tile_cols;
      const Bytes size = is_full ? full_tile : copied_tile_bytes(spec, rows.size, cols.size);
      sink.emit(CopyIn{layout.region(0, rows, cols), {copy_buffer(spec), 0_B, size}, spec.unit == CoreKind::kAic});
    }
  }
}

std::int64_t bands_per_core(const CopySpec& spec) { return spec.sharing == Sharing::kPartitioned ? 1 : *spec.cores; }

void run_copy(const CopySpec& spec, std::int64_t core, InstructionSink& sink) {
  const std::int64_t cores = *spec.cores;
  const std::int64_t first_band = spec.sharing == Sharing::kSameOrder ? 0 : core;
  for (std::int64_t group = 0; group < spec.column_groups; ++group) {
    for (std::int64_t repeat = 0; repeat < spec.repeats; ++repeat) {
      for (std::int64_t band = 0; band < bands_per_core(spec); ++band) {
        copy_band(spec, even_share(spec.rows, (first_band + band) % cores, cores),
                  even_share(spec.cols, group, spec.column_groups), sink);
      }
    }
  }
  sink.emit(PipeBarrier{});
}

}  // namespace

Planned CopyOperator::plan(const Platform& chip, Findings& findings) const {
  CopySpec spec = this->spec();
  const std::int64_t available = spec.unit == CoreKind::kAic ? chip.aics : chip.aivs;
  const std::int64_t cores = spec.cores.value_or(std::min(available, spec.rows));
  spec.cores = cores;
  check_copy(spec, chip, available, findings.source());

  Workload workload{.tensors = {{"tensor", spec.rows, spec.cols, spec.dtype, spec.bypasses_l2}}};
  const int per_group = static_cast<int>(available) / chip.aics;
  for (int core = 0; core < cores; ++core) {
    workload.programs.push_back({{spec.unit, core, core / per_group, core % per_group},
                                 [spec, core, start_up = chip.cost("copy_start_up_cycles")](InstructionSink& sink) {
                                   sink.emit(ScalarWork{start_up, ScalarPurpose::kStartUp});
                                   run_copy(spec, core, sink);
                                 }});
  }
  const std::int64_t tiles = cores * ceil_div(ceil_div(spec.rows, cores), spec.tile_rows) * spec.column_groups *
                             ceil_div(ceil_div(spec.cols, spec.column_groups), spec.tile_cols);
  const double passes = static_cast<double>(spec.repeats) * static_cast<double>(bands_per_core(spec));
  workload.estimated_instructions = static_cast<std::int64_t>(std::min(static_cast<double>(tiles) * passes, 1e18));
  return {std::make_shared<const CopyOperator>(spec), std::move(workload)};
}

}  // namespace cubesim
