// Reductions, softmax, the norms and dynamic_quant. A tile holds the whole axis if that fits, and else a piece of it.
#include <algorithm>

#include "models/operators/vector/tile_worker.h"

namespace cubesim::vec {
namespace {

constexpr Bytes kNarrowestBand = 128_B;
constexpr Bytes kUsualBand = 512_B;
constexpr std::int64_t kLongestMergedRow = 2000;  // Without registers, a norm takes longer rows one at a time.

// One pass of all cores over a tensor. They share units: a band of columns, at one outer place, in one part of the
// axis.
struct AxisStage {
  AroundAxis axes;
  WorkerPlan worker;
  PerValue<TensorId> tensors{};
  std::int64_t alignment = 1;  // Elements in a block of UB.
  bool turns_rows = false;
  std::int64_t count = 1, piece = 1, band = 1;  // A tile's size outside, along and inside the axis.
  std::int64_t parts = 1;

  [[nodiscard]] std::int64_t bands() const { return ceil_div(axes.inner, band); }
  [[nodiscard]] std::int64_t units() const { return axes.outer * parts * bands(); }
  [[nodiscard]] std::int64_t part_length() const { return ceil_div(axes.length, parts); }

  [[nodiscard]] TileShape shape(std::int64_t outers, std::int64_t length, std::int64_t columns) const {
    if (turns_rows) return {1, length, round_up(outers, alignment)};
    if (axes.inner == 1) return {outers, round_up(length, alignment)};
    return {outers, length, round_up(columns, alignment)};
  }

  void set_tile(std::int64_t tile, std::int64_t aivs);
  void run(Extent own, InstructionSink& sink) const;
  [[nodiscard]] Tile tile_at(std::int64_t unit, std::int64_t outers, Extent along) const;
};

void AxisStage::set_tile(std::int64_t tile, std::int64_t aivs) {
  const Bytes element = size_of(worker.recipe.types[Value::kInput]);
  const std::int64_t narrowest = std::min(axes.inner, kNarrowestBand.count / element.count);
  const std::int64_t for_all_cores = round_up(ceil_div(axes.inner, ceil_div(aivs, axes.outer)), narrowest);
  band = std::min(axes.inner, tile / axes.length);
  if (band < narrowest) band = std::min({axes.inner, kUsualBand.count / element.count, tile});
  if (band < axes.inner && band > narrowest) band -= band % narrowest;
  band = std::min(band, for_all_cores);
  piece = ceil_div(axes.length, ceil_div(axes.length, tile / band));
  if (const std::int64_t aligned = round_up(piece, alignment); piece < axes.length && aligned * band <= tile)
    piece = aligned;
  count = band == axes.inner && piece >= axes.length ? std::min(axes.outer, tile / (axes.length * band)) : 1;
  worker.largest = shape(count, piece, band);
}

Tile AxisStage::tile_at(std::int64_t unit, std::int64_t outers, Extent along) const {
  const Extent columns = Extent{0, axes.inner}.piece(unit % bands(), band);
  const std::int64_t first = (unit / bands() / parts * axes.length + along.begin) * axes.inner + columns.begin;
  const auto& types = worker.recipe.types;
  Tile tile{shape(outers, along.size, columns.size)};
  for (const Value value : {Value::kInput, Value::kOtherInput, Value::kOutput, Value::kSecondOutput})
    tile.regions[value] =
        strided_region(tensors[value], types[value], first, outers * along.size, columns.size, axes.inner);
  for (const Value value : {Value::kGamma, Value::kBeta})
    tile.regions[value] = flat_region(tensors[value], types[value], along.begin, along.size);
  for (const Value value : {Value::kStatisticOutput, Value::kSecondStatisticOutput}) {
    tile.regions[value] =
        flat_region(tensors[value], types[value], unit / bands() * axes.inner + columns.begin, outers * columns.size);
  }
  return tile;
}

void AxisStage::run(Extent own, InstructionSink& sink) const {
  TileWorker aiv(worker, sink);
  const std::vector<Sweep> sweeps =
      piece < axes.length ? worker.recipe.sweeps() : std::vector<Sweep>{{worker.recipe.steps}};
  for (std::int64_t done = 0; done < own.size; done += count) {
    const Extent units = own.piece(done / count, count);
    const Extent part = Extent{0, axes.length}.piece(units.begin / bands() % parts, part_length());
    const std::int64_t pieces = ceil_div(part.size, piece);
    for (const Sweep& sweep : sweeps) {
      for (std::int64_t next = 0; next < pieces; ++next) {
        Tile tile = tile_at(units.begin, units.size, part.piece(next, piece));
        tile.continues = next > 0;
        aiv.work(tile, sweep.steps, next + 1 == pieces ? sweep.closing : std::span<const Step>{});
      }
    }
  }
  aiv.finish();
}

AxisStage stage_for(const VectorSpec& spec, const AroundAxis& axes, const Platform& chip) {
  using Op = VectorOperation;
  const bool has_registers = chip.has_vector_registers;
  const bool has_rows = axes.inner == 1;
  const bool is_rms = spec.op == Op::kRmsNorm || spec.op == Op::kAddRmsNorm;
  const bool one_at_a_time = !has_registers && has_rows && is_rms && axes.length > kLongestMergedRow;
  AxisStage stage{axes};
  stage.alignment = std::max(c0_of(spec.dtype), c0_of(spec.out_dtype.value()));
  stage.turns_rows = has_rows && spec.tile.value_or(axes.length) >= axes.length &&
                     ((spec.op == Op::kSoftmax && axes.length <= 16) ||
                      (spec.op == Op::kLayerNorm && axes.length <= 64 && axes.length % stage.alignment != 0));
  stage.worker = {
      .recipe = recipe_for(spec, {.has_registers = has_registers, .turns_rows = stage.turns_rows}),
      .buffers = spec.buffers.value_or(one_at_a_time || (spec.op == Op::kSoftmax && !has_registers) ? 1 : 2),
      .has_registers = has_registers,
      .row_by_row = one_at_a_time || (!has_registers && has_rows && spec.op == Op::kDynamicQuant),
      .per_tile = chip.cost("vector_op_tile_cycles")};
  return stage;
}

std::int64_t choose_tile(AxisStage& stage, const Request& request) {
  const Bytes element = size_of(request.spec.dtype);
  std::int64_t usual =
      (only_reduces(request.spec.op) ? 64_KiB : request.chip.buffer_size[Buffer::kUb]).count / element.count;
  if (stage.worker.row_by_row && stage.worker.buffers == 1) usual = std::min(usual, stage.axes.length);
  const auto ub_for = [&](std::int64_t tile) {
    stage.set_tile(tile, request.chip.aivs);
    return stage.worker.ub_needed();
  };
  const std::int64_t tile = fitting_tile(request, usual, ub_for);
  ub_for(tile);
  // What a tile really holds is the plainer figure, where it gives the same cut.
  AxisStage same = stage;
  const std::int64_t held = stage.count * stage.piece * stage.band;
  same.set_tile(held, request.chip.aivs);
  return !request.spec.tile && same.count == stage.count && same.piece == stage.piece && same.band == stage.band ? held
                                                                                                                 : tile;
}

void add_tensors(const VectorSpec& spec, AxisStage& stage, Kernel& kernel) {
  const auto [outer, length, inner] = stage.axes;
  const Recipe& recipe = stage.worker.recipe;
  const bool bypasses = spec.bypasses_l2 == true && (stage.piece >= length || only_reduces(spec.op));
  const auto add = [&](Value value, const char* name, std::int64_t elements, bool bypassing = false) {
    if (recipe.uses[value]) stage.tensors[value] = kernel.add_tensor(name, elements, recipe.types[value], bypassing);
  };
  add(Value::kInput, "x", outer * length * inner, bypasses);
  add(Value::kOtherInput, "other", outer * length * inner, bypasses);
  add(Value::kGamma, "gamma", length);
  add(Value::kBeta, "beta", length);
  add(Value::kOutput, "y", outer * length * inner);
  add(Value::kSecondOutput, "sum", outer * length * inner);
  const char* statistic = spec.op == VectorOperation::kDynamicQuant ? "scale" : "rstd";
  if (spec.op == VectorOperation::kLayerNorm) statistic = "mean";
  add(Value::kStatisticOutput, only_reduces(spec.op) ? "y" : statistic, outer * inner);
  add(Value::kSecondStatisticOutput, "rstd", outer * inner);
}

// The first stage leaves a result for each part of the axis in a workspace, and the second reduces those.
AxisStage split_reduction(const Request& request, AxisStage& first, Kernel& kernel) {
  VectorSpec of_parts = request.spec;
  of_parts.dtype = first.worker.recipe.types[Value::kStatistic];
  of_parts.tile.reset();
  AxisStage second = stage_for(of_parts, {first.axes.outer, first.parts, first.axes.inner}, request.chip);
  choose_tile(second, {of_parts, request.chip, request.source});
  second.tensors[Value::kStatisticOutput] = first.tensors[Value::kStatisticOutput];
  second.tensors[Value::kInput] = first.tensors[Value::kStatisticOutput] =
      kernel.add_tensor("workspace", first.axes.outer * first.parts * first.axes.inner, of_parts.dtype);
  first.worker.recipe.types[Value::kStatisticOutput] = of_parts.dtype;
  return second;
}

}  // namespace

Kernel axis_kernel(const Request& request) {
  const VectorSpec& spec = request.spec;
  AxisStage stage = stage_for(spec, around_axis(spec), request.chip);
  // A split may yet widen what the first stage writes.
  const DType statistic = stage.worker.recipe.types[Value::kStatisticOutput];
  stage.worker.recipe.types[Value::kStatisticOutput] = DType::kFp32;
  Kernel kernel{.tile = choose_tile(stage, request),
                .buffers = stage.worker.buffers,
                .start_up = request.chip.cost("vector_op_rows_start_up_cycles")};
  stage.worker.recipe.types[Value::kStatisticOutput] = statistic;
  add_tensors(spec, stage, kernel);

  const std::int64_t cores = spec.cores.value_or(request.chip.aivs);
  const std::int64_t pieces = ceil_div(stage.axes.length, stage.piece);
  if (only_reduces(spec.op)) {
    const std::int64_t parts = std::clamp<std::int64_t>(cores / stage.units(), 1, pieces);
    stage.parts = ceil_div(stage.axes.length, ceil_div(stage.axes.length, parts));
  }
  std::optional<AxisStage> second;
  if (stage.parts > 1) second = split_reduction(request, stage, kernel);
  const std::int64_t used = kernel.cores = ceil_div(stage.units(), ceil_div(stage.units(), cores));
  kernel.tiles = static_cast<double>(stage.units()) / static_cast<double>(stage.worker.row_by_row ? 1 : stage.count) *
                 static_cast<double>(ceil_div(pieces, stage.parts));
  kernel.program = [=](std::int64_t core, InstructionSink& sink) {
    const auto run = [&](const AxisStage& one) {
      one.run(Extent{0, one.units()}.piece(core, ceil_div(one.units(), used)), sink);
    };
    run(stage);
    if (!second) return;
    sync_all_aivs(sink);
    run(*second);
  };
  return kernel;
}

}  // namespace cubesim::vec
