#include "sim/checks/links.h"

#include <fmt/format.h>

#include <tuple>

#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

constexpr int kFindingsOfAKind = 5;

struct FlagUses {
  std::vector<StepId> sets, waits;
  bool primed = false;
};

class CoreLinker {
 public:
  CoreLinker(const Steps& steps, int core, Links& links)
      : steps_(steps), links_(links), name_(core_text(steps.core(core))) {}

  void add(StepId id) {
    const Step& step = steps_[id];
    follow_pipe_and_issue(id, step.pipe);
    if (step.role == Role::kWork) has_worked_[step.pipe] = true;
    if (step.role == Role::kSet) add_set(id, flags_[{step.pipe, step.peer, step.id}]);
    if (step.role == Role::kWait) flags_[{step.peer, step.pipe, step.id}].waits.push_back(id);
    if (step.role == Role::kFullBarrier) follow_all_pipes(id);
    if (step.unit_flag != UnitFlag::kOff) add_unit_flag(id);
  }

  void finish() {
    for (const auto& [flag, uses] : flags_) match(uses);
    for (const auto& [id, tile] : unit_flag_waits_) match_unit_flag(id, tile);
    if (filled_.size() > emptied_.size()) {
      warn("left set", filled_.back(), "the unit flag is left set at the end: no fixpipe with unit_flag=3 follows");
    }
  }

 private:
  void follow_pipe_and_issue(StepId id, Pipe pipe) {
    const std::optional<StepId> previous = last_[pipe];
    const std::optional<StepId> issue = last_[Pipe::kScalar];
    if (previous) links_.edges.emplace_back(*previous, id);
    if (issue > previous) links_.edges.emplace_back(*issue, id);
    last_[pipe] = id;
  }

  void follow_all_pipes(StepId id) {
    for (const std::optional<StepId>& last : last_) {
      if (last && *last != id) links_.edges.emplace_back(*last, id);
    }
  }

  void add_set(StepId id, FlagUses& uses) {
    if (uses.sets.empty()) uses.primed = !has_worked_[steps_[id].pipe];
    if (uses.sets.size() == uses.waits.size() + 1 && !links_.warnings.has("set twice", steps_[id].line)) {
      warn("set twice", id,
           fmt::format("{} comes again before a {} has taken the one at {}; the chip does not allow it",
                       flag_call(steps_, "set_flag", steps_[id]), spelt(steps_, "wait_flag"),
                       line_text(steps_, uses.sets.back())));
    }
    uses.sets.push_back(id);
  }

  void match(const FlagUses& uses) {
    const std::size_t matched = std::min(uses.sets.size(), uses.waits.size());
    for (std::size_t n = 0; n < matched; ++n) links_.edges.emplace_back(uses.sets[n], uses.waits[n]);
    if (uses.primed && matched > 0) {
      links_.idiomatic_waits.insert(links_.idiomatic_waits.end(), {uses.waits.front(), uses.waits.back()});
    }
    if (uses.sets.size() > matched) {
      warn("left set", uses.sets.back(),
           fmt::format("the flag ({}) is left set at the end, so the next kernel's first {} on it would not wait",
                       flag_text(steps_[uses.sets.back()]), spelt(steps_, "wait_flag")));
    }
    if (uses.waits.size() > matched) links_.starved.push_back({uses.waits[matched], shortage(uses)});
  }

  [[nodiscard]] std::string shortage(const FlagUses& uses) const {
    const std::string flag = flag_text(steps_[uses.waits.front()]);
    if (uses.sets.empty())
      return fmt::format("nobody sets the flag: there is no {}",
                         flag_call(steps_, "set_flag", steps_[uses.waits.front()]));
    return fmt::format("the flag ({}) is waited for {} ({}) but set only {} ({})", flag, times_text(uses.waits.size()),
                       lines_text(steps_, uses.waits), times_text(uses.sets.size()), lines_text(steps_, uses.sets));
  }

  // L0C is one resource, which a releasing Mmad fills and a releasing Fixpipe empties.
  void add_unit_flag(StepId id) {
    const bool is_mmad = steps_[id].pipe == Pipe::kM;
    if (!is_mmad) {
      unit_flag_waits_.emplace_back(id, emptied_.size());
    } else if (filled_.size() > awaited_) {
      awaited_ = filled_.size();
      unit_flag_waits_.emplace_back(id, awaited_ - 1);
    }
    if (steps_[id].unit_flag == UnitFlag::kRelease) (is_mmad ? filled_ : emptied_).push_back(id);
  }

  void match_unit_flag(StepId id, std::size_t tile) {
    const bool is_mmad = steps_[id].pipe == Pipe::kM;
    const std::vector<StepId>& releases = is_mmad ? emptied_ : filled_;
    if (tile < releases.size()) {
      links_.edges.emplace_back(releases[tile], id);
    } else if (tile == releases.size()) {
      links_.starved.push_back(
          {id, is_mmad ? "the unit flag says that L0C is full, and no fixpipe with unit_flag=3 empties it"
                       : "the unit flag says that L0C is empty, and no mmad with unit_flag=3 fills it"});
    }
  }

  void warn(std::string_view kind, StepId id, const std::string& text) {
    links_.warnings.add(kind, steps_[id].line,
                        fmt::format("{}on {} {}.", heading(steps_, steps_[id].line), name_, text));
  }

  const Steps& steps_;
  Links& links_;
  std::string name_;
  PerPipe<std::optional<StepId>> last_{};
  PerPipe<bool> has_worked_{};
  std::map<std::tuple<Pipe, Pipe, int>, FlagUses> flags_;
  std::vector<StepId> filled_, emptied_;
  std::size_t awaited_ = 0;
  std::vector<std::pair<StepId, std::size_t>> unit_flag_waits_;  // With the number of the release that each needs.
};

}  // namespace

std::vector<std::string> Findings::texts(const Steps& steps) const {
  std::vector<std::string> shown;
  std::map<std::string_view, int> counts;
  for (const auto& [key, text] : texts_) {
    const bool is_moot = steps.is_implicit(key.second) && key.first != "starved" && key.first != "unchecked";
    if (!is_moot && ++counts[key.first] <= kFindingsOfAKind) shown.push_back(text);
  }
  return shown;
}

void link_within_core(const Steps& steps, int core, Links& links) {
  CoreLinker linker(steps, core, links);
  const auto index = static_cast<std::size_t>(core);
  for (StepId id = steps.core_starts[index]; id < steps.core_starts[index + 1]; ++id) linker.add(id);
  linker.finish();
}

}  // namespace cubesim::checks
