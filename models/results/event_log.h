// Any number of a run's events, in a few blocks of memory for each pipe.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "models/results/events.h"
#include "models/results/spool.h"

namespace cubesim {

using Lane = std::pair<int, Pipe>;  // One pipe of one core.

// The time of a slice is its start, and that of an arrow its arrival.
class EventLog {
 public:
  // The slices of a lane come in the order of time. An event at or after the end is ignored.
  void add(const Slice& slice);
  void add(const Arrow& arrow);

  // Moves the end so far back that at most `limit` events are left, which is fewer than there are. Returns the end.
  Cycles keep_earliest(std::int64_t limit);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::vector<Lane> lanes() const;                              // Those with slices, by core and pipe.
  void for_each_slice(const std::function<void(const Slice&)>& visit) const;  // By lane and time.
  void for_each_arrow(const std::function<void(const Arrow&)>& visit) const;  // As they were added.

 private:
  struct LaneLog {
    Cycles first_start;
    Spool slices;
  };

  std::shared_ptr<SpoolFile> file_ = std::make_shared<SpoolFile>();
  std::map<Lane, LaneLog> lanes_;
  Spool arrows_{file_};
  std::int64_t size_ = 0;
  Cycles end_{std::numeric_limits<double>::infinity()};
};

}  // namespace cubesim
