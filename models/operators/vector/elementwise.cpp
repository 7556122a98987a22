// Element-wise operators and swiglu. A tile is whole inner axes and a part of the next.
#include <algorithm>

#include "models/operators/vector/tile_worker.h"

namespace cubesim::vec {
namespace {

// Neighbouring axes of the result along which the inputs behave alike.
struct MergedAxis {
  std::int64_t size = 1;
  std::array<bool, 2> in_input{true, true};
};

std::vector<MergedAxis> merged_axes(const VectorSpec& spec) {
  if (spec.op == VectorOperation::kSwiglu) return {{spec.shape.back() / 2}, {product(spec.shape) / spec.shape.back()}};
  const Sizes other = spec.other.value_or(spec.shape);
  std::vector<MergedAxis> axes;
  for (std::size_t back = 1; back <= std::max(other.size(), spec.shape.size()); ++back) {
    const auto size_in = [&](const Sizes& shape) { return back <= shape.size() ? shape[shape.size() - back] : 1; };
    const MergedAxis axis{std::max(size_in(spec.shape), size_in(other)), {size_in(spec.shape) > 1, size_in(other) > 1}};
    if (axis.size == 1) continue;
    if (axes.empty() || axes.back().in_input != axis.in_input) axes.push_back({1, axis.in_input});
    axes.back().size *= axis.size;
  }
  axes.resize(std::max<std::size_t>(1, axes.size()));
  return axes;
}

// The cores share units: the places along the axis that is cut, and along those outside it.
class ElementwiseCut {
 public:
  explicit ElementwiseCut(const VectorSpec& spec)
      : axes_(merged_axes(spec)), halves_(spec.op == VectorOperation::kSwiglu) {
    for (const MergedAxis& axis : axes_) elements_ *= axis.size;
    // Half a row of swiglu starts on a block of UB.
    padded_row_ = halves_ ? round_up(axes_[0].size, c0_of(spec.dtype)) : axes_[0].size;
  }

  void set_tile(std::int64_t tile) {
    cut_ = 0;
    unit_ = padded_unit_ = 1;
    for (std::int64_t whole = padded_row_; cut_ + 1 < axes_.size() && whole <= tile; whole *= axes_[cut_].size) {
      unit_ *= axes_[cut_++].size;
      padded_unit_ = whole;
    }
    run_ = tile / padded_unit_;
    if (cut_ == 0 && run_ >= kRepeatBytes.count) run_ -= run_ % (kRepeatBytes.count / 2);
    run_ = std::min(run_, axes_[cut_].size);
  }

  [[nodiscard]] std::int64_t elements() const { return elements_; }
  [[nodiscard]] bool is_flat() const { return axes_.size() == 1; }
  [[nodiscard]] bool repeats(std::size_t input) const {
    return std::ranges::any_of(axes_, [&](const MergedAxis& axis) { return !axis.in_input.at(input); });
  }
  [[nodiscard]] std::int64_t units() const { return elements_ / unit_; }
  [[nodiscard]] std::int64_t share(std::int64_t cores) const {
    return round_up(ceil_div(units(), cores), cut_ == 0 ? 512 : 1);
  }
  [[nodiscard]] TileShape shape(std::int64_t units) const { return {1, units * padded_unit_}; }
  [[nodiscard]] std::int64_t run_from(std::int64_t unit) const {
    return std::min(run_, axes_[cut_].size - unit % axes_[cut_].size);
  }

  [[nodiscard]] GmRegion output_region(TensorId tensor, DType dtype, Extent units) const {
    return flat_region(tensor, dtype, units.begin * unit_, units.size * unit_);
  }

  [[nodiscard]] GmRegion input_region(std::size_t input, TensorId tensor, DType dtype, Extent units) const {
    if (halves_) {
      const std::int64_t half = axes_[0].size;
      const std::int64_t first = units.begin * unit_;
      const std::int64_t offset = first + (first / half + static_cast<std::int64_t>(input)) * half;
      return strided_region(tensor, dtype, offset, cut_ == 0 ? 1 : units.size, cut_ == 0 ? units.size : half, 2 * half);
    }
    std::int64_t first = 0, count = 1, stride = 1;
    std::int64_t place = units.begin * unit_;
    for (std::size_t axis = 0; axis < axes_.size(); place /= axes_[axis++].size) {
      if (!axes_[axis].in_input.at(input)) continue;
      first += place % axes_[axis].size * stride;
      stride *= axes_[axis].size;
      if (axis <= cut_) count *= axis < cut_ ? axes_[axis].size : units.size;
    }
    return flat_region(tensor, dtype, first, count);
  }

 private:
  std::vector<MergedAxis> axes_;  // The last axis first.
  bool halves_;
  std::int64_t elements_ = 1;
  std::int64_t padded_row_ = 1;
  std::size_t cut_ = 0;
  std::int64_t unit_ = 1, padded_unit_ = 1;  // Elements of the result, in GM and in UB.
  std::int64_t run_ = 1;                     // Units in a tile.
};

// The library gives every buffer the size of the widest, and cuts a small broadcast finely enough to use the cores.
std::int64_t library_tile(const WorkerPlan& worker, const ElementwiseCut& cut, const Chip& chip) {
  std::int64_t buffers = 0;
  Bytes widest;
  for (Value value{}; is_per_element(value); value = static_cast<Value>(static_cast<int>(value) + 1)) {
    if (!worker.recipe.uses[value]) continue;
    buffers += worker.room_for(value).slots;
    widest = std::max(widest, size_of(worker.recipe.types[value]));
  }
  const std::int64_t tile =
      chip.buffer_size[Buffer::kUb].count / buffers / kRepeatBytes.count * kRepeatBytes.count / widest.count;
  return cut.is_flat() ? tile : std::min(tile, std::max<std::int64_t>(512, 2 * cut.elements() / chip.aivs));
}

}  // namespace

Kernel elementwise_kernel(const Request& request) {
  const VectorSpec& spec = request.spec;
  const Platform& chip = request.chip;
  const bool is_swiglu = spec.op == VectorOperation::kSwiglu;
  ElementwiseCut cut(spec);
  WorkerPlan worker{.recipe = recipe_for(spec, {chip.has_vector_registers, cut.repeats(0), cut.repeats(1)}),
                    .buffers = spec.buffers.value_or(2),
                    .has_registers = chip.has_vector_registers,
                    .keeps_other = cut.repeats(1),
                    .per_tile = chip.cost("vector_op_tile_cycles")};
  const auto ub_for = [&](std::int64_t tile) {
    cut.set_tile(tile);
    worker.largest = cut.shape(cut.run_from(0));
    return worker.ub_needed();
  };
  Kernel kernel{.tile = fitting_tile(request, library_tile(worker, cut, chip), ub_for),
                .buffers = worker.buffers,
                .start_up = chip.cost(is_swiglu ? "vector_op_rows_start_up_cycles" : "vector_op_start_up_cycles")};
  ub_for(kernel.tile);

  const PerValue<DType> types = worker.recipe.types;
  const bool bypasses = spec.bypasses_l2 == true;
  const TensorId x = kernel.add_tensor("x", product(spec.shape), spec.dtype, bypasses && !cut.repeats(0));
  const TensorId other = has_second_input(spec.op)
                             ? kernel.add_tensor("other", product(spec.other.value_or(spec.shape)),
                                                 types[Value::kOtherInput], bypasses && !cut.repeats(1))
                             : x;
  const TensorId y = kernel.add_tensor("y", cut.elements(), types[Value::kOutput]);

  const Bytes narrowest = std::min(size_of(spec.dtype), size_of(types[Value::kOutput]));
  const std::int64_t share = cut.share(cores_for(request, narrowest * cut.elements()));
  kernel.cores = ceil_div(cut.units(), share);
  kernel.tiles = static_cast<double>(ceil_div(cut.units(), cut.run_from(0)));
  kernel.program = [=](std::int64_t core, InstructionSink& sink) {
    TileWorker aiv(worker, sink);
    const Extent own = Extent{0, cut.units()}.piece(core, share);
    for (Extent units{own.begin}; units.begin < own.begin + own.size; units.begin += units.size) {
      units.size = std::min(cut.run_from(units.begin), own.begin + own.size - units.begin);
      Tile tile{cut.shape(units.size)};
      tile.regions[Value::kInput] = cut.input_region(0, x, types[Value::kInput], units);
      tile.regions[Value::kOtherInput] = cut.input_region(1, other, types[Value::kOtherInput], units);
      tile.regions[Value::kOutput] = cut.output_region(y, types[Value::kOutput], units);
      aiv.work(tile, worker.recipe.steps);
    }
    aiv.finish();
  };
  return kernel;
}

}  // namespace cubesim::vec
