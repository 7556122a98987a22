#include "models/blocks/mmad/input_path.h"

namespace cubesim {

std::int64_t fractal_row_load_count(const TileLoad& load) {
  const TilingProblem& problem = load.plan.problem;
  const std::int64_t c0 = c0_of(problem.dtype());
  const bool is_transposing = !problem.rows_run_along_k(load.axis);
  if (load.plan.has_tile_loads) return 1;
  if (load.axis == Axis::kN && !is_transposing)
    return round_up(load.outer, kFractalRows) < load.plan.tiling.base.n ? ceil_div(load.k, c0) : 1;
  if (c0 < kFractalRows) return 1;
  return ceil_div(load.axis == Axis::kM ? load.outer : load.k, is_transposing ? c0 : kFractalRows);
}

InputPath::InputPath(const MmadPlan& plan, Axis axis, InstructionSink& sink, CoreResources& resources, InputFeed* feed)
    : plan_(plan),
      sink_(sink),
      feed_(feed),
      axis_(axis),
      gm_(plan.inputs[axis]),
      rows_along_k_(plan.problem.rows_run_along_k(axis)),
      copies_row_by_row_(plan.copies_row_by_row(axis)),
      l0_(axis == Axis::kM ? Buffer::kL0A : Buffer::kL0B),
      l0_half_(gm_.bytes(along(plan.tiling.base, axis)) * plan.tiling.base.k),
      l1_tile_(l1_tile_bytes(plan.problem, plan.tiling.base, axis)),
      l0_begin_(resources.reserve(l0_, l0_half_ * plan.tiling.inputs[axis].l0_buffers)),
      l1_begin_(resources.reserve(Buffer::kL1, l1_tile_ * plan.tiling.inputs[axis].depth)),
      first_slot_flag_(resources.flags(Pipe::kMte2, Pipe::kMte1, 2)) {}

void InputPath::begin_tile(Extent outer, std::int64_t last_k, LoadCountRule rule) {
  const bool same_shape = outer.size == outer_.size && last_k == last_k_;
  outer_ = outer;
  last_k_ = last_k;
  if (same_shape) return;
  full_step_ = load_shape(plan_.tiling.base.k, rule);
  last_step_ = load_shape(last_k, rule);
}

InputPath::LoadShape InputPath::load_shape(std::int64_t k, LoadCountRule rule) const {
  const std::int64_t fractals = ceil_div(outer_.size, kFractalRows) * strips_to(k);
  return {kFractalBytes * fractals, kFractalBytes * ceil_div(fractals, rule({plan_, axis_, outer_.size, k}))};
}

void InputPath::copy_rows(const GmRegion& source, const LocalSpan& target) const {
  sink_.emit_rows({source, target, true}, kStripRow);
}

}  // namespace cubesim
