// How traces and reports watch a run. Without an observer the machine keeps no events.
#pragma once

#include <cstdint>

#include "models/isa/instruction.h"

namespace cubesim {

// The part of a GM transfer's time that it did not spend on its core's own port.
struct MemoryStalls {
  Cycles hbm;
  Cycles l2;
  Cycles address_conflict;

  // What hbm + l2 is made of.
  Cycles hbm_bandwidth;
  Cycles l2_bandwidth;
  Cycles uneven_banks;  // The rows' pitch sends them to few of L2's banks.
  Cycles misaligned;    // Round trips that rows which start on a line would not need.
  Cycles latency;       // The other round trips that the window of requests did not hide.
};

// `core` is always an index into Workload::programs, and times run from the task's launch.
struct PipeEvent {
  int core = 0;
  Pipe pipe = Pipe::kScalar;
  const Instruction& instruction;
  int line = 0;
  // The events of one pipe come in order and never overlap: a transfer that was pipelined behind another starts where
  // that one ends. For a wait, a barrier or a poll this is the time blocked, and for a set it is empty.
  Cycles start;
  Cycles end;
  MemoryStalls stalls;  // Together at most end - start.
  Cycles issued;        // When the scalar unit reached the instruction.
};

// A flag or a message, from the moment that it was set or posted to the moment that it released its waiter.
struct SignalEvent {
  enum class Kind : std::uint8_t { kFlag, kCrossCoreFlag, kMessage, kQuitMessage };
  Kind kind = Kind::kFlag;
  int from_core = 0;
  Pipe from_pipe = Pipe::kScalar;
  Cycles sent;
  int to_core = 0;
  Pipe to_pipe = Pipe::kScalar;
  Cycles received;
};

// Bytes that moved between `start` and `end` for one run of requests.
struct TrafficEvent {
  Cycles start;
  Cycles end;
  Bytes read_hit;
  Bytes read_missed;  // Bypassing reads too.
  Bytes written;
  Bytes hbm_read;
  Bytes hbm_written;
};

// Events of different pipes arrive only roughly in the order of time.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_pipe(const PipeEvent& event) = 0;
  virtual void on_signal(const SignalEvent& event) = 0;
  virtual void on_traffic(const TrafficEvent& event) = 0;
};

}  // namespace cubesim
