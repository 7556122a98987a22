// Global memory as the cores see it: ports that take transfers and say when each is done.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>

#include "models/isa/workload.h"
#include "models/results/counters.h"
#include "sim/fifo.h"
#include "sim/machine/observer.h"
#include "sim/timing.h"

namespace cubesim {

inline constexpr Cycles kNever{std::numeric_limits<double>::infinity()};

enum class Access : std::uint8_t { kRead, kWrite, kAtomicAdd };

struct Requester {
  int core = 0;  // An index into Workload::programs.
  CoreKind kind = CoreKind::kAic;
};

struct Transfer {
  GmRegion region;
  Access access = Access::kRead;
  bool by_rows = false;  // It changes the layout, so no request spans two rows, even adjacent ones.
  const PathTiming* path = nullptr;
  Cycles ready;
  Cycles detour;            // What its round trips take beyond the average. It is within the skew, either way.
  bool row_by_row = false;  // Each row is an instruction of its own.
};

struct FinishedTransfer {
  Cycles issued;  // Its last request has left.
  Cycles end;
  MemoryStalls stalls;  // Since it was ready, or since the port's previous transfer ended if that is later.
};

// One pipe's way to GM. It works through its transfers in order, and starts each before the last has returned.
class Port {
 public:
  virtual ~Port() = default;
  virtual void submit(const Transfer& transfer) = 0;
  [[nodiscard]] virtual bool is_busy() const = 0;  // It has a transfer whose end is not yet known.

  Fifo<FinishedTransfer> finished;  // A transfer appears here once its end is known, which is before it happens.
  L2Counts l2_counts;
};

class Memory {
 public:
  virtual ~Memory() = default;
  // Between launches. Tensors are numbered in the order in which they are added.
  virtual void add_tensor(const Tensor& tensor) = 0;
  // Drops all ports and counts and puts the clock back to zero. L2 keeps its lines.
  virtual void restart(Observer* observer) = 0;
  virtual Port& open_port(Requester requester) = 0;
  // Serves requests in the order of time until a reply could have let a core submit more, and returns that time. It is
  // `horizon` at the latest. `on_finish` is told the core of each transfer whose end has become known.
  virtual Cycles advance(const std::function<void(int core)>& on_finish, Cycles horizon) = 0;
  [[nodiscard]] virtual Bytes hbm_read() const = 0;
  [[nodiscard]] virtual Bytes hbm_written() const = 0;
};

}  // namespace cubesim
