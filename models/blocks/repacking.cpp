#include "models/blocks/repacking.h"

#include "models/blocks/block_order.h"

namespace cubesim {

void repack(const RepackingPlan& plan, std::int64_t share, std::int64_t sharers, InstructionSink& sink,
            CoreResources& resources) {
  constexpr VectorFunction kMove = vector_function("adds");  // A strided copy within UB costs the same.
  const auto syncing = [&](Pipe from, Pipe to) {
    return [&sink, from, to, id = static_cast<std::uint8_t>(resources.flags(from, to))] {
      sink.emit(SetFlag{from, to, id});
      sink.emit(WaitFlag{from, to, id});
    };
  };
  const auto fetched = syncing(Pipe::kMte2, Pipe::kVector);
  const auto reordered = syncing(Pipe::kVector, Pipe::kMte3);
  const auto written = syncing(Pipe::kMte3, Pipe::kMte2);

  const std::int64_t down = ceil_div(plan.from.rows, plan.piece.rows);
  const std::int64_t across = ceil_div(plan.from.cols, plan.piece.columns);
  const Extent run = even_share(plan.batch * down * across, share, sharers);
  for (std::int64_t index = run.begin; index < run.begin + run.size; ++index) {
    const std::int64_t batch = index / (down * across);
    const Extent rows = Extent{0, plan.from.rows}.piece(index / across % down, plan.piece.rows);
    const Extent columns = Extent{0, plan.from.cols}.piece(index % across, plan.piece.columns);
    const GmRegion target = plan.to.region(batch, rows, columns);
    const LocalSpan as_read{Buffer::kUb, 0_B, target.size()};
    const LocalSpan in_strips{Buffer::kUb, plan.from.element * plan.piece.rows * plan.piece.columns, target.size()};
    sink.emit(ScalarWork{plan.per_piece});
    sink.emit(CopyIn{plan.from.region(batch, rows, columns), as_read});
    fetched();
    sink.emit(VectorOp{kMove, plan.dtype, in_strips, as_read});
    reordered();
    sink.emit(CopyOut{in_strips, target});
    written();
  }
}

}  // namespace cubesim
