// A port's requests in flight. A new one may leave only when the one a window's length before it has returned.
#pragma once

#include "sim/fifo.h"
#include "sim/memory/request_run.h"

namespace cubesim {

class RequestWindow {
 public:
  explicit RequestWindow(double size) : size_(size) {}

  // When there is room for the request `ahead` places after the next one. `ahead` is below the window's size, and
  // calls never go back to an earlier request.
  Cycles room_for(int ahead) {
    const double blocker = sent_ + ahead - size_;
    if (blocker < 0) return {};
    while (blocker >= flights_.front().end) flights_.pop();
    const Flight& flight = flights_.front();
    return flight.last_arrival - flight.spacing * (flight.end - 1 - blocker);
  }

  void add(int requests, RunTimes arrival) {
    sent_ += requests;
    flights_.push({sent_, arrival.last, requests > 1 ? (arrival.last - arrival.first) / (requests - 1) : Cycles{}});
  }

 private:
  struct Flight {
    double end = 0;  // One past its last request's number.
    Cycles last_arrival;
    Cycles spacing;
  };

  double size_;
  double sent_ = 0;
  Fifo<Flight> flights_;
};

}  // namespace cubesim
