#include "models/operators/vector/tile_worker.h"

#include <algorithm>
#include <utility>

namespace cubesim::vec {
namespace {

constexpr std::array kCopiedIn{Value::kInput, Value::kOtherInput, Value::kGamma, Value::kBeta};
constexpr std::array kCopiedOut{Value::kOutput, Value::kSecondOutput, Value::kStatisticOutput,
                                Value::kSecondStatisticOutput};
constexpr std::array kWorkedOn{Value::kX, Value::kOther, Value::kScratch, Value::kStatistic, Value::kSecondStatistic};
constexpr std::int64_t kGatheredStatistics = 256;

constexpr bool is_weight(Value value) { return value >= Value::kGamma && value <= Value::kWeight; }
constexpr bool is_in_slot(Value value) { return value <= Value::kSecondOutput; }
constexpr bool is_statistic_output(Value value) { return value >= Value::kStatisticOutput && value != Value::kNone; }

// A row's statistic fills a block, which an instruction can then repeat along the row.
Bytes bytes_of(Value value, DType dtype, const TileShape& shape) {
  if (is_per_element(value)) return size_of(dtype) * shape.elements();
  if (is_weight(value)) return size_of(dtype) * shape.length;
  return (shape.width == 0 && !is_statistic_output(value) ? kUbBlock : size_of(dtype)) * shape.statistics();
}

bool any_reads(std::span<const Step> steps, Value value) {
  return std::ranges::any_of(steps, [&](const Step& one) { return one.reads(value); });
}

}  // namespace

RingSize WorkerPlan::room_for(Value value) const {
  if (!recipe.uses[value]) return {};
  TileShape shape = largest;
  if (row_by_row && is_per_element(value) && !is_in_slot(value)) shape.count = 1;
  if (is_statistic_output(value)) shape = {std::max(largest.statistics(), kGatheredStatistics)};
  return {in_ub_blocks(bytes_of(value, recipe.types[value], shape)), is_in_slot(value) ? buffers : 1};
}

Bytes WorkerPlan::ub_needed() const {
  Bytes needed = room_for(Value::kStatistic).total();
  for (const Value value : kCopiedIn) needed += room_for(value).total();
  for (const Value value : kCopiedOut) needed += room_for(value).total();
  for (const Value value : kWorkedOn) needed += room_for(value).total();
  return needed;
}

TileWorker::TileWorker(const WorkerPlan& plan, InstructionSink& sink)
    : plan_(plan), sink_(sink), pipe_(sink, plan.has_registers) {
  CoreResources resources;
  for (const Value value : kCopiedIn)
    rings_[value].emplace(sink, resources, Buffer::kUb, plan.room_for(value), Pipe::kMte2, Pipe::kVector);
  for (const Value value : kCopiedOut)
    rings_[value].emplace(sink, resources, Buffer::kUb, plan.room_for(value), Pipe::kVector, Pipe::kMte3);
  const auto place = [&](Value value) {
    return LocalSpan{Buffer::kUb, resources.reserve(Buffer::kUb, plan.room_for(value).total())};
  };
  for (const Value value : kWorkedOn) places_[value] = place(value);
  places_[Value::kWeight] = places_[Value::kScratch];
  partial_ = place(Value::kStatistic);
}

void TileWorker::work(const Tile& tile, std::span<const Step> steps, std::span<const Step> closing) {
  sink_.emit(ScalarWork{plan_.per_tile});
  const GmRegion& other = tile.regions[Value::kOtherInput];
  const bool has_other =
      plan_.keeps_other && other == held_[Value::kOtherInput] && tile.shape.elements() <= held_other_elements_;
  if (!has_other) held_other_elements_ = tile.shape.elements();
  shape_ = tile.shape;
  for (const Value input : kCopiedIn) {
    const GmRegion& region = tile.regions[input];
    const bool is_held = is_weight(input) ? region == held_[input] : input == Value::kOtherInput && has_other;
    if (is_held || !any_reads(steps, input)) continue;
    if (is_weight(input) && held_[input].size() > 0_B) ring(input).release();
    held_[input] = region;
    places_[input] = ring(input).claim(bytes_of(input, plan_.recipe.types[input], shape_));
    sink_.emit(CopyIn{region, places_[input]});
    ring(input).publish();
  }

  const std::int64_t rounds = plan_.row_by_row ? std::exchange(shape_.count, 1) : 1;
  for (row_ = 0; row_ < rounds; ++row_) {
    for (std::size_t next = 0; next < steps.size();) {
      const Step& step = steps[next++];
      if (has_other && step.source == Value::kOtherInput) continue;
      if (row_ == 0 && is_in_slot(step.target))
        places_[step.target] =
            ring(step.target).claim(bytes_of(step.target, plan_.recipe.types[step.target], tile.shape));
      run(tile, step);
      if (row_ + 1 < rounds) continue;
      for (const Value input : {Value::kInput, Value::kOtherInput}) {
        if (step.reads(input) && !any_reads(steps.subspan(next), input)) ring(input).release();
      }
      if (is_in_slot(step.target)) store(step.target, places_[step.target], tile.regions[step.target]);
    }
  }
  row_ = 0;
  for (const Step& step : closing) run(tile, step);
}

void TileWorker::run(const Tile& tile, const Step& step) {
  if (step.reduces()) return reduce(tile, step);
  const auto& types = plan_.recipe.types;
  VectorOp op{step.function, types[step.target], span_of(step.target), span_of(step.source), span_of(step.second)};
  if (is_statistic_output(step.target)) {
    GmRegion region = tile.regions[step.target];
    if (plan_.row_by_row) {
      region.row_bytes = region.stride = op.target.size;
      region.offset += op.target.size * row_;
    }
    op.target = room_in_output(step.target, region);
  }
  if (is_statistic(step.target)) {
    op.repeats = static_cast<std::int32_t>(
        ceil_div((size_of(types[step.source]) * shape_.statistics()).count, kRepeatBytes.count));
  } else if (step.second != Value::kNone && !is_per_element(step.second)) {
    if (is_statistic(step.second)) spread(step.second);
    op.repeats = repeats_by_rows();
  }
  pipe_.run(op);
}

// Rows are folded to one repeat each, which one instruction then reduces. Columns need only the folding.
void TileWorker::reduce(const Tile& tile, const Step& step) {
  constexpr VectorFunction kAdd = vector_function("add"), kSum = vector_function("whole_reduce_sum"),
                           kMax = vector_function("whole_reduce_max");
  const DType dtype = plan_.recipe.types[step.target];
  const LocalSpan statistic = span_of(step.target);
  const LocalSpan result = tile.continues ? part_of(partial_, 0_B, statistic.size) : statistic;
  LocalSpan source = span_of(step.source);
  if (shape_.width > 0) {
    pipe_.run({step.function, dtype, result, source, source, repeats_by_rows()});
  } else {
    const auto rows = static_cast<std::int32_t>(shape_.count);
    if (repeats_by_rows() > rows) {
      const LocalSpan folded = part_of(places_[Value::kScratch], 0_B, kRepeatBytes * rows);
      pipe_.run({step.function, dtype, folded, source, source, repeats_by_rows() - rows});
      source = folded;
    }
    pipe_.run({step.function == kAdd ? kSum : kMax, dtype, result, source, {}, rows});
  }
  if (tile.continues) pipe_.run({step.function, dtype, statistic, statistic, result});
  is_spread_[step.target] = false;
}

// Makes a statistic ready for use on the elements.
void TileWorker::spread(Value statistic) {
  constexpr VectorFunction kBrcb = vector_function("brcb");
  if (std::exchange(is_spread_[statistic], true) || shape_.width > 0 || plan_.has_registers) return;
  if (!plan_.row_by_row)
    return pipe_.run({kBrcb, plan_.recipe.types[statistic], span_of(statistic), span_of(statistic)});
  sink_.emit(SetFlag{Pipe::kVector, Pipe::kScalar});
  sink_.emit(WaitFlag{Pipe::kVector, Pipe::kScalar});
}

LocalSpan TileWorker::room_in_output(Value output, const GmRegion& region) {
  Gathered& gathered = gathered_[output];
  const Bytes room = plan_.room_for(output).slot;
  const Bytes used = gathered.region.size();
  if (gathered.region.offset + used != region.offset || used + region.size() > room) flush(output);
  if (gathered.region.size() == 0_B) gathered = {ring(output).claim(0_B), {region.tensor, 1, region.offset}};
  const LocalSpan place = part_of(gathered.slot, gathered.slot.size, region.size());
  gathered.region.stride = gathered.region.row_bytes = gathered.slot.size += region.size();
  return place;
}

void TileWorker::flush(Value output) {
  const Gathered gathered = std::exchange(gathered_[output], {});
  if (gathered.region.size() > 0_B) store(output, gathered.slot, gathered.region);
}

void TileWorker::store(Value output, const LocalSpan& slot, const GmRegion& region) {
  ring(output).publish();
  sink_.emit(CopyOut{slot, region});
  ring(output).release();
}

void TileWorker::finish() {
  for (const Value output : kCopiedOut) flush(output);
  for (const Value input : kCopiedIn) ring(input).finish();
  for (const Value output : kCopiedOut) ring(output).finish();
}

LocalSpan TileWorker::span_of(Value value) const {
  if (value == Value::kNone) return {};
  const Bytes size = bytes_of(value, plan_.recipe.types[value], shape_);
  return part_of(places_[value], is_in_slot(value) ? size * row_ : 0_B, size);
}

// No repeat spans two rows of UB.
std::int32_t TileWorker::repeats_by_rows() const {
  const std::int64_t row = shape_.width > 0 ? shape_.width : shape_.length;
  const Bytes row_bytes = size_of(plan_.recipe.types[Value::kX]) * row;
  return static_cast<std::int32_t>(shape_.elements() / row * ceil_div(row_bytes.count, kRepeatBytes.count));
}

}  // namespace cubesim::vec
