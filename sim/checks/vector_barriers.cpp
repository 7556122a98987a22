#include "sim/checks/vector_barriers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/checks/races.h"
#include "sim/checks/wording.h"

namespace cubesim::checks {

// Besides a barrier, any signal will do that left the Vector pipe and has come back to it or to the scalar unit.
void VectorBarriers::visit(StepId id, const StepClocks& clocks) {
  const Step& step = steps_[id];
  if (step.pipe != Pipe::kVector && step.pipe != Pipe::kScalar) return;
  const bool is_barrier = step.pipe == Pipe::kVector && step.role == Role::kPipeBarrier;
  if (const StepId bound = is_barrier ? id : clocks.signalled.known_until(Pipe::kVector)) ended_[id] = bound;
}

void VectorBarriers::add_warnings(const RegionTable::Overlaps& overlaps, Findings& warnings) const {
  constexpr std::string_view kKind = "vector barrier";
  std::vector<std::array<std::optional<Touch>, 2>> latest(overlaps.size());  // Each region's last read and write.
  StepId ended = 0;
  for (StepId id = 0; id < steps_.all.size(); ++id) {
    const Step& step = steps_[id];
    if (const auto bound = ended_.find(id); bound != ended_.end()) ended = std::max(ended, bound->second);
    if (step.pipe != Pipe::kVector || step.role != Role::kWork) continue;
    std::optional<Race> nearest;
    for (const Access& access : steps_.accesses_of(id)) {
      for (const RegionId region : overlaps[access.region]) {
        for (const std::optional<Touch>& other : latest[region]) {
          if (!other || other->step < ended || (access.use == Use::kRead && other->access.use == Use::kRead)) continue;
          if (!nearest || other->step > nearest->first.step) nearest = Race{*other, {id, access}};
        }
      }
    }
    for (const Access& access : steps_.accesses_of(id))
      latest[access.region][access.use == Use::kRead ? 0 : 1] = {id, access};
    if (!nearest) continue;
    ended = id;  // As if the barrier were there, so that one slip gives one warning.
    if (warnings.has(kKind, step.line)) continue;
    warnings.add(
        kKind, step.line,
        fmt::format("{}{} at {}, and on this chip may start before that has ended. Put pipe_barrier(V) before {}.",
                    heading(steps_, step.line), conflict_text(steps_, *nearest), line_text(steps_, nearest->first.step),
                    line_text(steps_, id)));
  }
}

}  // namespace cubesim::checks
