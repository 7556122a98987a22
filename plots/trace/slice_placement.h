// Slices on the viewers' grid of whole nanoseconds. An arrow's ends must lie inside slices, and slices must not
// overlap, so each slice lasts at least 1 ns and pushes the next one back when it has to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "models/results/event_log.h"

namespace cubesim {

struct NanosecondSpan {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

class SlicePlacement {
 public:
  explicit SlicePlacement(Gigahertz clock) : clock_(clock) {}

  [[nodiscard]] std::int64_t nanoseconds(Cycles time) const;
  // All slices come first, each lane's in the order of time.
  NanosecondSpan place(const Slice& slice);
  // From inside the slice that sent it to inside the one that received it. Empty when either was not placed.
  std::optional<NanosecondSpan> place(const Arrow& arrow);

 private:
  struct PlacedLane {
    explicit PlacedLane(const std::shared_ptr<SpoolFile>& file) : anchors(file) {}

    std::int64_t end = 0;
    Spool anchors;  // The slices that an arrow can start or end in.
    std::size_t anchor_count = 0;
    Spool::Reader reader{anchors};
    std::size_t last_found = 0;

    std::size_t anchors_started_by(Cycles time);
  };

  std::optional<std::int64_t> place_end(const Arrow& arrow, bool sender);

  Gigahertz clock_;
  std::shared_ptr<SpoolFile> file_ = std::make_shared<SpoolFile>();
  std::map<Lane, PlacedLane> lanes_;
};

}  // namespace cubesim
