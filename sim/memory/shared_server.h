// The bandwidth of HBM, shared first come, first served.
#pragma once

#include <cmath>

#include "models/base/units.h"

namespace cubesim {

// Addresses spread unevenly over channels, so all of them are busy only when much work is queued: with a
// backlog b, it drains at b / (b + queueing) of the full rate. At a steady load u the wait is then
// queueing * u / (1 - u), the usual curve of latency under load. With no queueing this is a plain FIFO server.
class SharedServer {
 public:
  SharedServer(BytesPerCycle rate, Cycles queueing) : rate_(rate), queueing_(queueing.count) {}

  struct Service {
    Cycles wait;
    Cycles duration;
  };

  Service serve(Cycles now, Bytes size) {
    if (now > updated_) {
      // One backward Euler step, which is stable for a step of any length.
      const double slack = backlog_ - queueing_ - (now - updated_).count;
      backlog_ = 0.5 * (slack + std::sqrt(slack * slack + 4 * backlog_ * queueing_));
      updated_ = now;
    }
    const Service service{{backlog_}, size / rate_};
    backlog_ += service.duration.count;
    return service;
  }

  // The share of its full rate at which it is working.
  [[nodiscard]] double load() const { return backlog_ > 0 ? backlog_ / (backlog_ + queueing_) : 0; }

  void restart() {
    backlog_ = 0;
    updated_ = {};
  }

 private:
  BytesPerCycle rate_;
  double queueing_;
  double backlog_ = 0;
  Cycles updated_;
};

}  // namespace cubesim
