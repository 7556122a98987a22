// Transposes and copies. A tile is a box that is long both where the input and where the output is contiguous.
#include <algorithm>

#include "models/blocks/buffer_ring.h"
#include "models/blocks/vector_pipe.h"
#include "models/operators/vector/kernel.h"

namespace cubesim::vec {
namespace {

constexpr std::int64_t kShortestCopiedRow = 32;  // A last axis that stays, and is this long, needs only copies.

// Axes that are neighbours in both the input and the output.
struct MovedAxis {
  std::int64_t size = 1;
  std::int64_t input_stride = 1, output_stride = 1;
  std::int64_t tile = 1;
};

// The input or the output.
struct Side {
  TensorId tensor = 0;
  std::int64_t MovedAxis::*stride = nullptr;
  std::vector<std::size_t> order;  // Of the axes in UB, the contiguous one first.
};
using Box = std::vector<Extent>;

// In the output's order, its last axis first.
std::vector<MovedAxis> moved_axes(const VectorSpec& spec) {
  if (!spec.perm) return {{product(spec.shape)}};
  std::vector<MovedAxis> axes;
  std::int64_t output_stride = 1;
  for (auto from = spec.perm->rbegin(); from != spec.perm->rend(); ++from) {
    const std::span rest = std::span(spec.shape).subspan(static_cast<std::size_t>(*from));
    const std::int64_t stride = product(rest.subspan(1));
    if (rest[0] == 1) continue;
    if (axes.empty() || axes.back().input_stride * axes.back().size != stride)
      axes.push_back({1, stride, output_stride});
    axes.back().size *= rest[0];
    output_stride *= rest[0];
  }
  axes.resize(std::max<std::size_t>(1, axes.size()));
  return axes;
}

class Mover {
 public:
  Mover(const VectorSpec& spec, const Platform& chip)
      : axes_(moved_axes(spec)),
        dtype_(spec.dtype),
        buffers_(spec.buffers.value_or(2)),
        turns_(axes_.size() > 1 && (axes_[0].input_stride != 1 || axes_[0].size < kShortestCopiedRow)),
        has_registers_(chip.has_vector_registers),
        per_tile_(chip.cost("vector_op_tile_cycles")),
        read_{0, &MovedAxis::input_stride, std::vector<std::size_t>(axes_.size())},
        written_{1, &MovedAxis::output_stride} {
    std::iota(read_.order.begin(), read_.order.end(), 0);
    written_.order = read_.order;
    if (turns_) std::ranges::sort(read_.order, {}, [&](std::size_t axis) { return axes_[axis].input_stride; });
  }

  [[nodiscard]] bool is_flat() const { return axes_.size() == 1; }
  [[nodiscard]] std::int64_t slots() const { return buffers_ * (turns_ ? 2 : 1); }
  [[nodiscard]] Bytes slot() const { return std::max(bytes_in_ub(box_at(0), read_), bytes_in_ub(box_at(0), written_)); }

  [[nodiscard]] std::int64_t tiles() const {
    std::int64_t count = 1;
    for (const MovedAxis& axis : axes_) count *= ceil_div(axis.size, axis.tile);
    return count;
  }

  // Doubles the side whose contiguous run is shorter, while there is room.
  void set_tile(std::int64_t elements) {
    for (MovedAxis& axis : axes_) axis.tile = 1;
    if (is_flat()) axes_[0].tile = std::min(elements, axes_[0].size);
    for (std::int64_t volume = axes_[0].tile;;) {
      const auto& order = (row_of(box_at(0), read_) < row_of(box_at(0), written_) ? read_ : written_).order;
      const auto next =
          std::ranges::find_if(order, [&](std::size_t axis) { return axes_[axis].tile < axes_[axis].size; });
      if (next == order.end()) return;
      MovedAxis& axis = axes_[*next];
      const std::int64_t longer = std::min(axis.size, 2 * axis.tile);
      volume = volume / axis.tile * longer;
      if (volume > elements) return;
      axis.tile = longer;
    }
  }

  void run(Extent own, InstructionSink& sink) const {
    constexpr VectorFunction kTranspose = vector_function("transpose");
    CoreResources resources;
    const RingSize size{slot(), buffers_};
    BufferRing in(sink, resources, Buffer::kUb, size, Pipe::kMte2, turns_ ? Pipe::kVector : Pipe::kMte3);
    BufferRing out(sink, resources, Buffer::kUb, turns_ ? size : RingSize{}, Pipe::kVector, Pipe::kMte3);
    VectorPipe pipe(sink, has_registers_);
    for (std::int64_t index = own.begin; index < own.begin + own.size; ++index) {
      sink.emit(ScalarWork{per_tile_});
      const Box box = box_at(index);
      LocalSpan tile = in.claim(bytes_in_ub(box, read_));
      for_each_copy(box, read_, tile, [&](const GmRegion& gm, const LocalSpan& ub) { sink.emit(CopyIn{gm, ub}); });
      in.publish();
      if (turns_) {
        const LocalSpan turned = out.claim(bytes_in_ub(box, written_));
        pipe.run({kTranspose, dtype_, turned, tile});
        in.release();
        out.publish();
        tile = turned;
      }
      for_each_copy(box, written_, tile, [&](const GmRegion& gm, const LocalSpan& ub) { sink.emit(CopyOut{ub, gm}); });
      (turns_ ? out : in).release();
    }
    in.finish();
    out.finish();
  }

 private:
  // How many of a side's first axes make one row. Without the vector unit, the output keeps the input's rows.
  [[nodiscard]] std::size_t joined(const Side& side) const {
    std::size_t count = 1;
    while (turns_ && count < axes_.size() && axes_[side.order[count - 1]].tile == axes_[side.order[count - 1]].size)
      ++count;
    return count;
  }

  [[nodiscard]] std::int64_t row_of(const Box& box, const Side& side) const {
    const std::size_t last = side.order[joined(side) - 1];
    return axes_[last].*side.stride * box[last].size;
  }

  [[nodiscard]] Bytes bytes_in_ub(const Box& box, const Side& side) const {
    Bytes size = in_ub_blocks(size_of(dtype_) * row_of(box, side));
    for (std::size_t place = joined(side); place < axes_.size(); ++place) size = size * box[side.order[place]].size;
    return size;
  }

  // A copy moves the rows along the next axis, and any further axes take a copy for each place.
  template <typename Copy>
  void for_each_copy(const Box& box, const Side& side, const LocalSpan& tile, Copy copy) const {
    const std::int64_t row = row_of(box, side);
    const auto outer = std::span(side.order).subspan(joined(side));
    const std::int64_t rows = outer.empty() ? 1 : box[outer[0]].size;
    const std::int64_t pitch = outer.empty() ? row : axes_[outer[0]].*side.stride;
    const Bytes size = in_ub_blocks(size_of(dtype_) * row) * rows;
    std::int64_t corner = 0;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) corner += axes_[axis].*side.stride * box[axis].begin;
    for (std::int64_t index = 0; size * index < tile.size; ++index) {
      std::int64_t first = corner;
      std::int64_t rest = index;
      for (std::size_t place = 1; place < outer.size(); rest /= box[outer[place++]].size)
        first += axes_[outer[place]].*side.stride * (rest % box[outer[place]].size);
      copy(strided_region(side.tensor, dtype_, first, rows, row, pitch), part_of(tile, size * index, size));
    }
  }

  [[nodiscard]] Box box_at(std::int64_t index) const {
    Box box;
    for (const MovedAxis& axis : axes_) {
      box.push_back(Extent{0, axis.size}.piece(index % ceil_div(axis.size, axis.tile), axis.tile));
      index /= ceil_div(axis.size, axis.tile);
    }
    return box;
  }

  std::vector<MovedAxis> axes_;
  DType dtype_;
  std::int64_t buffers_;
  bool turns_;  // The vector unit reorders each tile.
  bool has_registers_;
  Cycles per_tile_;
  Side read_, written_;
};

}  // namespace

Kernel moving_kernel(const Request& request) {
  const VectorSpec& spec = request.spec;
  const Platform& chip = request.chip;
  const std::int64_t elements = product(spec.shape);
  const Bytes element = size_of(spec.dtype);
  Mover mover(spec, chip);
  const auto ub_for = [&](std::int64_t tile) {
    mover.set_tile(tile);
    return mover.slot() * mover.slots();
  };
  const std::int64_t cores = cores_for(request, element * elements);
  // Each core has as many equal tiles as UB makes it need.
  const std::int64_t most =
      std::max<std::int64_t>(1, chip.buffer_size[Buffer::kUb].count / mover.slots() / element.count);
  const std::int64_t usual = round_up(ceil_div(elements, cores * ceil_div(elements, cores * most)), 512);
  Kernel kernel{
      .tile = fitting_tile(request, usual, ub_for),
      .buffers = spec.buffers.value_or(2),
      .start_up = chip.cost(mover.is_flat() ? "vector_op_start_up_cycles" : "vector_op_rows_start_up_cycles")};
  ub_for(kernel.tile);
  kernel.add_tensor("x", elements, spec.dtype, spec.bypasses_l2 == true);
  kernel.add_tensor("y", elements, spec.dtype);
  const std::int64_t share = ceil_div(mover.tiles(), cores);
  kernel.cores = ceil_div(mover.tiles(), share);
  kernel.tiles = static_cast<double>(mover.tiles());
  kernel.program = [=](std::int64_t core, InstructionSink& sink) {
    mover.run(Extent{0, mover.tiles()}.piece(core, share), sink);
  };
  return kernel;
}

}  // namespace cubesim::vec
