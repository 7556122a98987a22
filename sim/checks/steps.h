// Every program of a workload written out, in the few bytes for each instruction that the checks need.
#pragma once

#include <span>
#include <unordered_map>

#include "sim/checks/checks.h"
#include "sim/checks/effects.h"
#include "sim/checks/regions.h"

namespace cubesim::checks {

// An index into Steps::all, and a vertex of the order graph. It grows along each core's program.
using StepId = std::uint32_t;

// A post is two steps: kClaimSlot on the scalar unit, then kPost on MTE3. kRendezvous belongs to no core: it is the
// moment at which all the cores of a group or a kind have set a flag.
enum class Role : std::uint8_t {
  kWork,
  kSet,
  kWait,
  kPipeBarrier,
  kFullBarrier,
  kCrossCoreSet,
  kCrossCoreWait,
  kClaimSlot,
  kPost,
  kReceive,
  kRendezvous,
};

struct Step {
  std::int32_t line = 0;
  std::uint32_t first_access = 0;
  std::int16_t core = -1;  // An index into Workload::programs.
  std::uint8_t accesses = 0;
  std::uint8_t call = 0;  // An index into Steps::calls.
  Role role = Role::kWork;
  Pipe pipe = Pipe::kScalar;
  Pipe peer = Pipe::kScalar;  // A flag's other pipe.
  std::uint8_t id = 0;        // Of a flag, or the lane of a message.
  UnitFlag unit_flag = UnitFlag::kOff;
  CrossCoreScope scope = CrossCoreScope::kGroup;
  std::int16_t partner = -1;  // The other core of a flag between two.
};

struct Access {
  RegionId region = 0;
  Use use = Use::kRead;
};

struct Steps {
  const Workload& workload;
  const SourceText* source = nullptr;
  std::vector<Step> all;
  std::vector<StepId> core_starts;  // With one more for the end.
  std::vector<Access> accesses;
  std::vector<std::string_view> calls;
  RegionTable regions;
  std::vector<bool> is_outlined;  // By core: only its accesses to GM are here, and nothing that orders them.
  bool complete = true;           // False, and empty, for a workload past the limit.

  [[nodiscard]] bool is_ascend_c() const { return source != nullptr && source->is_ascend_c(); }
  [[nodiscard]] bool is_implicit(int line) const { return source != nullptr && source->is_implicit(line); }
  const Step& operator[](StepId id) const { return all[id]; }
  [[nodiscard]] int cores() const { return static_cast<int>(workload.programs.size()); }
  [[nodiscard]] const CoreId& core(int index) const { return workload.programs[static_cast<std::size_t>(index)].core; }
  [[nodiscard]] std::vector<int> cores_in(int group, CoreKind kind) const;
  [[nodiscard]] std::span<const Access> accesses_of(StepId id) const {
    return std::span(accesses).subspan(all[id].first_access, all[id].accesses);
  }
};

// Throws for the first instruction that is illegal or out of bounds.
Steps record_steps(const Chip& chip, const Workload& workload, const CheckOptions& options);

}  // namespace cubesim::checks
