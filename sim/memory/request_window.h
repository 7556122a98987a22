// A port's requests in flight. A new one may leave only when the one a window's length before it has returned.
#pragma once

#include <algorithm>

#include "sim/fifo.h"
#include "sim/memory/request_run.h"

namespace cubesim {

class RequestWindow {
 public:
  explicit RequestWindow(int largest) : largest_(largest), sent_(largest) { flights_.push({.end = largest}); }

  // Each kind of transfer has its own size, which is at most the largest.
  void resize(int size) {
    if (size > size_) blocking_ = 0;
    size_ = size;
  }
  [[nodiscard]] int size() const { return size_; }

  // When there is room for the request `ahead` places after the next one. `ahead` is below the window's size, and
  // calls never go back to an earlier request.
  Cycles room_for(int ahead) {
    const std::int64_t blocker = sent_ + ahead - size_;
    while (blocker >= flights_[blocking_].end) ++blocking_;
    const Flight& flight = flights_[blocking_];
    return flight.arrival.last - flight.spacing * static_cast<double>(flight.end - 1 - blocker);
  }

  // How many of `wanted` requests can leave, from `start` and one in each `pace`, before the port has to pause for
  // room. A run ends there, since its requests are taken to be evenly spaced. Call it after room_for(0).
  [[nodiscard]] int before_pause(int wanted, Cycles start, Cycles pace) const {
    constexpr Cycles kShortestPause{48};
    for (std::size_t i = blocking_; i + 1 < flights_.size(); ++i) {
      const auto requests = static_cast<int>(flights_[i].end - (sent_ - size_));
      if (requests >= wanted) break;
      const Cycles unhindered = std::max(start + pace * requests, flights_[i].arrival.last);
      if (flights_[i + 1].arrival.first > unhindered + kShortestPause) return requests;
    }
    return std::min(size_, wanted);
  }

  void add(int requests, RunTimes arrival) {
    sent_ += requests;
    flights_.push({sent_, arrival, requests > 1 ? (arrival.last - arrival.first) / (requests - 1) : Cycles{}});
    for (; flights_.front().end <= sent_ - largest_; flights_.pop()) blocking_ -= blocking_ > 0 ? 1 : 0;
  }

 private:
  struct Flight {
    std::int64_t end = 0;  // One past its last request's number.
    RunTimes arrival;
    Cycles spacing;
  };

  int largest_;
  int size_ = 0;
  std::int64_t sent_;  // It starts with a window of requests that have all returned.
  Fifo<Flight> flights_;
  std::size_t blocking_ = 0;  // No earlier flight can hold up a request.
};

}  // namespace cubesim
