#include "models/results/event_log.h"

#include <variant>

#include "models/results/time_rank.h"

namespace cubesim {
namespace {

// A slice is stored as this, then the times of the activities that it has, then its own kind of instruction. Most
// slices are flags, which then take a quarter of a Slice's room.
struct StoredSliceHead {
  Cycles start;
  Cycles end;
  Cycles issued;
  int line = 0;
  std::uint16_t kind = 0;
  std::uint16_t activities = 0;  // A bit for each.
};

constexpr unsigned activity_bit(Activity activity) { return 1U << static_cast<unsigned>(activity); }

void store_slice(Spool& spool, const Slice& slice) {
  StoredSliceHead head{slice.start, slice.end, slice.issued, slice.line,
                       static_cast<std::uint16_t>(slice.instruction.index())};
  for (const Activity activity : kActivities) {
    if (slice.spent[activity] != Cycles{}) head.activities |= activity_bit(activity);
  }
  spool.push(head);
  for (const Activity activity : kActivities) {
    if ((head.activities & activity_bit(activity)) != 0) spool.push(slice.spent[activity]);
  }
  std::visit([&](const auto& instruction) { spool.push(instruction); }, slice.instruction);
}

template <typename... Kinds>
void load_instruction(Spool::Reader& reader, std::size_t kind, std::variant<Kinds...>& instruction) {
  using Loader = void (*)(Spool::Reader&, Instruction&);
  static constexpr std::array<Loader, sizeof...(Kinds)> kLoaders{
      [](Spool::Reader& from, Instruction& to) { to = from.next<Kinds>(); }...};
  kLoaders[kind](reader, instruction);
}

void load_slice(Spool::Reader& reader, Slice& slice) {
  const auto head = reader.next<StoredSliceHead>();
  slice.start = head.start;
  slice.end = head.end;
  slice.issued = head.issued;
  slice.line = head.line;
  for (const Activity activity : kActivities) {
    slice.spent[activity] = (head.activities & activity_bit(activity)) != 0 ? reader.next<Cycles>() : Cycles{};
  }
  load_instruction(reader, head.kind, slice.instruction);
}

}  // namespace

void EventLog::add(const Slice& slice) {
  if (slice.start >= end_) return;
  auto lane = lanes_.find({slice.core, slice.pipe});
  if (lane == lanes_.end())
    lane = lanes_.emplace(Lane{slice.core, slice.pipe}, LaneLog{slice.start, Spool(file_)}).first;
  store_slice(lane->second.slices, slice);
  ++size_;
}

void EventLog::add(const Arrow& arrow) {
  if (arrow.to.time >= end_) return;
  arrows_.push(arrow);
  ++size_;
}

Cycles EventLog::keep_earliest(std::int64_t limit) {
  const TimeScan times = [this](const auto& visit) {
    for_each_slice([&](const Slice& slice) { visit(slice.start); });
    for_each_arrow([&](const Arrow& arrow) { visit(arrow.to.time); });
  };
  const RankedTime first_dropped = time_of_rank(times, limit);
  size_ = first_dropped.earlier;
  end_ = first_dropped.time;
  return end_;
}

std::vector<Lane> EventLog::lanes() const {
  std::vector<Lane> lanes;
  for (const auto& [lane, log] : lanes_) {
    if (log.first_start < end_) lanes.push_back(lane);
  }
  return lanes;
}

void EventLog::for_each_slice(const std::function<void(const Slice&)>& visit) const {
  for (const auto& [lane, log] : lanes_) {
    Slice slice{.core = lane.first, .pipe = lane.second};
    for (Spool::Reader reader(log.slices); !reader.at_end();) {
      load_slice(reader, slice);
      if (slice.start >= end_) break;
      visit(slice);
    }
  }
}

void EventLog::for_each_arrow(const std::function<void(const Arrow&)>& visit) const {
  for (Spool::Reader reader(arrows_); !reader.at_end();) {
    if (const auto arrow = reader.next<Arrow>(); arrow.to.time < end_) visit(arrow);
  }
}

}  // namespace cubesim
