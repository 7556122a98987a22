// What the pipes of one core have in common.
#pragma once

#include <array>
#include <span>

#include "sim/machine/interconnect.h"
#include "sim/machine/l1_banks.h"
#include "sim/machine/skew.h"
#include "sim/memory/memory.h"

namespace cubesim {

// The parts of the machine that all cores share.
struct Fabric {
  const Chip& chip;
  const MachineTiming& timing;
  const Workload& workload;
  std::span<const TensorId> placed;  // Each of the workload's tensors, as the memory numbers it.
  Engine& engine;
  Memory& memory;
  Interconnect& interconnect;
  PathGraph& path;
  std::vector<PerPipe<PerWait<Cycles>>>& waits;  // By tensor.
  Observer* observer = nullptr;
};

// One number for a flag's two pipes and its id.
class FlagKey {
 public:
  static constexpr std::size_t kCount = kPipes.size() * kPipes.size() * kFlagIds;

  FlagKey() = default;
  FlagKey(Pipe from, Pipe to, int id)
      : index_(static_cast<std::uint16_t>((static_cast<int>(from) * kPipes.size() + static_cast<int>(to)) * kFlagIds +
                                          id)) {}

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] Pipe from() const { return kPipes[index_ / kFlagIds / kPipes.size()]; }
  [[nodiscard]] Pipe to() const { return kPipes[index_ / kFlagIds % kPipes.size()]; }
  [[nodiscard]] int id() const { return index_ % kFlagIds; }

 private:
  std::uint16_t index_ = 0;
};

// The unit flag lets Fixpipe start on a tile's first piece while the last Mmad is still writing the rest.
struct FilledTile {
  Moment first_piece;
  Cycles last_piece;
};

struct CoreState {
  int index = 0;
  CoreCounters counters;
  L1Banks l1;
  Skew skew;
  std::array<Fifo<Moment>, FlagKey::kCount> flags;  // When each set that nobody has waited for yet takes place.
  Fifo<FilledTile> filled_tiles;
  Fifo<Moment> drained_tiles;
  Fifo<Moment> messages_out;  // When the posted message has reached GM.

  void visit_moments(const MomentVisitor& visit) {
    for (Fifo<Moment>& sets : flags) sets.for_each(visit);
    filled_tiles.for_each([&](FilledTile& tile) { visit(tile.first_piece); });
    drained_tiles.for_each(visit);
    messages_out.for_each(visit);
  }
};

}  // namespace cubesim
