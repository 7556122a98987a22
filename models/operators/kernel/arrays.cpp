#include "models/operators/kernel/arrays.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace cubesim::kernel {
namespace {

constexpr int kOccupantsListed = 20;

struct Interval {
  Integer first = 0;
  Integer count = 0;
};

std::string shape_text(const Array& array) {
  std::string text;
  for (const Integer extent : array.shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return fmt::format("{}[{}] (line {})", array.name, text, array.spot.line);
}

Interval interval_at(const Place& place, std::size_t dimension, Variables variables) {
  const Subscript& subscript = place.subscripts[dimension];
  const Integer first = evaluate(subscript.first, variables);
  const Integer second = evaluate(subscript.second, variables);
  const Integer end = subscript.counted ? checked_sum(first, second, place.spot) : second;
  if (first >= 0 && first < end && end <= place.array->shape[dimension]) return {first, end - first};
  const std::string range = subscript.counted && second == 1 ? std::to_string(first) : fmt::format("{}:{}", first, end);
  throw BoundsError(place.spot, fmt::format("{} in dimension {} {} {}", range, dimension + 1,
                                            first < end ? "is outside" : "names nothing of", shape_text(*place.array)));
}

std::int32_t row_count(Integer rows, Spot spot) {
  if (rows >= 1 && rows <= std::numeric_limits<std::int32_t>::max()) return static_cast<std::int32_t>(rows);
  throw BoundsError(spot, fmt::format("one instruction cannot move {} rows", rows));
}

std::string occupants_text(const std::deque<Array>& arrays, Buffer buffer) {
  std::string text;
  int count = 0;
  for (const Array& array : arrays) {
    if (array.buffer != buffer || ++count > kOccupantsListed) continue;
    text += fmt::format("\n  line {:<4} {:<12} {:>8} B from byte {}", array.spot.line, array.name, array.size.count,
                        array.offset.count);
  }
  return count > kOccupantsListed ? text + fmt::format("\n  and {} more", count - kOccupantsListed) : text;
}

}  // namespace

LocalSpan span_at(const Place& place, Variables variables) {
  const Array& array = *place.array;
  Integer first = 0;
  Integer last = 0;
  for (std::size_t dimension = 0; dimension < array.shape.size(); ++dimension) {
    const Interval interval = interval_at(place, dimension, variables);
    first = first * array.shape[dimension] + interval.first;
    last = last * array.shape[dimension] + interval.first + interval.count - 1;
  }
  return {array.buffer.value_or(Buffer::kL1), array.offset + array.element() * first,
          array.element() * (last - first + 1)};
}

GmRegion region_at(const Place& place, Variables variables) {
  const Array& array = *place.array;
  if (!place.bytes.empty()) {
    const auto figure = [&](std::size_t index) { return Bytes{evaluate(place.bytes[index], variables)}; };
    return {array.tensor, row_count(figure(2).count, place.spot), figure(0), figure(1), figure(3)};
  }
  const Interval rows = array.shape.size() == 2 ? interval_at(place, 0, variables) : Interval{0, 1};
  const Interval cols = interval_at(place, array.shape.size() - 1, variables);
  const Bytes pitch = array.element() * array.shape.back();
  return {array.tensor, row_count(rows.count, place.spot), pitch * rows.first + array.element() * cols.first,
          array.element() * cols.count, pitch};
}

void check_buffers_fit(const std::deque<Array>& arrays, const Chip& chip, const std::string& file) {
  for (const Array& array : arrays) {
    if (!array.buffer || array.offset + array.size <= chip.buffer_size[*array.buffer]) continue;
    Bytes needed;
    for (const Array& other : arrays) {
      if (other.buffer == array.buffer) needed = std::max(needed, other.offset + other.size);
    }
    throw KernelFault(fmt::format("{}{}: the buffers do not fit: {} has {} B on {}, and these need {} B.{}",
                                  file.empty() ? "line " : file + ":", array.spot.line, name_of(*array.buffer),
                                  chip.buffer_size[*array.buffer].count, chip.name, needed.count,
                                  occupants_text(arrays, *array.buffer)));
  }
}

}  // namespace cubesim::kernel
