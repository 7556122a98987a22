// A port's requests in flight. A new one may leave only when the one a window's length before it has returned.
#pragma once

#include <algorithm>

#include "sim/fifo.h"
#include "sim/memory/request_run.h"

namespace cubesim {

class RequestWindow {
 public:
  explicit RequestWindow(int size) : size_(size), sent_(size) { flights_.push({.end = size}); }

  // When there is room for the request `ahead` places after the next one. `ahead` is below the window's size, and
  // calls never go back to an earlier request.
  Cycles room_for(int ahead) {
    const std::int64_t blocker = sent_ + ahead - size_;
    while (blocker >= flights_.front().end) flights_.pop();
    const Flight& flight = flights_.front();
    return flight.arrival.last - flight.spacing * static_cast<double>(flight.end - 1 - blocker);
  }

  // How many requests can leave, from `start` and one in each `pace`, before the port has to pause for room. A run
  // ends there, since its requests are taken to be evenly spaced. Call it after room_for(0).
  [[nodiscard]] int before_pause(Cycles start, Cycles pace) const {
    constexpr Cycles kShortestPause{48};
    for (std::size_t i = 0; i + 1 < flights_.size(); ++i) {
      const auto requests = static_cast<int>(flights_[i].end - (sent_ - size_));
      if (requests >= kStripeLines) break;
      const Cycles unhindered = std::max(start + pace * requests, flights_[i].arrival.last);
      if (flights_[i + 1].arrival.first > unhindered + kShortestPause) return requests;
    }
    return std::min(size_, kStripeLines);
  }

  void add(int requests, RunTimes arrival) {
    sent_ += requests;
    flights_.push({sent_, arrival, requests > 1 ? (arrival.last - arrival.first) / (requests - 1) : Cycles{}});
  }

 private:
  struct Flight {
    std::int64_t end = 0;  // One past its last request's number.
    RunTimes arrival;
    Cycles spacing;
  };

  int size_;
  std::int64_t sent_;  // It starts with a window of requests that have all returned.
  Fifo<Flight> flights_;
};

}  // namespace cubesim
