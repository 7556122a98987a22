// Words for races, with the flags that would mend them.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/checks/races.h"
#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

constexpr std::size_t kRacesShown = 4;

std::string_view use_verb(Use use) {
  if (use == Use::kAdd) return "adds to";
  return use == Use::kRead ? "reads" : "writes";
}

std::string shared_bytes(const Steps& steps, const Race& race) {
  const Region& a = steps.regions[race.first.access.region];
  const Region& b = steps.regions[race.second.access.region];
  if (a.space.core == Space::kGm) {
    const Tensor& tensor = steps.workload.tensors[static_cast<std::size_t>(a.space.index)];
    const std::int64_t start = std::max(a.offset, b.offset);
    return fmt::format("part of the tensor {}, from about row {},", tensor.name, start / tensor.pitch().count);
  }
  return fmt::format("bytes {} to {} of {}", std::max(a.offset, b.offset), std::min(a.end(), b.end()) - 1,
                     name_of(static_cast<Buffer>(a.space.index)));
}

// The lowest id that no matching step uses, or else the last.
int unused_id(const Steps& steps, int ids, const std::function<bool(const Step&)>& matches) {
  std::set<int> used;
  for (const Step& step : steps.all) {
    if (matches(step)) used.insert(step.id);
  }
  int id = 0;
  while (id + 1 < ids && used.contains(id)) ++id;
  return id;
}

std::string flags_within_core(const Steps& steps, StepId first, StepId second) {
  const Step& a = steps[first];
  const Step& b = steps[second];
  const int id = unused_id(steps, kFlagIds, [&](const Step& step) {
    return step.core == a.core && step.role == Role::kSet && step.pipe == a.pipe && step.peer == b.pipe;
  });
  const Step flag{.role = Role::kSet, .pipe = a.pipe, .peer = b.pipe, .id = static_cast<std::uint8_t>(id)};
  return fmt::format("Put {} after {} and {} before {}.{}", flag_call(steps, "set_flag", flag), line_text(steps, first),
                     flag_call(steps, "wait_flag", flag), line_text(steps, second),
                     place_of(steps, a.line).line > place_of(steps, b.line).line
                         ? " If that wait comes first, as in a loop, also set the flag once at the start and "
                           "wait for it once at the end."
                         : "");
}

std::string flags_between_cores(const Steps& steps, Touch first, Touch second) {
  if (first.access.use == Use::kRead) std::swap(first, second);
  if (second.access.use != Use::kRead && steps[first.step].line > 0 &&
      steps[first.step].line == steps[second.step].line) {
    return fmt::format("Give each core its own bytes, or have them all use {}.",
                       steps.is_ascend_c() ? "SetAtomicAdd" : "atomic_add");
  }
  const CoreId& from = steps.core(steps[first.step].core);
  const CoreId& to = steps.core(steps[second.step].core);
  const int id = unused_id(steps, kCrossCoreFlagIds, [](const Step& step) { return step.role == Role::kCrossCoreSet; });
  const std::string_view pipe = name_of(steps[first.step].pipe);
  const bool among_all = from.kind == to.kind;
  const std::string set = steps.is_ascend_c()
                              ? fmt::format("CrossCoreSetFlag<{}, PIPE_{}>({})", among_all ? 0 : 2, pipe, id)
                              : fmt::format("cross_core_set_flag({}, {}{})", pipe, id, among_all ? ", scope=all" : "");
  std::string text = fmt::format("Put {} after {} and {}({}) before {}", set, line_text(steps, first.step),
                                 spelt(steps, "cross_core_wait_flag"), id, line_text(steps, second.step));
  if (!among_all && from.group != to.group)
    text += fmt::format(", with a flag of {} to join the two groups", steps.is_ascend_c() ? "mode 0" : "scope=all");
  if (second.access.use == Use::kRead) return text + "; or the reverse, if the read is meant to come first.";
  return text + "; or give each core its own bytes.";
}

}  // namespace

std::string conflict_text(const Steps& steps, const Race& race) {
  return fmt::format("{} {} {} that {} {}", spelt(steps, steps.calls[steps[race.second.step].call]),
                     use_verb(race.second.access.use), shared_bytes(steps, race),
                     spelt(steps, steps.calls[steps[race.first.step].call]), use_verb(race.first.access.use));
}

std::vector<std::string> race_reports(const Steps& steps, const std::vector<Race>& races) {
  std::vector<std::string> reports;
  std::set<std::pair<Pipe, Pipe>> shown;  // One pair of flags often mends every race of its two pipes.
  for (const Race& race : races) {
    const Step& a = steps[race.first.step];
    const Step& b = steps[race.second.step];
    if (shown.size() == kRacesShown || !shown.insert({a.pipe, b.pipe}).second) continue;
    const std::string remedy = a.core == b.core ? flags_within_core(steps, race.first.step, race.second.step)
                                                : flags_between_cores(steps, race.first, race.second);
    const std::string start = fmt::format("{}race: {}", heading(steps, b.line), conflict_text(steps, race));
    const auto pipe = [&](const Step& step) {
      return fmt::format("{} {}", core_text(steps.core(step.core)), name_of(step.pipe));
    };
    // A warning is one line.
    reports.push_back(steps.is_ascend_c()
                          ? fmt::format("{} at {}, and nothing orders {} and {}. {}", start,
                                        line_text(steps, race.first.step), pipe(b), pipe(a), remedy)
                          : fmt::format("{}, and nothing orders them.{}{}\n  {}", start,
                                        step_row(steps, race.first.step), step_row(steps, race.second.step), remedy));
  }
  if (races.size() > shown.size()) reports.push_back(fmt::format("Pairs of lines that race: {} in all.", races.size()));
  return reports;
}

}  // namespace cubesim::checks
